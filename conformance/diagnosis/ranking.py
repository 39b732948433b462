"""The one ranking of suspects: which features, alone or together, best explain the failures on valid documents."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from conformance.diagnosis.evidence import Bits, Evidence, Observation, Signature, bits_of
from conformance.diagnosis.features import Feature, Rank
from conformance.drafts.draft import section_order

# So few failures can share an absence, or a feature of one type of dialog, by chance.
_COINCIDENCE = 2
# A feature that the implementation names is preferred to one that explains a few more failures.
_NAMED_WEIGHT = 1.25
# How many features may be added to those that shrinking showed to matter, to tell a failure from all acceptances.
_MOST_INFERRED = 2
# In an operation with few vectors, so many have to fail, and none pass, before it is said that every one does.
_ALL_OF_A_FEW = 5


class Explanation(NamedTuple):
    # Empty if the implementation took nothing at all.
    signature: Signature
    failures: list[Observation]
    # The pointer to a name that the draft lacks, if a document with the signature is taken once it has that.
    wanted: str = ""


class _Signs(NamedTuple):
    # Whether most of the vectors that first show the failure were made to show this feature. For an absence it is
    # enough that a probe was taken once it had the parameter.
    in_focus: bool
    # Whether the implementation names the parameter each time.
    named: bool


def explain(evidence: Evidence, outcome: str, only_shown: bool = False) -> list[Explanation]:
    """Explain the failures with this outcome, the best explanation first. Some can be left without one.

    With `only_shown`, a suspect has to be shown by a small document. It is not enough that some large ones have it.
    """
    explanations = _with_closed_lists(evidence, list(_Ranking(evidence, outcome).explanations(only_shown)))
    foreign = evidence.taken_for_a_foreign_name()

    def wanted(signature: Signature) -> str:
        return next((each.vector.pointer for each in evidence.members(evidence.having(signature, foreign))), "")

    return [each._replace(wanted=wanted(each.signature)) if each.signature else each for each in explanations]


def _with_closed_lists(evidence: Evidence, explanations: list[Explanation]) -> list[Explanation]:
    """Refusing several kinds of value that are off the draft's list is one fault, even if some others are taken."""

    def unlisted(explanation: Explanation) -> Feature | None:
        lead = explanation.signature[0] if len(explanation.signature) == 1 else None
        if lead is None or lead.rank not in (Rank.SHAPE, Rank.EXACT_VALUE):
            return None
        feature = lead._replace(rank=Rank.UNLISTED, form="unlisted", detail="", variant="")
        return feature if all(feature in evidence.features(each) for each in explanation.failures) else None

    found = [unlisted(each) for each in explanations]
    kinds = Counter(feature for feature, _ in {*zip(found, (each.signature for each in explanations), strict=True)})
    return [
        each._replace(signature=(feature,)) if feature and kinds[feature] > 1 else each
        for feature, each in zip(found, explanations, strict=True)
    ]


def explain_by(evidence: Evidence, outcome: str, known: Iterable[Explanation]) -> Iterator[Explanation]:
    """Explain failures by what another operation has shown, unless this one has accepted a document that has it."""
    failed, accepted = evidence.clear_with(outcome), evidence.clear_with("ok")
    for each in known:
        if each.signature and accepted and not evidence.having(each.signature, accepted):
            yield each._replace(failures=list(evidence.members(evidence.having(each.signature, failed))))


def scope(signature: Signature) -> Signature:
    """What a signature is likely to cover: where one value of a parameter fails, others do too."""
    return tuple(each.presence if each.rank is Rank.EXACT_VALUE else each for each in signature)


