"""Every requirement of a draft, and what tests it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from conformance.drafts import DEFAULT_DRAFT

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
    """Empty for a revision whose requirements are not listed one by one."""
    inherited = {entry["id"]: entry for entry in _entries(DEFAULT_DRAFT)}
    entries = [_completed(entry, inherited.get(entry["id"], {})) for entry in _entries(draft)]
    return msgspec.convert(entries, tuple[Requirement, ...])


@cache
def _entries(draft: str) -> list[dict[str, Any]]:
    path = Path(__file__).parent / "catalogues" / f"{draft}.toml"
    return tomllib.loads(path.read_text("utf-8"))["requirement"] if path.exists() else []


def _completed(entry: dict[str, Any], same: dict[str, Any]) -> dict[str, Any]:
    """An entry with the id of one in the default draft gives only what differs."""
    replaced = (
        ("rules", "vectors")
        if "untestable" in entry
        else ("untestable",)
        if {"rules", "vectors"} & entry.keys()
        else ()
    )
    return {key: value for key, value in same.items() if key not in replaced} | entry
