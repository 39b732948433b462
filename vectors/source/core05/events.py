"""The events array, and the values of each parameter of an event."""

from vectors.source.content import reference
from vectors.source.core04.bases import SPECIALIST, START, base64url, wav
from vectors.source.core05.bases import MINIMAL, SESSION_OBJECT, SHARED, TEXT_DIALOG, THREE_SESSIONS
from vectors.source.core05.event_table import AT, CONTRIBUTORS, EVENTS, PRESENT, TRANSFERS
from vectors.source.core05.indices import bad_entry, bad_index
from vectors.source.edits import Edit, drop, put

JOIN = EVENTS["join"]
JOINED = JOIN.document["events"][0]
value: object


def event(name: str, value: object) -> Edit:
    return put(f"{AT}/{name}", value)


# The array

MINIMAL.valid("vcon.events.empty", "An empty events array and no session", put("/events", []))
several = JOIN.valid(
    "vcon.events.order",
    "Three events out of time order",
    put("/events", [JOINED | {"time": f"2025-03-04T10:0{n}:00Z", "party": n % 2} for n in (2, 3, 1)]),
)
JOIN.valid("vcon.events.same-time", "Two parties join at once", put("/events/1", JOINED | {"party": 0}), at="/events")
JOIN.valid("vcon.events.equal", "Two equal events", put("/events/1", JOINED), at="/events")
for name, summary, edit in (
    ("object", "One object without an array around it", put("/events", JOINED)),
    ("string-element", "An event's name after a good element", put("/events/1", "drop")),
    ("null-element", "A null element without redaction", put("/events/1", None)),
):
    JOIN.invalid(f"vcon.events.{name}", "vcon.events.type", summary, edit)
JOIN.invalid(
    "vcon.sessions.absent-with-event",
    "vcon.sessions.required",
    "An event and no session",
    drop("/sessions"),
    also=[("event.sessions.range", "error", f"{AT}/sessions")],
)

# type and time

for name, rule, summary, value in (
    ("null", "required", "A null type", None),
    ("number", "type", "A number for the type", 1),
    ("unknown", "enum", "A type that is not on the list", "leave"),
    ("upper-case", "enum", "A type in upper case", "JOIN"),
):
    JOIN.invalid(f"event.type.{name}", f"event.type.{rule}", summary, event("type", value))
for name, summary, value in (
    ("underscore", "A type spelt with an underscore", "blind_transfer"),
    ("transfer", "The name of the former dialog type", "transfer"),
):
    EVENTS["blind-transfer"].invalid(f"event.type.{name}", "event.type.enum", summary, event("type", value))
several.invalid(
    "event.type.last-empty", "event.type.enum", "An empty type in the last event", put("/events/2/type", "")
)

for name, summary, value in (
    ("offset", "An offset with minutes", "2025-03-04T15:30:07+05:30"),
    ("fraction", "A fraction of a second", "2025-03-04T10:00:00.001Z"),
    ("before-session", "An event before its session starts", "2025-03-04T09:55:00Z"),
):
    JOIN.valid(f"event.time.{name}", summary, event("time", value))
for name, rule, summary, value in (
    ("null", "event.time.required", "A null time", None),
    ("seconds", "event.time.type", "Seconds into the call for the time", 12.5),
    ("no-offset", "date.syntax", "No offset", START.removesuffix("Z")),
):
    JOIN.invalid(f"event.time.{name}", rule, summary, event("time", value))

# sessions and party

second = THREE_SESSIONS.valid(
    "event.sessions.third",
    "An event in the third session",
    put("/events", [JOINED | {"sessions": 2}]),
    at=f"{AT}/sessions",
)
listed = JOIN.valid("event.sessions.array.one", "A list of one session", event("sessions", [0]))
second.valid("event.sessions.array.unsorted", "Three sessions in no sorted order", event("sessions", [1, 2, 0]))
second.valid(
    "event.sessions.child-only",
    "An event in a child session and not in its parent",
    put("/sessions/0/sessions", [{"session": 2, "type": "child"}]),
    at=f"{AT}/sessions",
)
EVENTS["keydown"].valid("event.sessions.array.key", "A key press in a list of sessions", event("sessions", [0]))
listed.ruled("event.sessions.array.empty", "event.sessions.empty", "An empty list", event("sessions", []))
bad_index(JOIN, "event.sessions", f"{AT}/sessions", 1, can_be_array=True)
bad_entry(listed, "event.sessions", f"{AT}/sessions/1", 1)
for kind in TRANSFERS:
    EVENTS[kind].invalid(
        f"event.sessions.array.{kind}", "event.sessions.single", f"A list of one on {kind}", event("sessions", [0])
    )

