"""Reading a TOML file that a user wrote, with a message for each mistake."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import fields

from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.text import did_you_mean, quote

STRING = "a string in quotes"


def parse_toml(data: bytes, noun: str) -> dict[str, Any]:
    """`noun` says what the file should be. Raises SetupError."""
    # Imported here because the built-in files do without it.
    import tomllib

    if len(data) > limits.TOML_BYTES:
        raise LimitError(f"{noun} has at most {limits.TOML_BYTES:,} bytes")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise SetupError("this is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"this is not TOML, as {noun} is: {error}") from None


def check_version(table: Mapping[str, Any], newest: int) -> None:
    if isinstance(version := table.get("format_version"), int) and version > newest:
        raise SetupError(f"format version {version} needs a later release of vcon-conformance")


def check_key(key: str, known: Iterable[str]) -> None:
    if key not in known:
        raise SetupError(f"unknown key {quote(key)}{did_you_mean(key, known) or '; the keys are ' + ', '.join(known)}")


def wrong_values(
    record: type[msgspec.Struct], table: Mapping[str, Any], takes: Mapping[str, str], keys: Mapping[str, str] = {}
) -> Iterator[str]:
    """What keeps a table from being the record. `keys` gives the field of each key, where the names differ."""
    by_name = {field.name: field for field in fields(record)}
    for key, name in (keys or {name: name for name in by_name}).items():
        if key not in table and by_name[name].required:
            yield f"{key} is missing; it takes {takes.get(key, STRING)}"
        elif key in table:
            try:
                msgspec.convert(table[key], by_name[name].type)
            except msgspec.ValidationError:
                yield f"{key} takes {takes.get(key, STRING)}"
