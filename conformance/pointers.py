"""JSON Pointers (RFC 6901)."""

from collections.abc import Iterable

Steps = tuple[str | int, ...]


def escape(name: str) -> str:
    return name.replace("~", "~0").replace("/", "~1")


def join(steps: Iterable[str | int]) -> str:
    return "".join(f"/{escape(str(step))}" for step in steps)


def split(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def contains(outer: str, inner: str) -> bool:
    """Whether `inner` points at `outer` or at something inside it."""
    return inner == outer or inner.startswith(outer + "/")
