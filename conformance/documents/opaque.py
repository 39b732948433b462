"""Comparing values that the format does not look into: bodies and unknown parameters."""

from collections.abc import Hashable
from decimal import Decimal
from itertools import count
from typing import Any

from msgspec.json import encode

from conformance.util.pointers import Steps

ABSENT: Any = object()
# How many elements of a long array DeepDiff is shown.
_STRETCH = 256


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


def identity(value: Any) -> Hashable:
    """A key that two values share exactly if they are `identical`."""
    if type(value) is dict:
        return frozenset((name, identity(member)) for name, member in value.items())
    if type(value) is list:
        return tuple(map(identity, value))
    # The tuple keeps `true` apart from 1.
    return Decimal(repr(value)) if type(value) in (int, float) else (bool, value) if type(value) is bool else value


def is_rearranged(sent: Any, returned: Any, is_large: bool = False) -> bool:
    """Equal down to the type of each number, with only the order of members free."""
    if is_large:
        # A large document is mostly a few long texts, which take far longer to encode than to pass over.
        return bool(sent == returned) and _same_types(sent, returned)
    return bool(sent == returned) and encode(sent, order="sorted") == encode(returned, order="sorted")


def _same_types(sent: Any, returned: Any) -> bool:
    if type(sent) is dict:
        return all(_same_types(value, returned[name]) for name, value in sent.items())
    return all(map(_same_types, sent, returned)) if type(sent) is list else type(sent) is type(returned)


def _same_bytes(sent: Any, returned: Any) -> bool:
    # Compare the encodings too, since Python's own quick comparison takes True for 1.
    return bool(sent == returned) and encode(sent) == encode(returned)


def first_difference(sent: Any, returned: Any) -> tuple[Steps, Any, Any]:
    """The path to a place where two values that are not identical differ, and what each has there."""
    if type(sent) not in (dict, list):
        return (), sent, returned
    from deepdiff.diff import DeepDiff
    from deepdiff.helper import notpresent

    # The defaults would skip names that start with two underscores and blur heavy loss into one change.
    tree = DeepDiff(
        sent,
        returned,
        view="tree",
        custom_operators=[_JsonEquality()],
        ignore_private_variables=False,
        threshold_to_diff_deeper=0,
        zip_ordered_iterables=True,
    )
    level = next(level for levels in tree.values() for level in levels)
    before, after = (ABSENT if value is notpresent else value for value in (level.t1, level.t2))
    return tuple(level.path(output_format="list")), before, after


class _JsonEquality:
    """A DeepDiff operator that skips what is identical as JSON, and everything after the first difference."""

    _is_done = False

    def match(self, level: Any) -> bool:
        return True

    def give_up_diffing(self, level: Any, diff_instance: Any) -> bool:
        if self._is_done or identical(level.t1, level.t2):
            return True
        if type(level.t1) not in (dict, list):
            # A plain value is reported here, since DeepDiff would go on to compare long texts line by line.
            diff_instance.custom_report_result("values_changed", level)
            self._is_done = True
        elif type(level.t1) is type(level.t2) is list and len(level.t1) > _STRETCH:
            # DeepDiff is slow for each element, so equal stretches are left out. The indices are kept as keys.
            stretches = (slice(start, start + _STRETCH) for start in count(0, _STRETCH))
            part = next(each for each in stretches if not identical(level.t1[each], level.t2[each]))
            level.t1, level.t2 = (dict(enumerate(array[part], part.start)) for array in (level.t1, level.t2))
        return self._is_done
