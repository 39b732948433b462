"""The words for results and their scope that several formats share."""

from collections.abc import Iterator

from conformance.judge.faults import Difference
from conformance.reports import own, received
from conformance.results.gaps import Gap
from conformance.results.view import View
from conformance.util.text import printable, shorten

_LINE = 2000


def line(text: str) -> str:
    return printable(shorten(text, _LINE))


def scope_notes(view: View) -> Iterator[str]:
    """What a reader of the verdict has to know: whether the run was resumed, and what became of further vectors."""
    if view.claims.received:
        yield from received.notes(view.claims.received)
    if view.run.header.resumed:
        yield "This run was interrupted and resumed, so it gives no statement."
    yield from own.notes(view.own)


def elsewhere(gap: Gap) -> str:
    """The other drafts and operations in which a gap shows."""
    operations: dict[str, list[str]] = {}
    for place in gap.places[1:]:
        operations.setdefault(place.draft, []).append(place.operation)
    return "; ".join(f"{draft} {', '.join(names)}" for draft, names in operations.items())


def quoted_lines(finding: str, answer: str) -> Iterator[str]:
    """What the validator said of the output, and what the implementation said."""
    for label, text in (("finding", finding), ("said", " ".join(answer.split()))):
        yield from [f"{label:8}{shorten(text, 300)}"] * bool(text)


def diff_lines(difference: Difference) -> list[str]:
    sides = ("-", difference.sent), ("+", difference.returned)
    return [line(f"{sign} {difference.pointer}: {'(absent)' if value is None else value}") for sign, value in sides]
