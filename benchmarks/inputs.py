"""Seeded documents that both our validator and the working group's schema accept."""

import base64
import json
import random
from datetime import datetime, timedelta
from typing import Any

_WORDS = ("the", "order", "number", "is", "not", "on", "my", "invoice", "could", "you", "check", "please", "café")


def conversation(dialogs: int, seed: int = 0) -> dict[str, Any]:
    chance = random.Random(seed)

    def sentence() -> str:
        return " ".join(chance.choices(_WORDS, k=chance.randint(5, 14)))

    def moment(second: int) -> str:
        return (datetime(2025, 1, 1) + timedelta(days=seed % 365, seconds=second)).isoformat() + "Z"

    text = {"mediatype": "text/plain", "encoding": "none"}
    return {
        "vcon": "0.4.0",
        "uuid": f"{chance.getrandbits(32):08x}-c3d4-8e5f-832a-bc92ac6830cd",
        "created_at": moment(0),
        "subject": sentence(),
        "parties": [
            {"tel": "+12025550100", "name": "Caller", "validation": "none"},
            {"mailto": "desk@example.invalid", "name": "Agent", "validation": "login", "type": "person"},
        ],
        "dialog": [
            {"type": "text", "start": moment(n), "parties": [n % 2, 1 - n % 2], **text, "body": sentence()}
            for n in range(dialogs)
        ],
        "analysis": [{"type": "summary", "dialog": [0, 1], "vendor": "Example", **text, "body": sentence()}],
    }


def with_media(megabytes: int) -> bytes:
    document = conversation(2)
    body = base64.urlsafe_b64encode(random.Random(0).randbytes(megabytes * 750_000)).decode()
    document["dialog"][0] |= {"type": "recording", "mediatype": "audio/x-wav", "encoding": "base64url", "body": body}
    return encoded(document)


def encoded(document: object) -> bytes:
    return json.dumps(document, ensure_ascii=False).encode()
