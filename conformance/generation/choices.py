"""Where the builder's decisions come from. Zero and False are always the simplest answers."""

import hashlib
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from conformance.vectors.schemas import Schema

T = TypeVar("T")


class Choices(ABC):
    @abstractmethod
    def below(self, limit: int) -> int: ...

    @abstractmethod
    def chance(self, probability: float) -> bool: ...

    @abstractmethod
    def instance_of(self, schema: "Schema") -> Any: ...

    def chances(self, probability: float, count: int) -> Iterator[bool]:
        """Several decisions of one kind, for a source that can make them more cheaply together."""
        return (self.chance(probability) for _ in range(count))

    def unit(self, make: Callable[[], T]) -> T:
        """Calls `make` and groups its decisions, so that a shrinker can take them out at once."""
        return make()

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))] if len(options) > 1 else options[0]

    def octets(self, count: int) -> bytes:
        return hashlib.shake_128(self.below(2**32).to_bytes(4)).digest(count)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


class Seeded(Choices):
    """Decisions from a seed. It uses only `random()`, whose sequence Python keeps from release to release."""

    def __init__(self, *seed: object) -> None:
        self._random = random.Random(" ".join(map(str, seed))).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def instance_of(self, schema: "Schema") -> Any:
        return self.pick(schema.samples)
