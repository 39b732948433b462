"""Which options would make how many more documents valid."""

from collections import Counter
from typing import NamedTuple

from conformance.migration.api import Migration, Migrator
from conformance.migration.assumptions import ATTACHMENTS, TIMEZONE

_MOST_WAIVED = 3


class DocumentState(NamedTuple):
    """All that the summary needs of a document. Many documents have the same."""

    # None if it was refused.
    valid: bool | None
    # The rules of the errors that are left.
    rules: frozenset[str] = frozenset()
    # The assumptions that would mend some of them, and the rules that would then still be broken.
    options: frozenset[str] = frozenset()
    residue: frozenset[str] = frozenset()
    # False if an error hides the others, so that nothing can be promised.
    is_judged: bool = True
    has_assumed: bool = False
    has_waived: bool = False


class Prospect(NamedTuple):
    # How many documents with errors would be valid with these assumptions and waived rules.
    documents: int
    options: tuple[str, ...]
    waive: tuple[str, ...] = ()


def standing_of(migration: Migration, source: bytes, migrator: Migrator) -> DocumentState:
    left = [note for note in migration.notes if note.rule and note.action == "unresolved"]
    rules = frozenset(error.rule for error in migration.errors)
    options = frozenset(option for note in left for option in note.options)
    residue = frozenset(str(note.rule) for note in left if not note.options)
    if TIMEZONE in options and migrator.target.traits.has_sessions:
        # The times of sessions and events derive from other dates, so only a trial shows which errors would go.
        assumes_attachments = migrator.options.assume_attachments or ATTACHMENTS in options
        trial = Migrator(migrator.options._replace(assume_timezone="UTC", assume_attachments=assumes_attachments))
        residue = frozenset(error.rule for error in trial.migrate(source).errors)
    actions = {note.action for note in migration.notes}
    is_judged = rules.isdisjoint(migrator.target.withholding_rules)
    return DocumentState(not rules, rules, options, residue, is_judged, "assumed" in actions, "waived" in actions)


def prospects(standings: Counter[DocumentState]) -> list[Prospect]:
    """What each assumption would clear, what the best waiver would, and what all assumptions with waivers would."""
    faulty = {each: count for each, count in standings.items() if each.rules and each.is_judged}

    def with_options(*options: str, waive: frozenset[str] = frozenset()) -> Prospect:
        cleared = (count for each, count in faulty.items() if each.options.issubset(options) and each.residue <= waive)
        return Prospect(sum(cleared), options, tuple(sorted(waive)))

    offered = [option for option in (TIMEZONE, ATTACHMENTS) if any(option in each.options for each in faulty)]
    found = [with_options(option) for option in offered]
    latest = with_options(*offered)
    if latest.documents > max((each.documents for each in found), default=0):
        found.append(latest)
    alone = Counter({rules: 0 for each in faulty if len(rules := each.rules) == 1 and offered and not each.options})
    for each in (each for each in faulty if each.rules in alone):
        alone[each.rules] += faulty[each]
    found += (Prospect(count, (), tuple(rules)) for rules, count in alone.most_common(1))

    residues: Counter[frozenset[str]] = Counter()
    for each, count in faulty.items():
        residues[each.residue] += count
    # Waive more step by step, each time the rules that clear the most documents for each rule.
    while wider := [
        with_options(*offered, waive=waive)
        for residue, _ in residues.most_common(50)
        if len(latest.waive) < len(waive := residue.union(latest.waive)) <= _MOST_WAIVED
    ]:
        gains = [(each.documents - latest.documents) / (len(each.waive) - len(latest.waive)) for each in wider]
        latest = wider[gains.index(max(gains))]
        found.append(latest)
    return [each for each in found if each.documents]
