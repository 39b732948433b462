"""Folding the faults of many answers into one gap for each cause."""

import hashlib
import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import section_order
from conformance.drafts.model import SEVERITIES, Severity
from conformance.judge.faults import Difference, Fault, Kind
from conformance.results.attribution import NARROWED, Attribution
from conformance.results.log import Implementation, Result, Run
from conformance.util.text import counted

# A habit that shows on this many different parameters is one gap, not one for each.
_PERVASIVE = 3
_INPUT_SUFFIXES = {"build": ".scenario", "hash": ".bin"}


class Gap(Struct, frozen=True, kw_only=True):
    # The same for the same cause in another run.
    id: str
    kind: Kind
    severity: Severity
    operation: str
    draft: str
    section: str
    pointer: str
    message: str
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


class _Sighting(NamedTuple):
    fault: Fault
    result: Result


def find_gaps(run: Run, implementation: Implementation, results: list[Result]) -> list[Gap]:
    """The gaps that one implementation's results show, in the order of the draft."""
    by_task: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        by_task[result.draft, result.operation].append(result)
    gaps = [
        _gap(run, implementation, sightings)
        for task in by_task.values()
        for sightings in _merge_habits(_by_cause(run, task))
    ]
    return sorted(gaps, key=lambda gap: (gap.draft, section_order(gap.section), SEVERITIES.index(gap.severity), gap.id))


def _by_cause(run: Run, results: list[Result]) -> list[list[_Sighting]]:
    groups: dict[tuple[Kind, str | None], list[_Sighting]] = defaultdict(list)
    for result in results:
        if result.status != "unscored":
            for fault in result.faults:
                groups[fault.kind, fault.cause].append(_Sighting(fault, result))
    if unexplained := [groups.pop(key) for key in list(groups) if key[1] is None]:
        attribution = Attribution(results, run.input_of)
        for sightings in unexplained:
            fault = sightings[0].fault
            for cause, explained in attribution.causes([result for _, result in sightings]):
                groups[fault.kind, cause.key] += (_Sighting(cause.place(fault), result) for result in explained)
    return [sightings for sightings in groups.values() if sightings]


def _merge_habits(groups: list[list[_Sighting]]) -> Iterator[list[_Sighting]]:
    by_habit: dict[str | None, list[list[_Sighting]]] = defaultdict(list)
    for sightings in groups:
        habits = {fault.habit for fault, _ in sightings}
        by_habit[habits.pop() if len(habits) == 1 else None].append(sightings)
    for habit, alike in by_habit.items():
        patterns = sorted(sightings[0].fault.pointer for sightings in alike)
        if habit is None or len({pattern.rstrip("/*").rpartition("/")[2] for pattern in patterns}) < _PERVASIVE:
            yield from alike
        else:
            message = f"{habit}, in {counted(len(patterns), 'parameter')}: {', '.join(patterns)}"
            yield [
                _Sighting(replace(f, message=message, cause=habit), result) for group in alike for f, result in group
            ]


def _message(sightings: list[_Sighting], summary: str) -> str:
    fault = sightings[0].fault
    if fault.about_vector:
        return f"{fault.message}: {summary}" + (f" ({fault.pointer})" if fault.pointer else "")
    others = len({each.message for each, _ in sightings}) - 1 if (fault.cause or "").startswith("values of") else 0
    return f"{fault.message} and {counted(others, 'other value')}" if others else fault.message


def _gap(run: Run, implementation: Implementation, sightings: list[_Sighting]) -> Gap:
    def smallest_first(sighting: _Sighting) -> tuple[int, int, str]:
        return (
            SEVERITIES.index(sighting.fault.severity),
            len(run.input_of(sighting.result).data),
            sighting.result.vector,
        )

    sightings.sort(key=smallest_first)
    fault, result = sightings[0]
    vector = run.input_of(result).vector
    identity = "\n".join((result.draft, result.operation, fault.kind, fault.cause or ""))
    gap_id = hashlib.sha256(identity.encode()).hexdigest()[:10]
    command = ["vcon-conformance", "run", implementation.adapter, "--draft", result.draft]
    command += ["--operation", result.operation, "--vector", vector.id.partition(NARROWED)[0]]
    for folder in run.header.vector_folders:
        command += ["--vectors", folder]
    for folder in run.header.extension_folders:
        command += ["--extension", folder]
    if fault.kind == "timeout":
        command += ["--timeout", f"{run.header.timeout:g}"]
    folder = f"gaps/{run.implementations.index(implementation) + 1}-{gap_id}"
    return Gap(
        id=gap_id,
        kind=fault.kind,
        severity=fault.severity,
        operation=result.operation,
        draft=result.draft,
        section=fault.section,
        pointer=fault.pointer,
        message=_message(sightings, vector.summary),
        rules=tuple(dict.fromkeys(fault.rule for fault, _ in sightings if fault.rule)),
        vectors=tuple(dict.fromkeys(result.vector for _, result in sightings)),
        difference=fault.difference,
        answer=result.message,
        input=f"{folder}.input{_INPUT_SUFFIXES.get(result.operation, '.vcon')}",
        output=None if result.output is None else f"{folder}.output.vcon",
        command=shlex.join(command),
    )
