"""An implementation that costs next to nothing, so that the harness is what gets timed."""

import json


def validate(document: bytes) -> None:
    vcon = json.loads(document)
    if not isinstance(vcon, dict) or "uuid" not in vcon or vcon.get("critical"):
        raise ValueError("invalid")


def roundtrip(document: bytes) -> bytes:
    validate(document)
    return json.dumps(json.loads(document), sort_keys=True).encode()
