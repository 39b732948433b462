"""Folding the faults of many answers into one gap for each cause."""

import glob
import hashlib
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from conformance.diagnosis.causes import with_causes
from conformance.diagnosis.evidence import Evidence, Observation
from conformance.diagnosis.ranking import Explanation, explain, explain_by
from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.draft import section_order
from conformance.drafts.model import SEVERITIES, Severity
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import FAILURES, Cause, Difference, Fault, FaultKind
from conformance.judge.harm import HARMS, Harm, harm_of
from conformance.judge.wording import say
from conformance.operations import OPERATIONS
from conformance.results.log import NARROWED, Implementation, Input, Result, Run
from conformance.util.text import counted
from conformance.vectors.manifest import RESHAPED, Vector

# A habit that shows on this many different parameters is one gap, not one for each.
_PERVASIVE = 3
_SUFFIXES = {"vcon": ".vcon", "scenario": ".scenario", "bytes": ".bin"}


class GapPlace(Struct, frozen=True):
    """A draft and an operation in which a gap shows."""

    draft: str
    operation: str
    section: str
    severity: Severity
    vectors: tuple[str, ...]


class Gap(Struct, frozen=True, kw_only=True):
    # The same for the same cause, in any run, operation and revision.
    id: str
    kind: FaultKind
    severity: Severity
    harm: Harm
    # Where the evidence is from.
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
    # What the validator said of the output, and what the implementation said.
    finding: str
    answer: str
    # Paths within the output folder.
    input: str
    output: str | None
    command: str
    places: tuple[GapPlace, ...]


class Sighting(NamedTuple):
    """One fault, with its cause settled, and the result that has it."""

    fault: Fault
    result: Result


def find_gaps(run: Run, implementation: Implementation, results: list[Result]) -> list[tuple[Gap, list[Sighting]]]:
    """The gaps that one implementation's results show, once for each draft and operation. `folded` joins those."""
    by_task: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        by_task[result.draft, result.operation].append(result)
    # What fails in the general operations is known best, so they come first and their causes are offered to the rest.
    known: dict[str, list[Explanation]] = defaultdict(list)
    tasks = sorted(by_task, key=lambda task: (not OPERATIONS[task[1]].general, task))
    groups = [each for task in tasks for each in _merge_habits(_by_cause(run, by_task[task], known[task[0]]))]
    gaps = [(_gap(run, implementation, sightings), sightings) for sightings in _joined_by_words(groups)]
    return sorted(gaps, key=lambda each: _order(each[0]))


def folded(gaps: Iterable[Gap]) -> list[Gap]:
    """One gap for each cause, the worst first. Its evidence is from where it weighs most, and then the main draft."""

    def lead_first(gap: Gap) -> tuple[object, ...]:
        weight = SEVERITIES.index(gap.severity), HARMS.index(gap.harm)
        return *weight, gap.draft != DEFAULT_DRAFT, list(OPERATIONS).index(gap.operation), -len(gap.vectors), gap.draft

    by_id: dict[str, list[Gap]] = defaultdict(list)
    for gap in sorted(gaps, key=lead_first):
        by_id[gap.id].append(gap)
    joined = (
        replace(
            alike[0],
            harm=min((each.harm for each in alike), key=HARMS.index),
            rules=tuple(dict.fromkeys(rule for each in alike for rule in each.rules)),
            vectors=tuple(dict.fromkeys(vector for each in alike for vector in each.vectors)),
            places=tuple(place for each in alike for place in each.places),
        )
        for alike in by_id.values()
    )
    return sorted(joined, key=lambda gap: (SEVERITIES.index(gap.severity), HARMS.index(gap.harm), *_order(gap)))


def _order(gap: Gap) -> tuple[object, ...]:
    return gap.draft, section_order(gap.section), SEVERITIES.index(gap.severity), gap.id, gap.operation


def observation_of(result: Result, sent: Input) -> Observation:
    is_plain = OPERATIONS[result.operation].takes == "vcon" and sent.vector.forms == ("unsigned",)
    data = sent.inner or (sent.data if is_plain else b"")
    return Observation(sent.vector, data, result.outcome or "", result.message, result.near, sent.features)


def _tells(result: Result) -> bool:
    """Whether an answer is evidence on the vector's content. A refusal of its header layout is not."""
    is_layout_refused = result.layouts_taken and result.layout not in result.layouts_taken
    return bool(result.outcome) and not is_layout_refused


def _by_cause(run: Run, results: list[Result], known: list[Explanation]) -> list[list[Sighting]]:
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