JOIN.valid("event.party.zero", "An event of party 0", event("party", 0))
JOIN.ruled("event.party.float", "index.float", "A party written as 1.0", event("party", 1.0))
JOIN.invalid("event.party.null", "event.party.required", "A null party", event("party", None))
bad_index(JOIN, "event.party", f"{AT}/party", 2)

# button

for name, summary, value in (
    ("zero", "The key 0", "0"),
    ("hash", "The key #", "#"),
    ("label", "An application's button with a label", "Raise hand"),
):
    EVENTS["keydown"].valid(f"event.button.{name}", summary, event("button", value))
EVENTS["keydown"].invalid("event.button.number", "event.button.type", "A digit as a number", event("button", 5))
JOIN.invalid("event.button.empty-on-join", "event.button.forbidden", "An empty button on a join", event("button", ""))

# Transfers

blind, consulted = EVENTS["blind-transfer"], EVENTS["consultative-transfer"]
for name in ("transferee", "transfer_target", "consultation", "target_session"):
    bad_index(consulted, f"event.{name}", f"{AT}/{name}", 3)
for name, other, summary in (
    ("transfer_target", "transferee", "Party 0 as the target, and party 2 as the transferee"),
    ("consultation", "sessions", "The consultation as session 0"),
    ("target_session", "sessions", "The target call as session 0"),
):
    swapped = event(other, consulted.document["events"][0][name])
    consulted.valid(f"event.{name}.zero", summary, event(name, 0), swapped)
blind.valid(
    "event.transferee.unknown", "An empty party as the transferee", put("/parties/0", {}), at=f"{AT}/transferee"
)
blind.valid(
    "event.target_session.placeholder",
    "An empty session for a target call of which nothing is known",
    put("/sessions/1", {}),
    at=f"{AT}/target_session",
)
consulted.valid(
    "event.consultation.placeholder",
    "A consultation whose session only lists a placeholder dialog",
    put("/sessions/2", {"dialog": [0]}),
    put("/dialog", [{"type": "recording"}]),
    at=f"{AT}/consultation",
)
started = EVENTS["consultation-start"]
started.valid(
    "event.consultation.unanswered",
    "A consultation that nobody answers, and the transfer given up",
    put("/events/1", started.document["events"][0] | {"type": "transfer-abandoned", "time": "2025-03-04T10:03:30Z"}),
    put("/sessions/2/dialog", [0]),
    put("/dialog", [{"type": "incomplete", "start": "2025-03-04T10:03:00Z", "parties": 1, "disposition": "no-answer"}]),
    at="/events/1/consultation",
)
blind.valid(
    "event.transfer.chain",
    "The target call of one transfer as the original call of the next",
    put(
        "/events/1",
        blind.document["events"][0]
        | {"time": "2025-03-04T10:07:00Z", "sessions": 1, "party": 2, "transfer_target": 1, "target_session": 3},
    ),
    put("/sessions/3", SESSION_OBJECT | {"start": "2025-03-04T10:07:00Z"}),
    at="/events/1/sessions",
)
for twin, name, summary, edit in (
    (blind, "target-is-original", "The original call as the target call", event("target_session", 0)),
    (started, "consultation-is-original", "The original call as the consultation", event("consultation", 0)),
    (consulted, "target-is-consultation", "The consultation as the target call", event("target_session", 2)),
):
    twin.warning(f"event.transfer.{name}", "event.transfer.distinct", summary, edit)

# Channel contributors

changed, to_one = EVENTS[CONTRIBUTORS], PRESENT[CONTRIBUTORS, "contributors"]
CHANGE = to_one.document["events"][0]
RECORDED = changed.document["dialog"][0]

