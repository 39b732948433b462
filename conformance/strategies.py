"""Hypothesis strategies for vCons whose verdict is known. docs/generate.md has examples."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

from hypothesis import strategies as st

from conformance.drafts import DEFAULT_DRAFT
from conformance.generation import specimens
from conformance.generation.choices import Choices, Seeded
from conformance.generation.recipes import Recipe, recipe_for
from conformance.generation.specimens import Specimen
from conformance.vectors.schemas import Schema

__all__ = ["Specimen", "invalid_vcons", "vcons"]

T = TypeVar("T")
JsonSchema = Mapping[str, Any]


def vcons(
    draft: str = DEFAULT_DRAFT,
    *,
    form: str = "unsigned",
    bodies: JsonSchema | None = None,
    parameters: Mapping[str, JsonSchema] | None = None,
) -> st.SearchStrategy[Specimen]:
    """Clearly valid vCons: `.data` is the bytes, and `.document` the unsigned vCon as a dict.

    `form` is "unsigned" or "signed". `bodies` describes the body of each attachment and analysis, and `parameters`
    the further parameters of an object such as "party".
    """
    return _specimens(_recipe(draft, form, bodies, parameters), invalid=False)


def invalid_vcons(
    draft: str = DEFAULT_DRAFT,
    *,
    form: str = "unsigned",
    bodies: JsonSchema | None = None,
    parameters: Mapping[str, JsonSchema] | None = None,
) -> st.SearchStrategy[Specimen]:
    """One of `vcons`, which is `.twin`, with one fault: it breaks `.rule` at `.pointer`."""
    return _specimens(_recipe(draft, form, bodies, parameters), invalid=True)


def _recipe(draft: str, form: str, bodies: JsonSchema | None, parameters: Mapping[str, JsonSchema] | None) -> Recipe:
    further = {name: Schema(schema) for name, schema in (parameters or {}).items()}
    recipe = recipe_for(draft, form, None if bodies is None else Schema(bodies), further)
    # One document is made now, so that an impossible draft gives our error and not a failed health check.
    specimens.valid(Recipe(recipe.draft), Seeded())
    return recipe


@st.composite
def _specimens(draw: st.DrawFn, recipe: Recipe, invalid: bool) -> Specimen:
    choices = _Drawn(draw)
    return specimens.invalid(recipe, choices) if invalid else specimens.valid(recipe, choices)


@cache
def _integers_below(limit: int) -> st.SearchStrategy[int]:
    return st.integers(0, limit - 1)


@cache
def _octets(count: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=count, max_size=count)


class _Drawn(Choices):
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw
        self._make: Callable[[], Any] = lambda: None
        # What is drawn inside another strategy is one span, which hypothesis can delete or simplify as a whole.
        self._span = st.builds(lambda: self._make())

    def below(self, limit: int) -> int:
        return self._draw(_integers_below(limit))

    def chance(self, probability: float) -> bool:
        return probability > 0 and self.below(100) >= 100 - max(1, round(probability * 100))

    def chances(self, probability: float, count: int) -> Iterator[bool]:
        """Makes all the decisions in one draw, as each draw is slow."""
        return (octet >= 256 * (1 - probability) for octet in self._draw(_octets(count)))

    def instance_of(self, schema: Schema) -> Any:
        return self._draw(schema.strategy)

    def unit(self, make: Callable[[], T]) -> T:
        self._make = make
        made: T = self._draw(self._span)
        return made
