"""Sessions, and the references between them."""

from vectors.source.core04.bases import SPECIALIST, START
from vectors.source.core04.dialog_table import SESSION as SESSION_ID
from vectors.source.core05.bases import (
    EXTERNAL,
    MINIMAL,
    SESSION,
    SESSION_OBJECT,
    SHARED,
    TEXT,
    TEXT_DIALOG,
    THREE_SESSIONS,
)
from vectors.source.core05.indices import bad_entry, bad_index
from vectors.source.edits import Edit, drop, put

AT = "/sessions/0"
THIRD_PARTY = put("/parties/2", SPECIALIST)
value: object


def session(name: str, value: object) -> Edit:
    return put(f"{AT}/{name}", value)


# The array

MINIMAL.valid("vcon.sessions.empty", "An empty sessions array and no dialog", put("/sessions", []))
SESSION.valid("vcon.sessions.equal", "Two equal sessions", put("/sessions/1", SESSION_OBJECT), at="/sessions")
PLACEHOLDER = MINIMAL.valid("session.empty", "A session of which nothing is known", put("/sessions", [{}]))
SESSION.valid(
    "session.empty.first",
    "An empty session that holds the place before another",
    put("/sessions", [{}, SESSION_OBJECT]),
)
PLACEHOLDER.warning(
    "vcon.content.sessions-only", "vcon.content.recommended", "A session and no other array", drop("/parties"), at=""
)
for name, summary, edit in (
    ("object", "One object without an array around it", put("/sessions", SESSION_OBJECT)),
    ("index-element", "An index after a good element", put("/sessions/1", 0)),
    ("null-element", "A null element without redaction", put("/sessions/1", None)),
):
    SESSION.invalid(f"vcon.sessions.{name}", "vcon.sessions.type", summary, edit)
for name, summary, edit in (
    ("absent", "A dialog and no session", drop("/sessions")),
    ("empty-with-dialog", "A dialog and an empty sessions array", put("/sessions", [])),
):
    TEXT.invalid(f"vcon.sessions.{name}", "vcon.sessions.required", summary, edit)

# start and duration

SESSION.valid("session.start.offset", "An offset with minutes", session("start", "2025-03-04T15:30:00+05:30"))
SESSION.valid("session.start.fraction", "A fraction of a second", session("start", "2025-03-04T10:00:00.001Z"))
TEXT.valid(
    "session.start.scheduled", "A session that starts before its dialog", session("start", "2025-03-04T09:45:00Z")
)
TEXT.valid(
    "session.start.after-dialog", "A session that starts after its dialog", session("start", "2025-03-04T10:15:00Z")
)
SESSION.warning("session.start.absent", "session.start.recommended", "No start", drop(f"{AT}/start"))
SESSION.invalid("session.start.epoch", "session.start.type", "Seconds since 1970", session("start", 1741082400))
SESSION.invalid("session.start.no-offset", "date.syntax", "No offset", session("start", START.removesuffix("Z")))

timed = SESSION.valid("session.duration.integer", "A minute as an integer", session("duration", 60))
for name, summary, value in (
    ("zero", "No time at all", 0),
    ("whole-float", "A minute with a decimal point", 60.0),
    ("precise", "More digits than a 32-bit float keeps", 3600.123456),
):
    timed.valid(f"session.duration.{name}", summary, session("duration", value))
for name, summary, value in (
    ("negative", "Minus one for a session that goes on", -1),
    ("negative-fraction", "A negative number that truncates to zero", -0.5),
    ("string", "Seconds in a string", "60"),
    ("boolean", "A boolean for the duration", True),
):
    timed.invalid(f"session.duration.{name}", "session.duration.type", summary, session("duration", value))
SHARED["table.recording.duration.present"].valid(
    "session.duration.excerpt",
    "A session that marks three seconds within a longer recording",
    session("duration", 3),
    session("start", "2025-03-04T10:00:04Z"),
)
TEXT.valid(
    "session.duration.dialog-outside",
    "A session that is over before its dialog starts",
    session("duration", 60),
    put("/dialog/0/start", "2025-03-04T10:05:00Z"),
)

