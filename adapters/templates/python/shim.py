"""Call your library in place of `json`, and delete an operation that it lacks.

A ValueError is a refusal, and any other exception is a crash. Never repair a document here.
Raise NotImplementedError where the library has no call for a question or an addition.
"""

from __future__ import annotations

import json
from typing import Any

VERSION = "0.1"


def validate(document: bytes) -> None:
    if not isinstance(json.loads(document), dict):
        raise ValueError("a vCon is a JSON object")


def roundtrip(document: bytes) -> bytes:
    return json.dumps(json.loads(document)).encode()


def read(document: bytes, question: str) -> str:
    """Name `at`, `name` and `content` too, for the other questions of docs/operations.md."""
    vcon = json.loads(document)
    if question != "uuid":
        raise NotImplementedError(f"there is no call for {question}")
    return json.dumps(vcon["uuid"])


def append(document: bytes, addition: dict[str, Any]) -> str:
    """This adds only a party with a number. docs/operations.md has the other additions."""
    vcon = json.loads(document)
    if [list(person) for person in addition["people"]] != [["phone"]]:
        raise NotImplementedError("there is no call that adds this")
    # Replace the next line by your library's call, and leave a missing array to the library.
    vcon.setdefault("parties", []).append({"tel": addition["people"][0]["phone"]})
    return json.dumps(vcon)
