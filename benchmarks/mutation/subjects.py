"""The data file of one library: which functions are mutated, which samples were drawn, and what was set aside."""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec
from msgspec import Struct


class Draw(Struct, frozen=True, forbid_unknown_fields=True):
    seed: int
    size: int


class Subject(Struct, frozen=True, forbid_unknown_fields=True):
    # The package that is copied and mutated.
    package: str
    # By file, the functions that read or write vCon content.
    scope: dict[str, list[str]]
    # By reason, patterns for all the other functions, as `file:function`.
    left_out: dict[str, list[str]] = {}
    # The samples so far, in order. None has a mutant of an earlier one.
    draws: list[Draw] = []
    # By reason, the ids of the mutants that change no behaviour that a draft speaks of.
    set_aside: dict[str, list[str]] = {}

    def is_left_out(self, file: str, function: str) -> bool:
        return any(fnmatchcase(f"{file}:{function}", each) for group in self.left_out.values() for each in group)

    def is_set_aside(self, mutant: str) -> bool:
        return any(mutant in group for group in self.set_aside.values())


def load_subject(path: Path) -> Subject:
    return msgspec.convert(tomllib.loads(path.read_text()), Subject)