def _joined_by_words(groups: list[list[Sighting]]) -> list[list[Sighting]]:
    """Give each failure that no feature explains the cause of another with the same words at the same place.

    Without one, it is a gap of its own operation, unless that is a general one.
    """

    def is_unexplained(sightings: list[Sighting]) -> bool:
        fault = sightings[0].fault
        return fault.kind in FAILURES.values() and fault.cause == (fault.section, fault.pointer)

    first: dict[tuple[str, ...], Fault] = {}
    joined: dict[tuple[object, ...], list[Sighting]] = defaultdict(list)
    for sightings in sorted(groups, key=is_unexplained):
        fault, result = sightings[0]
        keys = sorted({(fault.kind, result.draft, fault.pointer, on.message) for _, on in sightings if on.message})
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
        joined[result.draft, result.operation, fault.kind, fault.cause] += sightings
    return list(joined.values())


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


def _title(sightings: list[Sighting], vector: Vector, rules: tuple[str, ...]) -> str:
    """State the rule or the feature. Only where there is neither does the smallest example stand in."""
    fault, result = sightings[0]
    draft, words = known_draft(result.draft), say(fault.code, fault.details)
    rule = draft.rules.get(fault.rule or "") if draft and fault.code != "stated" else None
    if rule and fault.about_vector:
        code = "title.rules" if rules[1:] else "title.rule"
        return say(code, fault=words, rule=rule.id, others=str(len(rules) - 1), text=rule.text)
    if rule and fault.code == "breaks":
        is_placed = fault.pointer in (fault.cause or ())
        return say(
            "title.breaks-at" if is_placed else "title.breaks", fault=words, pointer=fault.pointer, text=rule.text
        )
    if fault.about_vector:
        return f"{fault.message}: {vector.summary}" + (f" ({fault.pointer})" if fault.pointer else "")
    others = len({each.details["what"] for each, _ in sightings if "refused" in each.details}) - 1
    return f"{fault.message} and {counted(others, 'other value')}" if others > 0 else fault.message


def _id_of(fault: Fault, result: Result) -> str:
    """Made from the cause alone. A section in that goes by its title, since revisions number theirs differently."""
    draft = known_draft(result.draft)
    titles = draft.outline if draft else {}
    cause = [titles.get(part, part) if part == fault.section else part for part in fault.cause or ()]
    # An extension has sections of its own.
    scope = result.draft if not draft or draft.extension else ""
    return hashlib.sha256("\n".join((scope, fault.kind, " ".join(cause))).encode()).hexdigest()[:10]


def _gap(run: Run, implementation: Implementation, sightings: list[Sighting]) -> Gap:
    sighted = {result.vector for _, result in sightings}

    def best_evidence_first(sighting: Sighting) -> tuple[object, ...]:
        sent = run.input_of(sighting.result)
        size = (sent.vector.recipe.size if sent.vector.recipe else len(sent.data)) + len(str(sent.vector.arguments))
        is_indirect = bool(sent.digest) or sent.vector.explained_by in sighted
        is_flawed = bool(sent.vector.valid and sent.vector.findings)
        return SEVERITIES.index(sighting.fault.severity), is_indirect, is_flawed, size, sent.vector.id

    sightings.sort(key=best_evidence_first)
    fault, result = sightings[0]
    gap_id, rules = _id_of(fault, result), tuple(dict.fromkeys(fault.rule for fault, _ in sightings if fault.rule))
    vectors = tuple(dict.fromkeys(result.stands_for for _, result in sightings))
    harms = (harm_of(each, run.input_of(on).vector, on.operation) for each, on in sightings)
    title = _title(sightings, run.input_of(result).vector, rules)
    ways = {run.input_of(on).vector.way or "" for _, on in sightings}
    folder = f"gaps/{run.implementations.index(implementation) + 1}-{gap_id}"
    return Gap(
        id=gap_id,
        kind=fault.kind,
        severity=fault.severity,
        harm=min(harms, key=HARMS.index),
        operation=result.operation,
        draft=result.draft,
        section=fault.section,
        pointer=fault.pointer,
        message=say("title.ways", title=title, ways=", ".join(sorted(ways))) if all(ways) else title,
        code=fault.code,
        details=fault.details,
        rules=rules,
        vectors=vectors,
        difference=fault.difference,
        finding=fault.finding,
        answer=result.message,
        input=f"{folder}.input{_SUFFIXES[OPERATIONS[result.operation].takes]}",
        output=None if result.output is None else f"{folder}.output.vcon",
        command=_command(run, implementation, result),
        places=(GapPlace(result.draft, result.operation, fault.section, fault.severity, vectors),),
    )


def _command(run: Run, implementation: Implementation, result: Result) -> str:
    header = run.header
    command = ["vcon-conformance", "run", implementation.adapter, *header.python_options, "--draft", result.draft]
    original = result.vector.partition(NARROWED)[0].partition(RESHAPED)[0]
    command += ["--operation", result.operation, "--vector", glob.escape(original)]
    for option, folders in (("--vectors", header.vector_folders), ("--extension", header.extension_folders)):
        command += (part for folder in folders for part in (option, folder))
    if result.outcome == "timeout":
        command += ["--timeout", f"{header.timeout:g}"]
    return shlex.join(command)
