"""What happened in a conversation, told without the names of any draft. docs/operations.md has the vocabulary.

Each scenario is a plainer one plus one idea, which its first edit points at. A refusal is put down to that idea,
so a scenario that needs two of them gets a step in between.
"""

import copy
from typing import Any, NamedTuple

from conformance.util import pointers
from conformance.vectors.manifest import Expectation
from vectors.source.content import SECONDS, recording, url
from vectors.source.core04.bases import wav
from vectors.source.edits import Edit, drop, put


class Scenario(NamedTuple):
    id: str
    summary: str
    story: dict[str, Any]
    parent: str | None = None
    # A pointer into the story.
    about: str = ""
    # `either` where a library is free to refuse, or to have no call.
    expect: Expectation = "accept"


SCENARIOS: dict[str, Scenario] = {}
UNKNOWN_WORD = "example_word"
# The words that version 1 of the language lacks.
_LATER_WORDS = {"extensions", "critical", "tags", "terse", UNKNOWN_WORD}


def _add(
    parent: Scenario, name: str, summary: str, *edits: Edit, about: str | None = None, is_free: bool = False
) -> Scenario:
    story: Any = copy.deepcopy(parent.story)
    for edit in edits:
        assert edit.on_document
        story = edit.on_document(story)
    # In version 1 all content has a media type, and shims rely on that.
    contents = (
        each["content"] for part in ("exchanges", "files", "analyses") for each in story[part] if "content" in each
    )
    if story.keys() & _LATER_WORDS or any("media_type" not in content for content in contents):
        story["version"] = 2
    expect = "either" if is_free else parent.expect
    scenario = Scenario(f"build.{name}", summary, story, parent.id, about or edits[0].pointer, expect)
    return SCENARIOS.setdefault(scenario.id, scenario)


def _at(minute: int, second: int = 0) -> str:
    return f"2025-03-04T10:{minute:02}:{second:02}Z"


def _text(text: str) -> dict[str, str]:
    return {"media_type": "text/plain", "text": text}


def _audio(data: bytes) -> dict[str, str]:
    return {"media_type": "audio/x-wav", "hex": data.hex()}


def _message(minute: int, among: list[int], text: str) -> dict[str, Any]:
    return {"kind": "message", "at": _at(minute), "among": among, "content": _text(text)}


def _call(minute: int, among: list[int]) -> dict[str, Any]:
    return {"kind": "call", "at": _at(minute), "among": among, "content": _audio(wav())}


def _mail(minute: int, among: list[int], text: str) -> dict[str, Any]:
    body = f"--part\r\nContent-Type: text/plain\r\n\r\n{text}\r\n--part--\r\n"
    content = {"media_type": "multipart/mixed; boundary=part", "text": body}
    return _message(minute, among, "") | {"content": content, "message_id": f"<{minute}@mail.invalid>"}


FIRST, FILE, ANALYSIS = "/exchanges/0", "/files/0", "/analyses/0"
CALLER, AGENT, SPECIALIST = ({"phone": f"+1202555010{n}"} for n in range(3))
# Not UTF-8, of a length that base64 would pad, and with both characters that set base64url apart.
BINARY = {"media_type": "application/octet-stream", "hex": "00fffefbefbeff"}
SESSION = {"local": "ab30317f1a784dc48ff824d0d3715d01", "remote": "47755a9de7794ba387653f2099600e02"}

_EMPTY = {"format": "vcon-conformance-scenario", "version": 1, "exchanges": [], "files": [], "analyses": []}
root = SCENARIOS["build.one-person"] = Scenario("build.one-person", "One person", _EMPTY | {"people": [CALLER]})
_add(root, "host", "A uuid for a given host name", put("/host", "recorder.example.invalid"))
_add(root, "subject", "A subject", put("/subject", "Order 17"))
_add(root, "created", "A given time of creation", put("/created", _at(30)))
WORDS_PROBE = _add(root, "unknown-word", "A word that no shim knows", put(f"/{UNKNOWN_WORD}", True), is_free=True).id

