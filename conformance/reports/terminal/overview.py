"""A run, for reading in a terminal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from conformance.judge.harm import HARMS, MEANINGS, Harm
from conformance.reports import own, received
from conformance.reports.cases import scope_notes
from conformance.reports.roles import detection_in_words, role_lines, standing_in_words, verdict_in_words
from conformance.reports.style import MOST_LINES, Style, Verbosity, columns, cut, fitting
from conformance.reports.terminal import counts, profile
from conformance.reports.terminal.gap_lines import short_gap, whole_gap
from conformance.results.gaps import Gap, worst_first
from conformance.results.log import SUMMARY_NAME
from conformance.results.summary import summary_of
from conformance.results.view import View
from conformance.util.shell import command_line
from conformance.util.text import counted, printable
from conformance.vectors.profiles import PROFILES

# A layout with a heading for each harm is used only if it leaves room for so many gaps of each implementation.
_LEAST = 6
_LEGEND = "Beside each gap are the vectors that its fix alone clears, and its id."
_LEGEND_OF_RECEIVED = "Beside each gap are the documents that show it, and its id."
_SHARD = "This is one shard. The causes of refusals are settled when all are merged."

_Layout = Literal["with tables", "by harm", "worst only"]
# What a command adds to the report, given how many entries it may list. That is None if there is no limit.
Addition = Callable[[int | None], Iterable[str]]


def render(
    views: Sequence[View], folder: Path, style: Style, verbosity: Verbosity = "short", added: Addition = lambda _: ()
) -> list[str]:
    """The lines for a run. The roles come first, and the verdict last."""
    if verbosity == "quiet":
        return [verdict_line([view], style) for view in views]
    is_shard = views[0].run.header.selection.shard
    if verbosity == "verbose":
        lines = [line for view in views for line in _everything(view, folder, style)]
        lines += [
            *added(None),
            *[style(_SHARD, "warning")] * bool(is_shard),
            style(f"Results: {folder / SUMMARY_NAME}"),
        ]
        return [*lines, *(style(f"{title} {words}", colour) for title, words, colour in map(_verdict, views))]
    overviews = [_Overview(view, style, is_alone=len(views) == 1) for view in views]
    ending = [*(style.wrap(_SHARD, "warning") if is_shard else ()), *_hints(views, folder, style)]
    ending.append(verdict_line(views, style))

    def short(layout: _Layout, count: int) -> Iterator[str]:
        yield from (line for each in overviews for line in each.roles(count))
        # The first screen is for the worst gaps, so the legend is at the end and a bold heading needs no empty line.
        yield from [""] * bool(views[1:] or not views[0].gaps)
        for each in overviews:
            yield from (*lines, "") if (lines := each.details(layout, count)) else ()
        yield from added(count)

    def crowded(count: int) -> Iterator[str]:
        yield from (line for each in overviews for line in (*each.roles(0), *each.worst(count)))
        yield from ("", *added(0))

    room = MOST_LINES - len(ending)
    least: dict[_Layout, int] = {"with tables": _LEAST, "by harm": _LEAST, "worst only": 1}
    layouts = (partial(short, layout) for layout, count in least.items() if len(list(short(layout, count))) <= room)
    return [*fitting(next(layouts, crowded), style, room), *ending]


def verdict_line(views: Sequence[View], style: Style) -> str:
    """One line that fits the width."""
    if len(views) == 1:
        title, words, colour = _verdict(views[0])
        if not style.fits(f"{title} {words}"):
            title, words, colour = _verdict(views[0], is_brief=True)
            # A long name must not push the verdict off the line.
            title = cut(printable(title), max(style.width - columns(words) - 1, style.width // 3))
        return style.fit(f"{title} {words}", colour)
    scope = " on the selected vectors" if views[0].is_partial else ""
    failing = [view for view in views if view.verdict() != "conforms"]
    if not failing:
        return style.fit(f"None of the {len(views)} implementations has an error{scope}.", "good")
    verb = "does not conform" if len(failing) == 1 else "do not conform"
    if any(view.verdict() != "does not conform" for view in failing):
        verb = "did not pass"
    names = ", ".join(view.claims.name for view in failing)
    return style.fit(f"{len(failing)} of {len(views)} implementations {verb}{scope}: {names}.", "error")


def _title(view: View) -> str:
    return f"{view.claims.name} {view.claims.version}".strip()


def _verdict(view: View, is_brief: bool = False) -> tuple[str, str, str]:
    """The title, the words and their colour. In brief, the roles are counted and the version is left out."""
    title, figures, earned = view.claims.name if is_brief else _title(view), view.gap_counts(), view.has_earned()
    scope = (" on the selection" if is_brief else " on the selected vectors") if view.is_partial else ""
    if view.verdict() == "conforms" and view.is_only_own:
        return title, f"{verdict_in_words(view)}: {figures}.", "good" if view.own.kept == view.own.given else "warning"
    if view.verdict() == "conforms":
        words = f"conforms in {counted(len(earned), 'role')}" if is_brief and earned else verdict_in_words(view)
        return title, f"{words}{scope}: {figures}.", "good" if earned else "bold"
    if view.verdict() == "does not conform":
        return title, f"does not conform{scope}: {figures}.", "error"
    reason = "" if is_brief or view.shortfalls else ", as nothing was shown to pass"
    return title, f"has no verdict{scope}{reason}: {figures}.", "warning"


def _heading(view: View) -> str:
    return f"{_title(view)} ({', '.join(filter(None, (view.claims.transport, view.claims.runtime)))})"


def _colour_of_notes(view: View) -> str:
    is_all_kept = view.is_only_own and view.own.kept == view.own.given and not view.own.left_out
    return "good" if is_all_kept and not view.run.header.resumed else "warning"


def _everything(view: View, folder: Path, style: Style) -> Iterator[str]:
    implementation = summary_of(view)
    yield style(_heading(view), "bold")
    yield from (style(f"  {line}") for line in role_lines(view))
    yield from (style(note, _colour_of_notes(view)) for note in scope_notes(view))
    for heading, files in own.file_lists(view.own):
        yield from ("", style(f"{heading}:", "bold"), *(style(f"  {each}") for each in files))
    if refusals := view.own.refusals:
        command = command_line(["vcon-conformance", "explain", refusals[0].vectors[0], folder])
        yield from ("", style(f"To see what happened to one: {command}"))
    for gap in view.gaps:
        yield from ("", *whole_gap(view, gap, folder, style))
    if view.claims.received:
        yield from ("", *received.by_section(view, style), "")
        return
    yield from ("", *counts.by_section(implementation, style))
    yield from ("", *counts.by_operation(implementation, style), *counts.layouts(implementation, style), "")
    if chosen := view.run.header.selection.profile:
        yield from (*profile.render(PROFILES[chosen], view, style), "")


def _hints(views: Sequence[View], folder: Path, style: Style) -> Iterator[str]:
    """How to see what was left out. A path is never broken, so one that is too long is only referred to."""
    results = f"Results: {folder / SUMMARY_NAME}"
    start = "  vcon-conformance explain"
    commands = (f"{start} GAP|HARM|FAMILY {command_line([folder])}", f"{start} GAP {command_line([folder])}")
    whole = (view for view in views if not view.is_partial)
    if role := next((each.role for view in whole for each in view.roles if each.verdict == "incomplete"), None):
        yield style.fit(f"`explain {role} FOLDER` lists what an incomplete role still needs.", "dim")
    if any(view.gaps for view in views):
        yield from style.wrap(_LEGEND_OF_RECEIVED if views[0].claims.received else _LEGEND, "dim")
        yield from style.wrap("--verbose prints everything. For one gap with its evidence, or a whole list:", "dim")
        yield style.fit(next(filter(style.fits, commands), f"{start} GAP FOLDER"))
    else:
        yield style.fit("--verbose prints everything.", "dim")
    yield style.fit(results if style.fits(results) else f"Results: …/{folder.name}/{SUMMARY_NAME}")


class _Overview:
    """The short report on one implementation. `count` says how many entries each of its lists may have."""

    def __init__(self, view: View, style: Style, is_alone: bool) -> None:
        self._view, self._style, self._is_alone = view, style, is_alone
        self._harmful = [gap for gap in view.urgent_gaps if gap.harm != "leniency"]

    def roles(self, count: int) -> Iterator[str]:
        view, style = self._view, self._style
        if self._is_alone:
            yield style.fit(_heading(view), "bold")
        else:
            yield verdict_line([view], style)
        alike: dict[str, list[str]] = defaultdict(list)
        tested = [] if view.is_only_own else view.tested_drafts
        for draft in tested:
            alike[standing_in_words(view, draft)].append(draft)
        shown = list(alike.items())[: max(count, 1)]
        for words, drafts in shown:
            figure = "" if drafts[1:] else detection_in_words(view, drafts[0])
            yield from style.wrap(f"  {', '.join(drafts)}: {words}{figure}", indent=4, most=count + 1)
        if count and (others := len(tested) - sum(len(drafts) for _, drafts in shown)):
            yield style.fit(f"  and {counted(others, 'more draft')}", "dim")
        for note in list(scope_notes(view))[: count + 2]:
            yield from style.wrap(note, _colour_of_notes(view), indent=2, most=3)

    def details(self, layout: _Layout, count: int) -> list[str]:
        lines = list(self._worst_only(count) if layout == "worst only" else self._by_harm(count))
        if layout == "with tables" and self._table:
            lines += [*[""] * bool(lines), *self._table]
        elif self._view.run.header.selection.profile:
            # The last line of a checklist sums it up.
            lines += self._table[-1:]
        return lines if self._is_alone or not lines else [self._style.fit(_heading(self._view), "bold"), *lines]

    def _by_harm(self, count: int) -> Iterator[str]:
        chosen = sorted(self._harmful[:count], key=worst_first)
        for harm in HARMS:
            if gaps := [gap for gap in self._harmful if gap.harm == harm]:
                shown = [gap for gap in chosen if gap.harm == harm]
                left_out = len(gaps) - len(shown)
                yield from self._harm_heading(harm, gaps, f", {left_out:,} not shown" if left_out else "")
                yield from (line for gap in shown for line in self._gap(gap))
        yield from self._leniency(count)

    def _harm_heading(self, harm: Harm, gaps: list[Gap], remark: str) -> list[str]:
        figures = counted(len(gaps), "gap") + remark
        return self._style.wrap(f"{harm}: {MEANINGS[harm]} ({figures})", "bold", indent=2)

    def _gap(self, gap: Gap) -> list[str]:
        # The room for a title is counted in characters, so a narrow terminal gives it more lines.
        return short_gap(gap, self._style, max(160 // self._style.width, 2), self._view.tested_drafts[0])

    def _leniency(self, count: int) -> Iterator[str]:
        view, style = self._view, self._style
        if gaps := [gap for gap in view.gaps if gap.harm == "leniency"]:
            errors = sum(gap.severity == "error" for gap in gaps)
            yield from self._harm_heading("leniency", gaps, f", {counted(errors, 'error')}" if errors else "")
        for family in (each for each in view.families if each.harm == "leniency"):
            if len(family.gaps) == 1 and count >= len(self._harmful):
                yield from self._gap(next(gap for gap in gaps if gap.id in family.gaps))
            else:
                yield from style.wrap(f"  {family.words}", indent=4, tail=f"clears {family.clears:,}  {family.key}")

    def worst(self, count: int) -> Iterator[str]:
        """Without a heading for each harm, all errors come before the warnings."""
        shown = sorted(self._harmful[:count], key=lambda gap: (gap.severity != "error", worst_first(gap)))
        return (line for gap in shown for line in short_gap(gap, self._style, draft=self._view.tested_drafts[0]))

    def _worst_only(self, count: int) -> Iterator[str]:
        view, style, shown = self._view, self._style, self._harmful[:count]
        yield from self.worst(count)
        if count and (rest := Counter(gap.harm for gap in view.gaps if gap not in shown)):
            yield style.fit(f"  not shown: {', '.join(f'{number:,} {harm}' for harm, number in rest.items())}", "dim")

    @cached_property
    def _table(self) -> list[str]:
        view, style = self._view, self._style
        if chosen := view.run.header.selection.profile:
            return list(profile.render(PROFILES[chosen], view, style, is_short=True))
        if view.claims.received:
            return list(received.by_section(view, style))
        if view.is_only_own:
            return []
        return [line for draft in view.tested_drafts[:1] for line in counts.by_chapter(view, draft, style)]
