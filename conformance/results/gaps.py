"""Folding the faults of many answers into one gap for each cause."""

import glob
import hashlib
import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from conformance.diagnosis.causes import with_causes
from conformance.diagnosis.evidence import Evidence, Observation
from conformance.drafts.draft import section_order
from conformance.drafts.model import SEVERITIES, Severity
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Cause, Difference, Fault, FaultKind
from conformance.judge.wording import say
from conformance.operations import OPERATIONS
from conformance.results.log import NARROWED, Implementation, Input, Result, Run
from conformance.util.text import counted

# A habit that shows on this many different parameters is one gap, not one for each.
_PERVASIVE = 3
_SUFFIXES = {"vcon": ".vcon", "scenario": ".scenario", "bytes": ".bin"}


class Gap(Struct, frozen=True, kw_only=True):
    # The same for the same cause in another run.
    id: str
    kind: FaultKind
    severity: Severity
    operation: str
    draft: str
    section: str
    pointer: str
    message: str
    # What the message is rendered from.
    code: str
    details: dict[str, str]
    rules: tuple[str, ...]
    # The first is the smallest, and the evidence that the fields below are about.
    vectors: tuple[str, ...]
    difference: Difference | None
    # What the implementation said.
    answer: str
    # Paths within the output folder.
    input: str
    output: str | None
    command: str


class Sighting(NamedTuple):
    """One fault, with its cause settled, and the result that has it."""

    fault: Fault
    result: Result


def find_gaps(run: Run, implementation: Implementation, results: list[Result]) -> list[tuple[Gap, list[Sighting]]]:
    """The gaps that one implementation's results show, in the order of the draft."""
    by_task: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        by_task[result.draft, result.operation].append(result)
    groups = [sightings for task in by_task.values() for sightings in _merge_habits(_by_cause(run, task))]
    gaps = [(_gap(run, implementation, sightings), sightings) for sightings in groups]
    return sorted(gaps, key=lambda each: _order(each[0]))


def _order(gap: Gap) -> tuple[object, ...]:
    return gap.draft, section_order(gap.section), SEVERITIES.index(gap.severity), gap.id


def observation_of(result: Result, sent: Input) -> Observation:
    # Other operations and forms have too few vectors to clear the innocent features, so their documents get none.
    is_plain = OPERATIONS[result.operation].general and sent.vector.forms == ("unsigned",)
    data = sent.inner or (sent.data if is_plain else b"")
    return Observation(sent.vector, data, result.outcome or "", result.message, result.near, sent.features)


def _tells(result: Result) -> bool:
    """Whether an answer is evidence on the vector's content. A refusal of its header layout is not."""
    is_layout_refused = result.layouts_taken and result.layout not in result.layouts_taken
    return bool(result.outcome) and not is_layout_refused


def _by_cause(run: Run, results: list[Result]) -> list[list[Sighting]]:
    groups: dict[tuple[FaultKind, Cause | None], list[Sighting]] = defaultdict(list)
    for result in results:
        for fault in result.faults if result.status != "unscored" else ():
            groups[fault.kind, fault.cause].append(Sighting(fault, result))
    if unplaced := [groups.pop(key) for key in list(groups) if key[1] is None]:
        # The order of the evidence settles ties, so it is made the same however the results were gathered.
        answered = {each.vector: each for each in sorted(results, key=lambda each: each.vector) if _tells(each)}
        observations = (observation_of(each, run.input_of(each)) for each in answered.values())
        evidence = Evidence(known_draft(results[0].draft), observations)
        for sightings in unplaced:
            faults = {result.vector: fault for fault, result in sightings}
            placed = dict(with_causes(evidence, sightings[0].result.outcome or "", faults))
            for fault, result in sightings:
                fault = placed.get(result.vector, fault)
                groups[fault.kind, fault.cause].append(Sighting(fault, result))
    return list(groups.values())


def _merge_habits(groups: list[list[Sighting]]) -> Iterator[list[Sighting]]:
    by_habit: dict[str | None, list[list[Sighting]]] = defaultdict(list)
    for sightings in groups:
        habits = {fault.habit for fault, _ in sightings}
        by_habit[habits.pop() if len(habits) == 1 else None].append(sightings)
    for habit, alike in by_habit.items():
        patterns = sorted(sightings[0].fault.pointer for sightings in alike)
        if habit is None or len({pattern.rstrip("/*").rpartition("/")[2] for pattern in patterns}) < _PERVASIVE:
            yield from alike
            continue
        details = {"habit": say(habit), "count": str(len(patterns)), "patterns": ", ".join(patterns)}
        merged = (each for sightings in alike for each in sightings)
        yield [
            Sighting(replace(fault, code="habit", details=details, cause=(habit,)), result) for fault, result in merged
        ]


def _message(sightings: list[Sighting], summary: str) -> str:
    fault = sightings[0].fault
    if fault.about_vector:
        return f"{fault.message}: {summary}" + (f" ({fault.pointer})" if fault.pointer else "")
    others = len({each.details["what"] for each, _ in sightings if "refused" in each.details}) - 1
    return f"{fault.message} and {counted(others, 'other value')}" if others > 0 else fault.message


def _gap(run: Run, implementation: Implementation, sightings: list[Sighting]) -> Gap:
    def best_evidence_first(sighting: Sighting) -> tuple[object, ...]:
        sent = run.input_of(sighting.result)
        return SEVERITIES.index(sighting.fault.severity), bool(sent.digest), len(sent.data), sent.vector.id

    sightings.sort(key=best_evidence_first)
    fault, result = sightings[0]
    identity = "\n".join((result.draft, result.operation, fault.kind, " ".join(fault.cause or ())))
    gap_id = hashlib.sha256(identity.encode()).hexdigest()[:10]
    folder = f"gaps/{run.implementations.index(implementation) + 1}-{gap_id}"
    return Gap(
        id=gap_id,
        kind=fault.kind,
        severity=fault.severity,
        operation=result.operation,
        draft=result.draft,
        section=fault.section,
        pointer=fault.pointer,
        message=_message(sightings, run.input_of(result).vector.summary),
        code=fault.code,
        details=fault.details,
        rules=tuple(dict.fromkeys(fault.rule for fault, _ in sightings if fault.rule)),
        vectors=tuple(dict.fromkeys(result.vector for _, result in sightings)),
        difference=fault.difference,
        answer=result.message,
        input=f"{folder}.input{_SUFFIXES[OPERATIONS[result.operation].takes]}",
        output=None if result.output is None else f"{folder}.output.vcon",
        command=_command(run, implementation, result),
    )


def _command(run: Run, implementation: Implementation, result: Result) -> str:
    header = run.header
    command = ["vcon-conformance", "run", implementation.adapter, *header.python_options, "--draft", result.draft]
    command += ["--operation", result.operation, "--vector", glob.escape(result.vector.partition(NARROWED)[0])]
    for option, folders in (("--vectors", header.vector_folders), ("--extension", header.extension_folders)):
        command += (part for folder in folders for part in (option, folder))
    if result.outcome == "timeout":
        command += ["--timeout", f"{header.timeout:g}"]
    return shlex.join(command)
