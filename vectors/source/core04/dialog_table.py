"""Every cell of the draft's table of dialog parameters by type.

The base of each type shows one side of a cell, present or absent. The vector made here shows the other.
"""

from vectors.source.case import Case
from vectors.source.core04.bases import (
    EXTERNAL,
    HASH,
    INCOMPLETE,
    INCOMPLETE_DIALOG,
    RECORDING,
    RECORDING_DIALOG,
    RECORDING_SET,
    START,
    TEXT,
    TEXT_DIALOG,
    TRANSFER,
    TWO_CALLS,
    URL,
    content_hash,
    wav,
)
from vectors.source.edits import drop, put

# M must be present, S should, O optional, SN should not, X must not, - has no meaning.
# A star marks a cell that depends on other parameters; those are written out at the end.
TYPES = ("recording", "recording-set", "text", "transfer", "incomplete")
TABLE = """
type             M   M   M   M   M
start            S   S   S   O   S
duration         O   O   O   -   O
parties          S   S   S   X   O
originator       O   O   O   X   O
recordings       X   M   X   X   X
recording_set    O*  X   X   X   X
mediatype        M*  X   M*  X   X
filename         O   X   O   X   X
body             S*  X   S*  X   X
encoding         S*  X   S*  X   X
url              S*  X   S*  X   X
content_hash     S*  X   S*  X   X
disposition      SN  SN  SN  SN  M
session_id       O   O   O   X   O
party_history    O   O   O   X   O
transferee       X   X   X   S   X
transferor       X   X   X   S   X
transfer_target  X   X   X   O   X
original         X   X   X   S   X
consultation     X   X   X   O   X
target_dialog    X   X   X   S   X
application      O   O   O   O   O
message_id       O   X   O   X   X
"""

SESSION = {"local": "5d1c7e0a9b3f4c68a2e4d7f0913b6c85", "remote": "c40f82b6d75e4a139c0b5e68f21a7d34"}
GOOD_VALUES: dict[str, object] = {
    "duration": 10,
    "parties": [0, 1],
    "originator": 1,
    "recordings": [0],
    "recording_set": 1,
    "mediatype": "audio/x-wav",
    "filename": "call.wav",
    "body": "Hello",
    "encoding": "none",
    "url": URL,
    "content_hash": HASH,
    "disposition": "hung-up",
    "session_id": SESSION,
    "party_history": [{"party": 1, "time": START, "event": "drop"}],
    "transferee": 0,
    "transferor": 1,
    "transfer_target": 1,
    "original": 0,
    "consultation": 0,
    "target_dialog": 0,
    "application": "Example Meet",
    "message_id": "message-17",
}

# The plainest vector of each type, and the index of that dialog in it.
BASES = {
    "recording": (RECORDING, 0),
    "recording-set": (RECORDING_SET, 1),
    "text": (TEXT, 0),
    "transfer": (TRANSFER, 2),
    "incomplete": (INCOMPLETE, 0),
}

# A forbidden index needs a fitting target, so these have a recording at 0 and, but for the first, a set at 1.
DIALOG_INDICES = ("recordings", "recording_set", "original", "consultation", "target_dialog")
TWO_SETS = RECORDING_SET.valid(
    "dialog.recordings.two-sets",
    "Two sets of one recording each",
    put("/dialog/2", RECORDING_DIALOG | {"start": "2025-03-04T10:05:00Z", "recording_set": 3}),
    put("/dialog/3", {"type": "recording-set", "start": "2025-03-04T10:05:00Z", "parties": [0, 1], "recordings": [2]}),
    at="/dialog/3/recordings",
)
TEXT_BESIDE_SET = RECORDING_SET.valid(
    "dialog.type.text-beside-set", "A text message after a recording set", put("/dialog/2", TEXT_DIALOG)
)
INCOMPLETE_BESIDE_SET = RECORDING_SET.valid(
    "dialog.type.incomplete-beside-set", "An unanswered call after a recording set", put("/dialog/2", INCOMPLETE_DIALOG)
)
TRANSFER_FROM_SET = TRANSFER.valid(
    "dialog.original.recording-set",
    "The original call is a recording set",
    put("/dialog/2/original", 1),
    put("/dialog/2/target_dialog", 3),
    put("/dialog/3", TRANSFER.document["dialog"][1]),
    put("/dialog/1", RECORDING_SET.document["dialog"][1]),
    put("/dialog/0/recording_set", 1),
)
BASES_WITH_TARGETS = {
    "recording": (TWO_CALLS, 1),
    "recording-set": (TWO_SETS, 3),
    "text": (TEXT_BESIDE_SET, 2),
    "transfer": (TRANSFER_FROM_SET, 2),
    "incomplete": (INCOMPLETE_BESIDE_SET, 2),
}

