"""How each BCP 14 sentence of a draft is tested."""

import fnmatch
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from conformance.drafts.catalogue import catalogue
from conformance.drafts.draft import Draft
from conformance.drafts.model import Severity
from conformance.drafts.registry import revision_names
from conformance.editors.coverage.matching import SentenceChange, SentenceMatch
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean
from conformance.vectors.sets import golden_set

FORMAT, VERSION = "vcon-conformance-spec-coverage", 1
SentenceStatus = Literal["tested", "untestable", "not covered"]
COUNTED = (get_args(SentenceStatus), get_args(SentenceChange))


class SentenceRow(Struct, frozen=True):
    section: str
    standing: SentenceStatus
    change: SentenceChange
    # How much the change weighs. None for a sentence that is the same.
    severity: Severity | None
    # None for a sentence that is gone: only its fingerprint is known.
    text: str | None
    keywords: tuple[str, ...]
    # The sentence's section and keywords in the known text.
    known_section: str | None
    known_keywords: tuple[str, ...]
    requirements: tuple[str, ...]
    rules: list[str]
    vectors: int
    # Why a requirement that the sentence states cannot be tested.
    untestable: list[str]


class SentenceCoverage(Struct, frozen=True):
    format: str
    version: int
    source: str
    draft: str
    # The revision whose requirements are named. It is another one if `draft` has no list of its own.
    requirements_of: str
    # How many sentences have each status and each change, whether they are listed or not.
    counts: dict[str, int]
    sentences: list[SentenceRow]


def cover(source: Path, matches: Sequence[SentenceMatch], draft: Draft, only_changes: bool) -> SentenceCoverage:
    rows = list(_rows(matches, draft))
    tally = Counter([*(row.change for row in rows), *(row.standing for row in rows if row.change != "gone")])
    counts = {name: tally[name] for names in COUNTED for name in names}
    listed = [row for row in rows if row.change != "same" or not only_changes]
    return SentenceCoverage(FORMAT, VERSION, str(source), draft.name, listed_in(draft), counts, listed)


def listed_in(draft: Draft) -> str:
    """A revision without a catalogue borrows the oldest one, but counts only its own rules and vectors."""
    return next(filter(catalogue, (draft.name, *reversed(revision_names()))))


def _rows(matches: Sequence[SentenceMatch], draft: Draft) -> Iterator[SentenceRow]:
    requirements = {each.id: each for each in catalogue(listed_in(draft))}
    vectors = golden_set(draft.name).vectors
    by_rule = defaultdict(list)
    for vector in vectors.values():
        for finding in vector.findings:
            by_rule[finding.rule].append(vector.id)

    for change, section, found, known in matches:
        ids = known.requirements if known else ()
        if name := next((name for name in ids if name not in requirements), None):
            raise SetupError(f"the fingerprints name the unknown requirement {name}{did_you_mean(name, requirements)}")
        linked = [requirements[name] for name in ids]
        rules = {rule for each in linked for pattern in each.rules for rule in fnmatch.filter(draft.rules, pattern)}
        named = {name for each in linked for pattern in each.vectors for name in fnmatch.filter(vectors, pattern)}
        count = len(named.union(*(by_rule[rule] for rule in rules)))
        reasons = [each.untestable for each in linked if each.untestable]
        keywords, before = found.fingerprint.keywords if found else (), known.keywords if known else ()
        yield SentenceRow(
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
