"""An implementation with a loss and, as an option, a refusal, so that there are gaps to work out and to report."""

import json

options: dict[str, str] = {}
configure = options.update


def validate(document: bytes) -> None:
    is_refused = "refuse" in options and options["refuse"].encode() in document
    is_too_large = len(document) > float(options.get("most_bytes", "inf"))
    if is_refused or is_too_large or not isinstance(json.loads(document), dict):
        raise ValueError("invalid")


def roundtrip(document: bytes) -> bytes:
    validate(document)
    return json.dumps(json.loads(document, object_hook=_without_schema)).encode()


def _without_schema(members: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in members.items() if name != "schema"}
