"""Applies the rulings to a revision's rules. It reads decisions.json, which is rulings.toml without the prose."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from conformance.drafts.model import RULED, Rule

DECISIONS = Path(__file__).with_name("decisions.json")


def decided(rules: Mapping[str, Rule], revision: str) -> Iterator[tuple[str, Rule]]:
    """Each rule by its id, with the severity and the contested status that the revision's rulings give it."""
    decisions = msgspec.json.decode(DECISIONS.read_bytes()).get(revision, {})
    severities, contested = decisions.get("severities", {}), decisions.get("contested", ())
    for id, rule in rules.items():
        if id in severities:
            rule = rule.with_severity(severities[id])
        elif rule.severity == RULED:
            raise LookupError(f"no entry of rulings.toml gives {id} a severity in {revision}")
        if rule.contested != (id in contested):
            rule = msgspec.structs.replace(rule, contested=id in contested)
        yield id, rule