# parties and originator

SESSION.valid("session.parties.only-zero", "Party 0 as the only receiver", session("parties", [0]))
SESSION.valid("session.parties.unsorted", "Three receivers in no order", session("parties", [1, 2, 0]), THIRD_PARTY)
EXTERNAL.valid("session.parties.prompt", "A contributor that receives nothing", session("parties", [1]))
SESSION.warning("session.parties.absent", "session.parties.recommended", "No receivers", drop(f"{AT}/parties"))
SESSION.invalid("session.parties.bare", "session.parties.type", "An index outside an array", session("parties", 1))
SESSION.ruled("session.parties.float", "index.float", "An index written as 1.0", session("parties/1", 1.0))
bad_entry(SESSION, "session.parties", f"{AT}/parties/1", 2)

second = SESSION.valid("session.originator.second", "The second party as originator", session("originator", 1))
second.valid("session.originator.zero", "Party 0, listed second", session("originator", 0), session("parties", [1, 0]))
second.valid("session.originator.organiser", "An organiser who never joined", session("originator", 2), THIRD_PARTY)
second.valid(
    "session.originator.unknown", "An empty party as originator", session("originator", 2), put("/parties/2", {})
)
second.warning(
    "session.originator.first",
    "session.originator.redundant",
    "The originator is the first party anyway",
    session("originator", 0),
)
bad_index(second, "session.originator", f"{AT}/originator", 2)

# session_id

identified = SESSION.valid("session.session_id.single", "One session ID", session("session_id", SESSION_ID))
identified.valid("session.session_id.empty", "An empty object for no session ID", session("session_id", {}))
TEXT.valid(
    "session.session_id.with-dialog-id",
    "One session ID for the session and another for its dialog",
    session("session_id", SESSION_ID),
    put("/dialog/0/session_id", SESSION_ID | {"local": "e7a9034c1f6b4d2e8b57c9d0a3f41e62"}),
)
for name, summary, value in (
    ("array", "One session ID for each party", [SESSION_ID, {}]),
    ("string", "A UUID in place of the object", SESSION_ID["local"]),
):
    identified.invalid(f"session.session_id.{name}", "session.session_id.type", summary, session("session_id", value))
identified.invalid("session.session_id.number", "session_id.local.type", "0 for local", session("session_id/local", 0))
identified.warning("session.session_id.one-end", "session_id.end.missing", "No remote", drop(f"{AT}/session_id/remote"))

# dialog

SESSION.valid("session.dialog.empty", "An empty list of dialogs", session("dialog", []))
three = TEXT.valid(
    "session.dialog.unsorted",
    "Three dialogs in no sorted order",
    session("dialog", [1, 2, 0]),
    put("/dialog/1", TEXT_DIALOG | {"body": "One moment"}),
    put("/dialog/2", TEXT_DIALOG | {"body": "Goodbye"}),
)
three.valid(
    "session.dialog.divided",
    "Three dialogs divided between two sessions",
    session("dialog", [1]),
    put("/sessions/1", SESSION_OBJECT | {"dialog": [0, 2]}),
)
twice = TEXT.valid(
    "session.dialog.shared",
    "One dialog in two sessions",
    put("/sessions/1", SESSION_OBJECT | {"dialog": [0]}),
    at="/sessions/1/dialog",
)
for twin, name, summary, edit, unlisted in (
    (TEXT, "absent", "A session that does not list the one dialog", drop(f"{AT}/dialog"), 0),
    (TEXT, "empty-session", "A dialog beside an empty session", put(AT, {}), 0),
    (three, "one-unlisted", "The last of three dialogs is in no session", session("dialog", [1, 0]), 2),
):
    twin.warning(f"session.dialog.{name}", "dialog.session.recommended", summary, edit, at=f"/dialog/{unlisted}")
