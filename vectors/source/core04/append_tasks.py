"""Tasks that add one thing to somebody else's vCon. Each differs from its twin in the addition or in the document."""

from vectors.source.additions import LISTS, added_by, adding, state_additions
from vectors.source.case import Case, origin
from vectors.source.contact_center import bases as cc
from vectors.source.core04 import build_tasks  # noqa: F401 (makes the tasks that the additions come from)
from vectors.source.core04.bases import (
    AGENT,
    ANALYSIS_OBJECT,
    ATTACHMENT_OBJECT,
    CALLER,
    EXTERNAL_DIALOG,
    HASH,
    INCOMPLETE_DIALOG,
    MINIMAL,
    ORIGINS,
    PRIOR_UUID,
    RECORDING_DIALOG,
    START,
    TEXT,
    TEXT_DIALOG,
    TRANSFER,
    TWO_CALLS,
    URL,
    content_hash,
    wav,
)
from vectors.source.core04.conversations import CALL, at, structured
from vectors.source.edits import Edit, become, drop, put
from vectors.source.extension_parts import declare
from vectors.source.lawful_basis import bases as lawful
from vectors.source.scenarios import ESCAPING, SCENARIOS, Scenario
from vectors.source.transcription import bases as wtf

EARLY = "2025-03-04T09:00:00Z"
# By the id of a scenario, the first task that adds its element.
_TASKS: dict[str, Case] = {}


def first(name: str, summary: str, document: object, array: str, scenario: str) -> Case:
    case = adding(origin(ORIGINS, f"append.{name}", summary, document), array, scenario)
    case.pointer = f"/{array}"
    _TASKS[f"build.{scenario}"] = case
    return case


def instead(twin: Case, name: str, summary: str, scenario: str) -> Case:
    """Another addition to the same document."""
    array, _ = added_by(twin)
    told = SCENARIOS[f"build.{scenario}"]
    case = adding(twin.valid(f"append.{name}", summary, at=f"/{array}", expect=told.expect), array, scenario)
    _TASKS.setdefault(told.id, case)
    return case


def task_of(scenario: Scenario) -> Case:
    """The task that adds a scenario's element. It is made if need be, and so are those of the plainer scenarios."""
    if scenario.id not in _TASKS:
        name = scenario.id.removeprefix("build.")
        instead(task_of(SCENARIOS[scenario.parent or ""]), name, scenario.summary, name)
    return _TASKS[scenario.id]


def beside(twin: Case, name: str, summary: str, *edits: Edit, at: str | None = None) -> Case:
    """The same addition to another document."""
    return twin.valid(f"append.{name}", summary, *edits, at=at)


# What is added, and what its array held before. A family starts from a filled array, since many libraries fail on
# one that is absent, and that would hide all else.

party = first("party.second", "A second party", MINIMAL.document | {"parties": [AGENT]}, "parties", "two-calls")
party.warning(
    "append.party.absent", "vcon.content.recommended", "A party for a vCon that has no array", drop("/parties"), at=""
)
beside(party, "party.empty", "A party for an empty array", put("/parties", []))
beside(party, "party.indexed", "A party for a vCon whose dialog points at the others", become(TEXT.document, "/dialog"))
unknown_party = instead(party, "party.unknown", "A party of whom nothing is known", "person.unknown")
beside(unknown_party, "party.unknown-again", "A second party of whom nothing is known", put("/parties/1", {}))
instead(party, "party.email", "A party with an email address", "person.email")
instead(party, "party.address", "A party with a postal address", "person.address")
named = instead(party, "party.name", "A party with a name", "person.name")
instead(named, "party.non-ascii", "A party with a name outside ASCII", "person.non-ascii")

ASKED = TEXT.document | {"dialog": [TEXT_DIALOG | {"body": "Anyone?"}]}
dialog = first("dialog.second", "A second message", ASKED, "dialog", "message")
beside(dialog, "dialog.first", "A message for a vCon without dialogs", drop("/dialog"))
beside(dialog, "dialog.empty", "A message for an empty array", put("/dialog", []))
beside(dialog, "dialog.later", "A message that is newer than the last", put("/dialog/0/start", EARLY))
beside(
    dialog,
    "dialog.earlier",
    "A message that is older than the last, and still goes last",
    put("/dialog/0/start", at(9)),
)
beside(dialog, "dialog.indexed", "A message beside one that has an analysis", put("/analysis", [ANALYSIS_OBJECT]))
instead(dialog, "dialog.non-ascii", "A message outside ASCII", "message.non-ascii")
instead(dialog, "dialog.white-space", "A message with CR LF and outer spaces", "message.white-space")
instead(dialog, "dialog.offset", "A message at a time with an offset", "message.offset")
timed = instead(dialog, "dialog.duration", "A message with a duration", "message.typing")
beside(timed, "dialog.duration-first", "A message with a duration for a vCon without dialogs", drop("/dialog"))
instead(dialog, "dialog.failed", "A call that nobody answered", "failed")
call = instead(dialog, "dialog.recording", "An inline recording", "call")
instead(call, "dialog.external", "An external recording", "call.external")
instead(call, "dialog.channels", "A recording with a channel for each party", "channels")
instead(call, "dialog.events", "A recording with joining, holding and leaving", "events")
calls = beside(
    call,
    "dialog.third",
    "A recording after two others",
    become(TWO_CALLS.document, "/dialog"),
    put("/dialog/0/start", EARLY),
)
instead(calls, "dialog.transfer", "A transfer between two calls that are there", "transfer")

