"""How fast conforming documents are made, beside plain hypothesis-jsonschema on a schema for vCon."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.strategies import SearchStrategy
from hypothesis_jsonschema import from_schema

from conformance.generation.recipes import recipe_for
from conformance.generation.sets import generate
from conformance.strategies import vcons

_DRAFT = "core-03"
_EXAMPLES, _GENERATED = 300, 3000


def measure(schema: Path) -> list[tuple[str, str, float, float, str]]:
    """Rows of work, what it is set beside, our figure, theirs and the unit. `schema` is the one for core-03."""
    theirs = _rate(lambda: _examples(from_schema(json.loads(schema.read_bytes())).map(json.dumps)))
    seeded = _rate(lambda: sum(1 for _ in generate(recipe_for(_DRAFT, "unsigned"), 0, _GENERATED, invalid=False)))
    drawn = _rate(lambda: _examples(vcons(_DRAFT).map(lambda specimen: specimen.data)))
    return [
        ("generate valid documents from a seed", "hypothesis-jsonschema", seeded, theirs, "per second"),
        ("draw valid documents from the strategy", "hypothesis-jsonschema", drawn, theirs, "per second"),
    ]


def _rate(make: Callable[[], int]) -> float:
    began = time.process_time()
    return make() / (time.process_time() - began)


def _examples(strategy: SearchStrategy[Any]) -> int:
    made = []

    @seed(0)
    @settings(
        max_examples=_EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(example: Any) -> None:
        made.append(example)

    collect()
    return len(made)
