"""A run against a baseline, for a terminal: what has changed, and one line for what is known."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from conformance.drafts import DEFAULT_DRAFT
from conformance.reports import news as words
from conformance.reports.cases import scope_notes
from conformance.reports.news import Told
from conformance.reports.style import MOST_LINES, Style, Verbosity, fitting
from conformance.reports.terminal import profile
from conformance.reports.terminal.gap_lines import short_gap
from conformance.results.gaps import Gap
from conformance.results.gating.gate import Gate, GateResult
from conformance.results.gating.news import News
from conformance.results.log import SUMMARY_NAME
from conformance.util.shell import command_line
from conformance.util.text import counted
from conformance.vectors.profiles import PROFILES

# So many regressions of each topic come with their evidence, unless all do.
_IN_FULL = 3
_NOTES = 6


def render(outcome: GateResult, style: Style, verbosity: Verbosity, folder: Path | None, baseline: Path) -> list[str]:
    """The verdict comes first. Where anything has changed it is last too, as a job's log is read from its end."""
    verdict = style.wrap(f"{words.verdict_of(outcome)}.", "good" if outcome.passes else "error", indent=2)
    if verbosity == "quiet":
        return verdict

    # The whole report, which --verbose prints first, has the checklist in full.
    checklists = [] if verbosity == "verbose" else list(_checklists(outcome, style))

    def changes(count: int | None) -> Iterator[str]:
        return chain(_changes(outcome, folder, style, count), checklists)

    ending = style.wrap(words.known_line(outcome), indent=2)
    ending += [style(f"Results: {folder / SUMMARY_NAME}")] if folder else []
    if outcome.passes and not outcome.is_stale and not any(gate.news for gate in outcome.gates):
        rest = [*_notes(outcome, style), *checklists, *[""] * bool(checklists)]
        return [*verdict, *fitting(lambda _: rest, style, MOST_LINES - len(verdict) - len(ending)), *ending]
    if folder and not outcome.gates[0].view.run.header.selection.shard:
        command = command_line(("vcon-conformance", "baseline", str(folder), "--output", str(baseline)))
        ending.append(style(f"To accept this run: {command}"))
    room = MOST_LINES - len(ending) - 2 * len(verdict) - 1
    body = changes(None) if verbosity == "verbose" else fitting(changes, style, room)
    return [*verdict, *body, "", *ending, *verdict]


def _checklists(outcome: GateResult, style: Style) -> Iterator[str]:
    """Of a run with --profile. Several implementations get only their headings and their sums."""
    for gate in outcome.gates:
        if chosen := gate.view.run.header.selection.profile:
            heading, *rows, total = profile.render(PROFILES[chosen], gate.view, style, is_short=True)
            yield from (heading, total) if outcome.gates[1:] else ("", heading, *rows, total)


def _changes(outcome: GateResult, folder: Path | None, style: Style, count: int | None) -> Iterator[str]:
    """At most `count` regressions of each topic. With None, every change in full."""
    topics, names_them = words.by_topic(outcome), bool(outcome.gates[1:])
    for topic, told in topics.items():
        if told[0][1].is_regression:
            yield from ("", style(words.HEADINGS[topic], "error"))
            yield from _listed(told, count, len(told) if count is None else _IN_FULL, names_them, folder, style)
    if lost := words.all_departures(outcome):
        yield from ("", style(words.departures_heading(outcome), "error"))
        yield from (line for each in lost[:count] for line in style.wrap(f"  {each}", indent=4, most=2))
        yield from [style(f"  {len(lost) - count:,} more", "dim")] if count is not None and lost[count:] else ()
    for topic, told in topics.items():
        if not told[0][1].is_regression:
            yield from ("", style(words.HEADINGS[topic], "good" if told[0][1].is_fix else "warning"))
            yield from _listed(told, _unfolded(told, count), len(told) * (count is None), names_them, folder, style)
    if notes := _notes(outcome, style):
        yield from ("", *notes)


def _unfolded(told: list[Told], count: int | None) -> int | None:
    """How many changes get a line if they fail nothing. Leniency is last, and is folded unless there is little."""
    if count is None:
        return None
    lenient = sum(news.gap.harm == "leniency" for _, news in told)
    return min((count + 1) // 2, len(told) - lenient * (lenient > _IN_FULL))


def _notes(outcome: GateResult, style: Style) -> list[str]:
    scopes = (note for gate in outcome.gates for note in scope_notes(gate.view))
    notes = islice(chain(words.remarks(outcome), scopes), _NOTES)
    return [line for note in notes for line in style.wrap(note, "warning", indent=2, most=2)]


def _listed(
    told: list[Told], count: int | None, in_full: int, names_them: bool, folder: Path | None, style: Style
) -> Iterator[str]:
    shown: dict[Gate, list[str]] = defaultdict(list)
    for number, (gate, news) in enumerate(told[:count]):
        shown[gate] += _title(news, style)
        if number < in_full and not news.is_fix:
            shown[gate] += _evidence(gate, news, folder, style)
    for gate, lines in shown.items():
        yield from [style.fit(f" {gate.view.label}", "bold")] * names_them + lines
    if count is not None and told[count:]:
        yield from style.wrap(f"  {words.the_rest(told[count:], count > 0)}", "dim", indent=4, most=4)


def _title(news: News, style: Style) -> list[str]:
    gap, reach = news.gap, counted(len(news.vectors), "vector")
    if isinstance(gap, Gap):
        return short_gap(gap, style, note=reach)
    place = f"§{gap.section}" if gap.draft == DEFAULT_DRAFT else f"{gap.draft} §{gap.section}"
    return style.wrap(f"  {place} in {gap.operation}: {gap.message}", indent=4, most=2, tail=f"{reach}  {gap.id}")


def _evidence(gate: Gate, news: News, folder: Path | None, style: Style) -> Iterator[str]:
    """A path and a command are never cut, so that they can be copied."""
    example = gate.example_of(news)
    colours = {"-": "error", "+": "good"}
    yield from (style.fit(f"    {each}", colours.get(each[0], "")) for each in words.evidence(gate, news, example))
    if folder and (path := gate.input_file(news, example)):
        yield style(f"    input   {folder / path}")
    yield style(f"    repeat  {words.repeat_command(gate, news, example)}", "dim")
