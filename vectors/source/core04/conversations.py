"""Whole conversations as products would write them, with many features at once."""

from vectors.source.case import Case
from vectors.source.core04.bases import MINIMAL, base64url, content_hash, wav
from vectors.source.edits import put

Members = dict[str, object]

CUSTOMER: Members = {"tel": "+12025550110", "name": "Sample Customer", "validation": "account PIN", "type": "person"}
AGENT: Members = {
    "sip": "sip:agent17@centre.invalid",
    "name": "Sample Agent",
    "validation": "single sign-on",
    "uuid": "agent-17",
    "type": "person",
    "org": "Example Shop",
    "dept": "Support",
}
BILLING: Members = {"sip": "sip:billing@centre.invalid", "type": "person", "org": "Example Shop", "dept": "Billing"}
SHOP: Members = {"type": "organization", "org": "Example Shop"}


def at(minute: int, second: int = 0) -> str:
    return f"2025-03-04T10:{minute:02}:{second:02}Z"


def uuid(number: int) -> str:
    return f"019560b0-0000-8{number:03x}-832a-bc92ac6830cd"


def plain(body: str) -> Members:
    return {"mediatype": "text/plain", "encoding": "none", "body": body}


def structured(body: object) -> Members:
    return {"mediatype": "application/json", "encoding": "json", "body": body}


def external(filename: str, mediatype: str) -> Members:
    url = f"https://media.invalid/{filename}"
    return {"mediatype": mediatype, "filename": filename, "url": url, "content_hash": content_hash(url.encode())}


def recording(name: str, start: str, duration: float, parties: object) -> Members:
    timing: Members = {"type": "recording", "start": start, "duration": duration, "parties": parties}
    return timing | external(f"{name}.wav", "audio/x-wav")


def conversation(number: int, name: str, summary: str, twin: Case = MINIMAL, **members: object) -> Case:
    edits = [put(f"/{member}", value) for member, value in members.items()]
    return twin.valid(f"conversation.{name}", summary, put("/uuid", uuid(number)), *edits, at="", section="4")


def transcript(order: str) -> Members:
    turns = [
        {"party": 1, "start": 0.5, "text": "Example Shop, how can I help?"},
        {"party": 0, "start": 3.25, "text": f"Order {order} arrived damaged."},
        {"party": 1, "start": 7.75, "text": "Sorry about that. A new one leaves today."},
    ]
    source: Members = {"type": "transcript", "dialog": 0, "vendor": "Example", "product": "Scribe", "schema": "turns-1"}
    return source | structured({"language": "en", "final": True, "turns": turns})


SUMMARY: Members = {"type": "summary", "dialog": 0, "vendor": "Example"} | plain("A damaged order will be replaced.")

CALL = conversation(
    1,
    "contact-centre",
    "A contact-centre call with a transcript, a summary and attachments",
    updated_at=at(35),
    subject="Damaged order",
    parties=[CUSTOMER, AGENT, SHOP],
    dialog=[recording("support", at(0), 184.5, [0, 1]) | {"application": "Example Contact Centre"}],
    attachments=[
        {"purpose": "photo of the parcel", "start": at(2), "party": 0, "dialog": 0}
        | external("parcel.jpg", "image/jpeg"),
        {"purpose": "ticket", "start": at(1), "party": 2, "dialog": 0} | structured({"ticket": 4711, "open": False}),
    ],
    analysis=[transcript("17"), SUMMARY | {"attachment": [1, 0]}],
)

conversation(
    2,
    "chat",
    "A web chat that a bot hands to an agent",
    parties=[{"name": "anonymous"}, {"type": "bot", "uuid": "greeter-1", "org": "Example Shop"}, AGENT],
    dialog=[
        {
            "type": "text",
            "start": at(0, 10 * n),
            "parties": parties,
            "application": "Example Chat",
            "message_id": f"m{n}",
        }
        | plain(words)
        for n, (parties, words) in enumerate(
            (
                ([1, 0], "Hello! What do you need?"),
                ([0, 1], "Do you ship to Zürich?"),
                ([1, 0], "I will ask a colleague."),
                ([2, 0], "We do.\nIt costs €9."),
                ([0, 2], "Thanks \U0001f44d"),
            )
        )
    ],
    analysis=[{"type": "sentiment", "dialog": [1, 4], "vendor": "Example"} | structured({"score": 0.75})],
)


def mail(number: int, start: str, parties: list[int], words: str) -> Members:
    boundary = f"part-{number}"
    lines = (
        *(f"--{boundary}", "Content-Type: text/plain; charset=utf-8", "", words),
        *(f"--{boundary}", "Content-Type: text/plain; charset=utf-8", "", "Sent from Example Mail"),
        *(f"--{boundary}--", ""),
    )
    return {
        "type": "text",
        "start": start,
        "parties": parties,
        "message_id": f"<{number}@mail.invalid>",
        "mediatype": f'multipart/mixed; boundary="{boundary}"',
        "encoding": "none",
        "body": "\r\n".join(lines),
    }


