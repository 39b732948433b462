"""How each BCP 14 sentence of a draft is tested."""

import fnmatch
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.catalogue import Requirement, catalogue
from conformance.drafts.draft import Draft
from conformance.drafts.model import Severity
from conformance.editors.coverage.matching import Change, Pair
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean
from conformance.vectors.sets import golden_set

Standing = Literal["tested", "untestable", "not covered"]


class Entry(Struct, frozen=True):
    section: str
    standing: Standing
    change: Change
    # Of the change. None for a sentence that is the same.
    severity: Severity | None
    # None for a sentence that is gone: only its fingerprint is known.
    text: str | None
    keywords: tuple[str, ...]
    # What the known text has.
    known_section: str | None
    known_keywords: tuple[str, ...]
    requirements: tuple[str, ...]
    rules: list[str]
    vectors: int
    # Why a requirement that the sentence states cannot be tested.
    untestable: list[str]


def cover(pairs: Sequence[Pair], draft: Draft) -> list[Entry]:
    # A revision without a catalogue of its own borrows one, but counts only its own rules and vectors.
    requirements = {each.id: each for each in catalogue(draft.name) or catalogue(DEFAULT_DRAFT)}
    vectors = golden_set(draft.name).vectors
    by_rule = defaultdict(list)
    for vector in vectors.values():
        for finding in vector.findings:
            by_rule[finding.rule].append(vector.id)

    entries = []
    for change, section, found, known in pairs:
        ids = known.requirements if known else ()
        linked = [_requirement(name, requirements) for name in ids]
        rules = _matching(draft.rules, (pattern for each in linked for pattern in each.rules))
        named = _matching(vectors, (pattern for each in linked for pattern in each.vectors))
        count = len(named.union(*(by_rule[rule] for rule in rules)))
        reasons = [each.untestable for each in linked if each.untestable]
        keywords, before = found.fingerprint.keywords if found else (), known.keywords if known else ()
        entries.append(
            Entry(
                section=section,
                standing="tested" if count else "untestable" if linked and len(reasons) == len(ids) else "not covered",
                change=change,
                severity=None if change == "same" else "warning" if keywords == before else "error",
                text=found.text if found else None,
                keywords=keywords,
                known_section=known.section if known else None,
                known_keywords=before,
                requirements=ids,
                rules=sorted(rules),
                vectors=count,
                untestable=reasons,
            )
        )
    return entries


def _requirement(name: str, requirements: dict[str, Requirement]) -> Requirement:
    if name not in requirements:
        raise SetupError(f"the fingerprints name the unknown requirement {name}{did_you_mean(name, requirements)}")
    return requirements[name]


def _matching(names: Iterable[str], patterns: Iterable[str]) -> set[str]:
    return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}
