"""Gaps: one for each cause, with its id, its title and its evidence."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.draft import section_order
from conformance.drafts.model import SEVERITIES, Severity
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Difference, Fault, FaultKind
from conformance.judge.harm import HARMS, Harm, harm_of
from conformance.judge.wording import say
from conformance.operations import OPERATIONS
from conformance.results.families import family_of
from conformance.results.log import Implementation, Result, Run, Test
from conformance.results.sightings import Sighting, by_cause
from conformance.util.text import counted
from conformance.vectors.derived import underived
from conformance.vectors.manifest import Vector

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
    # It runs all of the gap's vectors, and exits with 0 only if the gap is gone. The view sets it.
    command: str
    places: tuple[GapPlace, ...]
    # A key of results.families.
    family: str | None = None
    # How many vectors its fix alone would clear, and how many more have no verdict because of it. The view sets these.
    clears: int = 0
    hides: int = 0
    # In a run of `listen`, how many documents show it.
    documents: int = 0

    @property
    def tests(self) -> list[Test]:
        return [(place.draft, place.operation, vector) for place in self.places for vector in place.vectors]


def find_gaps(run: Run, implementation: Implementation, results: list[Result]) -> list[tuple[Gap, list[Sighting]]]:
    """The gaps that one implementation's results show, once for each draft and operation. `folded` joins those."""
    gaps = [(_gap(run, implementation, sightings), sightings) for sightings in by_cause(run, results)]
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
    return sorted(joined, key=worst_first)


def worst_first(gap: Gap) -> tuple[object, ...]:
    """The order of gaps: by harm, then errors before warnings, then by how many vectors show it."""
    return HARMS.index(gap.harm), SEVERITIES.index(gap.severity), -len(gap.vectors), *_order(gap)


def _order(gap: Gap) -> tuple[object, ...]:
    return gap.draft, section_order(gap.section), SEVERITIES.index(gap.severity), gap.id, gap.operation


def _title(sightings: list[Sighting], vector: Vector, rules: tuple[str, ...]) -> str:
    """State the rule or the feature. Only where there is neither does the smallest example stand in."""
    fault, result = sightings[0]
    draft, words = known_draft(result.draft), say(fault.code, fault.details)
    rule = draft.rules.get(fault.rule or "") if draft and fault.code != "stated" else None
    if fault.code == "accepted" and vector.expect == "refuse":
        # These words state the whole rule.
        return fault.message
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
    if fault.code.startswith("read.") and len({underived(on.vector) for _, on in sightings}) == 1:
        # One wrong answer among many right ones is about its case, and not about the question.
        return say("title.example", fault=words, summary=vector.summary)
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
    harm = min((harm_of(each, run.input_of(on).vector, on.operation) for each, on in sightings), key=HARMS.index)
    title = _title(sightings, run.input_of(result).vector, rules)
    ways = {run.input_of(on).vector.way or "" for _, on in sightings}
    folder = f"gaps/{run.implementations.index(implementation) + 1}-{gap_id}"
    received = implementation.received
    return Gap(
        id=gap_id,
        kind=fault.kind,
        severity=fault.severity,
        harm=harm,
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
        input=f"{folder}.input{_SUFFIXES['vcon' if received else OPERATIONS[result.operation].takes]}",
        output=None if result.output is None else f"{folder}.output.vcon",
        command="",
        places=(GapPlace(result.draft, result.operation, fault.section, fault.severity, vectors),),
        family=family_of(fault, harm),
        documents=received.showing.get(received.key_of(fault), 0) if received else 0,
    )
