"""One reader on one writer's documents, through the driver and the judge of every run."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.drafts.draft import Draft
from conformance.interop import blame
from conformance.interop.blame import Reading
from conformance.interop.cells import Failure, Pairing, State
from conformance.interop.exchanges import EXCHANGES, READINGS
from conformance.interop.open_cases import OpenCases
from conformance.interop.participants import Participant, task_name
from conformance.interop.reading import reading_tasks
from conformance.interop.writing import Written, breaches
from conformance.judge.checks.jose import VERDICT_ONLY
from conformance.judge.faults import FAILURES
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.gaps import find_gaps
from conformance.results.log import Result, Run
from conformance.runner.calls import requests_for
from conformance.runner.driver import Driver
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.transports.interface import Adapter, Answer, Identity, Request
from conformance.validator.document import Validator
from conformance.validator.relations.top_level import names_in
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set, joined

_WRITTEN = "written."
# Gives a reader's answers to the golden vectors of a draft in an operation, which show why it refuses a document.
Controls = Callable[[Participant, Draft, str], Run]


class _Stranger(Adapter):
    """A reader that is sent documents of a syntax that it does not claim. It is still told its own revision."""

    def __init__(self, reader: Participant, draft: Draft) -> None:
        self._reader, self._draft, self.concurrency = reader, draft, reader.concurrency

    def start(self) -> Identity:
        return self._reader.start()

    def call(self, request: Request) -> Answer:
        return self._reader.call(replace(request, arguments={**request.arguments, "draft": self._draft.name}))

    def close(self) -> None:
        """The reader stays open."""


@dataclass
class Handover:
    """The documents of one source and one revision, on their way from a writer to a reader."""

    source: str
    writer: Participant
    reader: Participant
    written: Sequence[Written]
    draft: Draft
    # The revision that the reader is told.
    reader_draft: Draft
    is_scored: bool
    part: str = ""
    # How many tasks the writer has left out.
    unwritten: int = 0

    @property
    def exchanges(self) -> list[str]:
        offered = set(self.reader.claims.operations)
        return [name for name, each in EXCHANGES.items() if each.source == self.source and offered & set(each.readings)]

    def _operations(self, exchange: str) -> list[str]:
        offered = [each for each in EXCHANGES[exchange].readings if each in self.reader.claims.operations]
        # A validator is right to refuse another syntax, so there the question is only whether the document loads.
        return [each for each in offered if self.is_scored or each != "validate" or "roundtrip" not in offered]

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """Each call that the reader gets, by the id of its vector."""
        sendable = [(each, self._foreign(each)) for each in self.written if self._is_sendable(each)]
        calls = ((exchange, operation) for exchange in self.exchanges for operation in self._operations(exchange))
        return {each.vector.id: each for call in calls for each in self._readings(*call, sendable)}

    def _readings(
        self, exchange: str, operation: str, sendable: list[tuple[Written, tuple[Finding, ...]]]
    ) -> Iterator[Reading]:
        names = {each.task.id: _vector_id(operation, each.task.id, 0) for each, _ in sendable}
        with requests_for(operation, self.reader_draft.name) as make_request:
            for written, foreign in sendable:
                for number, task in enumerate(reading_tasks(written, self.source, operation, self.reader.claims)):
                    name, twin = _vector_id(operation, written.task.id, number), names.get(task.twin or "")
                    vector = self._as_sent(replace(task, id=name, twin=twin), written, foreign)
                    request = make_request(vector, written.data)
                    yield Reading(exchange, written, vector, request, task_name(request), foreign)

    def _is_sendable(self, written: Written) -> bool:
        """A reader has to refuse a critical extension that it does not claim, so such a document shows nothing."""
        critical = names_in(written.opened.document or {}, written.draft.critical).values()
        return bool(written.opened.forms) and set(critical) <= set(self.reader.claims.extensions)

    def _foreign(self, written: Written) -> tuple[Finding, ...]:
        if written.draft is self.reader_draft or written.errors or not self.is_scored:
            return ()
        return tuple(breaches(Validator(self.reader_draft).judge(written.opened).findings))

    def _as_sent(self, vector: Vector, written: Written, foreign: tuple[Finding, ...]) -> Vector:
        # A form without a finding is in the draft's header layout, which may be what a reader fails on.
        has_layout = self.is_scored and not written.findings
        probe = golden_set(self.reader_draft).probe_of(vector.operations[0]) if has_layout and vector.identity else None
        # A reader is free to refuse an invalid document, and is then not the one at fault.
        is_doubtful = self.is_scored and any(each.severity == "error" for each in (*written.findings, *foreign))
        return replace(vector, expect="either" if is_doubtful else "accept", layout=probe.layout if probe else None)

    def judged(self, controls: Controls) -> list[Pairing]:
        run = self._driven(controls) if self.readings else Plan().new_run()
        results = {each.vector: each for each in run.results if each.vector in self.readings and not each.control}
        of_result = blame.of_invalid if self.is_scored else blame.of_stranger
        failures = {name: list(of_result(self.readings[name], result)) for name, result in results.items()}
        has_faults = self.is_scored and any(each.faults for each in results.values())
        accepted = (self.readings[name] for name, each in results.items() if has_faults and each.outcome == "ok")
        taken: defaultdict[str, set[object]] = defaultdict(set)
        for reading in accepted:
            taken[reading.request.operation].update(map(blame.kind_of, blame.doubts_in(reading)))
        for gap, sightings in find_gaps(run, run.implementations[0], run.results) if has_faults else ():
            habit = blame.habit_in(fault for fault, _ in sightings)
            is_golden = any(not each.vector.startswith(_WRITTEN) and each.status == "failed" for _, each in sightings)
            cases = None if is_golden else OpenCases(self.reader, self.reader_draft)
            for fault, result in sightings:
                if (name := result.stands_for) in failures:
                    reading = self.readings[name]
                    failures[name] += blame.of_gap(reading, gap, fault, result, habit, cases, taken[result.operation])
        for name, result in results.items():
            # A document that the reader cannot even load is refused for that cause, whatever is asked about it.
            loaded = results.get(_vector_id("roundtrip", self.readings[name].written.task.id, 0))
            is_refused = result.outcome in FAILURES and result.operation not in GENERAL
            if is_refused and loaded and loaded.outcome in FAILURES:
                failures[name] = [each for each in failures[loaded.vector] if not each.cases[0].difference]
        return [self._cell(exchange, results, failures) for exchange in self.exchanges]

    def _driven(self, controls: Controls) -> Run:
        run, draft = Plan().new_run(), self.reader_draft if self.is_scored else self.draft
        vectors = {name: each.vector for name, each in self.readings.items()}
        own = VectorSet(draft, vectors, {name: each.written.data for name, each in self.readings.items()})
        if self.is_scored:
            driver, every = self.reader.driver(run), joined([golden_set(draft), own])
        else:
            claims = replace(self.reader.claims, drafts=(draft.name,), migrates_on_load=None)
            driver, every = Driver(run, lambda _: (_Stranger(self.reader, self.reader_draft), claims)), own
        for operation in READINGS:
            chosen = [each for each in vectors.values() if operation in each.operations]
            results = list(Task(driver, every, operation, self.reader.name).examine(chosen)) if chosen else []
            driver.settle()
            is_refused = any(each.status == "failed" and each.outcome in FAILURES for each in results)
            if is_refused and self.is_scored and operation in GENERAL:
                known = controls(self.reader, draft, operation)
                run.inputs |= known.inputs
                run.results += known.results
                Task(driver, every, operation, self.reader.name).diagnose(chosen)
        return run

    def _cell(self, exchange: str, results: dict[str, Result], by_call: dict[str, list[Failure]]) -> Pairing:
        own = [(each, results.get(name)) for name, each in self.readings.items() if each.exchange == exchange]
        answered = [(each, result) for each, result in own if result and result.outcome not in (None, "unsupported")]
        read = {each.written.task.id for each, _ in answered}
        waiting = {
            each.written.task.id
            for each, result in own
            if result and result.outcome and each.name not in self.reader.answers
            if each.written.task.id not in read or not OPERATIONS[result.operation].partly_offered
        }
        failures = [failure for each, _ in own for failure in by_call.get(each.vector.id, ())]
        failures += self._of_the_writer(exchange, read) if read or not own else ()
        failed = {task for each in failures if not each.is_tolerated for task in each.tasks}
        altered = {task for each in failures if each.is_tolerated and each.blame != "writer" for task in each.tasks}
        through = read - failed - waiting
        unopened = {each.written.task.id for each, it in answered if any(f.code == VERDICT_ONLY for f in it.faults)}
        in_part = {each.written.task.id for each, it in own if it and it.outcome == "unsupported"}
        if "roundtrip" in EXCHANGES[exchange].readings and "roundtrip" not in self.reader.claims.operations:
            in_part = through
        invalid = {each.task.id for each in self.written if each.errors and self.is_scored}
        state: State = "fails" if failed else "works" if through else "not answered"
        return Pairing(
            exchange,
            self.writer.name,
            self.reader.name,
            state if self.is_scored else "no shared syntax",
            self.draft.name,
            passed=len(through),
            tried=len(through | failed),
            problems=blame.folded(failures),
            verdict_only=len(unopened & through),
            altered=len(altered & through),
            through=tuple(sorted(through)),
            waiting=tuple(sorted(waiting - failed)),
            declined=len(self.written) - len(through | failed | waiting),
            part=self.part,
            unwritten=self.unwritten,
            in_part=len(in_part & through),
            untrue=sum(each.task.id in through for each in self.written if each.untrue),
            invalid=tuple(sorted(invalid & through)),
        )

    def _of_the_writer(self, exchange: str, read: set[str]) -> Iterator[Failure]:
        # A missing document counts once, in the grid of the operation that should have made it.
        for written in self.written if exchange == self.source else ():
            yield from blame.of_unusable(written, self.is_scored) if not written.opened.forms else ()
        if EXCHANGES[exchange].is_end_to_end and self.is_scored:
            yield from (each for each in blame.of_untrue(self.written) if each.tasks[0] in read)


def _vector_id(operation: str, task: str, number: int) -> str:
    """A task can be named after a file, and the marks of a derived vector must not come from there."""
    return f"{_WRITTEN}{quote(task, errors='replace').replace('~', '%7E')}.{operation}.{number}"