extension = _add(root, "extension", "An extension in use", put("/extensions", ["example"]))
extensions = _add(extension, "extension.second", "Two extensions in use", put("/extensions", ["example", "sample"]))
# A library need not write a vCon that it would have to refuse.
critical = _add(extension, "critical", "A critical extension", put("/critical", ["example"]), is_free=True)
_add(extensions, "critical.one-of-two", "One of two is critical", put("/critical", ["sample"]), is_free=True)
_add(critical, "critical.alone", "A critical extension that the caller names only once", drop("/extensions"))

two = _add(root, "two-people", "Two people", put("/people/1", AGENT))
_add(two, "person.unknown", "A person of whom nothing is known", put("/people/1", {}))
_add(two, "person.anonymous", "Two people who are both anonymous", put("/people", [{"name": "anonymous"}] * 2))
named = _add(root, "person.name", "A name that nobody checked", put("/people/0/name", "Sample Caller"))
_add(named, "person.non-ascii", "A name outside ASCII", put("/people/0/name", "Zoë 見本"))
_add(named, "person.checked", "A name that was checked", put("/people/0/checked_by", "password"))
for detail, what, value in (
    ("email", "An email address", "caller@mail.invalid"),
    ("sip", "A SIP address", "sip:caller@voice.invalid"),
    ("passport", "A PASSporT", "eyJhbGciOiJFUzI1NiJ9.eyJpYXQiOjF9.c2lnbmVk"),
    ("did", "A decentralized identifier", "did:example:caller"),
    ("position", "A latitude and a longitude", "38.8895 -77.0353"),
    ("address", "A postal address", {"country": "US", "a1": "DC", "a3": "Washington", "pc": "20001"}),
    ("id", "An identifier that is no UUID", "agent-17"),
    ("nature", "A bot", "bot"),
    ("organization", "An organization", "Example"),
    ("department", "A department", "Support"),
):
    _add(root, f"person.{detail}", what, put(f"/people/0/{detail}", value))
_PARTS = ("a1", "a2", "a3", "a4", "a5", "a6", "prd", "pod", "sts", "hno", "hns", "lmk", "loc", "flr", "nam", "pc")
_add(
    SCENARIOS["build.person.address"],
    "person.address.whole",
    "Every part of a postal address",
    put("/people/0/address", {"country": "US"} | {part: f"Sample {part}" for part in _PARTS}),
)

message = _add(two, "message", "A text message", put(FIRST, _message(0, [0, 1], "Hello")))
_add(message, "message.non-ascii", "Text outside ASCII", put(f"{FIRST}/content/text", "Grüße, cafe\u0301 \U0001f4de"))
_add(message, "message.white-space", "Text with CR LF and outer spaces", put(f"{FIRST}/content/text", " a\r\nb\n"))
_add(message, "message.like-json", "Text that looks like JSON", put(f"{FIRST}/content/text", '{"a": 1}'))
_add(message, "message.offset", "A time with an offset", put(f"{FIRST}/at", "2025-03-04T15:30:00+05:30"))
_add(message, "message.fraction", "A time with milliseconds", put(f"{FIRST}/at", "2025-03-04T10:00:00.125Z"))
_add(message, "message.typing", "Two and a half seconds of typing", put(f"{FIRST}/seconds", 2.5))
_add(message, "message.one-person", "A message whose receiver is not known", put(f"{FIRST}/among", [0]))
_add(message, "message.application", "The application that carried it", put(f"{FIRST}/application", "Example Chat"))
identified = _add(message, "message.id", "A message id", put(f"{FIRST}/message_id", "<0@mail.invalid>"))
dated = _add(message, "message.created", "A message in a vCon of a given time", put("/created", _at(30)))
_add(dated, "message.later", "A message added to a vCon that was saved before", put("/saved", _at(31)))
chat = _add(message, "chat", "A message and its reply", put("/exchanges/1", _message(2, [1, 0], "Good morning")))
_add(chat, "chat.late", "A message that is added out of order", put("/exchanges/2", _message(1, [0, 1], "Anyone?")))
addressed = _add(
    identified,
    "mail.addresses",
    "A plain mail between people who have only addresses",
    put("/people", [{"email": f"{role}@mail.invalid"} for role in ("customer", "support", "shipping")]),
    about="/people/0/email",
)
mail = _add(
    addressed,
    "mail",
    "A multipart mail",
    put(FIRST, _mail(0, [0, 1], "Where is my order?")),
    about=f"{FIRST}/content/media_type",
)
_add(
    mail,
    "mail.thread",
    "A reply with a copy to a third person",
    put("/exchanges/1", _mail(5, [1, 0, 2], "On its way.")),
    about="/exchanges/1/among",
)

