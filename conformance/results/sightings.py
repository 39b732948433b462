"""Sorting the faults of many answers by their causes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from conformance.diagnosis.causes import with_causes
from conformance.diagnosis.evidence import Evidence, Observation
from conformance.diagnosis.ranking import Explanation, explain, explain_by
from conformance.drafts.derived_rules import listing
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import FAILURES, Cause, Fault, FaultKind
from conformance.judge.wording import say
from conformance.operations import OPERATIONS
from conformance.results.log import Input, Result, Run, Test
from conformance.util import pointers

# A habit that shows on this many different parameters is one gap, not one for each.
_PERVASIVE = 3


class Sighting(NamedTuple):
    """One fault, with its cause settled, and the result that has it."""

    fault: Fault
    result: Result


def by_cause(run: Run, results: list[Result]) -> list[list[Sighting]]:
    """The faults in one implementation's results: a list for each cause, draft and operation."""
    by_task: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        by_task[result.draft, result.operation].append(result)
    # What fails in the general operations is known best, so they come first and their causes are offered to the rest.
    known: dict[str, list[Explanation]] = defaultdict(list)
    tasks = sorted(by_task, key=lambda task: (not OPERATIONS[task[1]].general, task))
    groups = [each for task in tasks for each in _in_one_task(run, by_task[task], known[task[0]])]
    joined: dict[tuple[object, ...], list[Sighting]] = defaultdict(list)
    for sightings in _joined_by_words(_with_habits(list(_with_omissions_joined(groups)))):
        fault, result = sightings[0]
        joined[result.draft, result.operation, fault.kind, fault.cause] += sightings
    return list(joined.values())


def observation_of(result: Result, sent: Input) -> Observation:
    is_plain = OPERATIONS[result.operation].takes == "vcon" and sent.vector.forms == ("unsigned",)
    data = sent.inner or (sent.data if is_plain else b"")
    return Observation(sent.vector, data, result.outcome or "", result.message, result.near, sent.features)


def _tells(result: Result) -> bool:
    """Whether an answer is evidence on the vector's content. A refusal of its header layout is not."""
    is_layout_refused = result.layouts_taken and result.layout not in result.layouts_taken
    return bool(result.outcome) and not is_layout_refused


def _in_one_task(run: Run, results: list[Result], known: list[Explanation]) -> list[list[Sighting]]:
    groups: dict[tuple[FaultKind, Cause | None], list[Sighting]] = defaultdict(list)
    for result in results:
        for fault in result.faults if result.status != "unscored" else ():
            groups[fault.kind, fault.cause].append(Sighting(fault, result))
    if unplaced := [groups.pop(key) for key in list(groups) if key[1] is None]:
        # The order of the evidence settles ties, so it is made the same however the results were gathered.
        answered = {each.vector: each for each in sorted(results, key=lambda each: each.vector) if _tells(each)}
        observations = (observation_of(each, run.input_of(each)) for each in answered.values())
        operation = OPERATIONS[results[0].operation]
        evidence = Evidence(
            known_draft(results[0].draft), observations, not (operation.general or operation.takes_all_valid)
        )
        for sightings in unplaced:
            faults = {result.vector: fault for fault, result in sightings}
            outcome = sightings[0].result.outcome or ""
            explanations = explain(evidence, outcome)
            if operation.general:
                known += explanations
            else:
                explanations = [*explain_by(evidence, outcome, known), *explanations]
            placed = dict(with_causes(evidence, outcome, faults, explanations))
            for fault, result in sightings:
                vector = run.input_of(result).vector
                # A failure that the first way does not have is the further way's own.
                fault = placed.get(vector.original, replace(fault, cause=("way", vector.way)) if vector.way else fault)
                groups[fault.kind, fault.cause].append(Sighting(fault, result))
    return list(groups.values())


def _joined_by_words(groups: Iterable[list[Sighting]]) -> Iterator[list[Sighting]]:
    """Give each failure that no feature explains the cause of another with the same words at the same place.

    Without one, it is a gap of its own operation, unless that is a general one.
    """

    def is_unexplained(sightings: list[Sighting]) -> bool:
        fault = sightings[0].fault
        return fault.kind in FAILURES.values() and fault.cause == (fault.section, fault.pointer)

    first: dict[tuple[str, ...], Fault] = {}
    for sightings in sorted(groups, key=is_unexplained):
        fault, result = sightings[0]
        # The numbers in a message, such as those of lines and indices, vary with the call.
        said = {re.sub(r"\d+", "", on.message) for _, on in sightings if on.message}
        keys = [(fault.kind, result.draft, fault.pointer, words) for words in sorted(said)]
        if is_unexplained(sightings):
            cause = (*(fault.cause or ()), *[result.operation] * (not OPERATIONS[result.operation].general))
            other = next((first[key] for key in keys if key in first), None)
            sightings = [
                Sighting(replace(other, severity=each.severity) if other else replace(each, cause=cause), on)
                for each, on in sightings
            ]
            fault = sightings[0].fault
        for key in keys:
            first.setdefault(key, fault)
        yield sightings


def _with_omissions_joined(groups: list[list[Sighting]]) -> Iterator[list[Sighting]]:
    """Mandatory parameters that one element lacks on just the same vectors are left out by one piece of code."""
    alike: dict[tuple[str, frozenset[Test]], list[list[Sighting]]] = defaultdict(list)
    for sightings in groups:
        fault = sightings[0].fault
        holder = pointers.holder(fault.pointer)
        if fault.code == "breaks" and (fault.rule or "").endswith(".required") and holder.endswith("/*"):
            alike[holder, frozenset(on.test for _, on in sightings)].append(sightings)
        else:
            yield sightings
    for (holder, _), omitted in alike.items():
        if len(omitted) < _PERVASIVE:
            yield from omitted
            continue
        names = sorted(sightings[0].fault.pointer.rpartition("/")[2] for sightings in omitted)
        details = {"array": holder.split("/")[-2], "names": listing(names, "and")}
        yield [
            Sighting(replace(fault, code="omits", details=details, cause=(holder, "omits"), finding=""), result)
            for sightings in omitted
            for fault, result in sightings
        ]


def _with_habits(groups: list[list[Sighting]]) -> Iterator[list[Sighting]]:
    """Make a habit the cause wherever it shows, if it does so on enough parameters in one draft."""

    def habit_of(sightings: list[Sighting]) -> tuple[str, str | None]:
        habits = {fault.habit for fault, _ in sightings}
        return sightings[0].result.draft, habits.pop() if len(habits) == 1 else None

    patterns: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for sightings in groups:
        patterns[habit_of(sightings)].add(sightings[0].fault.pointer)
    for sightings in groups:
        draft, habit = habit_of(sightings)
        alike = sorted(patterns[draft, habit])
        if habit and len({pattern.rstrip("/*").rpartition("/")[2] for pattern in alike}) >= _PERVASIVE:
            details = {"habit": say(habit), "count": str(len(alike)), "patterns": ", ".join(alike)}
            yield [Sighting(replace(each, code="habit", details=details, cause=(habit,)), on) for each, on in sightings]
        else:
            yield sightings