INVOICE = {"attachments": [ATTACHMENT_OBJECT | {"purpose": "invoice", "body": "Paid"}]}
attachment = first("attachment.second", "A second attachment", TEXT.document | INVOICE, "attachments", "file")
beside(attachment, "attachment.first", "An attachment for a vCon that has none", drop("/attachments"))
beside(attachment, "attachment.empty", "An attachment for an empty array", put("/attachments", []))
beside(
    attachment,
    "attachment.same-purpose",
    "An attachment with another's purpose",
    put("/attachments/0/purpose", "notes"),
)
beside(
    attachment, "attachment.earlier", "An attachment that is older than the last", put("/attachments/0/start", at(9))
)
instead(attachment, "attachment.name", "An attachment with a file name", "file.name")
binary = instead(attachment, "attachment.binary", "Attached bytes", "file.binary")
instead(binary, "attachment.external", "An external attachment", "file.external")

TRANSCRIPT = {"analysis": [ANALYSIS_OBJECT | {"type": "transcript", "body": "Hello"}]}
analysis = first("analysis.second", "A second analysis", TEXT.document | TRANSCRIPT, "analysis", "analysis")
beside(analysis, "analysis.first", "An analysis for a vCon that has none", drop("/analysis"))
beside(analysis, "analysis.empty", "An analysis for an empty array", put("/analysis", []))
beside(analysis, "analysis.same-type", "An analysis of another's type and vendor", put("/analysis/0/type", "summary"))
instead(analysis, "analysis.product", "An analysis that names its product", "analysis.product")
instead(analysis, "analysis.json", "A transcript in JSON", "analysis.json")
instead(analysis, "analysis.binary", "An analysis of bytes", "analysis.binary")
instead(analysis, "analysis.external", "An external analysis", "analysis.external")
attached = beside(
    analysis, "analysis.beside-file", "An analysis beside an attachment", put("/attachments", [ATTACHMENT_OBJECT])
)
instead(attached, "analysis.of-file", "An analysis that takes in an attachment", "analysis.with-file")

# Text that needs escaping, and additions that leave something to the library.

_TASKS["build.one-person"] = party
for scenario in SCENARIOS.values():
    is_sparse = scenario.id.startswith("build.default.") and "terse" not in scenario.story
    if is_sparse or (scenario in ESCAPING and scenario.about.split("/")[1] in LISTS.values()):
        task_of(scenario)

# updated_at. The tasks above have none, and can leave it out.

for twin, name in ((party, "party"), (dialog, "dialog"), (attachment, "attachment"), (analysis, "analysis")):
    dated = beside(twin, f"updated-at.{name}", f"An old updated_at, and a new {name}", put("/updated_at", at(35)))
for name, summary, value in (
    ("offset", "An updated_at with an offset", "2025-03-04T16:05:00+05:30"),
    ("fraction", "An updated_at with milliseconds", "2025-03-04T10:35:00.125Z"),
    ("as-created", "An updated_at that equals created_at", at(30)),
):
    beside(dated, f"updated-at.{name}", summary, put("/updated_at", value))

# What else is there. Each task adds a party, which every library has a call for.

FULL = ASKED | INVOICE | TRANSCRIPT
whole = beside(party, "intact.plain", "A message, an attachment and an analysis", become(FULL, "/analysis"))
for twin, name in ((dialog, "dialog"), (attachment, "attachment"), (analysis, "analysis")):
    beside(twin, f"intact.by-{name}", f"Something in every array, and a new {name}", become(FULL, twin.pointer))


def intact(name: str, summary: str, *edits: Edit, twin: Case = whole) -> Case:
    return beside(twin, f"intact.{name}", summary, *edits)