class _Ranking:
    def __init__(self, evidence: Evidence, outcome: str) -> None:
        self._evidence = evidence
        self._failed, self._accepted = evidence.clear_with(outcome), evidence.clear_with("ok")
        self._outcome = outcome
        self._probes = list(evidence.probes())
        # A doubtful document may be let through for reasons of its own, so it only breaks ties.
        self._doubted = bits_of(evidence.numbers[probe.vector.id] for probe, _ in self._probes)
        # The absences that are all that an accepted probe lacks of its failing twin.
        changes = ({*evidence.features(twin)} - {*evidence.features(probe)} for probe, twin in self._probes)
        self._supplied = {each for gone in changes if all(f.rank is Rank.ABSENCE for f in gone) for each in gone}
        self._known_signs: dict[tuple[Feature, Bits], _Signs] = {}

    def explanations(self, only_shown: bool) -> Iterator[Explanation]:
        """Take the best suspect, strike out the failures that it explains, and go on with the rest."""
        evidence, left = self._evidence, self._failed
        if not self._accepted and not self._doubted:
            failures = [each for each in evidence.members(left) if evidence.features(each)]
            if evidence.is_sparse:
                # Here the documents are few or have no features, so it takes more of them to say that all fail.
                failures = list(evidence.members(left)) * (left.bit_count() >= _ALL_OF_A_FEW)
            if failures:
                yield Explanation((), failures)
            return
        witnesses = self._suspects()
        suspects = {each: evidence.having(each, left) for each in witnesses}
        chosen: list[Signature] = []
        while True:
            # A small document that another suspect explains is no longer a witness for this one.
            suspects = {s: bits & left for s, bits in suspects.items() if (witnesses[s] if only_shown else bits) & left}
            likely = [each for each, explained in suspects.items() if self._is_indicated(each, explained)]
            if not likely:
                break
            chosen.append(best := min(likely, key=lambda each: self._doubts(each, suspects[each])))
            yield Explanation(best, list(evidence.members(suspects[best])))
            left &= ~suspects[best]
            for value in self._further_values(best, left):
                yield Explanation((value,), list(evidence.members(explained := evidence.having([value], left))))
                left &= ~explained
        # Shrinking ends at one value of a parameter, and the documents that it began with have others.
        for signature in chosen:
            is_shrunk = any(each.is_shrunk for each in evidence.members(witnesses[signature]))
            if is_shrunk and (explained := evidence.having(scope(signature), left)):
                yield Explanation(signature, list(evidence.members(explained)))
                left &= ~explained

    def _further_values(self, blamed: Signature, left: Bits) -> list[Feature]:
        """Once a listed value of a parameter is blamed, so is each other value of it that was never taken."""
        if len(blamed) != 1 or blamed[0].rank is not Rank.LISTED_VALUE:
            return []
        features = {feature for each in self._evidence.members(left) for feature in self._evidence.features(each)}
        own = (each for each in features if each.pattern == blamed[0].pattern and each.form == "value")
        return self._uncleared(sorted(each for each in own if not each.variant))

    def _suspects(self) -> dict[Signature, Bits]:
        """Each signature that no accepted document has, with the small documents that show it."""
        evidence, found = self._evidence, defaultdict[Signature, Bits](int)
        combinations: dict[Signature, dict[Signature, Bits]] = defaultdict(lambda: defaultdict(int))
        for each in evidence.members(self._failed):
            twin, focus = evidence.twin(each), each.vector.pointer
            if (each.near and not each.is_shrunk) or (twin and not (twin.outcome == "ok" and focus)):
                continue
            witness = 0 if each.is_broad else evidence.bit(each)
            alone = self._uncleared(evidence.suspects(each, focus if twin else ""))
            for feature in alone:
                found[(feature,)] |= witness
            if each.is_shrunk and all(feature.variant for feature in alone):
                needed, whole = self._combination(each)
                combinations[needed][whole] |= witness
        # The value that an accepted probe has changed in its failing twin is suspect too.
        for probe, twin in self._probes:
            changed = set(evidence.suspects(twin, probe.vector.pointer)).difference(evidence.features(probe))
            for feature in self._uncleared(each for each in changed if each.rank is Rank.EXACT_VALUE):
                found[(feature,)] |= evidence.bit(twin)
        # One fault can be shrunk to several documents. Where they disagree on the rest, what they share is left.
        for needed, wholes in combinations.items():
            if signature := next(iter(wholes)) if len(wholes) == 1 else needed:
                found[signature] |= sum(wholes.values())
        return found

    def _uncleared(self, features: Iterable[Feature]) -> list[Feature]:
        """Those that no accepted document has. If no clearly valid one was accepted, the probes stand in."""

        def is_cleared(feature: Feature) -> bool:
            if feature.rank is Rank.UNLISTED and not self._has_a_closed_list(feature):
                return True
            if not self._accepted and feature.rank is Rank.ABSENCE:
                return False
            return feature in self._evidence.features_among(self._accepted or self._doubted)

        return [feature for feature in features if not is_cleared(feature)]

    def _has_a_closed_list(self, unlisted: Feature) -> bool:
        """Whether a valid document fails for nothing but a value that is off the draft's list."""
        evidence = self._evidence
        failed = evidence.members(evidence.having([unlisted], evidence.doubtful_with(self._outcome)))
        return any(each.vector.expect == "either" and evidence.is_first(each) for each in failed)

    def _combination(self, shrunk: Observation) -> tuple[Signature, Signature]:
        """The features of a shrunk document that its accepted neighbours show to be needed, and those with the
        further ones that tell it from every accepted document."""
        evidence = self._evidence
        near = evidence.around(shrunk)

        def likeliest_first(feature: Feature) -> tuple[object, ...]:
            is_value = feature.rank in (Rank.LISTED_VALUE, Rank.EXACT_VALUE) or bool(feature.variant)
            return is_value, -evidence.having([feature], self._failed).bit_count(), *_plainness(feature)

        # A feature is innocent if a neighbour failed in the same way without it.
        alike = near & self._failed
        suspects = sorted(
            (f for f in evidence.features(shrunk) if evidence.having([f], alike) == alike), key=likeliest_first
        )
        accepted_near = near & self._accepted
        needed = self._fewest(suspects, accepted_near & ~evidence.having(suspects, accepted_near))
        # Features do not say which element they are in, so acceptances tell nothing about two that share one.
        if evidence.having(needed, self._accepted) and not _share_an_element(needed):
            others = [f for f in suspects if f not in needed and f.rank is not Rank.EXACT_VALUE]
            if len(whole := self._fewest([*needed, *others], self._accepted)) <= len(needed) + _MOST_INFERRED:
                return _ordered(needed), _ordered(whole)
        return _ordered(needed), _ordered(needed)

    def _fewest(self, likeliest: list[Feature], accepted: Bits) -> list[Feature]:
        """Let each feature go, the unlikeliest first, unless an accepted document has all the rest."""
        kept = list(likeliest)
        for feature in reversed(likeliest):
            rest = [other for other in kept if other is not feature]
            kept = kept if self._evidence.having(rest, accepted) else rest
        return kept

    def _signs(self, feature: Feature, explained: Bits) -> _Signs:
        if (feature, explained) not in self._known_signs:
            evidence = self._evidence
            first = [each for each in evidence.members(explained) if evidence.is_first(each)]
            aimed = [each for each in first if each.vector.pointer and not each.near]
            hits = sum(each.vector.pointer in evidence.places(each, feature) for each in aimed)
            is_supplied = feature in self._supplied
            name = re.compile(rf"(?<![\w-]){re.escape(feature.pattern.rpartition('/')[2])}(?![\w-])")
            said = [each.message for each in first if not each.vector.is_own]
            named = bool(feature.pattern and said) and all(map(name.search, said))
            self._known_signs[feature, explained] = _Signs(is_supplied or 2 * hits > len(aimed), named)
        return self._known_signs[feature, explained]

    def _is_indicated(self, signature: Signature, explained: Bits) -> bool:
        """Whether more speaks for a suspect than that no accepted document happens to have it."""
        lead = signature[0]
        if len(signature) > 1 or (lead.rank is not Rank.ABSENCE and not lead.variant) or not self._accepted:
            return True
        return explained.bit_count() > _COINCIDENCE or any(self._signs(lead, explained))

    def _doubts(self, signature: Signature, explained: Bits) -> tuple[object, ...]:
        """A key that sorts the likeliest cause first."""
        lead = signature[0]
        in_focus, named = self._signs(lead, explained)
        is_absence = lead.rank is Rank.ABSENCE
        return (
            -explained.bit_count() * (_NAMED_WEIGHT if named else 1),
            # Every document lacks most things.
            is_absence and not in_focus and not named,
            not is_absence and bool(self._evidence.having(signature, self._doubted)),
            not in_focus,
            not named,
            bool(lead.variant),
            len(signature),
            # With nothing to tell an object's parameters apart, all that is known is that the object is refused.
            lead.pattern.count("/") or math.inf,
            *_plainness(lead),
            signature,
        )


def _plainness(feature: Feature) -> tuple[object, ...]:
    return bool(feature.variant), feature.rank, len(feature.pattern + feature.name), feature


def _ordered(features: list[Feature]) -> Signature:
    """Put the innermost feature first, since the gap is placed at that one."""
    return tuple(sorted(features, key=lambda f: (f.pattern.count("/"), section_order(f.section), f), reverse=True))


def _share_an_element(features: list[Feature]) -> bool:
    elements = [each.pattern.partition("/*")[0] for each in features if "/*" in each.pattern]
    return len(set(elements)) < len(elements)