call = _add(two, "call", "An inline recording", put(FIRST, _call(0, [0, 1])))
_add(call, "call.file-name", "The name of the recording's file", put(f"{FIRST}/content/name", "call.wav"))
_add(call, "call.external", "An external recording", put(f"{FIRST}/content/stored_at", url("call.wav")))
session = _add(call, "call.session", "One session id for the whole call", put(f"{FIRST}/session", SESSION))
_add(
    session,
    "call.session.one-end",
    "A session id of which one end is known",
    drop(f"{FIRST}/session/remote"),
    is_free=True,
)
_add(call, "call.sessions", "A session id for only one of two people", put(f"{FIRST}/sessions", [SESSION, {}]))
timed = _add(
    call,
    "call.seconds",
    "A recording of three seconds",
    put(f"{FIRST}/seconds", SECONDS),
    put(f"{FIRST}/content", _audio(recording())),
)
stereo = _add(
    call,
    "channels",
    "A channel for each person",
    put(f"{FIRST}/channels", [1, 0]),
    put(f"{FIRST}/content", _audio(wav(2))),
    drop(f"{FIRST}/among"),
)
_add(stereo, "channels.caller-second", "The caller on the second channel", put(f"{FIRST}/started_by", 0))
_add(
    stereo,
    "channels.unused",
    "Three channels, one of them unused",
    put(f"{FIRST}/channels", [0, None, 1]),
    put(f"{FIRST}/content", _audio(wav(3))),
)
_add(
    stereo,
    "channels.shared",
    "Two people on one channel",
    put(f"{FIRST}/channels", [0, [1, 2]]),
    put("/people/2", SPECIALIST),
)
_ACTIONS = ((1, 0, "join"), (0, 1, "hold"), (0, 1, "unhold"), (1, 2, "mute"), (1, 2, "unmute"), (1, 3, "drop"))
events = _add(
    timed,
    "events",
    "Joining, holding, muting and leaving",
    put(f"{FIRST}/events", [{"who": who, "at": _at(0, second), "action": act} for who, second, act in _ACTIONS]),
)
_KEYS = ((1, "keydown", "0"), (1, "keyup", "0"), (2, "keydown", "#"), (2, "keyup", "#"))
_add(
    events,
    "events.keys",
    "Key presses",
    put(f"{FIRST}/events", [{"who": 0, "at": _at(0, second), "action": act, "key": key} for second, act, key in _KEYS]),
    about=f"{FIRST}/events/0/action",
)
_SEGMENT = timed.story["exchanges"][0] | {"part_of": 2}
_add(
    timed,
    "segments",
    "A call that was recorded in two segments",
    put("/exchanges", [_SEGMENT, _SEGMENT | {"at": _at(0, 5)}]),
    put("/exchanges/2", {"kind": "segmented-call", "at": _at(0), "seconds": 8, "among": [0, 1], "segments": [0, 1]}),
    about="/exchanges/2",
)

_FAILED = {"kind": "failed-call", "at": _at(0), "among": [0, 1], "reason": "no-answer"}
failed = _add(two, "failed", "A call that nobody answered", put(FIRST, _FAILED))
_add(failed, "failed.busy", "A busy line", put(f"{FIRST}/reason", "busy"))
_add(failed, "failed.ringing", "A minute and a half of ringing", put(f"{FIRST}/seconds", 90))
_add(failed, "failed.no-reason", "A call that failed for no known reason", drop(f"{FIRST}/reason"))

calls = _add(call, "two-calls", "Two calls", put("/exchanges/1", _call(5, [0, 2])), put("/people/2", SPECIALIST))
_TRANSFER = {"kind": "transfer", "at": _at(4), "moved": 0, "by": 1, "to": 2, "from_call": 0, "to_call": 1}
transfer = _add(calls, "transfer", "A blind transfer", put("/exchanges/2", _TRANSFER))
consulted = _add(
    transfer,
    "transfer.consulted",
    "A transfer after a consultation",
    put("/exchanges/2", _call(3, [1, 2])),
    put("/exchanges/3", _TRANSFER | {"consultation": 2}),
    about="/exchanges/3/consultation",
)
_add(
    consulted, "transfer.unrecorded", "A consultation of which nothing is known", put("/exchanges/2", {"kind": "call"})
)

