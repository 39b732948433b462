"""The vectors of -02, with each transcript moved to an attachment. Up to 6.2.2.4 the two describe the same body.

This revision marks the attachment by `type`, which core-04 calls `purpose`. So either name marks it, and only a
document with core-04's name is clearly valid.
"""

from fnmatch import fnmatchcase

from msgspec.structs import replace

from conformance.vectors.manifest import ExpectedFinding
from vectors.source.case import Case
from vectors.source.core04.bases import CREATED, RECORDING_DIALOG
from vectors.source.edits import put, rename
from vectors.source.extension_keeping import keeping_tasks
from vectors.source.extension_parts import ANALYSED, ATTACHED, JSON_ATTACHMENT, Members
from vectors.source.extension_tasks import Tasks
from vectors.source.sharing import share
from vectors.source.transcription.bases import TOKEN, TRANSCRIPT
from vectors.source.transcription.optional import DIARISED, PROVIDER, QUALITY

_LEFT_OUT = (
    "extend.*",
    "wtf.analysis.*",
    # This revision names these sections, and does not describe them.
    *("wtf.body.alternatives.*", "wtf.body.enrichments.*", "wtf.body.streaming.*"),
    # These compare two values, which a schema cannot do.
    *("*.id.repeated", "*.end.before-start", "wtf.segment.end.at-start", "*.dangling", "wtf.segment.end.overrun"),
)
# A schema tells a number out of range from a value of another type.
_OUT_OF_RANGE = ("*confidence.percent", "*confidence.logarithm", "*.negative")
_AROUND = ("mediatype", "encoding", "body", "url", "content_hash")


def _attached(analysis: Members) -> Members:
    content = {name: analysis[name] for name in _AROUND if name in analysis}
    return {"purpose": TOKEN, "start": CREATED, "party": 0, "dialog": 0} | content


def _translate(case: Case) -> bool:
    if any(fnmatchcase(case.id, pattern) for pattern in _LEFT_OUT):
        return False
    analyses = case.document.pop("analysis")
    moved = [_attached(each) for each in analyses if each["type"] == TOKEN]
    case.document["attachments"] = case.document.get("attachments", [JSON_ATTACHMENT]) + moved
    case.pointer = case.pointer.replace(ANALYSED, ATTACHED)
    case.findings = tuple(_translated(case, each) for each in case.findings)
    return True


def _translated(case: Case, finding: ExpectedFinding) -> ExpectedFinding:
    is_range = any(fnmatchcase(case.id, pattern) for pattern in _OUT_OF_RANGE)
    rule = finding.rule.replace(".type", ".range") if is_range else finding.rule
    return replace(finding, rule=rule, pointer=finding.pointer.replace(ANALYSED, ATTACHED))


ORIGINS: list[Case] = []
SHARED = share("wtf-02", ORIGINS, _translate)
PLAIN, BASE = SHARED["wtf.plain"], SHARED["wtf.base"]

summary = "The marker as this revision spells it"
BASE.warning("wtf.attachment.type", "parameter.legacy", summary, rename(f"{ATTACHED}/purpose", "type")).section = "6.1"
BASE.valid("wtf.attachment.party.second", "The second party as the speaker", put(f"{ATTACHED}/party", 1), section="6.1")
BASE.valid(
    "wtf.attachment.two",
    "A transcript for each party",
    put("/attachments/2", _attached(JSON_ATTACHMENT | {"body": TRANSCRIPT}) | {"party": 1}),
)
keeping_tasks(ORIGINS, "core-04", "wtf", PLAIN, base=BASE, conversation=SHARED["wtf.conversation"])

tasks = Tasks(TOKEN, "wtf", ATTACHED, "6.1")
first = tasks.first(ORIGINS, PLAIN, "Store a transcript", {"party": 0, "dialog": 0, "body": TRANSCRIPT})
later = put("/dialog/1", RECORDING_DIALOG | {"start": "2025-03-04T10:05:00Z"})
tasks.further(first, "indices", "A transcript of the second party and dialog", later, party=1, dialog=1)
for name, section, summary, body in (
    ("speakers", "6.2.2.2", "A transcript with words and speakers", DIARISED),
    ("quality", "6.2.2.3", "A transcript with quality metrics", TRANSCRIPT | {"quality": QUALITY}),
    ("provider", "6.2.2.4", "A transcript with a provider's own data", TRANSCRIPT | {"extensions": PROVIDER}),
):
    tasks.further(first, name, summary, section=section, body=body)
