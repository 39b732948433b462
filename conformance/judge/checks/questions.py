"""`read`: the answer to a question is the one that the vector states. docs/operations.md has the questions."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from conformance.documents.opaque import identical
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault
from conformance.judge.output import difference_of
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, parse

# An instant has to be nearer than this, which a clock type that cuts off after milliseconds still is.
_MILLISECOND = Decimal("0.001")

# The questions that are a gap for each value of an argument. Any other is one feature wherever it is asked.
_SPLIT_BY = {"transfer": "name", "value": "name", "find": "at"}

Comparison = Callable[[Any, Any], bool]


def check_read(exchange: Exchange) -> list[Fault]:
    vector, draft = exchange.vector, exchange.draft
    if vector.facts and "question" in vector.arguments:
        question, right = str(vector.arguments["question"]), vector.facts[0].one_of
        section, pointer, severity = vector.section, vector.pointer, vector.severity
    else:
        # A vector without a question of its own is asked for its uuid.
        question, right = "uuid", (pointers.resolve(parse(exchange.sent)[0], "/uuid"),)
        section, pointer = draft.locate("/uuid").section, "/uuid"
        # A large vector may be refused, and not misread.
        severity = "error" if vector.recipe else vector.severity
    pattern = draft.pattern(pointer)
    try:
        answer, _ = parse(exchange.returned)
    except (NotJson, LimitError):
        shown = difference_of(pointer, right[0], exchange.returned.decode(errors="replace"))
        return [
            Fault("writes-invalid", severity, section, pattern, "read.no-json", ("read.no-json",), difference=shown)
        ]
    if any(_COMPARISONS.get(question, identical)(each, answer) for each in right):
        return []
    argument = _SPLIT_BY.get(question)
    details = {"name": str(vector.arguments[argument]).removeprefix("/")} if argument else {}
    code, shown = f"read.{question}", difference_of(pointer, right[0], answer)
    return [Fault("data-changed", severity, section, pattern, code, (code, *details.values()), details, None, shown)]


def _same_letters(right: Any, answer: Any) -> bool:
    return isinstance(answer, str) and answer.lower() == str(right).lower()


def _same_instant(right: Any, answer: Any) -> bool:
    return type(answer) in (int, float) and abs(Decimal(repr(answer)) - Decimal(repr(right))) < _MILLISECOND


def _same_value(right: Any, answer: Any) -> bool:
    """A date can be spelt otherwise, and an empty value stands for none."""
    if right is None:
        return answer in (None, "", [], {})
    return instant(answer) == moment if (moment := instant(right)) else identical(right, answer)


def _same_members(right: Any, answer: Any) -> bool:
    """The same elements in any order. Those of a right answer are all different."""
    is_as_long = isinstance(answer, list) and len(answer) == len(right)
    return is_as_long and all(any(identical(wanted, found) for found in answer) for wanted in right)


def _in_order(same: Comparison) -> Comparison:
    return lambda right, answer: (
        isinstance(answer, list) and len(answer) == len(right) and all(map(same, right, answer))
    )


def _same_event(right: Any, answer: Any) -> bool:
    return (
        isinstance(answer, dict)
        and _same_instant(right["time"], answer.get("time"))
        and all(identical(right.get(name), answer.get(name)) for name in ("type", "party", "button"))
    )


# The answers to all other questions have to be equal as JSON.
_COMPARISONS: dict[str, Comparison] = {
    "uuid": _same_letters,
    "value": _same_value,
    "instant": _same_instant,
    "body": _same_letters,
    "parties": _same_members,
    "channels": _in_order(_same_members),
    "event": _same_event,
    "dialogs": _same_members,
    "related": _same_members,
    "events": _in_order(_same_instant),
    "sessions": _same_members,
    "contributors": _same_members,
}
