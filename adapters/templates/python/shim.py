"""Call your library in place of `json`, and delete an operation that it lacks.

A ValueError is a refusal, and any other exception is a crash. Never repair a document here.
"""

import json

VERSION = "0.1"


def validate(document: bytes) -> None:
    if not isinstance(json.loads(document), dict):
        raise ValueError("a vCon is a JSON object")


def roundtrip(document: bytes) -> bytes:
    return json.dumps(json.loads(document)).encode()