# The valid vectors that add an optional parameter, by type and parameter.
PRESENT: dict[tuple[str, str], Case] = {
    # The recording is external so that it can last as long as it says and the vector stay small.
    ("recording", "duration"): EXTERNAL.valid(
        "table.recording.duration.present",
        "Type recording with duration",
        put("/dialog/0/duration", 10),
        put("/dialog/0/content_hash", content_hash(wav(frames=80_000))),
    ),
    ("text", "filename"): TEXT.valid(
        "table.text.filename.present", "Type text with filename", put("/dialog/0/filename", "hello.txt")
    ),
    ("transfer", "consultation"): TRANSFER.valid(
        "table.transfer.consultation.present",
        "A consultative transfer",
        put("/dialog/2/consultation", 3),
        put("/dialog/3", RECORDING_DIALOG | {"start": "2025-03-04T10:03:00Z", "parties": [1, 2]}),
    ),
}


def _absent(kind: str, name: str, cell: str) -> None:
    base, index = BASES[kind]
    id, summary = f"table.{kind}.{name}.absent", f"Type {kind} without {name}"
    edits = [drop(f"/dialog/{index}/{name}")]
    if cell == "O":
        base.valid(id, summary, *edits)
    elif cell == "S":
        base.warning(id, f"dialog.{name}.recommended", summary, *edits)
    else:
        if kind == "recording-set":
            # A recording that pointed at the broken set would be a second fault.
            edits.append(drop("/dialog/0/recording_set"))
        if name == "type":
            summary = f"The parameters of type {kind}, but no type"
        base.invalid(id, f"dialog.{name}.required", summary, *edits)


def _present(kind: str, name: str, cell: str) -> None:
    base, index = (BASES_WITH_TARGETS if name in DIALOG_INDICES else BASES)[kind]
    id, summary = f"table.{kind}.{name}.present", f"Type {kind} with {name}"
    edit = put(f"/dialog/{index}/{name}", GOOD_VALUES[name])
    if cell == "O":
        PRESENT[kind, name] = base.valid(id, summary, edit)
    elif cell == "-":
        base.note(id, f"dialog.{name}.meaningless", summary, edit)
    elif cell == "SN":
        base.warning(id, f"dialog.{name}.discouraged", summary, edit)
    else:
        base.invalid(id, f"dialog.{name}.forbidden", summary, edit)


for name, *cells in map(str.split, TABLE.strip().splitlines()):
    for kind, cell in zip(TYPES, cells, strict=True):
        if cell.endswith("*") or (kind, name) in PRESENT:
            continue
        base, index = BASES[kind]
        (_absent if name in base.document["dialog"][index] else _present)(kind, name, cell)

RECORDING_SET.warning(
    "table.recording.recording_set.absent",
    "dialog.recording_set.recommended",
    "A recording that does not point back at its set",
    drop("/dialog/0/recording_set"),
)

external_text = TEXT.valid(
    "table.text.url.present",
    "Type text with url and content_hash",
    put("/dialog/0/url", "https://media.invalid/hello.txt"),
    put("/dialog/0/content_hash", content_hash(b"Hello")),
    drop("/dialog/0/body"),
    drop("/dialog/0/encoding"),
)
for kind, external in (("recording", PRESENT["recording", "duration"]), ("text", external_text)):
    # A file name invites a reader to guess what is missing.
    named = PRESENT[kind, "filename"]
    named.invalid(
        f"table.{kind}.mediatype.absent",
        "dialog.mediatype.required",
        f"Type {kind} with a body and a filename but no mediatype",
        drop("/dialog/0/mediatype"),
    )
    named.invalid(
        f"table.{kind}.encoding.absent",
        "content.encoding.required",
        f"Type {kind} with a body and a filename but no encoding",
        drop("/dialog/0/encoding"),
    )
    named.warning(
        f"table.{kind}.body.absent",
        "dialog.content.recommended",
        f"Type {kind} with a filename but no content",
        drop("/dialog/0/body"),
        drop("/dialog/0/encoding"),
    )
    external.ruled(
        f"table.{kind}.content_hash.absent",
        "content.hash.required",
        f"Type {kind} with url but no content_hash",
        drop("/dialog/0/content_hash"),
    )

# A check that goes by truthiness misses a forbidden parameter with one of these values.
TRANSFER.invalid(
    "dialog.originator.zero-on-transfer",
    "dialog.originator.forbidden",
    "A transfer with originator 0",
    put("/dialog/2/originator", 0),
)
INCOMPLETE.invalid(
    "dialog.body.empty-on-incomplete",
    "dialog.body.forbidden",
    "An unanswered call with an empty body",
    put("/dialog/0/body", ""),
)

# Half a pair can be refused for being half a pair; a whole one only for being forbidden.
INCOMPLETE.invalid(
    "dialog.body.whole-on-incomplete",
    "dialog.body.forbidden",
    "An unanswered call with complete inline content",
    *(put(f"/dialog/0/{name}", RECORDING_DIALOG[name]) for name in ("body", "encoding", "mediatype")),
    also=[(f"dialog.{name}.forbidden", "error", f"/dialog/0/{name}") for name in ("encoding", "mediatype")],
)
RECORDING_SET.invalid(
    "dialog.url.whole-on-set",
    "dialog.url.forbidden",
    "A recording set with complete external content",
    put("/dialog/1/url", URL),
    put("/dialog/1/content_hash", HASH),
    also=[("dialog.content_hash.forbidden", "error", "/dialog/1/content_hash")],
)
