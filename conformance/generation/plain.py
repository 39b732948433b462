"""The plainest value of each kind, which shrinking works towards."""

from typing import Any

from conformance.drafts.model import Array, Boolean, Choice, Either, Index, Kind, Map, Nested, Null, Number, Text
from conformance.generation.choices import Choices
from conformance.generation.scalars import Scalars


class _First(Choices):
    def below(self, limit: int) -> int:
        return 0

    def chance(self, probability: float) -> bool:
        return False

    def instance_of(self, schema: Any) -> Any:
        return schema.samples[0]


_SCALARS = Scalars(_First())


def plain(kind: Kind, name: str) -> Any:
    match kind:
        case Text(syntax):
            return _SCALARS.text(name, syntax)
        case Choice(values):
            return values[0]
        case Number():
            return _SCALARS.number(kind)
        case Index():
            return 0
        case Either(options):
            return plain(options[0], name)
        case Array():
            return []
        case Boolean():
            return False
        case Nested() | Map():
            return {}
        case Null():
            return None
    return "text"
