"""Whose fault it is that a document did not get through. Only a duty in the text can put it on anyone."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.interop.cells import Blame, FailedTask, Failure
from conformance.interop.open_cases import OpenCases, gist
from conformance.interop.open_points import OpenPoint
from conformance.interop.writing import Written
from conformance.judge.faults import FAILURES, Fault
from conformance.judge.wording import say
from conformance.operations import GENERAL, OPENING
from conformance.results.gaps import Gap
from conformance.results.log import Result
from conformance.transports.interface import Request
from conformance.util import pointers
from conformance.vectors.manifest import Vector

_SIGNATURE_FAILS = "the signature fails: "
_STOPPED, _FOREIGN = "and does not get through", "under the reader's revision, but not under the writer's"


class Reading(NamedTuple):
    """One call of a reader on a written document."""

    exchange: str
    written: Written
    vector: Vector
    request: Request
    # The name under which the reader's answer is kept.
    name: str
    # What a valid document breaks under the reader's revision, where that is another one with the same label.
    foreign: tuple[Finding, ...] = ()

    @property
    def foreign_errors(self) -> list[Finding]:
        return [each for each in self.foreign if each.severity == "error"]


def cause_id(cause: object) -> str:
    return hashlib.sha256(repr(cause).encode()).hexdigest()[:10]


def _failure(blame: Blame, place: tuple[str, str, str], message: str, cause: object, case: FailedTask) -> Failure:
    """`place` is a draft, a section and a pointer."""
    draft, section, pointer = place
    return Failure(
        blame,
        draft,
        section,
        pointers.generalise(pointer),
        message,
        (case.task,),
        case.answer,
        cause_id(cause),
        (case,),
    )


def of_unusable(written: Written, is_scored: bool) -> Iterator[Failure]:
    """The failures of a task for which there is no document to send."""
    task, said = written.task, written.answer.message
    blame: Blame = "writer" if is_scored else "neither"
    if written.answer.outcome == "ok":
        yield from _of_findings(blame, written.findings, FailedTask(task.id), "and is no vCon")
    else:
        place, cause = (written.draft.name, task.section, task.pointer), ("unwritten", gist(said) or task.section)
        message = f"writes nothing for this task: {task.summary}"
        yield replace(_failure(blame, place, message, cause, FailedTask(task.id, said)), is_unwritten=True)


def of_untrue(batch: Sequence[Written]) -> Iterator[Failure]:
    """Where the documents do not say what their tasks said."""
    alike: dict[object, list[tuple[Written, Fault]]] = {}
    for written in batch:
        for fault in written.untrue:
            alike.setdefault((fault.kind, fault.cause), []).append((written, fault))
    for cause, shown in alike.items():
        habit = habit_in(fault for _, fault in shown)
        for written, fault in shown:
            words = _habit_words(habit, fault) if habit else say(fault.code, fault.details)
            place = written.task_draft, fault.section, fault.pointer
            case = FailedTask(written.task.id, difference=fault.difference)
            yield _failure("writer", place, f"does not write what its task says: {words}", habit or cause, case)


def habit_in(faults: Iterable[Fault]) -> str | None:
    """The habit that all these faults show. It is then their cause, as a cell has too few documents to prove more."""
    habits = {fault.habit for fault in faults}
    return habits.pop() if len(habits) == 1 else None


def _habit_words(habit: str, fault: Fault) -> str:
    return f"{say(habit)}, as in {fault.pointer}"


def of_invalid(reading: Reading, result: Result) -> Iterator[Failure]:
    """What the document's own errors are to blame for. A reader is free to refuse an invalid one."""
    written, case = reading.written, FailedTask(reading.written.task.id, result.message)
    if result.outcome in FAILURES:
        yield from _of_findings("writer", written.errors, case, _STOPPED)
        yield from _of_findings("neither", reading.foreign_errors, case, _FOREIGN)
    elif result.outcome == "ok":
        for error in written.errors:
            # What a reader takes although it is no signed or encrypted vCon is no success of the format.
            is_tolerated = not (result.operation in OPENING and _is_about_form(error))
            failures = _of_findings("writer", [error], case, "although the reader takes it")
            yield from (replace(each, is_tolerated=is_tolerated) for each in failures)


def doubts_in(reading: Reading) -> Iterator[Finding | OpenPoint]:
    """All that a reader could hold against a document."""
    yield from (*reading.written.findings, *reading.foreign)
    yield from reading.written.open_points


def kind_of(doubt: Finding | OpenPoint) -> tuple[str, str]:
    """The same for the same doubt in another document."""
    return pointers.generalise(doubt.pointer), doubt.words if isinstance(doubt, OpenPoint) else doubt.message


