"""Annotations for GitHub Actions, as workflow commands: what has changed since a baseline, or else the worst gaps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conformance.reports import news as words
from conformance.results.gating.gate import GateResult
from conformance.results.view import View
from conformance.util.text import printable, shorten

# GitHub shows ten annotations of each level for a step, and the runner adds an error of its own to one that fails.
_MOST = 9
# The runner cuts a message after 4,096 UTF-16 code units, and a title can have 255 characters.
_MESSAGE_BYTES = 4096
_TITLE = 120
_LINE = 600


class Annotation(NamedTuple):
    level: str
    title: str
    lines: Sequence[str]


def render(views: Sequence[View], outcome: GateResult | None = None) -> str:
    found = list(_changes(outcome) if outcome else _errors(views))
    commands: list[str] = []
    for level in ("error", "warning", "notice"):
        own = [each for each in found if each.level == level]
        if own[_MOST:]:
            rest = own[_MOST - 1 :]
            titles = [f"{each.title}: {each.lines[0]}" for each in rest]
            own[_MOST - 1 :] = [Annotation(level, f"{len(rest):,} more, which the job summary lists", titles)]
        commands += map(_command, own)
    return "".join(commands)


def _changes(outcome: GateResult) -> Iterator[Annotation]:
    # What is no gap is rare and would be crowded out, so it comes first.
    for gate in outcome.gates:
        if lost := list(words.departures(gate)):
            yield Annotation("error", f"{gate.view.label} departs from the baseline", lost)
    yield Annotation("notice", words.verdict_of(outcome), [words.known_line(outcome), *words.remarks(outcome)])
    for topic, told in words.by_topic(outcome).items():
        for gate, news in told:
            title, lines = f"{topic.capitalize()} in {gate.view.label}", [words.headline(news.gap)]
            if not news.is_fix:
                example = gate.example_of(news)
                lines += [*words.evidence(gate, news, example), f"repeat  {words.repeat_command(gate, news, example)}"]
            yield Annotation("error" if news.is_regression else "notice" if news.is_fix else "warning", title, lines)


def _errors(views: Sequence[View]) -> Iterator[Annotation]:
    yield from (Annotation("error", f"no whole verdict on {v.label}", v.shortfalls) for v in views if v.shortfalls)
    ranked = ((rank, view, gap) for view in views for rank, gap in enumerate(view.urgent_gaps))
    for _, view, gap in sorted(ranked, key=lambda each: each[0]):
        if gap.severity == "error":
            yield Annotation("error", f"{gap.harm} in {view.label}", [words.headline(gap), f"repeat  {gap.command}"])


def _command(annotation: Annotation) -> str:
    text = "\n".join(shorten(printable(each), _LINE) for each in annotation.lines).encode()
    if len(text) > _MESSAGE_BYTES:
        text = text[: _MESSAGE_BYTES - 4].rpartition(b"\n")[0] + "\n…".encode()
    title = _escaped(shorten(printable(annotation.title), _TITLE)).replace(":", "%3A").replace(",", "%2C")
    return f"::{annotation.level} title={title}::{_escaped(text.decode())}\n"


def _escaped(text: str) -> str:
    """As actions/toolkit does. Printable text has no carriage return."""
    return text.replace("%", "%25").replace("\n", "%0A")
