"""What is new in a dialog: the empty object, one sender, and the types and parameters that are gone."""

from vectors.source.core04.bases import PRIOR_UUID, SPECIALIST, START
from vectors.source.core05.bases import INCOMPLETE, MINIMAL, RECORDING, SESSION, SHARED, TEXT, TEXT_DIALOG
from vectors.source.edits import drop, put

PARTIES = "/dialog/0/parties"
value: object

EMPTY = SESSION.valid("dialog.empty.unlisted", "An empty dialog that no session lists", put("/dialog", [{}]))
LISTED = EMPTY.valid("dialog.empty.listed", "An empty dialog that a session lists", put("/sessions/0/dialog", [0]))
TEXT.valid(
    "dialog.empty.first",
    "An empty dialog that holds the place before a message",
    put("/dialog", [{}, TEXT_DIALOG]),
    put("/sessions/0/dialog", [1]),
)
EMPTY.valid("dialog.empty.repeated", "Two empty dialogs, distinct by index", put("/dialog/1", {}), at="/dialog")
EMPTY.invalid("dialog.empty.no-session", "vcon.sessions.required", "An empty dialog and no session", drop("/sessions"))
LISTED.invalid(
    "dialog.empty.almost",
    "dialog.type.required",
    "A dialog with a start and nothing else",
    put("/dialog/0/start", START),
    at="/dialog/0/type",
)

for kind, twin in (("text", TEXT), ("incomplete", INCOMPLETE)):
    twin.warning(
        f"dialog.parties.receiver-on-{kind}",
        "dialog.parties.single",
        f"The receiver beside the sender on type {kind}",
        put(PARTIES, [0, 1]),
    )
INCOMPLETE.valid("dialog.parties.bare-incomplete", "The caller alone, as a bare index", put(PARTIES, 0))
TEXT.valid("dialog.parties.second-sender", "A message from the second party", put(PARTIES, [1]))
RECORDING.valid(
    "dialog.parties.unsorted",
    "Three parties in no order, mixed into one channel",
    put(PARTIES, [1, 2, 0]),
    put("/parties/2", SPECIALIST),
    put("/sessions/0/parties/2", 2),
)
RECORDING.invalid(
    "dialog.parties.second-past-end",
    "dialog.parties.range",
    "A good index and one past the end",
    put(f"{PARTIES}/1", 2),
)

# What syntax 0.4.0 had.
MINIMAL.invalid("vcon.vcon.0-4-0", "vcon.vcon.enum", "The older syntax version 0.4.0", put("/vcon", "0.4.0"))
for kind in ("transfer", "recording-set"):
    SHARED["dialog.placeholder.recording"].invalid(
        f"dialog.type.former-{kind}", "dialog.type.enum", f"The former type {kind}", put("/dialog/0/type", kind)
    )
for name, pointer, value in (
    ("redacted", "/redacted", {"uuid": PRIOR_UUID, "type": "PII"}),
    ("amended", "/amended", {"uuid": PRIOR_UUID}),
    ("originator", "/dialog/0/originator", 1),
    ("party_history", "/dialog/0/party_history", [{"party": 1, "time": START, "event": "drop"}]),
    ("recording_set", "/dialog/0/recording_set", 0),
):
    RECORDING.warning(f"parameter.legacy.{name}", "parameter.legacy", f"The former {name}", put(pointer, value))
