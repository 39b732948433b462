"""The ways in which an index goes wrong, which are the same for every parameter."""

from vectors.source.case import Case
from vectors.source.edits import put


def bad_index(twin: Case, name: str, pointer: str, count: int, *, can_be_array: bool = False) -> None:
    """Faults in the single index at `pointer`, into an array of `count`. `name` starts the ids of vectors and rules."""
    faults: list[tuple[str, str, str, object]] = [
        ("past-end", "range", "One past the last index", count),
        ("negative", "type", "A negative index", -1),
        ("string", "type", "An index in a string", "0"),
        ("boolean", "type", "False for index 0", False),
        ("fraction", "type", "A fractional index", 0.5),
    ]
    if not can_be_array:
        faults.append(("array", "type", "A list of one index", [0]))
    for slug, rule, summary, value in faults:
        twin.invalid(f"{name}.{slug}", f"{name}.{rule}", summary, put(pointer, value))


def bad_entry(twin: Case, name: str, pointer: str, count: int) -> None:
    """The same for one entry of a flat list of indices."""
    for slug, rule, summary, value in (
        ("past-end", "range", "An index past the end in the list", count),
        ("negative", "type", "A negative index in the list", -1),
        ("string", "type", "An index in a string in the list", "0"),
        ("nested", "type", "A list within the list", [0]),
        ("null", "type", "A null in the list", None),
    ):
        twin.invalid(f"{name}.array.{slug}", f"{name}.{rule}", summary, put(pointer, value))
