"""JSON Pointers (RFC 6901)."""

from collections.abc import Iterable
from typing import Any

Steps = tuple[str | int, ...]


def escape(name: str) -> str:
    return name.replace("~", "~0").replace("/", "~1")


def join(steps: Iterable[str | int]) -> str:
    return "".join(f"/{escape(str(step))}" for step in steps)


def split(pointer: str) -> list[str]:
    if "~" not in pointer:
        return pointer.split("/")[1:]
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def steps_of(pointer: str) -> Steps:
    """The same with each index as a number."""
    return tuple(int(step) if step.isdecimal() else step for step in split(pointer))


def holder(pointer: str) -> str:
    """The pointer of the object or array that holds this place."""
    return pointer.rpartition("/")[0]


def generalise(pointer: str) -> str:
    """With `*` for each index."""
    return "/".join("*" if step.isdecimal() else step for step in pointer.split("/"))


def resolve(document: Any, pointer: str, default: Any = None) -> Any:
    for step in split(pointer):
        if isinstance(document, dict) and step in document:
            document = document[step]
        elif isinstance(document, list) and step.isdecimal() and int(step) < len(document):
            document = document[int(step)]
        else:
            return default
    return document


def contains(outer: str, inner: str) -> bool:
    """Whether `inner` points at `outer` or at something inside it."""
    return inner == outer or inner.startswith(outer + "/")
