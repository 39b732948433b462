"""Questions on sessions (4.2) and events (4.3)."""

from vectors.source.core04.bases import START
from vectors.source.core04.read_dialogs import Members, call
from vectors.source.core05.bases import SESSION, TEXT_DIALOG
from vectors.source.edits import Edit, put
from vectors.source.questions import ANN, BOB, CAT, DAN, FOUR_PARTIES, TEN_O_CLOCK, ask, ask_common_instants


def _session(duration: int, *parties: int, **further: object) -> Members:
    return {"start": START, "duration": duration, "parties": list(parties)} | further


def _event(kind: str, second: int = 5, /, **further: object) -> Members:
    return {"type": kind, "time": f"2025-03-04T10:00:{second:02}Z"} | further


def _ask(id: str, summary: str, question: str, about: str, answer: object, *edits: Edit, name: str = "") -> None:
    """The object that is asked about is the session or event that `about` points into."""
    arguments = {"question": question, "at": "/".join(about.split("/")[:3])} | ({"name": name} if name else {})
    ask(SESSION, id, summary, arguments, answer, FOUR_PARTIES, *edits, about=about)


THREE = put("/sessions", [_session(600, 0, 1, 2, 3), _session(601, 0, 1, 2, 3), _session(602, 0, 1, 2, 3)])

ask_common_instants(SESSION, "session", "/sessions/0/start")
ask_common_instants(SESSION, "event", "/events/0/time", put("/events", [_event("join", sessions=0, party=1)]))

for name, summary, session, originator in (
    ("implied.zero", "The first party listed, who is party 0", _session(600, 0, 1), ANN),
    ("implied.unsorted", "The first party listed, whose index is the highest", _session(600, 2, 0, 1), CAT),
    ("stated.second", "The second party listed", _session(600, 0, 1, originator=1), BOB),
    ("stated.zero", "Party 0, who is not listed first", _session(600, 1, 0, originator=0), ANN),
    ("stated.index", "An index into the vCon's parties, not the session's", _session(600, 2, 3, 1, originator=1), BOB),
    ("stated.absent", "An organiser who never joined", _session(600, 0, 1, originator=3), DAN),
):
    _ask(f"originator.{name}", summary, "originator", "/sessions/0/originator", originator, put("/sessions/0", session))

ANNOUNCED = put("/dialog", [call(11, 3)]), put("/sessions/0", _session(600, 2, 0, dialog=[0]))
_ask(
    "originator.implied.announcement",
    "Not the party who speaks first",
    "originator",
    "/sessions/0/originator",
    CAT,
    *ANNOUNCED,
)
_ask(
    "session.parties.receivers",
    "The receivers, without the player of an announcement",
    "parties",
    "/sessions/0/parties",
    [CAT, ANN],
    *ANNOUNCED,
)
_ask(
    "session.parties.second",
    "The parties of the second session",
    "parties",
    "/sessions/1/parties",
    [DAN, BOB, ANN],
    put("/sessions/1", _session(601, 3, 1, 0)),
)

# Each dialog is at least partly within the period of its sessions, so a list of references and 4.2.2 agree.
COACHING = (
    put("/dialog", [call(11, 0), call(12, 1), call(13, 2), TEXT_DIALOG | {"duration": 700}]),
    put(
        "/sessions",
        [_session(600, 0, 1, dialog=[0, 1]), _session(601, 1, 2, dialog=[2, 0, 1]), _session(602, 0, 1, dialog=[3])],
    ),
    put("/sessions/3", _session(603, 0, 3)),
)
for index, (name, summary, durations) in enumerate(
    (
        ("some", "Two of four dialogs", [11, 12]),
        ("shared", "Dialogs that another session has too", [13, 11, 12]),
        ("overlapping", "A message that outlasts its session", [700]),
        ("none", "A session without dialogs", []),
    )
):
    _ask(f"session.dialogs.{name}", summary, "dialogs", f"/sessions/{index}/dialog", durations, *COACHING)

KINDS = ((3, "child"), (1, "peer"), (4, "child"), (2, "precursor"), (5, "breakout"))
CONFERENCE = put(
    "/sessions",
    [
        _session(600, 0, 1, 2, sessions=[{"session": index, "type": kind} for index, kind in KINDS]),
        _session(601, 2, 3),
        _session(602, 0, 1, start="2025-03-04T09:45:00Z"),
        _session(303, 0, 1),
        _session(304, 0, 2),
        _session(305, 1, 2),
        _session(606, 0, 3, sessions=[{"session": 0, "type": "precursor"}], start="2025-03-04T10:15:00Z"),
    ],
)
for name, summary, index, kind, durations in (
    ("child", "Two children among other references", 0, "child", [303, 304]),
    ("peer", "A peer", 0, "peer", [601]),
    ("precursor", "A precursor", 0, "precursor", [602]),
    ("breakout", "A breakout", 0, "breakout", [305]),
    ("zero", "A reference to session 0", 6, "precursor", [600]),
    ("leaf", "A child, which has no children itself", 3, "child", []),
):
    _ask(f"session.related.{name}", summary, "related", f"/sessions/{index}/sessions", durations, CONFERENCE, name=kind)

for kind, party, who, further in (
    ("join", 2, CAT, {}),
    ("drop", 0, ANN, {}),
    ("hold", 1, BOB, {}),
    ("unhold", 1, BOB, {}),
    ("mute", 3, DAN, {}),
    ("unmute", 3, DAN, {}),
    ("keydown", 0, ANN, {"button": "0"}),
    ("keyup", 2, CAT, {"button": "#"}),
):
    events = put("/events", [_event("join", 1, sessions=0, party=1), _event(kind, sessions=0, party=party, **further)])
    told = {"type": kind, "party": who, "time": TEN_O_CLOCK + 5} | further
    _ask(f"event.{kind}", f"The event {kind} after another", "event", "/events/1/type", told, THREE, events)