_FILE = {"purpose": "notes", "at": _at(1), "from": 0, "during": 0, "content": _text("Order 17")}
file = _add(message, "file", "An attached text", put(FILE, _FILE))
binary = _add(file, "file.binary", "Attached bytes", put(f"{FILE}/content", BINARY), about=f"{FILE}/content/hex")
_IN_JSON = put(f"{FILE}/content", {"media_type": "application/json", "json": {"order": 17}})
ordered = _add(file, "file.json", "An attachment in JSON", _IN_JSON, about=f"{FILE}/content/json")
_add(binary, "file.external", "An external attachment", put(f"{FILE}/content/stored_at", url("order.bin")))
_add(file, "file.name", "The name of an attached file", put(f"{FILE}/content/name", "Bestellübersicht.txt"))
_add(
    file,
    "file.second",
    "An earlier attachment, from the other person and with the reply",
    put("/files/1", _FILE | {"at": _at(0), "from": 1, "during": 1, "content": _text("Price list")}),
    put("/exchanges/1", _message(0, [1, 0], "See the list")),
)

_SUMMARY = {"kind": "summary", "vendor": "Example", "of_exchanges": [0], "content": _text("A greeting.")}
_VALUE = {"words": [{"text": "Hello", "start": 0, "score": 0.5}], "final": True, "language": None}
analysis = _add(message, "analysis", "A summary in plain text", put(ANALYSIS, _SUMMARY))
_add(analysis, "analysis.product", "The product that made an analysis", put(f"{ANALYSIS}/product", "Example Notes"))
structured = _add(
    analysis,
    "analysis.json",
    "A transcript in JSON",
    put(f"{ANALYSIS}/content", {"media_type": "application/json", "json": _VALUE}),
    put(f"{ANALYSIS}/kind", "transcript"),
    about=f"{ANALYSIS}/content/json",
)
_add(analysis, "analysis.name", "The name of an analysis's file", put(f"{ANALYSIS}/content/name", "summary.txt"))
schema = _add(structured, "analysis.schema", "The schema of an analysis", put(f"{ANALYSIS}/schema", "example-words-1"))
_add(
    analysis,
    "analysis.binary",
    "Synthesised speech",
    put(f"{ANALYSIS}/content", _audio(wav())),
    put(f"{ANALYSIS}/kind", "tts"),
    about=f"{ANALYSIS}/content/hex",
)
_add(
    SCENARIOS["build.analysis.binary"],
    "analysis.binary.whole-groups",
    "Bytes of a length that base64 would not pad",
    put(f"{ANALYSIS}/content", _audio(wav(frames=10))),
    about=f"{ANALYSIS}/content/hex",
)
_add(analysis, "analysis.external", "An external analysis", put(f"{ANALYSIS}/content/stored_at", url("summary.txt")))
_add(
    analysis,
    "analysis.two-messages",
    "A summary of two messages",
    put(f"{ANALYSIS}/of_exchanges", [0, 1]),
    put("/exchanges/1", chat.story["exchanges"][1]),
)
beside = _add(file, "analysis.beside-file", "A summary of a message that has an attachment", put(ANALYSIS, _SUMMARY))
both = _add(beside, "analysis.with-file", "A summary that takes in the attachment", put(f"{ANALYSIS}/of_files", [0]))
_add(both, "analysis.file-only", "A summary of an attachment alone", drop(f"{ANALYSIS}/of_exchanges"))

# Libraries write tags as an attachment, so a fault that any attachment shows is put down to `file`.
tag = _add(file, "tag", "A tag", put("/tags", [{"name": "queue", "value": "billing"}]), drop(FILE))
_add(tag, "tag.second", "Two tags", put("/tags/1", {"name": "shift", "value": "late"}), about="/tags")
_add(
    tag,
    "tag.later",
    "A tag for a vCon that was saved before",
    put("/created", _at(30)),
    put("/saved", _at(31)),
    about="/tags",
)

