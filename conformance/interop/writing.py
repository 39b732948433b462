"""What a writer makes, and what is wrong with that."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.documents.forms.model import Opened
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import known_draft
from conformance.interop import files_only
from conformance.interop.open_points import OpenPoint, open_points
from conformance.interop.participants import UNANSWERED, Participant, task_name
from conformance.interop.supplies import keyring_for, outside_task, supplied_identities, supplied_tasks
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault
from conformance.judge.grading import grade
from conformance.judge.keeping import is_about_keeping
from conformance.judge.output import open_output
from conformance.runner.calls import requests_for
from conformance.transports.interface import Answer, Request
from conformance.util import stored
from conformance.validator.document import Validator
from conformance.vectors.identities import keyring_of
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set

# The test identities that a team with only files may have used, beside those of the organiser.
_KNOWN_IDENTITIES = {"signed": ("signer", "direct"), "encrypted": ("recipient", "other-recipient")}


class Written(NamedTuple):
    task: Vector
    # The name under which the writer's answer is kept.
    name: str
    answer: Answer
    # The revision that it is written in, and what it breaks there.
    draft: Draft
    opened: Opened
    findings: list[Finding]
    open_points: tuple[OpenPoint, ...] = ()
    # Where it does not say what its task said, and the draft whose sections those faults name.
    untrue: tuple[Fault, ...] = ()
    task_draft: str = ""

    @property
    def data(self) -> bytes:
        return self.answer.document or b""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


class WritingTask(NamedTuple):
    vector: Vector
    request: Request
    # The golden set that it is from, unless it is the organiser's.
    vectors: VectorSet | None = None


def writes(writer: Participant, source: str) -> bool:
    """Whether it offers an operation that writes for this source."""
    drafts = (draft for draft in writer.written_drafts for _ in _golden_tasks(writer, draft, source))
    return next(drafts, None) is not None


def _golden_tasks(writer: Participant, draft: Draft, source: str) -> Iterator[tuple[VectorSet, str, Vector]]:
    # An extension's data is added by `extend`, or by `append` where a scenario has a word for it.
    known = map(known_draft, writer.claims.drafts)
    claimed = (each for each in known if each and each.extension and each.core is draft)
    drafts, operations = (claimed, (source, "append")) if source == "extend" else ([draft], (source,))
    offered = [each for each in operations if each in writer.claims.operations]
    for vectors in map(golden_set, drafts if offered else ()):
        for task in vectors.vectors.values():
            # A shim may not know the words of the scenarios that have a probe.
            if task.expect == "accept" and not task.words_probe:
                asked = (each for each in offered if not is_about_keeping(vectors.draft, each, task))
                yield from ((vectors, operation, task) for operation in asked if operation in task.operations)


def writing_tasks(writer: Participant, draft: Draft, source: str, organiser: Participant) -> Iterator[WritingTask]:
    for vectors, operation, task in _golden_tasks(writer, draft, source):
        with requests_for(operation, draft.name) as make_request:
            yield WritingTask(task, make_request(task, vectors.data[task.id]), vectors)
    with requests_for(source, draft.name) as make_request:
        for task, data in supplied_tasks(organiser, draft, source) if source in writer.claims.operations else ():
            yield WritingTask(task, make_request(task, data))


def count_tasks(writer: Participant, draft: Draft, source: str, organiser: Participant) -> int:
    return len([*_golden_tasks(writer, draft, source), *supplied_tasks(organiser, draft, source)])


def write(writer: Participant, draft: Draft, source: str, organiser: Participant) -> list[Written]:
    """The writer's answer to each task that it has the means for."""
    written = []
    for task, request, vectors in writing_tasks(writer, draft, source, organiser):
        name, answer = task_name(request), writer.call(request, keyring_for(task, source))
        if answer is UNANSWERED and (name := _former_names().get(f"{draft.name} {task.id}", "")) in writer.answers:
            writer.asked.add(name)
            answer, vectors = writer.answers[name], None
        if answer.outcome == "ok":
            untrue = _untrue(vectors, request.operation, task, answer) if vectors and not task.identity else ()
            examined = _examined(task, name, answer, vectors.draft if vectors else draft, source)
            written.append(examined._replace(untrue=untrue))
        elif answer.outcome != "unsupported":
            written.append(Written(task, name, answer, draft, Opened(), []))
    return written


@cache
def _former_names() -> dict[str, str]:
    """By draft and id, the names of the tasks whose input was another in release 0.1.0."""
    path = Path(__file__).with_name("former_tasks.json")
    return stored.decode(path.read_bytes(), dict[str, str], path)


def _examined(task: Vector, name: str, answer: Answer, draft: Draft, source: str) -> Written:
    validator = Validator(draft, keyring=keyring_for(task, source))
    opened = open_output(validator, answer.document or b"")
    findings = validator.judge(opened).findings
    points = tuple(open_points(draft.core, opened, findings))
    return Written(task, name, answer, draft.core, opened, breaches(findings), points, task_draft=draft.name)


def breaches(findings: list[Finding]) -> list[Finding]:
    return [each for each in findings if each.severity != "note" and not each.waived]


def _untrue(vectors: VectorSet, operation: str, task: Vector, answer: Answer) -> tuple[Fault, ...]:
    faults = grade(Exchange(vectors, operation, task, {task.id: answer})).faults
    # What was the present when the document was written cannot be told when it is judged.
    errors = (each for each in faults if each.severity == "error" and each.code != "build.not-now")
    return tuple(each for each in errors if each.kind != "writes-invalid" or each.code == "extend.secret")


def handed_in(team: Participant, organiser: Participant) -> Iterator[tuple[str, Written]]:
    """The documents of a team that has only files, each with the source that it stands for."""
    supplied = tuple(supplied_identities(organiser).values())
    for name, answer in sorted(team.answers.items()):
        data = answer.document or b""
        outer = open_output(Validator(), data)
        identity = _identity_of(data, outer, supplied)
        draft = files_only.revision_of(data, keyring_of(identity) if identity else None)
        task = replace(outside_task(name, f"The file {name}", draft, identity), forms=tuple(outer.forms[:1]))
        source = "build" if not identity else "sign" if outer.forms[0] == "signed" else "encrypt"
        yield source, _examined(task, name, answer, draft, source)


def _identity_of(data: bytes, outer: Opened, supplied: tuple[str, ...]) -> str | None:
    """The known key that a form is signed with or encrypted for."""
    if not outer.forms or outer.forms[0] not in _KNOWN_IDENTITIES:
        return None
    for name in (*supplied, *_KNOWN_IDENTITIES[outer.forms[0]]):
        keyring = keyring_of(name)
        if outer.forms[0] == "signed" and keyring.certificates[0] in outer.signers:
            return name
        if outer.forms[0] == "encrypted" and open_output(Validator(keyring=keyring), data).forms[1:]:
            return name
    return None
