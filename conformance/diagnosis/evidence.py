"""The index of evidence: which documents an implementation took and refused, by their features."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from conformance.diagnosis.features import Feature, Rank, features_of, listed_features
from conformance.drafts.draft import Draft
from conformance.util import pointers
from conformance.vectors.manifest import Vector

# Features that are refused whenever they occur together. The gap is placed at the first.
Signature = tuple[Feature, ...]
# A set of observations, as one bit for each.
Bits = int

# Nothing is gained by shrinking a document of up to this size.
_SMALL_BYTES = 200
# A document that has a foreign name may have been taken for that very name, so taking it shows nothing.
_FOREIGN_NAMES = ("parameter.legacy", "parameter.unknown")


class Observation(NamedTuple):
    """One document, and what an implementation did with it."""

    vector: Vector
    # The unsigned vCon. It is empty where the document has no features that could be blamed.
    data: bytes
    outcome: str
    message: str = ""
    # For one that shrinking made: the id of the smallest document that this shrinking found, which can be its own.
    near: str | None = None
    # Given in place of those of `data`, for a document whose values are withheld.
    features: tuple[Feature, ...] | None = None

    @property
    def is_clear(self) -> bool:
        """Whether every reader has to take it."""
        return self.vector.expect == "accept"

    @property
    def is_shrunk(self) -> bool:
        return self.near == self.vector.id

    @property
    def is_broad(self) -> bool:
        """Whether it is a whole document, and neither small nor a twin with one change."""
        is_large = len(self.data) > _SMALL_BYTES or self.vector.is_own
        return is_large and not (self.vector.twin and self.vector.pointer) and not self.near


class Evidence:
    """All that one implementation did in one operation on one draft."""

    def __init__(self, draft: Draft | None, observations: Iterable[Observation] = (), is_sparse: bool = False) -> None:
        """Without a draft, as for one that this release does not know, no document has features."""
        self.draft = draft
        # Whether too few documents go through the operation to clear the innocent features.
        self.is_sparse = is_sparse
        self.observations: list[Observation] = []
        self.numbers: dict[str, int] = {}
        self._outcomes: dict[tuple[str, bool], list[int]] = defaultdict(list)
        self._neighbours: dict[str, list[int]] = defaultdict(list)
        self._holders: dict[Feature, list[int]] = defaultdict(list)
        self._indexed: Bits = 0
        # The last answer of `features_among`. The next question is mostly about the same documents and a few more.
        self._union: tuple[Bits, set[Feature]] = 0, set()
        self._bits: dict[Feature, tuple[int, Bits]] = {}
        for observation in observations:
            self.add(observation)

    def add(self, observation: Observation) -> None:
        # Features are blamed for what the first way does. Another would contradict it on the same documents.
        if observation.vector.way:
            return
        number = self.numbers[observation.vector.id] = len(self.observations)
        self.observations.append(observation)
        self._outcomes[observation.outcome, observation.is_clear].append(number)
        if observation.near:
            self._neighbours[observation.near].append(number)

    def clear_with(self, outcome: str) -> Bits:
        """The clearly valid documents that had this outcome."""
        return bits_of(self._outcomes[outcome, True])

    def doubtful_with(self, outcome: str) -> Bits:
        """The other documents that had this outcome."""
        return bits_of(self._outcomes[outcome, False])

    def around(self, shrunk: Observation) -> Bits:
        """The documents that were tried on the way to a shrunk one, and that one."""
        return bits_of(self._neighbours[shrunk.vector.id])

    def having(self, signature: Iterable[Feature], among: Bits) -> Bits:
        """Those of the documents that have all of the features."""
        # Only the documents that are asked about are indexed, and most questions are about the few that failed.
        if fresh := among & ~self._indexed:
            self._indexed |= fresh
            for number in _numbers_in(fresh):
                for feature in self.features(self.observations[number]):
                    self._holders[feature].append(number)
        for feature in signature:
            holders = self._holders.get(feature, ())
            if (known := self._bits.get(feature)) is None or known[0] != len(holders):
                known = self._bits[feature] = len(holders), bits_of(holders)
            among &= known[1]
        return among

    def bit(self, observation: Observation) -> Bits:
        return 1 << self.numbers[observation.vector.id]

    def members(self, bits: Bits) -> Iterator[Observation]:
        return map(self.observations.__getitem__, _numbers_in(bits))

    def features_among(self, bits: Bits) -> set[Feature]:
        """Those that any of the documents has."""
        known, features = self._union
        if known & ~bits:
            known, features = 0, set()
        if bits != known:
            features = features.union(*map(self.features, self.members(bits & ~known)))
            self._union = bits, features
        return features

    def features(self, observation: Observation) -> tuple[Feature, ...]:
        if observation.features is not None:
            return observation.features
        return listed_features(self.draft, observation.data) if self.draft else ()

    def places(self, observation: Observation, feature: Feature) -> list[str]:
        return features_of(self.draft, observation.data).get(feature, []) if self.draft else []

    def twin(self, observation: Observation) -> Observation | None:
        """The twin, if that was sent. Shrinking picks a twin after the cause, so that one is no evidence."""
        number = None if observation.near else self.numbers.get(observation.vector.twin or "")
        return None if number is None else self.observations[number]

    def is_first(self, observation: Observation) -> bool:
        """Whether it is the first in its line of twins to fail."""
        return (twin := self.twin(observation)) is None or twin.outcome == "ok"

    def probes(self) -> Iterator[tuple[Observation, Observation]]:
        """Each doubtful or invalid document that was taken although its valid twin was not, with that twin."""
        for each in self.observations:
            if each.outcome == "ok" and not each.is_clear and each.vector.rule not in _FOREIGN_NAMES:
                twin = self.twin(each)
                if twin and twin.is_clear and twin.outcome != "ok":
                    yield each, twin

    def taken_for_a_foreign_name(self) -> Bits:
        """The documents that were taken when a name that the draft lacks was added to their failing twin."""
        foreign = (each for each in self.members(self.doubtful_with("ok")) if each.vector.rule in _FOREIGN_NAMES)
        return sum(self.bit(each) for each in foreign if not self.is_first(each))

    def suspects(self, observation: Observation, focus: str) -> Iterator[Feature]:
        """The features that a failure can be put down to.

        An exact value is one only at or below `focus`, or where shrinking has tried more than a twin beside it. In a
        sparse operation, and in a call with arguments, no value is one, and other features are only at the focus.
        """
        is_tried = observation.is_shrunk and len(self._neighbours[observation.vector.id]) > 2
        is_sparse = self.is_sparse or bool(observation.vector.arguments)

        def is_in_focus(feature: Feature) -> bool:
            return bool(focus) and any(pointers.contains(focus, place) for place in self.places(observation, feature))

        for feature in self.features(observation):
            if feature.rank is Rank.EXACT_VALUE:
                is_suspect = not is_sparse and (is_tried or is_in_focus(feature))
            else:
                is_suspect = not is_sparse or is_in_focus(feature)
            if is_suspect:
                yield feature


def _numbers_in(bits: Bits) -> Iterator[int]:
    digits, number = bin(bits)[::-1], -1
    while (number := digits.find("1", number + 1)) >= 0:
        yield number


def bits_of(numbers: Iterable[int]) -> Bits:
    """Set the bits in a buffer, which takes linear time where joining integers would not."""
    numbers = list(numbers)
    octets = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        octets[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(octets, "little")
