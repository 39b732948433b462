"""Faults that fuzzing found in real implementations, and that the other vectors did not show.

The other vectors for these rules hold something else that such an implementation refuses, so they prove nothing there.
"""

from vectors.source.core04.bases import MINIMAL, PRIOR_UUID, RECORDING, TEXT, UUID
from vectors.source.edits import drop, put

# An implementation that knows no recording sets refuses every document that has one.
TEXT.invalid(
    "dialog.recording_set.text-without-set",
    "dialog.recording_set.forbidden",
    "A text dialog that names a set, in a vCon without one",
    put("/dialog/0/recording_set", 0),
)

# One that takes only audio and video refuses every document with a text dialog.
for id, rule, summary, name, value in (
    ("type.number", "dialog.type.type", "A number for the type of a recording", "type", 17),
    ("parties.beyond", "dialog.parties.range", "A recording of a party that does not exist", "parties", 4),
    ("parties.object", "dialog.parties.type", "An object for the parties of a recording", "parties", {"0": 0}),
    (
        "application.object",
        "dialog.application.type",
        "An object for a recording's application",
        "application",
        {"a": 1},
    ),
    ("encoding.unlisted", "dialog.encoding.enum", "A recording in an unknown encoding", "encoding", "hex"),
    ("body.words", "content.body.base64url", "Words for a recording in base64url", "body", "two words"),
    ("body.object", "content.body.string", "An object for a recording in base64url", "body", {"a": 1}),
):
    RECORDING.invalid(f"dialog.recording.{id}", rule, summary, put(f"/dialog/0/{name}", value))

redacted = MINIMAL.valid(
    "redacted.no-dialog", "A redacted version without dialogs", put("/redacted", {"uuid": PRIOR_UUID, "type": "PII"})
)
redacted.invalid(
    "redacted.no-dialog.untyped", "redacted.type.required", "No type and no dialog", drop("/redacted/type")
)
redacted.ruled(
    "redacted.no-dialog.self", "redacted.uuid.self", "Its own uuid, and no dialog", put("/redacted/uuid", UUID)
)
amended = MINIMAL.valid(
    "amended.no-dialog", "An amended version without dialogs", put("/amended", {"uuid": PRIOR_UUID})
)
amended.invalid("amended.no-dialog.boolean", "vcon.amended.type", "A boolean, and no dialog", put("/amended", True))
for twin, name in ((redacted, "redacted"), (amended, "amended")):
    twin.invalid(
        f"{name}.no-dialog.uuid-boolean",
        f"{name}.uuid.type",
        "A boolean for the uuid, and no dialog",
        put(f"/{name}/uuid", True),
    )