beside_text = changed.valid(
    "event.dialog.second",
    "A change in the second dialog, after a text message",
    event("dialog", 1),
    put("/dialog", [TEXT_DIALOG, RECORDED]),
    put("/sessions/0/dialog", [0, 1]),
)
beside_text.invalid("event.dialog.text", "event.dialog.target", "A change in a text message", event("dialog", 0))
changed.invalid(
    "event.dialog.incomplete",
    "event.dialog.target",
    "A change in a call that nobody answered",
    put("/dialog/0", SHARED["base.incomplete"].document["dialog"][0]),
    at=f"{AT}/dialog",
)
changed.valid(
    "event.dialog.emptied",
    "A change in a dialog of which only an empty object is left",
    put("/dialog/0", {}),
    at=f"{AT}/dialog",
    expect="either",
)
bad_index(changed, "event.dialog", f"{AT}/dialog", 1)

stereo = changed.valid(
    "event.channel.second",
    "The second of two channels",
    event("channel", 1),
    put("/dialog/0", RECORDED | reference("stereo.wav")),
)
stereo.valid(
    "event.channel.both",
    "Two channels that change at the same time",
    put("/events", [CHANGE | {"channel": 1, "contributors": 0}, CHANGE]),
    at=f"{AT}/channel",
)
stereo.valid(
    "event.channel.unused-at-first",
    "A channel that has nobody until an event",
    put("/dialog/0/parties", [0, None]),
    event("contributors", 1),
)
stereo.ruled("event.channel.past-end", "event.channel.range", "Channel 2 of two", event("channel", 2))
changed.valid(
    "event.channel.mono", "Channel 0 of a recording of one party", put("/dialog/0/parties", 0), at=f"{AT}/channel"
).ruled("event.channel.mono-second", "event.channel.range", "Channel 1 beside a bare index", event("channel", 1))
for name, summary, value in (
    ("negative", "A negative channel", -1),
    ("string", "A name for the channel", "left"),
    ("boolean", "False for channel 0", False),
    ("fraction", "A fractional channel", 0.5),
    ("array", "Both channels in one event", [0, 1]),
):
    stereo.invalid(f"event.channel.{name}", "event.channel.type", summary, event("channel", value))
# Two entries in `parties` can be a mix or two channels, so only the media tells.
SHARED["media.channels.stereo"].valid(
    "media.channel.second",
    "An event on the second of two inline channels",
    put("/events", [CHANGE | {"channel": 1}]),
    at=f"{AT}/channel",
).invalid(
    "media.channel.mono-mix",
    "media.channel.range",
    "An event on the second channel of a mono mix",
    put("/dialog/0/body", base64url(wav())),
    at=f"{AT}/channel",
)

to_one.valid("event.contributors.zero", "Party 0 as the one contributor", event("contributors", 0))
to_one.valid("event.contributors.null", "Null for nobody", event("contributors", None))
mixed = to_one.valid("event.contributors.array.one", "A list of one contributor", event("contributors", [1]))
mixed.valid("event.contributors.array.empty", "An empty list for nobody", event("contributors", []))
mixed.valid(
    "event.contributors.array.unsorted",
    "Three contributors in no sorted order",
    event("contributors", [1, 2, 0]),
    put("/parties/2", SPECIALIST),
)
bad_index(to_one, "event.contributors", f"{AT}/contributors", 2, can_be_array=True)
bad_entry(mixed, "event.contributors", f"{AT}/contributors/1", 2)

timed = SHARED["table.recording.duration.present"].valid(
    "event.time.within-recording",
    "A change in the middle of a recording",
    put("/events", [CHANGE | {"time": "2025-03-04T10:00:05Z"}]),
    at=f"{AT}/time",
)
timed.valid(
    "event.time.recording-end", "A change at the recording's last instant", event("time", "2025-03-04T10:00:10Z")
)
timed.valid(
    "event.time.recording-offset", "A change within, at another offset", event("time", "2025-03-04T05:00:05-05:00")
)
for name, value in (("before", "2025-03-04T09:59:00Z"), ("after", "2025-03-04T10:01:00Z")):
    timed.warning(
        f"event.time.{name}-recording", "event.time.interval", f"A change {name} the recording", event("time", value)
    )
