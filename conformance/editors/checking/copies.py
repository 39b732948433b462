"""What a draft prints against the file that it was printed from."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.checking.listings import Listing
from conformance.editors.reading.manuscript import Position, read_text
from conformance.editors.reading.printed import Printed
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.parsing import NotJson, parse

_ENDINGS = (".vcon", ".json")
_FILE_NAME = re.compile(r"(?<![\w-])[\w-]++\.(?:vcon|json)\b")


def original_of(listing: Listing, folders: Iterable[Path]) -> Path | None:
    """The file that the paragraph before the listing names, or else the one beside its include with the same stem."""
    lead, included = listing.lead, Path(listing.position.file)
    # Text can break a URL at any place, so its name is also looked for without the spaces.
    names = [name for text in (lead, lead.replace(" ", "")) for name in _FILE_NAME.findall(text)[-1:]]
    named = (folder / name for folder in folders for name in names)
    beside = (included.with_suffix(ending) for ending in _ENDINGS if included.suffix not in (".md", ".txt", ".xml"))
    return next((path for path in (*named, *beside) if path != included and is_plain_file(path)), None)


def is_plain_file(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and not path.is_symlink()
    return False


def compare_copy(listing: Listing, original: Path) -> Iterator[PlacedFinding]:
    """Yield each difference apart, so that a known one hides no other."""
    printed, is_schema = listing.printed, listing.kind == "schema"
    try:
        theirs = parse(read_text(original).encode())[0]
    except (NotJson, SetupError) as error:
        kind, message = "schema.unread" if is_schema else "example.broken", f"{original} cannot be read: {error}"
        yield occurrence(kind, "error", message, Position(str(original), 1), original.name)
        return
    for pointer in _differences(printed, "", printed.value, theirs):
        place = printed.position_of(pointer), listing.title, pointer
        if is_schema:
            message = f"the schema printed in {listing.place} is not the one in {original}"
            yield occurrence(
                "schema.copy", "warning", message, *place, pointer=pointer, names=(pointer,) * bool(pointer)
            )
        else:
            message = f"the example is not the one in {original}"
            yield occurrence("example.copy", "error", message, *place, pointer=pointer, examples=(listing.place,))


def _differences(printed: Printed, at: str, ours: Any, theirs: Any) -> Iterator[str]:
    """What the listing leaves out is no difference. Nor are spaces, since print loses those at which a line breaks."""
    if at in printed.unknown or at in printed.typed or (type(ours) is list and at in printed.partial):
        return
    if type(ours) is not type(theirs) or type(ours) not in (dict, list):
        is_same = (
            ours.replace(" ", "") == theirs.replace(" ", "") if type(ours) is type(theirs) is str else ours == theirs
        )
        if not is_same or isinstance(ours, bool) != isinstance(theirs, bool):
            yield at
        return
    ours, theirs = (dict(enumerate(each)) if type(each) is list else each for each in (ours, theirs))
    for step in (*ours, *(() if at in printed.partial else (each for each in theirs if each not in ours))):
        inner = at + pointers.join([step])
        if step not in ours or step not in theirs:
            yield inner
        else:
            yield from _differences(printed, inner, ours[step], theirs[step])
