"""Whole conversations whose shape takes several sessions or events."""

from vectors.source.core04.conversations import (
    AGENT,
    BILLING,
    BRIDGE,
    CUSTOMER,
    LEGS,
    SUMMARY,
    Members,
    at,
    conversation,
    mail,
    plain,
    recording,
    structured,
    transcript,
)
from vectors.source.core05.bases import MINIMAL, SHARED
from vectors.source.core05.redaction import marker

SUPERVISOR: Members = {"sip": "sip:supervisor@centre.invalid", "type": "person", "dept": "Support"}


def session(start: str, parties: list[int], dialog: list[int], **more: object) -> Members:
    return {"start": start, "parties": parties, **({"dialog": dialog} if dialog else {}), **more}


def related(kind: str, *indices: int) -> list[Members]:
    return [{"session": index, "type": kind} for index in indices]


def event(kind: str, time: str, party: int, sessions: object = 0, **more: object) -> Members:
    return {"type": kind, "time": time, "sessions": sessions, "party": party, **more}


_SENT = ("2025-03-03T09:15:00-05:00", "2025-03-03T16:40:00+01:00", "2025-03-03T11:05:00-05:00")
conversation(
    3,
    "mail-thread",
    "A mail thread with a child session for each set of receivers",
    MINIMAL,
    subject="Quote for ten desks",
    parties=[{"mailto": f"{role}@mail.invalid"} for role in ("buyer", "sales", "accounts")],
    sessions=[
        session(_SENT[0], [0, 1, 2], [], sessions=related("child", 1, 2)),
        session(_SENT[0], [0, 1], [0]),
        session(_SENT[1], [1, 0, 2], [1, 2]),
    ],
    dialog=[
        mail(1, _SENT[0], [0], "Please quote for ten desks."),
        mail(2, _SENT[1], [1], "The quote is attached.\r\n\r\n> Please quote for ten desks."),
        mail(3, _SENT[2], [0], "Accepted, thank you."),
    ],
    attachments=[{"purpose": "quote", "start": _SENT[1], "party": 1, "dialog": 1} | plain("Ten desks at 120 each.")],
    analysis=[{"type": "summary", "sessions": 0, "vendor": "Example"} | plain("Ten desks were ordered.")],
)

_ROLES = {"transferee": 0, "transfer_target": 2, "consultation": 2}
conversation(
    4,
    "consultative-transfer",
    "An agent consults a colleague and then transfers the caller",
    MINIMAL,
    parties=[CUSTOMER, AGENT, BILLING],
    sessions=[
        session(at(0), [0, 1, 2], [], duration=390, sessions=related("child", 1, 2, 3)),
        session(at(0), [0, 1], [0], duration=150),
        session(at(1, 35), [1, 2], [1], duration=50, sessions=related("peer", 1)),
        session(at(2, 30), [0, 2], [2], duration=240, sessions=related("precursor", 1, 2)),
    ],
    events=[
        event("hold", at(1, 30), 0, 1),
        event("consultation-start", at(1, 35), 1, 1, **_ROLES),
        event("consultative-transfer", at(2, 30), 1, 1, **_ROLES, target_session=3),
        event("drop", at(2, 30), 1, [0, 1]),
    ],
    dialog=[
        recording("original", at(0), 150, [0, 1]),
        recording("consultation", at(1, 35), 50, [1, 2]),
        recording("target", at(2, 30), 240, [0, 2]),
    ],
)

conversation(
    5,
    "conference",
    "A conference recorded in two parts, with events, session IDs and a channel that changes hands",
    MINIMAL,
    subject="Weekly planning",
    parties=[AGENT, BILLING, {"tel": "+12025550111"}, {"mailto": "organiser@mail.invalid"}],
    sessions=[
        session(at(0), [0, 1, 2], [0, 1], duration=1200, originator=3, session_id={"local": BRIDGE, "remote": "0" * 32})
    ],
    events=[
        event("join", at(0), 0),
        event("join", at(0, 20), 1),
        event("join", at(10), 2),
        event("keydown", at(11), 2, button="6"),
        event("keyup", at(11, 1), 2, button="6"),
        event("mute", at(11, 1), 2),
        event("unmute", at(15), 2),
        event("drop", at(19), 1),
        {"type": "channel-contributors", "time": at(15), "dialog": 1, "channel": 1, "contributors": [1, 2]},
        {"type": "channel-contributors", "time": at(19), "dialog": 1, "channel": 1, "contributors": 2},
    ],
    dialog=[
        recording("planning-1", at(0), 600, [0, 1]) | {"session_id": LEGS},
        recording("planning-2", at(10), 600, [0, 1]),
    ],
)

