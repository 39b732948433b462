"""Whole old conversations, with many former names at once."""

from vectors.source.core04.bases import CREATED, PRIOR_UUID
from vectors.source.core04.conversations import at, external, plain, recording, uuid
from vectors.source.core04.legacy import LABELS, TEXT, respelt, slug
from vectors.source.edits import put
from vectors.source.upgrades import gone, has

_PARTIES = [
    {"tel": "+12025550110", "name": "Sample Customer", "validation": "account PIN"},
    {"mailto": "agent17@centre.invalid", "name": "Sample Agent", "validation": "single sign-on", "uuid": "agent-17"},
    {"tel": "+12025550112", "civicaddress": {"country": "US", "a3": "Sampleton"}},
]
_HISTORY = [{"party": 0, "time": at(2), "event": "hold"}, {"party": 0, "time": at(3, 30), "event": "unhold"}]
_CALL = {
    "subject": "A disputed invoice",
    "dialog": [
        recording("first", at(0), 215.5, [0, 1]) | {"party_history": _HISTORY},
        recording("consultation", at(2, 5), 80, [1, 2]),
        recording("second", at(3, 40), 301.25, [0, 2]),
        {"type": "transfer", "start": at(3, 35), "transferee": 0, "transferor": 1, "transfer_target": 2}
        | {"original": 0, "consultation": 1, "target_dialog": 2},
    ],
    "analysis": [
        {"type": "transcript", "dialog": [0, 2], "vendor": "Example", "schema": "turns-1"}
        | external("turns.json", "application/json"),
        {"type": "summary", "dialog": 2, "vendor": "Example"} | plain("The invoice will be corrected."),
    ],
}
_FOLLOW_UP = {
    "updated_at": at(45),
    "amended": {"uuid": PRIOR_UUID},
    "dialog": [
        {"type": "incomplete", "start": at(0), "parties": [1, 0], "disposition": "busy"},
        {"type": "text", "start": at(1), "parties": [1, 0]} | plain("We tried to call. When suits you?"),
        {"type": "text", "start": at(6), "parties": [0, 1]} | plain("Nach 16 Uhr, bitte. Grüße"),
    ],
    "analysis": [{"type": "translation", "dialog": 2, "vendor": "Example"} | plain("After 4 pm, please. Regards")],
}

CALLS = {}
for syntax in LABELS:
    for number, name, summary, members in (
        (0x20, "follow-up", "A missed call and messages, appended to a prior version,", _FOLLOW_UP),
        (0x21, "transfer", "A call with a consultation, a transfer and analyses", _CALL),
    ):
        document = {"vcon": "0.4.0", "uuid": uuid(number), "created_at": CREATED, "parties": _PARTIES, **members}
        CALLS[syntax] = respelt(
            TEXT[syntax], f"conversation.{name}-{slug(syntax)}", f"{summary} in {syntax}", document, ""
        )

_SENTIMENT = {"mimetype": "mixed", "scores": [0.25, -0.5]}
CALLS["0.0.1"].open(
    "conversation.library",
    "A call of 0.0.1 with the habits of libraries on top",
    put("/attachments", [{"type": "tags", "encoding": "json", "body": ["queue:billing"]}]),
    put("/analysis/2", {"type": "sentiment", "dialog": 0, "vendor": "Example", "encoding": "json", "body": _SENTIMENT}),
    put("/analysis/2/schema_version", "1.0"),
    put("/parties/1/role", "agent"),
    put("/created_at", "2025-03-04T10:30:00.000+00:00"),
    put("/redacted", {}),
    put("/group", []),
    facts=[
        has("/created_at", CREATED),
        has("/dialog/0/content_hash", CALLS["0.0.1"].upgraded["dialog"][0]["content_hash"]),
        has("/dialog/3/target_dialog", 2),
        has("/analysis/1/mediatype", "text/plain"),
        has("/analysis/2/body", {"json": _SENTIMENT}),
        has("/analysis/2/schema", "1.0", severity="warning"),
        has("/attachments/0/purpose", "tags", severity="warning"),
        gone("/dialog/0/signature"),
    ],
)
