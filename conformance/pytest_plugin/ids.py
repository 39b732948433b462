"""The ids of our tests, as given back to pytest. They name no file, so pytest itself could not resolve them."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

import pytest

from conformance.judge.grading import is_scored
from conformance.operations import OPERATIONS
from conformance.runner.plan import Work
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

# The name of the one test that stands for all the vectors that an implementation does not claim.
UNCLAIMED = "not-claimed"


def id_of(implementation: str, draft: str = "", *names: str) -> str:
    return "::".join((f"vcon/{_escaped(implementation)}/{draft}".rstrip("/"), *names))


@cache
def _escaped(name: str) -> str:
    """A name such as `@scope/vcon` or `vcon[crypto]` has characters that pytest splits an id at."""
    return "".join(f"%{ord(each):02X}" if each in "%/\\:[]" or not each.isprintable() else each for each in name)


class ChosenTests:
    """Takes our ids out of pytest's arguments and of --deselect, and says which tests they leave."""

    def __init__(self, config: pytest.Config, works: dict[str, Work]) -> None:
        self._config, self._works = config, works
        self._drafts = {_escaped(name): work.sets for name, work in works.items()}
        given = {argument: self._as_id(argument) for argument in config.args}
        self._chosen = {each for each in given.values() if each}
        # `vcon/mine` can also be a folder with tests of the project's own.
        config.args = [each for each, ours in given.items() if not ours or Path(each).exists()]
        deselected = {argument: self._as_id(argument) for argument in config.option.deselect or ()}
        known = set(self._all_ids()) if self._chosen or any(deselected.values()) else set()
        if unknown := sorted(self._chosen - known):
            raise SetupError(f"no test has the id {quote(unknown[0], 200)}{did_you_mean(unknown[0], known)}")
        # pytest takes an id for a prefix, and many a vector's id is the start of another's.
        self._deselected = {each for each in deselected.values() if each in known}
        config.option.deselect = [
            ours or each for each, ours in deselected.items() if ours not in known or Path(each).exists()
        ]

    def _as_id(self, argument: str) -> str | None:
        """pytest prints an id relative to the working directory, and stores it relative to the project's root."""
        path, mark, names = argument.partition("::")
        root, here = self._config.rootpath, self._config.invocation_params.dir
        for base in (here, root):
            absolute = Path(os.path.normpath(base / path))
            parts = absolute.relative_to(root).parts if absolute.is_relative_to(root) else ()
            if len(parts) in (2, 3) and parts[0] == "vcon" and parts[1] in self._drafts:
                is_draft = parts[2:] and parts[2] in self._drafts[parts[1]]
                return "/".join(parts) + mark + names if is_draft or not parts[2:] or not absolute.exists() else None
        return None

    def _all_ids(self) -> Iterator[str]:
        for name, work in self._works.items():
            yield from (id_of(name), id_of(name, "", UNCLAIMED))
            for draft, vectors in work.sets.items():
                yield id_of(name, draft)
                for operation in OPERATIONS:
                    scored = [each.id for each in vectors.vectors.values() if is_scored(operation, each)]
                    yield from (id_of(name, draft, operation, vector) for vector in scored)
                    yield from [id_of(name, draft, operation)] * bool(scored)

    def is_chosen(self, place: Sequence[str]) -> bool:
        """Whether the arguments take in a test, given by the parts of its id."""
        return not self._chosen or _is_within(place, self._chosen)

    def is_deselected(self, place: Sequence[str]) -> bool:
        return bool(self._deselected) and _is_within(place, self._deselected)


def _is_within(place: Sequence[str], ids: Collection[str | None]) -> bool:
    return any(id_of(*place[:length]) in ids for length in range(1, len(place) + 1))