conversation(
    9,
    "coaching",
    "A supervisor whom the agent hears and the customer does not",
    MINIMAL,
    parties=[CUSTOMER, AGENT, SUPERVISOR],
    sessions=[
        session(at(0), [0, 1, 2], [], sessions=related("child", 1, 2)),
        session(at(0), [0, 1], [0, 1]),
        session(at(1), [2, 1], [0, 1, 2], duration=120),
    ],
    events=[event("join", at(1), 2, [0, 2]), event("drop", at(3), 2, [0, 2])],
    dialog=[
        recording("customer", at(0), 300, 0),
        recording("agent", at(0), 300, 1),
        recording("supervisor", at(1), 120, 2),
    ],
    analysis=[
        {"type": "transcript", "sessions": 2, "vendor": "Example"} | plain("Offer a replacement."),
        {"type": "report", "analysis": 0, "vendor": "Example", "schema": "score-1"} | structured({"followed": True}),
    ],
)

conversation(
    10,
    "breakout-rooms",
    "A workshop that splits into two rooms and meets again",
    MINIMAL,
    subject="Workshop",
    parties=[{"mailto": f"{role}@mail.invalid"} for role in ("host", "design", "sales", "support")],
    sessions=[
        session(
            at(0),
            [0, 1, 2, 3],
            [0],
            duration=1200,
            sessions=[{"session": room, "type": "breakout", "description": f"Room {room}"} for room in (1, 2)],
        ),
        session(at(5), [1, 0], [1], duration=900, originator=0, sessions=related("peer", 2)),
        session(at(5), [2, 3], [2, 3], duration=900, originator=0, sessions=related("peer", 1)),
        session(at(20), [0, 1, 2, 3], [4], sessions=related("precursor", 0, 1, 2)),
    ],
    events=[event("join", at(5, party), party, 1 + party // 2) for party in range(4)],
    dialog=[
        recording("opening", at(0), 300, [0, 1, 2, 3]),
        recording("room-1", at(5), 900, [0, 1]),
        recording("room-2", at(5), 900, [2, 3]),
        {"type": "text", "start": at(8), "parties": 3} | plain("I cannot hear you."),
        recording("closing", at(20), 420, [0, 1, 2, 3]),
    ],
    attachments=[{"purpose": "task", "start": at(4), "party": 0, "session": [1, 2]} | plain("Name three risks.")],
)

conversation(
    11,
    "delegating-bot",
    "A bot that asks another bot before it answers",
    MINIMAL,
    parties=[CUSTOMER, {"type": "bot", "uuid": "assistant-1"}, {"type": "bot", "uuid": "stock-1"}],
    sessions=[session(at(0), [0, 1], [0, 3], sessions=related("child", 1)), session(at(0, 1), [1, 2], [1, 2])],
    dialog=[
        {"type": "text", "start": at(0, second), "parties": sender} | plain(words)
        for second, (sender, words) in enumerate(
            ((0, "Do you have desks?"), (1, "Count item 17."), (2, "12"), (1, "Yes, twelve."))
        )
    ],
)

_CALL = SHARED["conversation.contact-centre"]
conversation(
    12,
    "bleeped",
    "The contact-centre call with the order number bleeped and marked",
    _CALL,
    created_at=at(40),
    updated_at=at(40),
    redacted_from={"uuid": _CALL.document["uuid"], "type": "FIN_ID_NUM"},
    dialog=[
        recording("support-bleeped", at(0), 184.5, [0, 1])
        | {"redacted_segments": [{"start": at(0, 4), "end": at(0, 5), "parties": [0]}]}
    ],
    analysis=[transcript(marker(1)), SUMMARY | plain(f"A replacement will be sent for order {marker(1)}")],
    redacted_strings=[{"ref": 1, "type": "FIN_ID_NUM"}],
)
