"""A run against a baseline, as a job summary: what has changed, and the whole report folded into one line."""

from collections.abc import Iterator

from conformance.reports import markdown
from conformance.reports import news as words
from conformance.reports.cases import line
from conformance.reports.markdown import code, table, text
from conformance.results.gating.gate import Gate, GateResult
from conformance.results.gating.news import News
from conformance.util.text import counted, shorten

# For each topic: how many regressions come with their evidence, and how many further changes get a row.
_IN_FULL = 5
_ROWS = 100
_INPUT = 1500


def render(outcome: GateResult) -> str:
    mark, topics = "✅" if outcome.passes else "❌", words.by_topic(outcome)
    lines = [f"# {mark} {text(words.verdict_of(outcome))}", ""]
    lines += (each for topic, told in topics.items() if told[0][1].is_regression for each in _topic(outcome, told))
    if lost := words.all_departures(outcome):
        lines += [f"## {words.departures_heading(outcome)}", ""]
        lines += [*table(["Departure"], ([text(each)] for each in lost[:_ROWS])), ""]
    lines += (each for topic, told in topics.items() if not told[0][1].is_regression for each in _topic(outcome, told))
    lines += (part for remark in words.remarks(outcome) for part in (text(remark), ""))
    if not outcome.passes or topics or outcome.is_stale:
        update = code("vcon-conformance baseline RESULTS --output BASELINE")
        lines += [f"To accept these changes, run {update} on this run's results.", ""]
    page = markdown.within("\n".join(lines) + "\n", markdown.LIMIT // 2)
    page += f"<details><summary>{words.known_line(outcome)} Open for the roles and every gap.</summary>\n\n"
    closing = "\n</details>\n"
    room = markdown.LIMIT - len(page.encode()) - len(closing)
    return page + markdown.render([gate.view for gate in outcome.gates], room) + closing


def _topic(outcome: GateResult, told: list[words.Told]) -> Iterator[str]:
    first = told[0][1]
    in_full = _IN_FULL if first.is_regression else 0
    yield from (f"## {words.HEADINGS[first.topic]}", "")
    for gate, news in told[:in_full]:
        yield from _in_full(gate, news, f"{gate.view.label}: " * bool(outcome.gates[1:]))
    if listed := told[in_full : in_full + _ROWS]:
        yield from table(["Implementation", "Section", "Harm", "Gap", "Vectors"], (_row(*each) for each in listed))
        yield ""
    if rest := told[in_full + _ROWS :]:
        yield from (f"And {text(words.the_rest(rest))}.", "")


def _in_full(gate: Gate, news: News, owner: str) -> Iterator[str]:
    gap, example = news.gap, gate.example_of(news)
    yield from (f"### {text(owner + shorten(gap.message, 200))}", "")
    reach = counted(len(news.vectors), "vector")
    yield from (f"In {gap.operation} at {markdown.place(gap)}: {gap.harm}, on {reach}. Gap {code(gap.id)}.", "")
    shown = [*words.evidence(gate, news, example), f"repeat  {words.repeat_command(gate, news, example)}"]
    if (data := example.sent.data) and len(data) <= _INPUT and not example.sent.digest:
        shown += ["input", *(f"  {each}" for each in data.decode(errors="backslashreplace").splitlines())]
    yield from markdown.code_block(list(map(line, shown)), "diff")
    yield ""


def _row(gate: Gate, news: News) -> list[str]:
    gap = news.gap
    what = f"{text(shorten(f'{gap.operation}: {gap.message}', 400))} {code(gap.id)}"
    return [text(gate.view.label), markdown.place(gap), gap.harm or "", what, f"{len(news.vectors):,}"]
