"""From a refused document to the smallest one that is still refused, and to the features that are to blame."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from conformance.documents.walking import objects, put
from conformance.drafts.derived_rules import listing
from conformance.drafts.draft import Draft, section_order
from conformance.generation import content
from conformance.generation.edits import Edit
from conformance.generation.plain import plain
from conformance.generation.shrinking import Exhausted, edited, shrink
from conformance.generation.specimens import Specimen
from conformance.results.attribution import EVERYTHING, Cause, cause_of, known_features
from conformance.results.features import Feature, Rank
from conformance.runner.probing import Ask, Entry

# Features that are refused whenever they occur together, the one that the gap is placed at first.
Signature = tuple[Feature, ...]

# Beyond this many accepted documents, only their single features are remembered and not the combinations.
_REMEMBERED = 4096
# How many features may be added to those that shrinking showed to matter, to tell a refusal from all acceptances.
_MOST_INFERRED = 2
_UNPLACED = "unplaced"


def features(specimen: Specimen) -> dict[Feature, list[str]]:
    return known_features(specimen.draft.name, specimen.unsigned_data)


def matches(signature: Signature, specimen: Specimen) -> bool:
    return all(map(features(specimen).__contains__, signature))


class Acceptances:
    """Which combinations of features an implementation has accepted."""

    def __init__(self, specimens: Iterable[Specimen] = ()) -> None:
        # Taking a document's features is put off, since most implementations refuse nothing.
        self._waiting = list(specimens)
        self._count = 0
        self._most_remembered = _REMEMBERED
        # One bit for each document.
        self._holders: dict[Feature, int] = {}

    def add(self, specimen: Specimen) -> None:
        self._waiting.append(specimen)

    def copy(self) -> "Acceptances":
        """One that goes on by itself, without indexing these documents again."""
        self._catch_up()
        other = Acceptances()
        other._count, other._holders = self._count, dict(self._holders)
        other._most_remembered += self._count
        return other

    def include(self, wanted: Iterable[Feature]) -> bool:
        """Whether one accepted document has them all."""
        self._catch_up()
        holders = -1 if self._count else 0
        for feature in wanted:
            holders &= self._holders.get(feature, 0)
        return bool(holders)

    def _catch_up(self) -> None:
        while self._waiting:
            has_room, bit = self._count < self._most_remembered, 1 << self._count
            for feature in features(self._waiting.pop()):
                if has_room or (feature not in self._holders and feature.rank is not Rank.EXACT_VALUE):
                    self._holders[feature] = self._holders.get(feature, 0) | bit
            self._count += 1


@dataclass
class Refusal:
    """A refusal, crash or time-out on a valid document, shrunk."""

    outcome: str
    original: Specimen
    small: Specimen
    # The accepted documents that are about one change away from it.
    near: list[Specimen] = field(default_factory=list)
    # What the small one has, and another that fared alike has not.
    innocent: set[Feature] = field(default_factory=set)
    message: str = ""
    signature: Signature = ()
    # The part of the signature that shrinking itself showed to matter. The rest is inferred from acceptances.
    core: Signature = ()
    cause: Cause = EVERYTHING

    def blame(self, accepted: Acceptances, refused: Counter[Feature] | None = None) -> None:
        """Settle the signature and the cause. `refused` counts the features of other documents that fared alike."""
        if not accepted.include(()):
            return
        own, original, refused = features(self.small), features(self.original), refused or Counter()
        suspects = own.keys() - self.innocent
        likeliest = sorted(suspects, key=lambda f: (f not in original, f.rank is Rank.EXACT_VALUE, *_plainness(f)))
        general = [f for f in likeliest if f.rank is not Rank.EXACT_VALUE]
        if alone := [f for f in general if not f.variant and not accepted.include([f])]:
            best = min(alone, key=lambda f: (not self._names(f), f not in original, -refused[f], f.pattern.count("/")))
            self.signature = self.core = (best,)
            self.cause = cause_of(best)
            return
        near = Acceptances(each for each in self.near if not matches(tuple(suspects), each))
        blamed = _fewest(sorted(likeliest, key=lambda f: (f not in original, _is_a_value(f), -refused[f])), near)
        self.core = _ordered(blamed)
        # Features do not say which element they are in, so acceptances can tell nothing about two that share one.
        if accepted.include(blamed) and not _share_an_element(blamed):
            wider = _fewest([*blamed, *(f for f in general if f not in blamed)], accepted)
            if len(wider) <= len(blamed) + _MOST_INFERRED:
                blamed = wider
            elif value := next((f for f in likeliest if f not in general and [f.pattern] == _patterns(blamed)), None):
                # Even the plainest value is refused, so the parameter is best avoided, though some values are taken.
                self.signature, self.cause = self.core, cause_of(value)
                return
        self.signature = _ordered(blamed) or tuple(own)
        self.cause = joint_cause(self.signature) if blamed else _unplaced(self.small.draft)

    def _names(self, feature: Feature) -> bool:
        """Whether the implementation says that it misses this parameter."""
        return feature.rank is Rank.ABSENCE and feature.pattern.rpartition("/")[2] in re.split(r"\W", self.message)

    def entries(self, name: str) -> list[Entry]:
        """The closest accepted document, if there is one, and then the small refused one."""
        own = features(self.small)
        lead = self.signature[:1] if self.cause.key != _UNPLACED else ()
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


def _unplaced(draft: Draft) -> Cause:
    section = (draft.extension or draft.root).section
    return Cause(_UNPLACED, section, "", "a valid document in which no parameter could be singled out")


def _is_a_value(feature: Feature) -> bool:
    return feature.rank in (Rank.LISTED_VALUE, Rank.EXACT_VALUE) or bool(feature.variant)


def _plainness(feature: Feature) -> tuple[object, ...]:
    return bool(feature.variant), feature.rank, len(feature.pattern + feature.label), feature


def _ordered(blamed: list[Feature]) -> Signature:
    return tuple(sorted(blamed, key=lambda f: (f.pattern.count("/"), section_order(f.section), f), reverse=True))


def _patterns(blamed: list[Feature]) -> list[str]:
    return [feature.pattern for feature in blamed]


def _share_an_element(blamed: list[Feature]) -> bool:
    elements = [pattern.partition("/*")[0] for pattern in _patterns(blamed) if "/*" in pattern]
    return len(set(elements)) < len(elements)


def _fewest(likeliest: list[Feature], accepted: Acceptances) -> list[Feature]:
    """What is left when each feature is let go, the unlikeliest first, unless an accepted document has the rest."""
    kept = list(likeliest)
    for feature in reversed(likeliest):
        rest = [other for other in kept if other is not feature]
        kept = kept if accepted.include(rest) else rest
    return kept


def _name(feature: Feature) -> str:
    return cause_of(feature).key if feature.rank is Rank.EXACT_VALUE else cause_of(feature).label


def joint_cause(signature: Signature) -> Cause:
    lead, *others = map(cause_of, signature)
    if not others:
        return lead
    label = f"{lead.label} together with {listing((f'{each.label} (§{each.section})' for each in others), 'and')}"
    return lead._replace(key=" & ".join(sorted(_name(feature) for feature in signature)), label=label)


def isolate(specimen: Specimen, outcome: str, ask: Ask, accepted: Acceptances, known: Iterable[Signature]) -> Refusal:
    """Shrink a document without slipping into one of the `known` refusals. `accepted` learns from the answers."""
    avoided = [signature for signature in known if not matches(signature, specimen)]
    near: list[Specimen] = []
    innocent: set[Feature] = set()
    messages: dict[bytes, str] = {}

    def fares_alike(candidate: Specimen) -> bool:
        if any(matches(signature, candidate) for signature in avoided):
            return False
        result = ask(candidate)
        messages[candidate.unsigned_data] = result.message
        if result.outcome == "ok":
            near.append(candidate)
            accepted.add(candidate)
        return result.outcome == outcome

    def is_a_gain(candidate: Specimen) -> bool:
        if not fares_alike(candidate):
            return False
        # Larger ones differ from it in more than one thing.
        near[:] = [each for each in near if len(each.unsigned_data) <= len(candidate.unsigned_data)]
        return True

    small = shrink(specimen, is_a_gain)
    with suppress(Exhausted):
        # Nearly all of these are refused as well, which takes too long to find out by time-outs.
        for completed in _completions(small) if outcome != "timeout" else ():
            if fares_alike(completed):
                innocent |= features(small).keys() - features(completed).keys()
    return Refusal(outcome, specimen, small, near, innocent, messages.get(small.unsigned_data, ""))


def _completions(specimen: Specimen) -> Iterator[Specimen]:
    """The document with each thing that it might be refused for lacking, one at a time."""
    for steps, owner, value in objects(specimen.draft, specimen.document):
        additions = [{name: plain(each.kind, name)} for name, each in owner.parameters.items() if name not in value]
        if owner.name in content.HOLDERS and "body" not in value:
            additions.append(content.plain(owner, value))
        for added in additions:
            edit = Edit(steps, partial(put, steps=steps, value=value | added))
            yield from filter(None, [edited(specimen, edit)])
