"""From a refused document to the smallest one that is still refused, and to the features that are to blame."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from conformance.generation import content
from conformance.generation.edits import Edit
from conformance.generation.places import objects, put
from conformance.generation.plain import plain
from conformance.generation.shrinking import Exhausted, edited, shrink
from conformance.generation.specimens import Specimen
from conformance.requirements.derived_rules import listing
from conformance.requirements.draft import section_order
from conformance.results.attribution import EVERYTHING, Cause, cause_of, known_features
from conformance.results.features import Feature, Rank
from conformance.runner.probing import Ask, Entry

# Features that are refused whenever they occur together, the one that the gap is placed at first.
Signature = tuple[Feature, ...]

# Beyond this many accepted documents, only their single features are remembered and not the combinations.
_REMEMBERED = 4096
# How many features may be added to those that shrinking showed to matter, to tell a refusal from all acceptances.
_MOST_INFERRED = 2


def features(specimen: Specimen) -> dict[Feature, list[str]]:
    return known_features(specimen.draft.core.name, specimen.unsigned_data)


def matches(signature: Signature, specimen: Specimen) -> bool:
    return all(map(features(specimen).__contains__, signature))


class Acceptances:
    """Which combinations of features an implementation has accepted."""

    def __init__(self, specimens: Iterable[Specimen] = ()) -> None:
        # Taking a document's features is put off, since most implementations refuse nothing.
        self._waiting = list(specimens)
        self._count = 0
        # One bit for each document.
        self._holders: dict[Feature, int] = {}

    def add(self, specimen: Specimen) -> None:
        self._waiting.append(specimen)

    def include(self, wanted: Iterable[Feature]) -> bool:
        """Whether one accepted document has them all."""
        while self._waiting:
            self._index(self._waiting.pop())
        holders = -1 if self._count else 0
        for feature in wanted:
            holders &= self._holders.get(feature, 0)
        return bool(holders)

    def _index(self, specimen: Specimen) -> None:
        for feature in features(specimen):
            if self._count < _REMEMBERED or (feature not in self._holders and feature.rank is not Rank.EXACT_VALUE):
                self._holders[feature] = self._holders.get(feature, 0) | 1 << self._count
        self._count += 1


@dataclass
class Refusal:
    """A refusal, crash or time-out on a valid document, shrunk."""

    outcome: str
    original: Specimen
    small: Specimen
    # What was accepted on the way.
    near: list[Specimen] = field(default_factory=list)
    signature: Signature = ()
    cause: Cause = EVERYTHING

    def blame(self, accepted: Acceptances, refused: Counter[Feature] | None = None) -> None:
        """Settle the signature and the cause. `refused` counts the features of other documents that fared alike."""
        if not accepted.include(()):
            return
        own, original, refused = features(self.small), features(self.original), refused or Counter()
        likeliest = sorted(own, key=lambda f: (f not in original, f.rank is Rank.EXACT_VALUE, *_plainness(f)))
        alone = [f for f in likeliest if f.rank is not Rank.EXACT_VALUE and not accepted.include([f])]
        if alone:
            self.signature = (min(alone, key=lambda f: (f not in original, -refused[f])),)
            self.cause = cause_of(self.signature[0])
            return
        near = Acceptances(each for each in self.near if not matches(tuple(own), each))
        core = _fewest(likeliest, near)
        wider = _fewest([*core, *(f for f in likeliest if f not in core and f.rank is not Rank.EXACT_VALUE)], accepted)
        blamed = wider if len(wider) <= len(core) + _MOST_INFERRED else core
        self.signature = tuple(sorted(blamed, key=_specificity, reverse=True)) or tuple(own)
        self.cause = _joint_cause(self.signature) if blamed else _UNPLACED

    def entries(self, name: str) -> list[Entry]:
        """The closest accepted document, if there is one, and then the small refused one."""
        own = features(self.small)
        lead = self.signature[:1] if self.cause is not _UNPLACED else ()
        twin = min(
            self.near,
            key=lambda each: (matches(lead, each), len(features(each).keys() ^ own.keys()), each.unsigned_data),
            default=None,
        )
        summary = f"The smallest document found with {self.cause.label}" if lead else "The smallest document found"
        pointer = own[lead[0]][0] if lead else ""
        small = self.small.vector(name, summary, f"{name}.twin" if twin else None, pointer), self.small
        return (
            [(twin.vector(f"{name}.twin", "The closest document that was accepted"), twin), small] if twin else [small]
        )


_UNPLACED = Cause("unplaced", "4", "", "a valid document in which no parameter could be singled out")


def _plainness(feature: Feature) -> tuple[object, ...]:
    return bool(feature.variant), feature.rank, len(feature.pattern + feature.label), feature


def _specificity(feature: Feature) -> tuple[object, ...]:
    return feature.pattern.count("/"), section_order(feature.section), feature


def _fewest(likeliest: list[Feature], accepted: Acceptances) -> list[Feature]:
    """What is left when each feature is let go, the unlikeliest first, unless an accepted document has the rest."""
    kept = list(likeliest)
    for feature in reversed(likeliest):
        rest = [other for other in kept if other is not feature]
        kept = kept if accepted.include(rest) else rest
    return kept


def _joint_cause(signature: Signature) -> Cause:
    lead, *others = map(cause_of, signature)
    if not others:
        return lead
    label = f"{lead.label} together with {listing((f'{each.label} (§{each.section})' for each in others), 'and')}"
    return lead._replace(key=" & ".join(sorted(cause_of(feature).key for feature in signature)), label=label)


def isolate(specimen: Specimen, outcome: str, ask: Ask, accepted: Acceptances, known: Iterable[Signature]) -> Refusal:
    """Shrink a document without slipping into one of the `known` refusals. `accepted` learns from the answers."""
    avoided = [signature for signature in known if not matches(signature, specimen)]
    near: list[Specimen] = []

    def fares_alike(candidate: Specimen) -> bool:
        if any(matches(signature, candidate) for signature in avoided):
            return False
        result = ask(candidate)
        if result.outcome == "ok":
            near.append(candidate)
            accepted.add(candidate)
        return result.outcome == outcome

    small = shrink(specimen, fares_alike)
    with suppress(Exhausted):
        # Nearly all of these are refused as well, which takes too long to find out by time-outs.
        for completed in _completions(small) if outcome != "timeout" else ():
            fares_alike(completed)
    return Refusal(outcome, specimen, small, near)


def _completions(specimen: Specimen) -> Iterator[Specimen]:
    """The document with each thing that it might be refused for lacking, one at a time."""
    for steps, owner, value in objects(specimen.draft, specimen.document):
        additions = [{name: plain(each.kind, name)} for name, each in owner.parameters.items() if name not in value]
        if owner.name in content.HOLDERS and "body" not in value:
            additions.append(content.plain(owner, value))
        for added in additions:
            edit = Edit(steps, partial(put, steps=steps, value=value | added))
            yield from filter(None, [edited(specimen, edit)])