twice.invalid("session.dialog.bare", "session.dialog.type", "An index outside an array", session("dialog", 0))
bad_entry(TEXT, "session.dialog", f"{AT}/dialog/1", 1)

# References

REFERENCE = f"{AT}/sessions/0"


def refers(source: int, *targets: tuple[int, str]) -> Edit:
    return put(f"/sessions/{source}/sessions", [{"session": index, "type": kind} for index, kind in targets])


SESSION.valid("session.sessions.empty", "An empty list of references", session("sessions", []))
TWO_SESSIONS = SESSION.valid(
    "vcon.sessions.two", "Two unrelated sessions", put("/sessions/1", {"start": START, "parties": [1]}), at="/sessions"
)
CHILD, peer, _, _ = (
    TWO_SESSIONS.valid(
        f"session_reference.type.{kind}", f"A {kind} session", refers(0, (1, kind)), at=f"{REFERENCE}/type"
    )
    for kind in ("child", "peer", "precursor", "breakout")
)
TWO_SESSIONS.valid(
    "session_reference.session.zero",
    "A child that comes before its parent",
    refers(1, (0, "child")),
    at="/sessions/1/sessions/0/session",
)
THREE_SESSIONS.valid(
    "session.sessions.unsorted",
    "Three children in no sorted order",
    refers(0, (2, "child"), (3, "child"), (1, "child")),
    put("/sessions/3", {"start": START, "parties": [2]}),
)
for twin, name, summary, edits in (
    (THREE_SESSIONS, "grandchild", "Three generations", [refers(0, (1, "child")), refers(1, (2, "child"))]),
    (THREE_SESSIONS, "two-parents", "One child of two sessions", [refers(0, (2, "child")), refers(1, (2, "child"))]),
    (peer, "mutual-peers", "Two peers that refer to each other", [refers(1, (0, "peer"))]),
):
    twin.valid(f"session.sessions.{name}", summary, *edits)
# Nothing gives these loops a meaning or forbids them. A reader has to come to an end on them all the same.
for twin, name, summary, edits in (
    (CHILD, "self", "A session that is its own child", [refers(0, (0, "child"))]),
    (CHILD, "two", "Two sessions that are each other's child", [refers(1, (0, "child"))]),
    (THREE_SESSIONS, "three", "A ring of precursors", [refers(n, ((n + 1) % 3, "precursor")) for n in range(3)]),
):
    twin.valid(f"session.sessions.loop.{name}", summary, *edits, expect="either")

for name, summary, edit in (
    ("index", "An index in place of a reference", put(REFERENCE, 1)),
    ("object", "One reference outside an array", session("sessions", {"session": 1, "type": "child"})),
    ("null-element", "A null after a good reference", session("sessions/1", None)),
):
    CHILD.invalid(f"session.sessions.{name}", "session.sessions.type", summary, edit)
for name in ("session", "type"):
    rule, pointer = f"session_reference.{name}.required", f"{REFERENCE}/{name}"
    CHILD.invalid(f"session_reference.{name}.absent", rule, f"A reference without {name}", drop(pointer))
    CHILD.invalid(f"session_reference.{name}.null", rule, f"A reference whose {name} is null", put(pointer, None))
bad_index(CHILD, "session_reference.session", f"{REFERENCE}/session", 2)
for name, rule, summary, value in (
    ("number", "type", "A number for the type", 0),
    ("parent", "enum", "A relation that is not on the list", "parent"),
    ("capitalised", "enum", "A type with a capital letter", "Child"),
):
    CHILD.invalid(
        f"session_reference.type.{name}", f"session_reference.type.{rule}", summary, put(f"{REFERENCE}/type", value)
    )

DESCRIPTION = f"{REFERENCE}/description"
described = CHILD.valid("session_reference.description.plain", "A description", put(DESCRIPTION, "Side bar"))
described.valid("session_reference.description.empty", "An empty description", put(DESCRIPTION, ""))
described.invalid(
    "session_reference.description.number", "session_reference.description.type", "A JSON number", put(DESCRIPTION, 2)
)