conversation(
    3,
    "mail-thread",
    "A mail thread with multipart bodies and a file",
    subject="Quote for ten desks",
    parties=[{"mailto": f"{role}@mail.invalid"} for role in ("buyer", "sales", "accounts")],
    dialog=[
        mail(1, "2025-03-03T09:15:00-05:00", [0, 1], "Please quote for ten desks."),
        mail(2, "2025-03-03T16:40:00+01:00", [1, 0, 2], "The quote is attached.\r\n\r\n> Please quote for ten desks."),
        mail(3, "2025-03-03T11:05:00-05:00", [0, 1, 2], "Accepted, thank you."),
    ],
    attachments=[
        {
            "purpose": "quote",
            "start": "2025-03-03T16:40:00+01:00",
            "party": 1,
            "dialog": 1,
            "mediatype": "text/csv",
            "filename": "quote.csv",
            "encoding": "base64url",
            "body": base64url(b"item,count,price\r\ndesk,10,120\r\n"),
        }
    ],
)

conversation(
    4,
    "consultative-transfer",
    "An agent consults a colleague and then transfers the caller",
    parties=[CUSTOMER, AGENT, BILLING],
    dialog=[
        recording("original", at(0), 150, [0, 1])
        | {"party_history": [{"party": 0, "time": at(1, 30), "event": "hold"}]},
        recording("consultation", at(1, 35), 50, [1, 2]),
        recording("target", at(2, 30), 240, [0, 2]),
        {
            "type": "transfer",
            "start": at(2, 30),
            "transferee": 0,
            "transferor": 1,
            "transfer_target": 2,
            "original": 0,
            "consultation": 1,
            "target_dialog": 2,
        },
    ],
)

BRIDGE = "c0f1e2d3a4b54c6d8e7f90a1b2c3d4e5"
LEGS = [{"local": f"1e9a7c5b3d2f4a6c8b0d1f3e5a7c9b0{n}", "remote": BRIDGE} for n in range(2)]

conversation(
    5,
    "conference",
    "A conference recorded in two parts, with history and session IDs",
    subject="Weekly planning",
    parties=[AGENT, BILLING, {"tel": "+12025550111"}, {"mailto": "organiser@mail.invalid"}],
    dialog=[
        {
            "type": "recording-set",
            "start": at(0),
            "duration": 1200,
            "parties": [0, 1, 2],
            "originator": 3,
            "recordings": [1, 2],
            "application": "Example Meetings",
            "session_id": [*LEGS, {}],
            "party_history": [
                {"party": 0, "time": at(0), "event": "join"},
                {"party": 1, "time": at(0, 20), "event": "join"},
                {"party": 2, "time": at(10), "event": "join"},
                {"party": 2, "time": at(11), "event": "keydown", "button": "6"},
                {"party": 2, "time": at(11, 1), "event": "keyup", "button": "6"},
                {"party": 2, "time": at(11, 1), "event": "mute"},
                {"party": 2, "time": at(15), "event": "unmute"},
                {"party": 1, "time": at(19), "event": "drop"},
            ],
        },
        recording("planning-1", at(0), 600, [0, 1]) | {"originator": 3, "recording_set": 0, "session_id": LEGS},
        recording("planning-2", at(10), 600, [0, [1, 2]])
        | {"originator": 3, "recording_set": 0, "session_id": [LEGS[0], [LEGS[1], {}]]},
    ],
)

conversation(
    6,
    "voicemail",
    "A busy line, and then a message on voicemail",
    parties=[AGENT, CUSTOMER],
    dialog=[
        {"type": "incomplete", "start": at(0), "duration": 4, "parties": [0, 1], "disposition": "busy"},
        {
            "type": "recording",
            "start": at(10),
            "duration": 0.05,
            "parties": 0,
            "mediatype": "audio/x-wav",
            "filename": "message.wav",
            "encoding": "base64url",
            "body": base64url(wav(frames=400)),
        },
    ],
    analysis=[{"type": "transcript", "dialog": 1, "vendor": "Example"} | plain("Please call us back.")],
)

conversation(
    7,
    "redacted",
    "The contact-centre call without the customer's identity, audio and photo",
    CALL,
    created_at=at(40),
    updated_at=at(40),
    redacted={"uuid": CALL.document["uuid"], "type": "PII"},
    parties=[{}, AGENT, SHOP],
    dialog=[{name: value for name, value in CALL.document["dialog"][0].items() if name not in ("url", "filename")}],
    attachments=[{"start": at(2), "party": 0, "dialog": 0}, CALL.document["attachments"][1]],
    analysis=[transcript("[removed]"), CALL.document["analysis"][1]],
)

conversation(
    8,
    "amended",
    "The contact-centre call with a follow-up message and a translation added",
    CALL,
    created_at=at(50),
    updated_at=at(50),
    amended={
        "uuid": CALL.document["uuid"],
        "url": "https://archive.invalid/contact-centre.vcon",
        "content_hash": content_hash(CALL.data),
    },
    dialog=[*CALL.document["dialog"], {"type": "text", "start": at(45), "parties": [1, 0]} | plain("It has shipped.")],
    analysis=[
        *CALL.document["analysis"],
        {"type": "translation", "dialog": 1, "vendor": "Example"} | plain("Il a été expédié."),
    ],
)