intact("subject", "A subject", put("/subject", "Order 17"))
intact("created-offset", "A created_at with an offset", put("/created_at", "2025-03-04T16:00:00+05:30"))
intact("start-fraction", "A start with milliseconds", put("/dialog/0/start", "2025-03-04T10:00:00.125Z"))
intact("duration-zero", "A duration of 0", put("/dialog/0/duration", 0))
intact("duration-fraction", "A duration with a fraction", put("/dialog/0/duration", 2.5))
intact("escapes", "Quotes, backslashes and control characters", put("/dialog/0/body", 'a "b" \\n \\ /\t\r\n\x01'))
intact(
    "non-ascii", "Combining, astral and separator characters", put("/dialog/0/body", "cafe\u0301 \U0001f4de\u2028見")
)
intact("like-json", "Text that looks like JSON", put("/dialog/0/body", '{"a": 1}'))
intact("equal-parties", "Two equal parties", put("/parties/1", CALLER))
intact("unsorted", "Dialogs out of time order", put("/dialog/1", TEXT_DIALOG | {"start": EARLY}))
intact("incomplete", "A call that nobody answered", put("/dialog/1", INCOMPLETE_DIALOG))
intact(
    "transfer", "A transfer", put("/dialog", TRANSFER.document["dialog"]), put("/parties/2", {"tel": "+12025550109"})
)
intact("conversation", "A whole contact-centre call", become(CALL.document))
address = intact("address", "A civic address", put("/parties/0/civicaddress", {"a3": "Exampleville"}))
recording = intact("recording", "An inline recording", put("/dialog/0", RECORDING_DIALOG))
JOIN = {"party": 1, "time": START, "event": "join"}
history = intact("history", "A party history", put("/dialog/0/party_history", [JOIN]), twin=recording)
SESSION_ID = {"local": "5d1e7a90c3b24f68a1d0e2f4b6c8a013", "remote": "9b2c4e6f8a0d41c3b5e7f9a1c3d5e702"}
session = intact("session-id", "A session ID", put("/dialog/0/session_id", SESSION_ID), twin=recording)
external = intact("external", "An external recording", put("/dialog/0", EXTERNAL_DIALOG))
intact("two-hashes", "Two hashes", put("/dialog/0/content_hash", [content_hash(wav(), "sha256"), HASH]), twin=external)
intact("placeholder", "A dialog of which only the type is known", put("/dialog/1", {"type": "recording"}))

redacted = intact("redacted", "A redacted version", put("/redacted", {"uuid": PRIOR_UUID, "type": "PII"}))
intact("redacted-party", "A placeholder for a redacted party", put("/parties/0", {}), twin=redacted)
amended = intact("amended", "An amended version", put("/amended", {"uuid": PRIOR_UUID}))
LOCATION = put("/amended/url", URL.replace("call.wav", "prior.vcon")), put("/amended/content_hash", HASH)
intact("amended-external", "A prior version with a URL and a hash", *LOCATION, twin=amended)

values = intact("json", "A JSON object as a body", put("/analysis/0", ANALYSIS_OBJECT | structured({"topic": "order"})))
for name, summary, body in (
    ("falsy-members", "Members that are null, false, 0 or empty", {"a": None, "b": False, "c": 0, "d": "", "e": []}),
    ("numbers", "Numbers at the limits of a double", {"a": [0.30000000000000004, 1e-7, 2**53 - 1]}),
    ("vcon-names", "Members named like vCon parameters", {"updated_at": START, "mimetype": "text", "parties": [9]}),
    ("array", "An array in no sorted order as a body", ["b", "c", "a"]),
    ("false", "The value false as a body", False),
    ("empty", "An empty object as a body", {}),
):
    intact(f"json-{name}", summary, put("/analysis/0/body", body), twin=values)

declared = intact("extension", "An extension that nobody knows", declare("example"))
for twin, level, parent in (
    (whole, "vcon", ""),
    (whole, "party", "/parties/0"),
    (address, "civicaddress", "/parties/0/civicaddress"),
    (whole, "dialog", "/dialog/0"),
    (history, "party_history", "/dialog/0/party_history/0"),
    (session, "session_id", "/dialog/0/session_id"),
    (whole, "attachment", "/attachments/0"),
    (whole, "analysis", "/analysis/0"),
    (redacted, "redacted", "/redacted"),
    (amended, "amended", "/amended"),
):
    unknown, rule = put(f"{parent}/example_label", "blue"), "parameter.unknown"
    twin.ruled(f"append.intact.unknown.{level}", rule, "An unknown parameter and no extension", unknown)
    (declared if twin is whole else twin).note(
        f"append.intact.declared.{level}", rule, "A parameter of a declared extension", unknown, declare("example")
    )

for token, summary, edit, twin in (
    (lawful.TOKEN, "A lawful basis", put("/attachments/1", lawful.basis(lawful.grant(), expiration=None)), values),
    (wtf.TOKEN, "A transcript in the World Transcription Format", put("/analysis/1", wtf.ANALYSIS), values),
    (cc.TOKEN, "A party's role in a contact centre", put("/parties/1/role", "agent"), whole),
):
    intact(f"known.{token.lower()}", summary, edit, declare(token), twin=twin)

# 4.1.4: adding is processing, whatever is added.
declared.invalid(
    "append.intact.critical",
    "vcon.critical.unsupported",
    "An unsupported critical extension",
    put("/critical", ["example"]),
    at="/critical/0",
    expect="refuse",
)

state_additions(ORIGINS)
