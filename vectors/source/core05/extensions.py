"""Tokens and parameters from an extension that nobody knows, and stray parameters in the new objects."""

from vectors.source.case import Case
from vectors.source.core04.bases import START
from vectors.source.core05.bases import ANALYSIS, ATTACHMENT, INCOMPLETE, SESSION, TEXT, TEXT_DIALOG
from vectors.source.core05.event_table import CONTRIBUTORS, EVENTS
from vectors.source.core05.redaction import BLEEPED, ENTRY, MARKED, SEGMENT
from vectors.source.core05.sessions import CHILD, REFERENCE
from vectors.source.edits import Edit, drop, put

DECLARE = put("/extensions", ["example"])
JOIN = EVENTS["join"]


def extended(twin: Case, name: str, summary: str, *edits: Edit) -> Case:
    """Make a vector with a token from an extension. A reader can skip its object, so no round trip is asked."""
    case = twin.note(f"{name}.extended", f"{name}.enum", summary, *edits, DECLARE)
    return case.using(operations=("validate", "read"), severity="warning")


extended(INCOMPLETE, "dialog.disposition", "A disposition from an extension", put("/dialog/0/disposition", "blocked"))
extended(CHILD, "session_reference.type", "A relation from an extension", put(f"{REFERENCE}/type", "replay"))
for twin, owner, array in (
    (TEXT, "dialog", "dialog"),
    (ATTACHMENT, "attachment", "attachments"),
    (ANALYSIS, "analysis", "analysis"),
):
    extended(
        twin,
        f"{owner}.encoding",
        "An encoding from an extension, with a body of its own form",
        put(f"/{array}/0/encoding", "code-points"),
        put(f"/{array}/0/body", [72, 105]),
    )
dialog = extended(
    INCOMPLETE,
    "dialog.type",
    "A dialog type from an extension",
    put("/dialog/0/type", "screen-share"),
    drop("/dialog/0/disposition"),
)
dialog.note(
    "dialog.type.extended.first",
    "dialog.type.enum",
    "A dialog that can be skipped, and keeps its place before a message",
    put("/dialog/1", TEXT_DIALOG),
    put("/sessions/0/dialog", [0, 1]),
    at="/dialog/0/type",
).using(operations=("roundtrip",))
event = extended(JOIN, "event.type", "An event type from an extension", put("/events/0/type", "raise-hand"))
event.note(
    "event.type.extended.bare",
    "event.type.enum",
    "An extension's event with only a type and a time",
    put("/events/0", {"type": "raise-hand", "time": START}),
    at="/events/0/type",
)
event.note(
    "event.type.extended.dialog-array",
    "event.type.enum",
    "An extension's event with a list of dialogs",
    put("/events/0/dialog", [0]),
    put("/dialog", [TEXT_DIALOG]),
    put("/sessions/0/dialog", [0]),
    at="/events/0/type",
)
# The ban on `button` is not limited to the core types, and the schema ignores it.
event.note(
    "event.type.extended.button",
    "event.type.enum",
    "An extension's event with a button",
    put("/events/0/button", "Raise hand"),
    at="/events/0/type",
    expect="either",
)

# A declared extension excuses nothing in an event of a core type.
for twin, name, rule, summary, edit in (
    (JOIN, "time", "event.time.required", "No time", drop("/events/0/time")),
    (EVENTS[CONTRIBUTORS], "dialog", "event.dialog.type", "A list of dialogs", put("/events/0/dialog", [0])),
):
    declared = twin.valid(f"event.{name}.beside-extension", "A core event and an unknown extension", DECLARE)
    declared.invalid(f"event.{name}.beside-extension.faulty", rule, f"{summary} in a core event", edit, expect="reject")

for twin, level, parent, optional in (
    (SESSION, "session", "/sessions/0", "duration"),
    (CHILD, "session_reference", REFERENCE, "description"),
    (JOIN, "event", "/events/0", "button"),
    (MARKED, "redacted_string", ENTRY, "type"),
    (BLEEPED, "redacted_segment", SEGMENT, "parties"),
):
    unknown = put(f"{parent}/example_label", "blue")
    twin.ruled(f"parameter.unknown.{level}", "parameter.unknown", "An unknown parameter and no extension", unknown)
    twin.note(
        f"parameter.declared.{level}", "parameter.unknown", "A parameter of a declared extension", unknown, DECLARE
    )
    twin.ruled(
        f"parameter.null.{level}.{optional}",
        "parameter.null",
        f"null for an absent {optional}",
        put(f"{parent}/{optional}", None),
    )
