"""What the tables of a manifest have in common."""

import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from conformance.operations import OPERATIONS
from conformance.util.text import did_you_mean, quote

Command = Annotated[tuple[str, ...], Meta(min_length=1)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of a manifest. A misspelt key is an error, never a silent default."""


def check_operations(names: Iterable[str]) -> None:
    for name in names:
        if name not in OPERATIONS:
            raise ValueError(f"there is no operation {quote(name)}{did_you_mean(name, OPERATIONS)}")


def check_pattern(pattern: str | None) -> None:
    try:
        re.compile(pattern or "")
    except re.error as error:
        raise ValueError(f"{quote(pattern)} is no regular expression: {error}") from None