# The caller leaves something out. A library can demand it or choose it, but what it writes has to be valid.
_IN_WORDS = _add(
    schema, "analysis.schema.product", "A vendor, a product and a schema", put(f"{ANALYSIS}/product", "Words")
)
for parent, name, summary, pointer in (
    (message, "message.time", "A message without a time", f"{FIRST}/at"),
    (message, "message.people", "A message without its people", f"{FIRST}/among"),
    (message, "message.media-type", "A message without a media type", f"{FIRST}/content/media_type"),
    (timed, "call.media-type", "A recording without a media type", f"{FIRST}/content/media_type"),
    (failed, "failed.people", "A failed call without its people", f"{FIRST}/among"),
    (file, "file.time", "An attachment without a time", f"{FILE}/at"),
    (file, "file.person", "An attachment from nobody in particular", f"{FILE}/from"),
    (file, "file.exchange", "An attachment to no exchange in particular", f"{FILE}/during"),
    (binary, "file.binary.exchange", "Attached bytes, to no exchange in particular", f"{FILE}/during"),
    (
        SCENARIOS["build.file.name"],
        "file.name.exchange",
        "A named file, to no exchange in particular",
        f"{FILE}/during",
    ),
    (ordered, "file.json.media-type", "An attachment in JSON without a media type", f"{FILE}/content/media_type"),
    (file, "file.media-type", "An attachment without a media type", f"{FILE}/content/media_type"),
    (analysis, "analysis.vendor", "An analysis without a vendor", f"{ANALYSIS}/vendor"),
    (_IN_WORDS, "analysis.media-type", "An analysis without a media type", f"{ANALYSIS}/content/media_type"),
):
    _add(parent, f"default.{name}", summary, drop(pointer), is_free=True)

_BARE = put(FILE, {"purpose": "notes", "content": {"text": "Order 17"}})
_add(file, "default.file.bare", "An attachment with only a purpose and a text", _BARE, is_free=True)

# Some libraries' calls demand a duration or a file name, and could otherwise tell none of these stories.
_TYPED = SCENARIOS["build.message.typing"]
_add(_TYPED, "message.file-name", "The name of a message's file", put(f"{FIRST}/content/name", "1.txt"))
_add(_TYPED, "message.typing.offset", "A duration and an offset", put(f"{FIRST}/at", "2025-03-04T15:30:00+05:30"))
_add(_TYPED, "message.typing.fraction", "A duration and milliseconds", put(f"{FIRST}/at", "2025-03-04T10:00:00.125Z"))
_add(_TYPED, "message.typing.id", "A duration and a message id", put(f"{FIRST}/message_id", "<0@mail.invalid>"))
_NAMED_CALL = _add(
    timed, "call.whole", "A recording with a duration and a file name", put(f"{FIRST}/content/name", "call.wav")
)
_AT_URL = put(f"{FIRST}/content/stored_at", url("call.wav"))
_add(_NAMED_CALL, "call.whole.external", "The same at a URL", _AT_URL)
_CALLER = _add(_NAMED_CALL, "call.whole.caller", "A caller who is not listed first", put(f"{FIRST}/started_by", 1))
_ZERO = _add(
    _CALLER,
    "call.whole.caller.zero",
    "That caller is person 0",
    put(f"{FIRST}/started_by", 0),
    put(f"{FIRST}/among", [1, 0]),
)
_add(_ZERO, "call.whole.caller.external", "The same caller of a recording at a URL", _AT_URL)
_add(_NAMED_CALL, "call.whole.session", "A duration and a session id", put(f"{FIRST}/session", SESSION))
_TRANSCRIBED = _add(
    structured, "analysis.json.timed", "A transcript of a message with a duration", put(f"{FIRST}/seconds", 2)
)
_add(
    _TRANSCRIBED, "analysis.json.timed.schema", "A duration and a schema", put(f"{ANALYSIS}/schema", "example-words-1")
)
# A library that reads whole mails takes the people from the headers, in the order in which they first occur.
_NAMED_MAIL = _add(
    addressed,
    "mail.named",
    "A mail with a subject, to one named person and in copy to another",
    *(put(f"/people/{index}/name", name) for index, name in enumerate(("Ann", "Bob", "Cat"))),
    put(f"{FIRST}/among", [0, 1, 2]),
    put("/subject", "Order 17"),
)
_add(
    _NAMED_MAIL,
    "mail.named.reply",
    "A multipart reply between the same people",
    put("/exchanges/1", _mail(5, [1, 0, 2], "On its way.")),
    about="/exchanges/1/content/media_type",
)
for parent, name, what, pointer in (
    (_TYPED, "message", "A message", f"{FIRST}/content/text"),
    (file, "file", "An attached text", f"{FILE}/content/text"),
    (analysis, "summary", "A summary", f"{ANALYSIS}/content/text"),
    (_TRANSCRIBED, "transcript", "A transcript in JSON", f"{ANALYSIS}/content/json"),
):
    summary = f"{what} whose encoding is left to the library"
    _add(parent, f"default.encoding.{name}", summary, put("/terse", True), about=pointer, is_free=True)