# A recording of two channels, which the first and the last of three sessions refer to.
RECORDED = (
    THREE,
    put("/dialog", [call(60, 0, 1)]),
    put("/sessions/0/dialog", [0]),
    put("/sessions/2/dialog", [0]),
)
CHANGE = _event("channel-contributors", dialog=0, channel=1)

for name, summary, event, durations in (
    ("bare", "One index without an array", _event("join", sessions=1, party=0), [601]),
    ("bare-zero", "The index 0 without an array", _event("join", sessions=0, party=1), [600]),
    ("several", "Two of three sessions", _event("drop", sessions=[2, 1], party=0), [602, 601]),
    ("through-dialog", "The sessions that refer to the event's recording", CHANGE | {"contributors": 2}, [600, 602]),
):
    _ask(
        f"event.sessions.{name}",
        summary,
        "sessions",
        "/events/0/sessions",
        durations,
        *RECORDED,
        put("/events", [event]),
    )

for name, summary, members, present in (
    ("bare", "One index without an array", {"contributors": 2}, [CAT]),
    ("bare-zero", "The index 0 without an array", {"contributors": 0}, [ANN]),
    ("several", "Two parties", {"contributors": [3, 1]}, [DAN, BOB]),
    ("null", "Null, which is nobody", {"contributors": None}, []),
    ("absent", "No contributors, which is nobody", {}, []),
):
    events = put("/events", [CHANGE | members])
    _ask(f"event.contributors.{name}", summary, "contributors", "/events/0/contributors", present, *RECORDED, events)


def _ask_events(id: str, summary: str, index: int, seconds: list[float], events: list[Members], *edits: Edit) -> None:
    """4.3.3 says which events are a session's, and 4.1.12 that their times give their order."""
    arguments = {"question": "events", "at": f"/sessions/{index}"}
    section = "4.1.12" if id.startswith("order.") else "4.3.3"
    instants = [TEN_O_CLOCK + each for each in seconds]
    whole = FOUR_PARTIES, *RECORDED, put("/events", events), *edits
    ask(SESSION, f"event.{id}", summary, arguments, instants, *whole, about="/events", section=section)


def _join(party: int, time: str) -> Members:
    return {"type": "join", "time": time, "sessions": 0, "party": party}


MIXED = [
    _event("join", 1, sessions=0, party=0),
    _event("join", 2, sessions=1, party=1),
    _event("join", 3, sessions=[1, 0], party=2),
]
FAMILY = put("/sessions/2/sessions", [{"session": 1, "type": "child"}])
_ask_events("scope.listed", "Events that list the session, alone or with another", 0, [1, 3], MIXED)
_ask_events("scope.none", "A session that no event lists", 2, [], MIXED)
_ask_events("scope.parent", "A parent, which does not have its child's events", 2, [], MIXED, FAMILY)
_ask_events("scope.child", "A child, which lacks its parent's", 1, [], [_event("join", sessions=2, party=0)], FAMILY)
_ask_events("scope.through-dialog", "A change of contributors on the session's recording", 2, [5], [CHANGE])
_ask_events("scope.early", "An event before the session's start", 0, [-60], [_join(0, "2025-03-04T09:59:00Z")])
_ask_events("order.unsorted", "Events out of time order", 0, [1, 3], MIXED[::-1])
_ask_events(
    "order.offsets",
    "Times whose text sorts the other way",
    0,
    [10, 20],
    [_join(0, "2025-03-04T05:00:20-05:00"), _join(1, "2025-03-04T11:00:10+01:00")],
)
_ask_events(
    "order.fraction",
    "A whole second after a fraction of that second",
    0,
    [7, 7.5],
    [_join(0, "2025-03-04T10:00:07.5Z"), _join(1, "2025-03-04T10:00:07Z")],
)

_PARAMETERS = {"transferor": "party", "original": "sessions", "target": "target_session"}


def _ask_transfer(id: str, summary: str, event: Members, **answers: object) -> None:
    for role, answer in answers.items():
        about, events = f"/events/0/{_PARAMETERS.get(role, role)}", put("/events", [event])
        _ask(f"transfer.{id}.{role}", f"The {role} of {summary}", "transfer", about, answer, THREE, events, name=role)


_ask_transfer(
    "consultative",
    "a transfer whose calls are out of order",
    _event(
        "consultative-transfer", sessions=1, party=3, transferee=1, transfer_target=0, consultation=2, target_session=0
    ),
    transferee=BOB,
    transferor=DAN,
    transfer_target=ANN,
    original=601,
    consultation=602,
    target=600,
)
_ask_transfer(
    "blind",
    "a blind transfer",
    _event("blind-transfer", sessions=0, party=1, transferee=0, transfer_target=2, target_session=1),
    transferee=ANN,
    original=600,
    consultation=None,
    target=601,
)
_ask_transfer(
    "started",
    "a transfer whose consultation has begun",
    _event("consultation-start", sessions=2, party=0, transferee=2, transfer_target=1, consultation=0),
    transferor=ANN,
    consultation=600,
    target=None,
)
_ask_transfer(
    "abandoned",
    "a transfer that was abandoned before it had a target",
    _event("transfer-abandoned", sessions=1, party=2, transferee=3),
    transferee=DAN,
    transfer_target=None,
)
