"""The suite's own implementation, driven like any other."""

import json

import conformance


def validate(document: bytes) -> None:
    report = conformance.validate(document)
    if not report.valid:
        raise ValueError("; ".join(f"{finding.pointer}: {finding.message}" for finding in report.errors))


def roundtrip(document: bytes) -> bytes:
    validate(document)
    return json.dumps(json.loads(document)).encode()
