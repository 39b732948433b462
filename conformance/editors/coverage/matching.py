"""Which revision a draft is, and how its BCP 14 sentences differ from those that we know."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

from conformance.drafts.draft import Draft, section_order
from conformance.drafts.registry import revision_names
from conformance.editors.coverage.sentences import Fingerprint, Sentence, shipped_fingerprints
from conformance.editors.reading.manuscript import Manuscript
from conformance.extensions.discovery import get_draft
from conformance.util.errors import SetupError

Change = Literal["same", "reworded", "new", "gone"]

# Of a sketch's 64 bits, unrelated sentences differ in about 30.
_NEAR_IN_SECTION, _NEAR_ELSEWHERE = 20, 12


class Pair(NamedTuple):
    change: Change
    section: str
    found: Sentence | None
    known: Fingerprint | None


def pair_sentences(found: Sequence[Sentence], known: Sequence[Fingerprint]) -> list[Pair]:
    """Each sentence of either text once, by section."""
    partners: dict[int, int] = {}
    # A draft repeats some sentences, so each is first looked for in its own section.
    for by_section in (True, False):
        free, taken = defaultdict[tuple[str, str], deque[int]](deque), set(partners.values())
        for old, each in enumerate(known):
            if old not in taken:
                free[each.digest, each.section * by_section].append(old)
        for new, (_, each) in enumerate(found):
            if new not in partners and (waiting := free[each.digest, each.section * by_section]):
                partners[new] = waiting.popleft()
    _pair_reworded([sentence.fingerprint for sentence in found], known, partners)

    pairs = []
    for new, sentence in enumerate(found):
        partner = known[partners[new]] if new in partners else None
        change: Change = (
            "new" if not partner else "same" if partner.digest == sentence.fingerprint.digest else "reworded"
        )
        pairs.append(Pair(change, sentence.fingerprint.section, sentence, partner))
    taken = set(partners.values())
    pairs += [Pair("gone", each.section, None, each) for old, each in enumerate(known) if old not in taken]
    return sorted(pairs, key=lambda pair: (not pair.section[:1].isdigit(), section_order(pair.section)))


def _pair_reworded(found: Sequence[Fingerprint], known: Sequence[Fingerprint], partners: dict[int, int]) -> None:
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


def revision_of(manuscript: Manuscript, found: Sequence[Sentence], chosen: str | None) -> Draft:
    """The chosen revision, the one in the draft's name, or the one of its syntax that shares most sentences with it."""
    named = manuscript.name.removeprefix("draft-ietf-vcon-vcon-")
    if chosen or named in revision_names():
        draft = get_draft(chosen or named)
        if draft.extension:
            raise SetupError(f"{draft.name} is an extension; choose one of {', '.join(revision_names())}")
        return draft
    labels = {label for text, _ in found for label in re.findall(r"""value:? ["“](\d+\.\d+\.\d+)""", text)}
    digests = {sentence.fingerprint.digest for sentence in found}
    likeness = {}
    for name, known in shipped_fingerprints().items():
        theirs = {each.digest for each in known.sentences}
        if not labels or get_draft(name).syntax in labels:
            likeness[name] = len(digests & theirs) / len(digests | theirs)
    if likeness and max(likeness.values()) >= 0.5:
        return get_draft(max(likeness, key=likeness.__getitem__))
    # The older syntaxes are named by their labels.
    if older := labels.intersection(revision_names()):
        return get_draft(max(older))
    raise SetupError(f"{manuscript.path}: cannot tell which revision this is; say so with --draft")
