"""The tasks of core-04 with the facts of core-05, and additions beside what only core-05 has."""

from vectors.source.additions import state_additions
from vectors.source.core04.bases import START
from vectors.source.core05 import build_tasks  # noqa: F401 (makes the tasks that the additions come from)
from vectors.source.core05.bases import ORIGINS, SESSION_OBJECT, SHARED
from vectors.source.edits import put
from vectors.source.extension_parts import declare

PLAIN = SHARED["append.intact.plain"]
JOIN = {"type": "join", "time": START, "sessions": 0, "party": 1}
KEY = JOIN | {"type": "keydown", "time": "2025-03-04T09:59:00Z", "button": "#"}

# A new dialog needs a session, so adding one is the likeliest to disturb those that are there.
for twin, name in ((SHARED["append.dialog.second"], "dialog.beside-"), (PLAIN, "intact.")):
    prefix = f"append.{name}"
    twin.valid(f"{prefix}session-duration", "A session with a duration", put("/sessions/0/duration", 90.5))
    two = twin.valid(f"{prefix}sessions", "A second session, without dialogs", put("/sessions/1", SESSION_OBJECT))
    child = put("/sessions/0/sessions", [{"session": 1, "type": "child"}])
    two.valid(f"{prefix}session-child", "A session within another", child)
    event = twin.valid(f"{prefix}event", "An event", put("/events", [JOIN]))
    event.valid(f"{prefix}events-unsorted", "Events out of time order", put("/events/1", KEY))

for twin, level, parent in ((PLAIN, "session", "/sessions/0"), (event, "event", "/events/0")):
    unknown, rule = put(f"{parent}/example_label", "blue"), "parameter.unknown"
    twin.ruled(f"append.intact.unknown.{level}", rule, "An unknown parameter and no extension", unknown)
    twin.note(
        f"append.intact.declared.{level}", rule, "A parameter of a declared extension", unknown, declare("example")
    )

# 2.5: a processor SHOULD ignore an object with a token that it does not know, and that object stays in its array.
for name, array, element in (
    ("dialog", "dialog", {"type": "screen-share", "start": START}),
    ("event", "events", {"type": "raise-hand", "time": START}),
):
    SHARED["append.intact.extension"].note(
        f"append.intact.extended-{name}",
        f"{name}.type.enum",
        f"An extension's type of {name}",
        put(f"/{array}", [element]),
        at=f"/{array}/0/type",
    ).using(severity="warning")

SHARED["append.intact.redacted"].valid(
    "append.intact.redacted-string",
    "A redacted string and its entry",
    put("/redacted_strings", [{"ref": 1}]),
    put("/dialog/0/body", "I am __REDACTED_REF_1"),
)
SHARED["append.intact.redacted"].valid(
    "append.intact.redacted-dialog",
    "An empty object in the place of a redacted dialog",
    put("/dialog/1", {}),
    put("/sessions/0/dialog", [0, 1]),
)

state_additions(ORIGINS)
