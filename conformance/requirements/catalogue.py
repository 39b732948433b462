"""Every requirement of a draft, and what tests it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from conformance.requirements import get_draft

# implied: binding without a keyword. advice: lower-case wording, never a failure.
Level = Literal["MUST", "SHOULD", "MAY", "implied", "advice"]


class Requirement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    sections: tuple[str, ...]
    level: Level
    text: str
    # Patterns for the ids of the rules that check it, and of the vectors that test behaviour no rule can see.
    rules: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    # Why no test is possible.
    untestable: str = ""


@cache
def catalogue(draft: str) -> tuple[Requirement, ...]:
    path = Path(__file__).parent / "catalogues" / f"{get_draft(draft).name}.toml"
    return msgspec.convert(tomllib.loads(path.read_text("utf-8"))["requirement"], tuple[Requirement, ...])
