"""Finding the object that a question of `read` is about."""

from typing import Any


def object_at(loaded: object, at: str) -> Any:
    """Follow a JSON Pointer through the library's own attributes and lists."""
    found: Any = loaded
    for step in at.split("/")[1:]:
        found = found[int(step)] if step.isdigit() else getattr(found, step)
    return found
