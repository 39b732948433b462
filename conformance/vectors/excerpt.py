"""The part of a vector that a pointer is about."""

from collections.abc import Iterator
from typing import Any

from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, parse
from conformance.util.text import quote, shorten


def excerpt(data: bytes, pointer: str) -> str:
    """The pointer with its value. With `*` for indices, the last place that fits."""
    try:
        document, _ = parse(data)
    except (NotJson, LimitError):
        return ""
    if not pointer:
        return "" if isinstance(document, dict) else shorten(quote(document), 100)
    places = list(_places(document, pointers.split(pointer), ""))
    return places[-1] if places else f"{pointer}: (absent)"


def _places(value: Any, steps: list[str], at: str) -> Iterator[str]:
    if not steps:
        yield f"{at}: {quote(value, 110)}"
        return
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        if steps[0] in ("*", str(key)):
            yield from _places(member, steps[1:], f"{at}/{key}")
