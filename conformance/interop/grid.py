"""Every writer against every reader, with the blame for each failure."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.drafts.draft import Draft
from conformance.interop.participants import Participant
from conformance.interop.writing import EXCHANGES, Written, write
from conformance.judge.checks.jose import VERDICT_ONLY
from conformance.operations import GENERAL
from conformance.results.gaps import Gap
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.util import pointers
from conformance.vectors.sets import VectorSet, golden_set, joined

# neither: the writer departs from a SHOULD, and the reader does not allow for that.
Blame = Literal["writer", "reader", "neither"]
State = Literal["works", "fails", "no shared syntax", "not answered"]

_WRITTEN = "written."


class Failure(Struct, frozen=True):
    blame: Blame
    draft: str
    section: str
    pointer: str
    message: str
    # The tasks that show it. The first is the evidence.
    tasks: tuple[str, ...]
    # What the one that failed said.
    answer: str = ""


class Pairing(Struct, frozen=True):
    """One cell of a grid: what one reader did with what one writer made."""

    exchange: str
    writer: str
    reader: str
    state: State
    # The writer's.
    draft: str = ""
    passed: int = 0
    tried: int = 0
    problems: tuple[Failure, ...] = ()
    # Of those that passed: the signature verified, and the reader did not hand back the payload.
    verdict_only: int = 0


def pairings(participants: Sequence[Participant]) -> Iterator[Pairing]:
    for exchange, readings in EXCHANGES.items():
        readers = [each for each in participants if not set(readings).isdisjoint(each.claims.operations)]
        for writer in participants:
            if exchange in writer.claims.operations:
                yield from (_cell(exchange, writer, reader) for reader in readers)


def _cell(exchange: str, writer: Participant, reader: Participant) -> Pairing:
    # The reader's draft of the same name comes before another one with the same label.
    pairs = [(own, other) for own in writer.drafts for other in reader.drafts if own.syntax == other.syntax]
    if not pairs:
        return Pairing(exchange, writer.name, reader.name, "no shared syntax")
    for writer_draft, reader_draft in sorted(pairs, key=lambda pair: pair[0] is not pair[1]):
        if written := write(writer, writer_draft, exchange):
            return _judge(
                Pairing(exchange, writer.name, reader.name, "works", writer_draft.name), written, reader, reader_draft
            )
    return Pairing(exchange, writer.name, reader.name, "not answered")


def _judge(cell: Pairing, written: list[Written], reader: Participant, draft: Draft) -> Pairing:
    made = {each.vector.id: each for each in written if each.answer.outcome == "ok"}
    driver, vectors = reader.driver(Plan().new_run()), _as_set(draft, made)
    said: dict[tuple[str, str], str] = {}
    problems = [_unwritten(cell, each) for each in written if each.answer.outcome != "ok"]
    read: set[str] = set()
    unopened: set[str] = set()
    for operation in EXCHANGES[cell.exchange]:
        reading = Task(driver, joined([golden_set(draft.name), vectors]), operation, reader.name)
        results = list(reading.examine(list(vectors.vectors.values())))
        read.update(
            result.vector.removeprefix(_WRITTEN) for result in results if result.outcome not in (None, "unsupported")
        )
        refusals = [result for result in results if result.outcome not in ("ok", None, "unsupported")]
        for result in refusals:
            said[operation, result.vector] = result.message
            if errors := made[task := result.vector.removeprefix(_WRITTEN)].errors:
                problems.append(_from_finding("writer", errors[0], task, result.message))
        for result in (each for each in results if each.outcome == "ok" and operation not in GENERAL):
            task = result.vector.removeprefix(_WRITTEN)
            if any(fault.code == VERDICT_ONLY for fault in result.faults):
                unopened.add(task)
            # What a reader takes although it is no signed or encrypted vCon is no success of the format.
            if error := next((each for each in made[task].errors if _is_about_form(each)), None):
                problems.append(_from_finding("writer", error, task, "", "although the reader takes it"))
        if operation in GENERAL and any(result.status == "failed" for result in refusals):
            reading.consult(reading.vectors)
            reading.diagnose(vectors.vectors.values())
    driver.settle()
    for gap in views_of([driver.run])[0].placed_gaps:
        problems += _from_gap(
            draft, gap, made, {name: words for (of, name), words in said.items() if of == gap.operation}
        )
    if not read:
        return replace(cell, state="not answered")
    failed = {task for problem in problems for task in problem.tasks}
    tried = len(read | failed)
    cell = replace(cell, passed=tried - len(failed), tried=tried, verdict_only=len(unopened - failed))
    return replace(cell, state="fails" if failed else "works", problems=_folded(problems))


def _as_set(draft: Draft, made: dict[str, Written]) -> VectorSet:
    vectors = {
        _WRITTEN + task: replace(
            each.vector,
            id=_WRITTEN + task,
            twin=_WRITTEN + each.vector.twin if each.vector.twin in made else None,
            # A reader is free to refuse an invalid document, and is then not the one at fault.
            expect="either" if each.errors else "accept",
            severity="error",
        )
        for task, each in made.items()
    }
    return VectorSet(draft, vectors, {_WRITTEN + task: each.answer.document or b"" for task, each in made.items()})


def _unwritten(cell: Pairing, written: Written) -> Failure:
    vector = written.vector
    message = f"writes nothing for this task: {vector.summary}"
    return Failure(
        "writer",
        cell.draft,
        vector.section,
        pointers.generalise(vector.pointer),
        message,
        (vector.id,),
        written.answer.message,
    )


def _from_finding(
    blame: Blame, finding: Finding, task: str, answer: str, effect: str = "and does not get through"
) -> Failure:
    message = f"the output breaks {finding.rule} {effect}"
    return Failure(
        blame, finding.draft, finding.section, pointers.generalise(finding.pointer), message, (task,), answer
    )


def _from_gap(draft: Draft, gap: Gap, made: dict[str, Written], said: dict[str, str]) -> Iterator[Failure]:
    for name in gap.vectors:
        task = name.removeprefix(_WRITTEN)
        if task not in made or (made[task].errors and name in said):
            continue
        # The judge only warns of what happens to an invalid document, but a reader that takes one should not damage it.
        is_damage = gap.kind in ("data-lost", "data-changed") and draft.locate(gap.pointer).parameter
        if gap.severity != "error" and not is_damage:
            continue
        doubts = (each for each in made[task].findings if _bears_on(gap, each))
        if doubt := next(doubts, None):
            yield _from_finding("writer" if doubt.severity == "error" else "neither", doubt, task, said.get(name, ""))
        else:
            yield Failure("reader", gap.draft, gap.section, gap.pointer, gap.message, (task,), said.get(name, ""))


def _is_about_form(finding: Finding) -> bool:
    return finding.rule.startswith(("jws.", "jwe.", "form."))


def _bears_on(gap: Gap, finding: Finding) -> bool:
    """Whether something that the writer did wrong is what the reader failed on."""
    if gap.operation not in GENERAL:
        return gap.kind == "rejects-valid" and _is_about_form(finding)
    places = gap.pointer, pointers.generalise(finding.pointer)
    is_there = all(places) and (pointers.contains(*places) or pointers.contains(*reversed(places)))
    return is_there and (finding.severity == "error" or gap.kind == "rejects-valid")


def _folded(problems: list[Failure]) -> tuple[Failure, ...]:
    folded: dict[tuple[str, ...], Failure] = {}
    for problem in problems:
        key = problem.blame, problem.section, problem.pointer, problem.message
        first = folded.get(key, problem)
        folded[key] = replace(first, tasks=tuple(dict.fromkeys(first.tasks + problem.tasks)))
    return tuple(sorted(folded.values(), key=lambda problem: -len(problem.tasks)))
