"""Our rulings on the ambiguities of the core draft, which rulings.toml holds and describes."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from conformance.drafts.draft import Draft
from conformance.drafts.model import Rule, Severity

SOURCE = Path(__file__).with_name("rulings.toml")


class Ruling(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    topic: str
    revisions: tuple[str, ...]
    sections: tuple[str, ...]
    question: str
    reading: str
    evidence: str = ""
    fix: str = ""
    examples: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    contested: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = {}
    expectations: Mapping[str, str] = {}

    @property
    def all_rules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.severities, *self.contested, *self.rules)))


@cache
def all_rulings() -> dict[str, Ruling]:
    return msgspec.convert(tomllib.loads(SOURCE.read_text("utf-8")), dict[str, Ruling])


def ruling_on(draft: Draft, rule: Rule) -> str:
    """The question behind a rule and our reading of it, or "". A small revision has the rulings of its parent."""
    name = draft.revision.described.name
    found = (each for each in all_rulings().values() if name in each.revisions and rule.id in each.all_rules)
    return rule.ruling or " ".join(f"{each.question} Our reading: {each.reading}".replace("**", "") for each in found)
