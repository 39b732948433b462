"""Older documents that the tests of the migration and of its judge share."""

import json

UUID = "01928e10-193e-8231-b9a2-279e0d16bc46"
PRIOR = "01928e10-193e-8231-b9a2-279e0d16bc47"
DIGEST = "A" * 86
LOCAL, REMOTE = "ab30317f1a784dc48ff824d0d3715d86", "47755a9de7794ba387653f2099600ef2"


def at(minute):
    return f"2025-03-04T10:{minute:02}:00Z"


def vcon(label="0.4.0", **members):
    parties = [{"tel": f"+1202555010{number}"} for number in range(3)]
    return {"vcon": label, "uuid": UUID, "created_at": at(0), "parties": parties} | members


def call(minute=1, **members):
    return {"type": "recording", "start": at(minute), "parties": [0, 1]} | members


def text(**members):
    return call(type="text", mediatype="text/plain", encoding="none", body="Hello") | members


def dumped(document):
    return json.dumps(document).encode()


OLDEST = vcon(
    "0.0.1",
    subject="A refund",
    appended={"uuid": PRIOR},
    dialog=[call(mimetype="audio/x-wav", url="https://media.invalid/a.wav", alg="SHA-512", signature=DIGEST)],
)
OLDEST_UPGRADED = vcon(
    subject="A refund",
    amended={"uuid": PRIOR},
    dialog=[call(mediatype="audio/x-wav", url="https://media.invalid/a.wav", content_hash=f"sha512-{DIGEST}")],
)
_ROLES = {"transferor": 1, "transferee": 0, "transfer_target": 2}
# Has everything that 0.5.0 changes.
EVENTFUL = vcon(
    amended={"uuid": PRIOR},
    dialog=[
        call(1, party_history=[{"party": 1, "time": at(2), "event": "keydown", "button": "5"}]),
        call(3, parties=[1, 2], recording_set=6),
        call(5, parties=[0, 2], recording_set=6),
        {"type": "transfer", "start": at(4), "original": 0, "consultation": 1, "target_dialog": 2} | _ROLES,
        text(parties=[0, 1, 2], originator=2),
        call(8, type="incomplete", parties=[1, 0], disposition="busy"),
        call(3, type="recording-set", parties=[1, 2, 0], recordings=[1, 2]),
    ],
    analysis=[{"type": "summary", "dialog": 6, "vendor": "Acme", "encoding": "none", "body": "Refunded"}],
)
