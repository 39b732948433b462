"""Comparing values that the format does not look into: bodies and unknown parameters."""

from decimal import Decimal
from typing import Any

from msgspec.json import encode

from conformance.util.pointers import Steps

ABSENT: Any = object()


def identical(sent: Any, returned: Any) -> bool:
    """Equal as JSON: member order and the spelling of numbers are free, and `true` is not 1."""
    if type(sent) is dict and type(returned) is dict:
        return _same_bytes(sent, returned) or (
            sent.keys() == returned.keys() and all(identical(sent[name], returned[name]) for name in sent)
        )
    if type(sent) is list and type(returned) is list:
        return _same_bytes(sent, returned) or (len(sent) == len(returned) and all(map(identical, sent, returned)))
    if type(sent) is type(returned):
        return bool(sent == returned)
    # A float stands for the shortest decimal that names it, which is how 1e22 comes back as an integer.
    return {type(sent), type(returned)} == {int, float} and Decimal(repr(sent)) == Decimal(repr(returned))


def is_rearranged(sent: Any, returned: Any) -> bool:
    """Equal down to the type of each number, with only the order of members free."""
    return bool(sent == returned) and encode(sent, order="sorted") == encode(returned, order="sorted")


def _same_bytes(sent: Any, returned: Any) -> bool:
    # Python's own comparison is quick, but takes True for 1.
    return bool(sent == returned) and encode(sent) == encode(returned)


def first_difference(sent: Any, returned: Any) -> tuple[Steps, Any, Any]:
    """The path to a place where two values differ, and what each has there."""
    steps: list[str | int] = []
    # DeepDiff is slow on large values, so it gets only the innermost container that holds the difference.
    while (step := _first_differing_container(sent, returned)) is not None:
        steps.append(step)
        sent, returned = sent[step], returned[step]
    if type(sent) is not type(returned) or type(sent) not in (dict, list):
        return tuple(steps), sent, returned

    from deepdiff.diff import DeepDiff
    from deepdiff.helper import notpresent

    # The defaults would skip names that start with two underscores and blur heavy loss into one change.
    tree = DeepDiff(
        sent,
        returned,
        view="tree",
        ignore_private_variables=False,
        threshold_to_diff_deeper=0,
        zip_ordered_iterables=True,
    )
    for levels in tree.values():
        for level in levels:
            before, after = (ABSENT if value is notpresent else value for value in (level.t1, level.t2))
            if not identical(before, after):
                return (*steps, *level.path(output_format="list")), before, after
    return tuple(steps), sent, returned


def _first_differing_container(sent: Any, returned: Any) -> str | int | None:
    if type(sent) is type(returned) is dict and sent.keys() == returned.keys():
        keys: Any = sent
    elif type(sent) is type(returned) is list and len(sent) == len(returned):
        keys = range(len(sent))
    else:
        return None
    step: str | int = next(key for key in keys if not identical(sent[key], returned[key]))
    return step if type(sent[step]) in (dict, list) else None
