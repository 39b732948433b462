"""Which implementations count as independent of one another, and how many of those meet each requirement."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.drafts.catalogue import Requirement, catalogue
from conformance.results.coverage import Coverage
from conformance.results.log import Implementation
from conformance.results.view import View
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

# The code base of what this suite wrote itself, which is no evidence of what others can implement.
OURS = "reference"
# How many independent implementations the IETF looks for.
ENOUGH = 2
# Bundled adapters whose names do not show what they are built on. A log of 0.1.0 tells ours by nothing else.
_BUILT_ON = {"example-store": OURS, "example-store-faulty": OURS, "py-vcon-server": "python-vcon"}
_VARIANT = re.compile(r"v?\d[\w.+]*|chain|cli|server|stdio|http")


class Adoption(NamedTuple):
    """One requirement across several implementations."""

    requirement: Requirement
    # By label.
    coverage: dict[str, Coverage]
    # How many code bases other than ours meet it in all of its roles.
    independent: int


def adoptions(draft: str, views: Sequence[View], bases: dict[str, str]) -> Iterator[Adoption]:
    """Each requirement of a draft on which all the views were run."""
    for index, requirement in enumerate(catalogue(draft)):
        coverage = {view.label: view.coverage[draft][index] for view in views}
        meeting = (label for label, own in coverage.items() if own.status == "met")
        yield Adoption(requirement, coverage, independent(meeting, bases))


def code_bases(views: Sequence[View], same: Iterable[Sequence[str]] = ()) -> dict[str, str]:
    """By label. Each of `same` names implementations that share their code."""
    bases = {view.label: _base_of(view.claims) for view in views}
    by_name = {name.lower(): view.label for view in views for name in (view.claims.name, view.label)}
    for names in same:
        for name in names:
            if name.lower() not in (*by_name, OURS):
                raise SetupError(f"no implementation in the runs is named {quote(name)}{did_you_mean(name, by_name)}")
        joined = [bases[by_name[name]] if name in by_name else OURS for name in map(str.lower, names)]
        base = OURS if OURS in joined else joined[0]
        bases = {label: base if own in joined else own for label, own in bases.items()}
    return bases


def _base_of(claims: Implementation) -> str:
    """OURS for the suite's own code, and else the name without the versions and transports at its end."""
    if claims.is_ours:
        return OURS
    name = claims.name.lower()
    words = name.split("-")
    while len(words) > 1 and _VARIANT.fullmatch(words[-1]):
        words.pop()
    return _BUILT_ON.get(name, "-".join(words))


def independent(labels: Iterable[str], bases: dict[str, str]) -> int:
    return len({bases[label] for label in labels} - {OURS})