def of_gap(
    reading: Reading,
    gap: Gap,
    fault: Fault,
    result: Result,
    habit: str | None,
    cases: OpenCases | None,
    taken: Collection[object],
) -> Iterator[Failure]:
    """What the judge holds against the reader, unless the writer has given cause at the same place.

    There are no `cases` if the gap shows on a golden vector too, and so needs no open case to explain it.
    `taken` has the kinds of doubt that the reader has taken in other documents. None is named as a refusal's cause.
    """
    written, is_refusal = reading.written, gap.kind in FAILURES.values()
    if (is_refusal and (written.errors or reading.foreign_errors)) or not _counts(written, gap, fault):
        return
    case = FailedTask(written.task.id, result.message, fault.finding, fault.difference, reading.name)
    lead = _SIGNATURE_FAILS if is_refusal and gap.operation == "verify" else ""
    # The diagnosis has found no feature to blame, so anything doubtful in the document can be the cause.
    is_unexplained = is_refusal and (fault.cause or ())[:2] == (fault.section, fault.pointer)
    is_anywhere = is_unexplained and gap.operation in GENERAL
    doubts = [each for each in (*written.findings, *reading.foreign) if is_anywhere or _bears_on(gap, each)]
    points = [each for each in written.open_points if is_anywhere or _is_at(gap, fault, each)]
    cleared = taken if is_refusal else ()
    point = next((each for each in points if kind_of(each) not in cleared), None)
    if doubt := next((each for each in doubts if kind_of(each) not in cleared), None):
        blame: Blame = "writer" if doubt in written.errors else "neither"
        yield from _of_findings(blame, [doubt], case, _STOPPED if doubt in written.findings else _FOREIGN)
    elif point := point or (_open_case(cases, written, gap, result) if cases else None):
        words = f"the reader {'does not take' if is_refusal else 'does not keep'} {point.words}, and need not"
        failure = _failure("neither", (gap.draft, point.section, point.pointer), words, words, case)
        yield replace(failure, is_tolerated=not is_refusal)
    else:
        # No draft defines tags, so to misread one breaks no duty. A cleared doubt may still have played a part.
        blame = "neither" if gap.code == "read.tag" or doubts or points else "reader"
        words = _habit_words(habit, fault) if habit else lead + gap.message
        cause = habit or (is_unexplained and gist(result.message)) or gap.id
        yield _failure(blame, (gap.draft, fault.section, fault.pointer), words, cause, case)


def _open_case(cases: OpenCases, written: Written, gap: Gap, result: Result) -> OpenPoint | None:
    if gap.kind not in FAILURES.values():
        return None if gap.operation in OPENING else cases.changed_like(gap.pointer)
    return cases.refused_like(written.data, gap.operation, result.message) if gap.operation in GENERAL else None


def _is_at(gap: Gap, fault: Fault, point: OpenPoint) -> bool:
    if gap.kind not in FAILURES.values():
        return bool(point.pointer and fault.difference and pointers.contains(point.pointer, fault.difference.pointer))
    if gap.operation in OPENING:
        return not point.pointer and gap.code != "form.layout"
    return bool(point.pointer) and pointers.contains(pointers.generalise(point.pointer), gap.pointer)


def of_stranger(reading: Reading, result: Result) -> Iterator[Failure]:
    """What happened to a document in a syntax that the reader does not claim, which is nobody's fault."""
    written, draft = reading.written, reading.written.draft
    case = FailedTask(written.task.id, result.message, output=reading.name)
    if result.outcome in FAILURES:
        lead = _SIGNATURE_FAILS if result.operation == "verify" else ""
        place = draft.name, draft.root.section, ""
        words = lead + say(result.outcome, what=f"a document of syntax {draft.syntax}")
        yield _failure("neither", place, words, (result.outcome, gist(result.message)), case)
    faults = [each for each in result.faults if result.outcome == "ok" and _counts(written, each, each)]
    # An upgrade changes much, and is one thing.
    for fault in [each for each in faults if each.pointer == "/vcon"] or faults:
        place, shown = (draft.name, fault.section, fault.pointer), replace(case, difference=fault.difference)
        failure = _failure("neither", place, say(fault.code, fault.details), (fault.kind, fault.cause), shown)
        yield replace(failure, is_tolerated=result.operation != "read")


def _counts(written: Written, gap: Gap | Fault, fault: Fault) -> bool:
    # The judge only warns of what happens to an invalid document, but a reader that takes one should not damage it.
    is_damage = gap.kind in ("data-lost", "data-changed") and bool(written.draft.locate(fault.pointer).parameter)
    return fault.severity == "error" or (is_damage and fault.severity == "warning" and bool(written.errors))


def _of_findings(blame: Blame, findings: Iterable[Finding], case: FailedTask, effect: str) -> Iterator[Failure]:
    for each in findings:
        lead = _SIGNATURE_FAILS if each.rule == "jws.signature.invalid" else ""
        place, message = (each.draft, each.section, each.pointer), f"{lead}the document breaks {each.rule} {effect}"
        shown = replace(case, finding=f"{each.pointer}: {each.message}" if each.pointer else each.message)
        yield _failure(blame, place, message, each.rule, shown)


def _is_about_form(finding: Finding) -> bool:
    return finding.rule.startswith(("jws.", "jwe.", "form."))


def _bears_on(gap: Gap, finding: Finding) -> bool:
    """Whether something that the writer did wrong is what the reader failed on."""
    if gap.operation in OPENING:
        return gap.kind in FAILURES.values() and gap.code != "form.layout" and _is_about_form(finding)
    places = gap.pointer, pointers.generalise(finding.pointer)
    is_there = all(places) and (pointers.contains(*places) or pointers.contains(*reversed(places)))
    return is_there and (finding.severity == "error" or gap.kind in FAILURES.values())


def folded(failures: Iterable[Failure]) -> tuple[Failure, ...]:
    """One failure for each cause, with each of its tasks once. The widest comes first."""
    alike: dict[tuple[str, str], list[Failure]] = {}
    for failure in sorted(failures, key=lambda each: each.tasks):
        alike.setdefault((failure.blame, failure.cause), []).append(failure)
    joined = []
    for shown in alike.values():
        # Where a cause stops some tasks, those that get through in spite of it are not listed with them.
        group = [each for each in shown if not each.is_tolerated] or shown
        cases = {case.task: case for each in reversed(group) for case in each.cases}
        tasks = tuple(sorted(cases))
        joined.append(replace(group[0], tasks=tasks, cases=tuple(cases[task] for task in tasks)))
    return tuple(sorted(joined, key=lambda each: (-len(each.tasks), each.section, each.cause)))
