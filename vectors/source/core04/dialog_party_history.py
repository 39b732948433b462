"""`party_history` and its events."""

from conformance.drafts.model import RULED
from vectors.source.core04.bases import START
from vectors.source.core04.dialog_table import PRESENT
from vectors.source.edits import drop, put

AT = "/dialog/0/party_history"
ENTRY = f"{AT}/0"
dropped = PRESENT["recording", "party_history"]
value: object

# The array

dropped.valid("dialog.party_history.empty", "No events", put(AT, []))
several = dropped.valid(
    "dialog.party_history.unsorted",
    "Three events out of time order",
    put(
        AT,
        [
            {"party": 1, "time": "2025-03-04T10:00:10Z", "event": "join"},
            {"party": 0, "time": "2025-03-04T10:00:20Z", "event": "mute"},
            {"party": 1, "time": "2025-03-04T10:00:05Z", "event": "drop"},
        ],
    ),
)
dropped.valid(
    "dialog.party_history.same-time",
    "Two parties drop at the same time",
    put(f"{AT}/1", {"party": 0, "time": START, "event": "drop"}),
    at=AT,
)
for name, summary, place, value in (
    ("object", "One event that is not in an array", "", {"party": 1, "time": START, "event": "drop"}),
    ("string-entry", "An event's name in place of an object", "/0", "drop"),
    ("null-entry", "A null among the events", "/1", None),
):
    dropped.invalid(f"dialog.party_history.{name}", "dialog.party_history.type", summary, put(AT + place, value))

# party, time and event

dropped.valid("party_history.party.zero", "An event of party 0", put(f"{ENTRY}/party", 0))
dropped.ruled("party_history.party.float", "index.float", "A party written as 1.0", put(f"{ENTRY}/party", 1.0))
for event in ("join", "hold", "unhold", "mute", "unmute"):
    dropped.valid(f"party_history.event.{event}", f"The event {event}", put(f"{ENTRY}/event", event))

for parameter in ("party", "time", "event"):
    rule, at = f"party_history.{parameter}.required", f"{ENTRY}/{parameter}"
    dropped.invalid(f"party_history.{parameter}.absent", rule, f"An entry without {parameter}", drop(at))
    dropped.invalid(f"party_history.{parameter}.null", rule, f"An entry whose {parameter} is null", put(at, None))
for parameter, name, rule, summary, value in (
    ("party", "string", "type", "A party index in a string", "1"),
    ("party", "boolean", "type", "A boolean for the party", True),
    ("party", "negative", "type", "Minus one for an unknown party", -1),
    ("party", "array", "type", "Two parties in one event", [0, 1]),
    ("party", "past-end", "range", "A party one past the end", 2),
    ("time", "seconds", "type", "Seconds into the call for the time", 12.5),
    ("event", "number", "type", "A number for the event", 1),
    ("event", "unknown", "enum", "An event that is not on the list", "leave"),
    ("event", "upper-case", "enum", "An event in upper case", "DROP"),
    ("event", "dtmfdown", "enum", "The name that keydown had in an earlier revision", "dtmfdown"),
):
    dropped.invalid(
        f"party_history.{parameter}.{name}",
        f"party_history.{parameter}.{rule}",
        summary,
        put(f"{ENTRY}/{parameter}", value),
    )
several.invalid(
    "party_history.event.last-empty",
    "party_history.event.enum",
    "An empty string for the last of three events",
    put(f"{AT}/2/event", ""),
)
dropped.valid(
    "party_history.extension.declared",
    "A core event beside an unknown extension that is declared",
    put("/extensions", ["example-calls"]),
).warning(
    "party_history.event.extended",
    "party_history.event.enum",
    "An unknown event that a declared extension may define",
    put(f"{ENTRY}/event", "raise-hand"),
)

# button

BUTTON = f"{ENTRY}/button"
keys = {
    event: dropped.valid(
        f"party_history.event.{event}", f"The event {event}", put(f"{ENTRY}/event", event), put(BUTTON, "5")
    )
    for event in ("keydown", "keyup")
}
for event, twin in keys.items():
    twin.invalid(
        f"party_history.button.absent-on-{event}", "party_history.button.required", f"A {event} of no key", drop(BUTTON)
    )
pressed = keys["keydown"]
for name, summary, value in (
    ("zero", "The key 0", "0"),
    ("hash", "The key #", "#"),
    ("label", "An application's button with a label", "Raise hand"),
):
    pressed.valid(f"party_history.button.{name}", summary, put(BUTTON, value))
dropped.valid("party_history.button.other-event", "A button on an event that needs none", put(BUTTON, "End call"))
pressed.invalid(
    "party_history.button.null",
    "party_history.button.required",
    "A null button",
    put(BUTTON, None),
    also=[("parameter.null", RULED, BUTTON)],
)
pressed.invalid("party_history.button.number", "party_history.button.type", "A digit as a number", put(BUTTON, 5))