# Text that needs escaping, in one string at a time. A library is free to refuse it where the string is a token.
AWKWARD = 'a "b" \\ \\n\t\r\n\x01 \U0001f4de z'
_QUOTED_TYPE = 'text/plain; note="a\\"b"'
ESCAPING: list[Scenario] = []
for plain, name, pointer, awkward, is_token in (
    ("subject", "subject", "/subject", AWKWARD, False),
    ("extension", "extension", "/extensions", [AWKWARD], True),
    ("critical", "critical", "/critical", [AWKWARD], True),
    ("tag", "tag.name", "/tags/0/name", AWKWARD, True),
    ("tag", "tag.value", "/tags/0/value", AWKWARD, False),
    ("person.name", "person.name", "/people/0/name", AWKWARD, False),
    ("person.checked", "person.checked", "/people/0/checked_by", AWKWARD, False),
    ("person.id", "person.id", "/people/0/id", AWKWARD, False),
    ("person.nature", "person.nature", "/people/0/nature", AWKWARD, True),
    ("person.organization", "person.organization", "/people/0/organization", AWKWARD, False),
    ("person.department", "person.department", "/people/0/department", AWKWARD, False),
    ("person.address.whole", "person.address", "/people/0/address", dict.fromkeys(_PARTS, AWKWARD), False),
    ("message.typing", "message.text", f"{FIRST}/content/text", AWKWARD, False),
    ("message.typing", "message.media-type", f"{FIRST}/content/media_type", _QUOTED_TYPE, True),
    ("message.file-name", "message.file-name", f"{FIRST}/content/name", AWKWARD, False),
    ("message.application", "message.application", f"{FIRST}/application", AWKWARD, False),
    ("message.id", "message.id", f"{FIRST}/message_id", AWKWARD, True),
    ("events.keys", "events.key", f"{FIRST}/events/0/key", AWKWARD, True),
    ("file", "file.purpose", f"{FILE}/purpose", AWKWARD, False),
    ("file", "file.text", f"{FILE}/content/text", AWKWARD, False),
    ("file", "file.media-type", f"{FILE}/content/media_type", _QUOTED_TYPE, True),
    ("file.name", "file.name", f"{FILE}/content/name", AWKWARD, False),
    ("analysis", "analysis.kind", f"{ANALYSIS}/kind", AWKWARD, True),
    ("analysis", "analysis.vendor", f"{ANALYSIS}/vendor", AWKWARD, False),
    ("analysis", "analysis.text", f"{ANALYSIS}/content/text", AWKWARD, False),
    ("analysis", "analysis.media-type", f"{ANALYSIS}/content/media_type", _QUOTED_TYPE, True),
    ("analysis.name", "analysis.name", f"{ANALYSIS}/content/name", AWKWARD, False),
    ("analysis.product", "analysis.product", f"{ANALYSIS}/product", AWKWARD, False),
    ("analysis.schema", "analysis.schema", f"{ANALYSIS}/schema", AWKWARD, False),
    ("analysis.json", "analysis.json", f"{ANALYSIS}/content/json", {AWKWARD: [AWKWARD]}, False),
):
    # A critical name is among the extensions too.
    edits = [put(pointer, awkward), *[put("/extensions", awkward)] * (pointer == "/critical")]
    summary = f"Text that needs escaping, in {pointers.generalise(pointer)}"
    ESCAPING.append(_add(SCENARIOS[f"build.{plain}"], f"escapes.{name}", summary, *edits, is_free=is_token))
