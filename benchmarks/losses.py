"""Check that a migration to core-04 lost no value: python -m benchmarks.losses OLD_FOLDER NEW_FOLDER

Every leaf of each input has to be in the output, at its place, and equal or equal by one of the meanings below.
The check uses only the standard library, and does not read the migration's report. It covers what public files
need, and takes any other change for a loss.
"""

import base64
import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, NamedTuple

Steps = tuple[str | int, ...]
LOST = "lost"
_DATES = ("created_at", "updated_at", "start", "time")
_ENDINGS = (".json", ".vcon", ".jsonl", ".ndjson")

_CONTENT = {"mimetype": ("mediatype",), "alg": ("content_hash",), "signature": ("content_hash",)}
# For the top level and for the elements of each array, where a member goes.
_HOMES: dict[str | int, dict[str, Steps]] = {
    "": {"appended": ("amended",), "created": ("created_at",), "updated": ("updated_at",)},
    "parties": {"email": ("mailto",), "phone": ("tel",)},
    "dialog": {**_CONTENT, "disposition": ("meta", "disposition")},
    "attachments": {**_CONTENT, "type": ("purpose",)},
    "analysis": {**_CONTENT, "schema_version": ("schema",)},
}
_SYNONYMS = {
    ("type", "audio"): "recording",
    ("type", "video"): "recording",
    ("mediatype", "wav"): "audio/x-wav",
    ("mediatype", "mp3"): "audio/x-mp3",
}


class Number(NamedTuple):
    """A number equals only one of the same spelling."""

    spelling: str


class Change(NamedTuple):
    name: str
    old: str
    new: str
    # The object of the output that holds the new value.
    holder: dict[str, Any]


def _decoded(text: str) -> bytes:
    letters = re.sub(r"^data:[^,]*;base64,|[\r\n=]", "", text)
    return base64.b64decode(letters + "=" * (-len(letters) % 4), b"-_", validate=True)


def _time(text: str) -> tuple[datetime, Decimal]:
    """A time to the second, and its whole fraction."""
    fraction = re.search(r"(?<=\d[.,])\d+", text)
    parse = datetime.fromisoformat if text[:4].isdecimal() else parsedate_to_datetime
    return parse(text).replace(microsecond=0), Decimal(f".{fraction[0]}" if fraction else 0)


def _is_same_instant(change: Change) -> bool:
    return change.name in _DATES and _time(change.old) == _time(change.new)


def _is_same_clock(change: Change) -> bool:
    (old, old_fraction), (new, new_fraction) = _time(change.old), _time(change.new)
    return change.name in _DATES and (old, old_fraction) == (new.replace(tzinfo=None), new_fraction)


def _is_same_hash(change: Change) -> bool:
    algorithm, _, digest = change.new.partition("-")
    if change.name != "content_hash" or change.old.lower().replace("-", "") == algorithm:
        return change.name == "content_hash"
    old = re.sub(f"(?i)^{algorithm}[-:]", "", change.old)
    return _decoded(digest) == (bytes.fromhex(old) if re.fullmatch("(?:[0-9a-fA-F]{32})+", old) else _decoded(old))


def _is_true_encoding(change: Change) -> bool:
    if change.name != "encoding":
        return False
    if not isinstance(body := change.holder.get("body"), str):
        return change.new == "json"
    if change.old == "base64":
        return change.new == ("none" if " " in body else "base64url")
    return change.new == change.old.lower()


_MEANINGS: dict[str, Callable[[Change], bool]] = {
    "the label of the new syntax": lambda change: (
        (change.name, change.new) == ("vcon", "0.4.0") and bool(re.fullmatch(r"[vV]?[\d.]+", change.old))
    ),
    "the draft's word for the same": lambda change: _SYNONYMS.get((change.name, change.old)) == change.new,
    "the same instant": _is_same_instant,
    "the same clock time, with an offset": _is_same_clock,
    "the same digest and algorithm": _is_same_hash,
    "the encoding that the body has": _is_true_encoding,
    "the same bytes": lambda change: (
        (change.name, change.holder.get("encoding")) == ("body", "base64url")
        and _decoded(change.old) == _decoded(change.new)
    ),
}


def load(data: bytes) -> Any:
    return json.loads(data, parse_int=Number, parse_float=Number, object_pairs_hook=_with_repeats)


def _with_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object in which an earlier, other value of a repeated name has a name of its own."""
    members = dict(pairs)
    return members | {f"{name} (earlier: {value!r})": value for name, value in pairs if members[name] != value}


def _documents(path: Path) -> list[Any]:
    """The documents of a file: one, the elements of an array, or JSON Lines. A file that is missing has none."""
    data = path.read_bytes() if path.is_file() else b"[]"
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    try:
        value = load(data)
    except ValueError:
        return [load(line) for line in data.splitlines() if line.strip()]
    return value if isinstance(value, list) else [value]


def leaves(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    if isinstance(value, dict | list) and value:
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(member, (*steps, step))
    else:
        yield steps, value


def _at(value: Any, steps: Steps) -> Any:
    """The value at a place, or the ellipsis if there is none."""
    for step in steps:
        has_it = step in value if isinstance(value, dict) else isinstance(value, list) and step in range(len(value))
        value = value[step] if has_it else ...
    return value


def _fate(steps: Steps, old: Any, output: Any) -> str:
    if _at(output, steps) == old:
        return "equal"
    depth = 2 if len(steps) > 2 and steps[0] in _HOMES else 0
    home = _HOMES[steps[0] if depth else ""].get(str(steps[depth]), steps[depth : depth + 1])
    place = (*steps[:depth], *home, *steps[depth + 1 :])
    if (new := _at(output, place)) == old:
        return "equal, under its current name"
    # Only a parameter can change. Nothing inside a body or inside private data can.
    if len(steps) != depth + 1:
        return LOST
    if old in (None, "", [], {}) and steps[-1] != "body":
        return "empty, so it held no value"
    if isinstance(old, str) and isinstance(new, str):
        for meaning, holds in _MEANINGS.items():
            try:
                if holds(Change(str(place[-1]), old, new, _at(output, place[:-1]))):
                    return meaning
            except ValueError:
                continue
    return LOST


def fates(source: Any, output: Any) -> dict[Steps, str]:
    """What became of each leaf of the source."""
    return {steps: _fate(steps, value, output) for steps, value in leaves(source)}


def main(old: Path, new: Path) -> int:
    counts: Counter[str] = Counter()
    paths = [path for path in sorted(old.rglob("*")) if path.name.lower().removesuffix(".gz").endswith(_ENDINGS)]
    paths = [path for path in paths if not any(part.startswith(".") for part in path.relative_to(old).parts)]
    for path in paths:
        outputs = iter(_documents(new / path.relative_to(old)))
        for source in _documents(path):
            found = fates(source, next(outputs, {}))
            counts.update(found.values())
            for steps in (steps for steps, fate in found.items() if fate == LOST):
                print(f"{path}: lost /{'/'.join(map(str, steps))}")
    print(*(f"{count:>12,}  {fate}" for fate, count in counts.most_common()), sep="\n")
    print(f"{len(paths):,} files, {counts.total():,} values, {counts[LOST]:,} lost")
    return 1 if counts[LOST] or not paths else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else __doc__)
