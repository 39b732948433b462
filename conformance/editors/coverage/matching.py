"""Which revision a draft is, and how its BCP 14 sentences differ from those that we know."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from conformance.drafts import find_revision, get_revision
from conformance.drafts.draft import Draft, section_order
from conformance.drafts.registry import all_revisions, labelled
from conformance.editors.coverage.sentences import (
    FORMAT,
    VERSION,
    Fingerprint,
    Fingerprints,
    Sentence,
    known_line,
    load_fingerprints,
    prose_digests,
    save_fingerprints,
    shipped_fingerprints,
)
from conformance.editors.reading.manuscript import Manuscript
from conformance.editors.reading.parameters import find_parameter_lines
from conformance.util.errors import SetupError

SentenceChange = Literal["same", "reworded", "new", "gone"]

# How many of a sketch's 64 bits can differ in a reworded sentence. Unrelated sentences differ in about 30.
_NEAR_IN_SECTION, _NEAR_ELSEWHERE = 20, 12


class SentenceMatch(NamedTuple):
    """A sentence of the draft and its counterpart in the known text. A new or a gone one lacks either."""

    change: SentenceChange
    section: str
    found: Sentence | None
    known: Fingerprint | None


def match_sentences(found: Sequence[Sentence], known: Sequence[Fingerprint]) -> list[SentenceMatch]:
    """Each sentence of either text once, by section."""
    # The position of each sentence's counterpart in `known`, by its position in `found`.
    partners: dict[int, int] = {}
    # Look for each sentence in its own section first, because a draft repeats some sentences.
    for by_section in (True, False):
        free, taken = defaultdict[tuple[str, str], deque[int]](deque), set(partners.values())
        for old, each in enumerate(known):
            if old not in taken:
                free[each.digest, each.section * by_section].append(old)
        for new, (_, each, _) in enumerate(found):
            if new not in partners and (waiting := free[each.digest, each.section * by_section]):
                partners[new] = waiting.popleft()
    _match_reworded([sentence.fingerprint for sentence in found], known, partners)

    matches = []
    for new, sentence in enumerate(found):
        partner = known[partners[new]] if new in partners else None
        change: SentenceChange = (
            "new" if not partner else "same" if partner.digest == sentence.fingerprint.digest else "reworded"
        )
        matches.append(SentenceMatch(change, sentence.fingerprint.section, sentence, partner))
    taken = set(partners.values())
    matches += [SentenceMatch("gone", each.section, None, each) for old, each in enumerate(known) if old not in taken]
    return sorted(matches, key=lambda each: (not each.section[:1].isdigit(), section_order(each.section)))


def _match_reworded(found: Sequence[Fingerprint], known: Sequence[Fingerprint], partners: dict[int, int]) -> None:
    """Add to `partners` the leftover sentences that are alike, taking the likeliest pairs first."""
    renumbered = {known[old].section: found[new].section for new, old in partners.items()}
    taken = set(partners.values())
    candidates = []
    for old in set(range(len(known))) - taken:
        sections = (known[old].section, renumbered.get(known[old].section))
        for new in set(range(len(found))) - partners.keys():
            is_elsewhere, distance = found[new].section not in sections, found[new].distance(known[old])
            if distance <= (_NEAR_ELSEWHERE if is_elsewhere else _NEAR_IN_SECTION):
                candidates.append((is_elsewhere, distance, new, old))
    for *_, new, old in sorted(candidates):
        if new not in partners and old not in taken:
            partners[new] = old
            taken.add(old)


def revision_of(manuscript: Manuscript, found: Sequence[Sentence]) -> Draft:
    """The revision in the draft's name, or else the one that shares most sentences with it. One with its label wins."""
    if draft := find_revision(manuscript.name):
        return draft
    labels = labels_in(found)
    digests = {sentence.fingerprint.digest for sentence in found}
    likeness = {}
    for name, known in shipped_fingerprints().items():
        theirs = {each.digest for each in known.sentences}
        likeness[name] = len(digests & theirs) / len(digests | theirs)
    ranked = sorted(likeness, key=likeness.__getitem__, reverse=True)
    alike = [get_revision(name) for name in ranked if likeness[name] >= 0.5]
    candidates = [each for each in alike if each.syntax in labels]
    # Without fingerprints to compare, a label settles it if only one revision has that label.
    alone = (each.name for each in all_revisions() if each.syntax in labels and labelled(each.syntax) == (each,))
    candidates += [get_revision(name) for name in alone if name not in likeness]
    # The label may be what the editor has changed.
    if candidates := candidates or alike:
        return candidates[0]
    raise SetupError(f"{manuscript.path}: cannot tell which revision this is; say so with --draft")


def labels_in(found: Sequence[Sentence]) -> list[str]:
    """The values that the text demands of the `vcon` parameter."""
    return [label for text, *_ in found for label in re.findall(r"""value:? ["“](\d+\.\d+\.\d+)""", text)]


def record_fingerprints(path: Path, manuscript: Manuscript, draft: Draft, matches: Sequence[SentenceMatch]) -> None:
    """Write the draft's sentences, each with the links that it has in the file already, or else in the known text."""
    try:
        earlier = load_fingerprints(path).sentences if path.is_file() else ()
    except SetupError:
        raise SetupError(f"{path} exists and holds something other than fingerprints") from None
    present = [(each.found, each.known) for each in matches if each.found]
    in_file = (each.known for each in match_sentences([found for found, _ in present], earlier) if each.found)
    kept = []
    for (found, known), own in zip(present, in_file, strict=True):
        linked = own if own and own.requirements else known or found.fingerprint
        kept.append(replace(found.fingerprint, requirements=linked.requirements, rules=linked.rules))
    lines = tuple(map(known_line, find_parameter_lines(manuscript, draft)))
    prose = tuple(sorted(set(prose_digests(manuscript.paragraphs).values())))
    save_fingerprints(path, Fingerprints(FORMAT, VERSION, draft.name, tuple(kept), lines, prose))
