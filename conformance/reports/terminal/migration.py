"""The notes and the closing summary of a migration, for a terminal."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from conformance.migration.assumptions import TIMEZONE
from conformance.migration.outlook import Prospect, prospects
from conformance.migration.results import Ledger, Outcome
from conformance.reports.style import Style
from conformance.util.text import counted

_COLOURS = {
    "renamed": "dim",
    "inferred": "note",
    "assumed": "warning",
    "dropped": "warning",
    "unresolved": "error",
    "waived": "dim",
}
_ERRORS_OF_A_RULE = 3
_MOST_RULES = 12


def note_lines(outcome: Outcome, to: str, style: Style) -> Iterator[str]:
    """Every change to one document, and the first few errors of each rule."""
    errors: Counter[str | None] = Counter()
    for note in outcome.notes:
        errors[note.rule] += note.rule is not None
        if errors[note.rule] <= _ERRORS_OF_A_RULE:
            former = "" if note.value is None else f" (was {note.value})"
            action = style(f"{note.action:<10}", _COLOURS[note.action])
            yield f"  {action}  {style(f'{note.pointer}: {note.message}{former}')}"
    for rule, count in errors.items():
        if count > _ERRORS_OF_A_RULE:
            yield style(f"  {'':<10}  and {count - _ERRORS_OF_A_RULE:,} more of {rule}", "dim")
    left = sum(note.rule is not None and note.action == "unresolved" for note in outcome.notes)
    verdict = f"valid under {to}" if outcome.valid else f"{counted(left, 'error')} left under {to}"
    yield style(f"{outcome.source}: {verdict}", "good" if outcome.valid else "error")


def summary_lines(ledger: Ledger, to: str, style: Style, report: Path | None = None) -> Iterator[str]:
    """The errors that are left, the options that would clear them, and the totals."""
    standings, found = ledger.standings, prospects(ledger.standings)
    if standings.total() == 1 and report is None:
        yield from (style(f"It would be valid with {_arguments(prospect)}") for prospect in found[-1:])
        return
    rules: Counter[str] = Counter()
    verdicts: Counter[bool | None] = Counter()
    for standing, count in standings.items():
        rules.update(dict.fromkeys(standing.rules, count))
        verdicts[standing.valid] += count
    if rules:
        rows = [(f"{count:,}", rule) for rule, count in sorted(rules.items(), key=lambda row: (-row[1], row[0]))]
        more = [("", f"and {counted(len(rows) - _MOST_RULES, 'more rule')}")] if rows[_MOST_RULES:] else []
        yield from (*style.table("><", [("documents", "error left"), *rows[:_MOST_RULES], *more]), "")
    if found:
        rows = [(f"{prospect.documents:,}", _arguments(prospect)) for prospect in found]
        yield from (*style.table("><", [("documents", "would become valid if you added"), *rows]), "")
    if assumed := sum(count for standing, count in standings.items() if standing.has_assumed):
        yield f"Values were assumed in {counted(assumed, 'document')}, each with a note."
    if waived := sum(count for standing, count in standings.items() if standing.valid and standing.has_waived):
        yield f"Without --waive, errors would be left in {counted(waived, 'more document')}."
    tally = f"{verdicts[True]:,} valid, {verdicts[False]:,} with errors left, {verdicts[None]:,} refused"
    if held_back := ledger.held_back.total():
        tally += f", {held_back:,} held back"
    where = f" The notes are in {report}" if report else ""
    yield style(f"{counted(standings.total() + held_back, 'document')} to {to}: {tally}.{where}")


def _arguments(prospect: Prospect) -> str:
    options = [f"{option} ZONE" if option == TIMEZONE else option for option in prospect.options]
    return " ".join([*options, *(f"--waive {rule}" for rule in prospect.waive)])
