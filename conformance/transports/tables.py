"""What the tables of a manifest have in common."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from conformance.util.text import quote

Command = Annotated[tuple[str, ...], Meta(min_length=1)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, never a silent default."""


def check_pattern(pattern: str | None) -> None:
    try:
        re.compile(pattern or "")
    except re.error as error:
        raise ValueError(f"{quote(pattern)} is no regular expression: {error}") from None
