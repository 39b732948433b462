"""What `spec check` found, as text for a terminal."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from conformance.drafts.model import SEVERITIES
from conformance.editors.checking.findings import DraftFinding
from conformance.editors.checking.outcome import DraftOutcome
from conformance.reports.style import Cell, Style, Verbosity, fitting
from conformance.util.text import counted

_COLOURS = {"passes": "good", "fails": "error"}
# These notes say what was checked, and so are shown even when they are known.
_AT_THE_TOP = ("text.edit", "text.unchecked")
_INDENT = " " * 8
# How many lines a message can take when everything is printed.
_WHOLE = 1000


def as_text(outcome: DraftOutcome, style: Style, verbosity: Verbosity) -> list[str]:
    if verbosity == "quiet":
        return list(_verdict(outcome, style))
    if verbosity == "verbose":
        return list(_page(outcome, style, None))
    return fitting(partial(_page, outcome, style), style)


def _page(outcome: DraftOutcome, style: Style, most: int | None) -> Iterator[str]:
    """The first `most` findings in short, or without that number all of them in full, and the examples."""
    judge = f"an unknown extension of {outcome.draft}" if outcome.is_foreign else outcome.draft
    yield from style.wrap(f"{outcome.source}, checked as {judge}", "bold", indent=2, most=3)
    yield from style.wrap(_checked(outcome), indent=2, most=4)
    findings = [each for each in outcome.findings if each.kind not in _AT_THE_TOP]
    for note in (each for each in (*outcome.findings, *outcome.known) if each.kind in _AT_THE_TOP):
        yield from style.wrap(note.text, indent=2, most=4 if most is not None else _WHOLE)
    if most is None and outcome.examples:
        yield from ("", *_examples(outcome, style))
    yield from [""] * bool(findings[:most])
    for finding in findings[:most]:
        yield from _finding(finding, style, is_whole=most is None)
    if most is not None and (rest := findings[most:]):
        yield from style.wrap(f"… and {_totals(rest, is_whole=False)} more, which --verbose shows", "dim", most=2)
    yield from ("", *_verdict(outcome, style))


def _checked(outcome: DraftOutcome) -> str:
    judged = [each for each in outcome.examples if each.verdicts]
    failing = sum("fails" in each.verdicts.values() for each in judged)
    parts = [f"{len(judged)} of {counted(len(outcome.examples), 'example')} judged, {failing} with errors"]
    parts *= bool(outcome.examples)
    parts += [counted(outcome.parameter_lines, "parameter line")] * bool(outcome.parameter_lines)
    for each in outcome.grammars:
        parts.append(f"{each.name} ({each.source})" + f" on {counted(each.vectors, 'vector')}" * bool(each.vectors))
    return "; ".join(parts) or "nothing to judge"


def _examples(outcome: DraftOutcome, style: Style) -> Iterator[str]:
    judges = ["prose", *(grammar.name for grammar in outcome.grammars)]
    rows: list[list[str | Cell]] = [["example", "is", *judges]]
    for each in outcome.examples:
        kind = (each.form or each.kind) if each.kind == "example" else each.kind
        verdicts = (each.verdicts.get(judge, "-") for judge in judges)
        cells = ((verdict, _COLOURS.get(verdict, "")) for verdict in verdicts)
        rows.append([each.place, f"{kind} at {each.pointer}" if each.pointer else kind, *cells])
    return style.table("<" * len(rows[0]), rows)


def _finding(finding: DraftFinding, style: Style, is_whole: bool) -> Iterator[str]:
    def below(text: str, colour: str = "", most: int = 1) -> list[str]:
        return style.wrap(_INDENT + text, colour, len(_INDENT), _WHOLE if is_whole else most)

    text = f"{finding.severity:<7} {finding.text}" + " (contested)" * (bool(finding.contested) and not is_whole)
    yield from style.wrap(text, finding.severity, len(_INDENT), _WHOLE if is_whole else 3 if finding.names else 2)
    others = f" and {counted(len(finding.also_at), 'more place')}" if finding.also_at and not is_whole else ""
    source = f"{finding.draft} §{finding.section}".strip() if finding.section and not finding.names else ""
    label = finding.rule if finding.kind == "example.prose" else finding.kind
    yield from below(", ".join(filter(None, (f"{finding.position}{others}", source, label))), "dim", most=2)
    if not is_whole:
        return
    if finding.also_at:
        places = (each.replace(f"{finding.file}:", "line ", 1) for each in finding.also_at)
        yield from below(f"also at {', '.join(places)}", "dim")
    if finding.contested:
        yield from below(f"contested: {finding.contested}", "warning")
    if finding.examples:
        yield from below(f"{finding.pointer} in {', '.join(finding.examples)}".lstrip())
    if finding.vectors:
        others = f" and {len(finding.vectors) - 1:,} more" if finding.vectors[1:] else ""
        yield from below(f"vector {finding.vectors[0]}{others}  {finding.excerpt}".rstrip(), "dim")


def _totals(findings: list[DraftFinding], is_whole: bool = True) -> str:
    counts = Counter(finding.severity for finding in findings)
    totals = {severity: counted(counts[severity], severity) for severity in SEVERITIES if counts[severity] or is_whole}
    if is_whole and (contested := sum(each.severity == "error" and bool(each.contested) for each in findings)):
        totals["error"] += f" ({contested} contested)"
    return ", ".join(totals.values())


def _verdict(outcome: DraftOutcome, style: Style) -> list[str]:
    colour = "error" if outcome.fails else "good"
    if not outcome.compared_with:
        return style.wrap(_totals(outcome.findings), colour, most=2)
    known = sum(each.severity != "note" for each in outcome.known)
    fixed = "none counted as fixed, since less was checked" if outcome.fixed is None else f"{outcome.fixed} fixed"
    rest = f"Earlier errors and warnings: {known} still there, {fixed}."
    return style.wrap(f"New since {outcome.compared_with}: {_totals(outcome.findings)}. {rest}", colour, most=6)
