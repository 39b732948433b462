"""The changes that make one vector from another."""

import copy
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from conformance.util import pointers


@dataclass(frozen=True)
class Literal:
    """A value spelt exactly so, such as `1e3` or `"\\u00e9"`."""

    text: str


@dataclass(frozen=True)
class Edit:
    pointer: str
    on_document: Callable[[Any], object] | None = None
    on_bytes: Callable[[bytes], bytes] | None = None


def put(pointer: str, value: object) -> Edit:
    """Set a member or an element. The index one past the end appends."""

    def apply(document: Any) -> Any:
        parent, key = _parent(document, pointer)
        if isinstance(parent, list) and key == len(parent):
            parent.append(None)
        parent[key] = copy.deepcopy(value)
        return document

    return Edit(pointer, apply)


def drop(pointer: str) -> Edit:
    def apply(document: Any) -> Any:
        parent, key = _parent(document, pointer)
        del parent[key]
        return document

    return Edit(pointer, apply)


def rename(pointer: str, name: str) -> Edit:
    """Give a member another name. The edit points at the new one."""

    def apply(document: Any) -> Any:
        parent, key = _parent(document, pointer)
        parent[name] = parent.pop(key)
        return document

    return Edit(pointers.join([*pointers.split(pointer)[:-1], name]), apply)


def become(document: object, pointer: str = "") -> Edit:
    """Replace the whole document, as signing does."""
    return Edit(pointer, lambda _: copy.deepcopy(document))


def rewrite(change: Callable[[bytes], bytes], pointer: str = "") -> Edit:
    """Change the serialised bytes. Vectors made from this one do not inherit the change."""
    return Edit(pointer, on_bytes=change)


def serialise(document: object, rewrites: Iterable[Callable[[bytes], bytes]] = ()) -> bytes:
    """One line of UTF-8 with the separators `, ` and `: `, and a final newline."""
    literals: list[str] = []

    def mark(literal: Literal) -> str:
        literals.append(literal.text)
        return f"@literal-{len(literals) - 1}@"

    text = json.dumps(document, ensure_ascii=False, allow_nan=False, default=mark)
    for number, literal in enumerate(literals):
        text = text.replace(f'"@literal-{number}@"', literal)
    data = f"{text}\n".encode()
    for change in rewrites:
        data = change(data)
    return data


def _parent(document: Any, pointer: str) -> tuple[Any, Any]:
    *path, last = pointers.split(pointer)
    for step in path:
        document = document[int(step) if isinstance(document, list) else step]
    return document, int(last) if isinstance(document, list) else last
