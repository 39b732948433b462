"""The impact of a file of changes, as data, text and Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from conformance.editors.impact.documents import Affected, Effects
from conformance.editors.impact.implementations import HARMFUL, RESPONSES, Reaction, TriedImplementation
from conformance.reports import markdown
from conformance.reports.style import Style
from conformance.util.text import counted, printable
from conformance.vectors.excerpt import excerpt

FORMAT, VERSION = "vcon-conformance-impact", 1
_KINDS = {
    "become_invalid": "break",
    "further_errors": "further error",
    "newly_warned": "new warning",
    "become_valid": "become valid",
}


class Impact(Struct, frozen=True):
    format: str
    version: int
    name: str
    base: str
    # The new label, if there is one.
    syntax: str | None
    changes: list[str]
    # The rules across parameters that are no longer checked, each with the changed parameter that it reads.
    unchecked: dict[str, str]
    vectors: Effects
    # The text of each vector that is given as an example, by its id.
    examples: dict[str, str]
    corpus: Effects | None
    # A line for each reason why part of the corpus was not judged.
    passed_over: list[str]
    implementations: list[TriedImplementation]
    # The changes that give no new valid shape to try an implementation on, such as a stricter rule.
    without_shape: list[str]
    # The built-in adapters that claim a revision with the base's label, if none was named.
    untried: list[str]


class RuleRow(NamedTuple):
    effect: str
    rule: str
    vectors: list[Affected]
    documents: list[Affected]


def rule_rows(vectors: Effects, corpus: Effects | None) -> list[RuleRow]:
    """A row for each effect and rule, the widest first. In each list, those that fewest other rules touch are first."""
    rows = []
    for field, effect in _KINDS.items():
        found: dict[str, tuple[list[Affected], list[Affected]]] = defaultdict(lambda: ([], []))
        for side, effects in enumerate((vectors, corpus or Effects())):
            for affected in sorted(getattr(effects, field), key=lambda each: len(each.rules)):
                for rule in affected.rules:
                    found[rule][side].append(affected)
        own = (RuleRow(effect, rule, *lists) for rule, lists in found.items())
        # An invalid vector's further error says nothing that a valid one's first does not.
        own = (row for row in own if row.documents or field != "further_errors")
        rows += sorted(own, key=lambda row: (-len(row.documents), -len(row.vectors), row.rule))
    return rows


def _headline(impact: Impact) -> str:
    label = f" The label {impact.syntax} is left aside in the counts." if impact.syntax else ""
    return f"{impact.name} makes {counted(len(impact.changes), 'change')} to {impact.base}.{label}"


def _share(part: int, whole: int) -> str:
    """A share that reads as 0% or 100% only if it is so."""
    percent = 100 * part / whole
    return "under 1%" if 0 < percent < 1 else "over 99%" if 99 < percent < 100 else f"{percent:.0f}%"


def _summary(effects: Effects, noun: str) -> str:
    def told(count: int, singular: str, plural: str) -> str:
        return f"{count:,} {singular if count == 1 else plural}"

    def mending(affected: list[Affected]) -> str:
        is_tried = affected and affected[0].mended is not None
        return f", and migrate mends {sum(bool(each.mended) for each in affected):,} of those" if is_tried else ""

    broken, valid, invalid = effects.become_invalid, effects.valid_before, effects.documents - effects.valid_before
    sentences = [f"No {noun} is valid under the base."]
    if valid:
        share = f" ({_share(len(broken), valid)})" if broken else ""
        sentences = [
            f"Of {counted(valid, f'valid {noun}')}, {told(len(broken), 'breaks', 'break')}{share}{mending(broken)}."
        ]
    if invalid:
        worse = f" and {told(len(effects.further_errors), 'gets', 'get')} a further error" * bool(
            effects.further_errors
        )
        healed = told(len(effects.become_valid), "becomes", "become")
        sentences.append(f"Of {counted(invalid, 'invalid one')}, {healed} valid{worse}.")
    if warned := effects.newly_warned:
        sentences.append(f"In all, {told(len(warned), 'gets', 'get')} a new warning{mending(warned)}.")
    return " ".join(sentences)


def _summaries(impact: Impact) -> Iterator[tuple[str, str]]:
    yield "Vectors", _summary(impact.vectors, "vector")
    yield "Corpus", _summary(impact.corpus, "document") if impact.corpus else "None was given; name one with --corpus."
    if impact.corpus and (refused := impact.corpus.without_step):
        cause = f"migrate has no step from {' or '.join(sorted(refused))} to {impact.base}"
        yield "Not mended", f"{cause}, and so refuses {sum(refused.values()):,} of the affected documents."
    for parameter in dict.fromkeys(impact.unchecked.values()):
        rules = ", ".join(rule for rule, changed in impact.unchecked.items() if changed == parameter)
        yield "No longer checked", f"{rules}, after the change to {parameter}."


def _table(impact: Impact, rows: list[RuleRow]) -> tuple[list[str], list[list[str]]]:
    """The headings and cells of the table of rules. The example is a vector, if the rule touches any."""
    cells = []
    for row in rows:
        mended = "" if row.effect == "become valid" else f"{sum(bool(each.mended) for each in row.documents):,}"
        counts = [f"{len(row.documents):,}", mended] if impact.corpus else []
        cells.append([row.effect, row.rule, f"{len(row.vectors):,}", *counts, (row.vectors or row.documents)[0].source])
    return ["effect", "rule", "vectors", *(("corpus", "mended") if impact.corpus else ()), "such as"], cells


def _label(tried: TriedImplementation) -> str:
    return f"{tried.name.removesuffix(f'-{tried.version}')} {tried.version}".strip()


def _tally(tried: TriedImplementation) -> str:
    counts = ((response, sum(each.response == response for each in tried.reactions)) for response in RESPONSES)
    told = ", ".join(
        f"{'is inconclusive on' if name == 'inconclusive' else name} {counted(count, 'change')}"
        for name, count in counts
        if count
    )
    return f"not tried: {tried.not_tried}" if tried.not_tried else told or "has no new shape to be tried on"


def _caveats(tried: TriedImplementation, base: str) -> str:
    sentences = (
        f"It does not claim {base}, so the changes were made to {tried.tried_on}." * bool(tried.tried_on),
        f"These do not apply to {tried.tried_on}: {'; '.join(tried.unfit)}." * bool(tried.unfit),
        f"Its further ways were not tried: {', '.join(tried.ways)}." * bool(tried.ways),
    )
    return " ".join(filter(None, sentences))


def _evidence(reaction: Reaction) -> str:
    if not (difference := reaction.difference):
        sent = excerpt(reaction.document.encode(), reaction.pointer)
        return f"{reaction.operation} of {sent} gives: {reaction.message}"
    sent, returned = (value or "nothing" for value in (difference.sent, difference.returned))
    return f"{difference.pointer}: sent {sent}, got back {returned}" + ", as under the base" * reaction.as_in_base


def _without_shape(impact: Impact) -> str:
    return f"No new shape was there to try for: {'; '.join(impact.without_shape)}." if impact.without_shape else ""


def _untried(impact: Impact) -> str:
    claiming = (
        f"These have the label of {impact.base}: {', '.join(impact.untried)}."
        if impact.untried
        else f"No built-in adapter has the label of {impact.base}."
    )
    return f"None was named. {claiming}"


def as_text(impact: Impact, style: Style, most: int | None) -> Iterator[str]:
    """Each list has at most `most` entries. Without that bound, each example comes with its whole document."""
    yield from style.wrap(_headline(impact), "bold")
    for title, summary in _summaries(impact):
        yield from style.wrap(f"{title}: {summary}", indent=2)
    yield from (style.fit(f"  {line}") for line in impact.passed_over[:most])
    if rows := rule_rows(impact.vectors, impact.corpus):
        (_, _, *headings), cells = _table(impact, rows[:most])
        for effect, own in groupby(cells, lambda row: row[0]):
            table = [[f"{effect} by", *headings], *(row[1:] for row in own)]
            yield from ("", *style.table(f"<{'>' * (len(headings) - 1)}<", table, fit=most is not None))
        yield from _left_out(len(rows), most, "rule", style)
    for name, text in impact.examples.items() if most is None else ():
        yield from ("", style(f"  {name}", "dim"), style(f"  {text}"))
    yield ""
    if not impact.implementations:
        yield from style.wrap(f"Implementations: {_untried(impact)}", indent=2)
    for tried in impact.implementations:
        yield from style.wrap(f"{_label(tried)} {_tally(tried)}", "bold", indent=2, most=3)
        if caveats := _caveats(tried, impact.base):
            yield from style.wrap(f"  {caveats}", "dim", indent=2, most=4 if most else 20)
        shown = [each for each in tried.reactions if each.response in (*HARMFUL, "inconclusive")]
        for reaction in sorted(shown, key=lambda each: RESPONSES.index(each.response))[:most]:
            colour = "error" if reaction.response in HARMFUL else "dim"
            yield style.fit(f"  {reaction.response}: {reaction.change}", colour)
            yield from style.wrap(f"    {_evidence(reaction)}", indent=4, most=2 if most else 20)
            yield from [style(f"    {reaction.document}", "dim")] * (most is None)
        yield from _left_out(len(shown), most, "change", style)
    yield from style.wrap(_without_shape(impact), "dim", indent=2, most=2 if most else 20)
    if most is not None and (rows or any(tried.reactions for tried in impact.implementations)):
        yield from ("", style.fit("--verbose and --format markdown have the whole document of each example.", "dim"))


def _left_out(count: int, most: int | None, noun: str, style: Style) -> Iterator[str]:
    if most is not None and count > most:
        yield style(f"  … and {counted(count - most, f'more {noun}')}", "dim")


def as_markdown(impact: Impact) -> Iterator[str]:
    text, code = markdown.text, markdown.code
    yield from (f"# The impact of {text(impact.name)}", "", f"The revision {text(_headline(impact))}", "")
    yield from (f"{number}. {code(title)}" for number, title in enumerate(impact.changes, 1))
    yield from ("", "## Documents", "")
    yield from (f"- **{title}:** {text(summary)}" for title, summary in _summaries(impact))
    yield from (f"- {text(line)}" for line in impact.passed_over)
    if rows := rule_rows(impact.vectors, impact.corpus):
        headings, cells = _table(impact, rows)
        coded = ([effect, code(rule), *counts, code(example)] for effect, rule, *counts, example in cells)
        yield from ("", *markdown.table([heading.capitalize() for heading in headings], coded))
    for row in (row for row in rows if row.vectors and row.vectors[0].source in impact.examples):
        name, pointer = row.vectors[0].source, row.vectors[0].rules[row.rule]
        yield from ("", f"{code(row.rule)}{f' at {code(pointer)}' if pointer else ''}, in the vector {code(name)}:")
        yield from _fenced(impact.examples[name])
        yield from ("", f"In the corpus, see {code(row.documents[0].source)}.") if row.documents else ()
    yield from ("", "## Implementations", "")
    yield from _matrix(impact.implementations, impact.base) if impact.implementations else [text(_untried(impact))]
    yield from ("", text(_without_shape(impact))) if impact.without_shape else ()
    for tried in impact.implementations:
        for reaction in (each for each in tried.reactions if each.response in (*HARMFUL, "inconclusive")):
            yield from ("", f"### {text(_label(tried))} {reaction.response}: {code(reaction.change)}", "")
            yield from (code(_evidence(reaction)), *_fenced(reaction.document))


def _matrix(implementations: list[TriedImplementation], base: str) -> Iterator[str]:
    tried = [each for each in implementations if each.reactions]
    responses = [{reaction.change: reaction.response for reaction in each.reactions} for each in tried]
    changes = dict.fromkeys(change for each in responses for change in each)
    rows = ([markdown.code(change), *(each.get(change, "–") for each in responses)] for change in changes)
    yield from (
        (*markdown.table(["Change", *(markdown.text(_label(each)) for each in tried)], rows), "") if tried else ()
    )
    for each in implementations:
        told = f"{_tally(each)}. {_caveats(each, base)}".rstrip()
        yield f"- **{markdown.text(_label(each))}** {markdown.text(told)}"


def _fenced(document: str) -> tuple[str, ...]:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+", document)), 0)
    return "", f"{fence}json", printable(document), fence
