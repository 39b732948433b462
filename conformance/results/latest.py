"""Finding the run that is meant when no folder is named."""

from pathlib import Path

from msgspec import Struct

from conformance.results.folder import DEFAULT_PARENT
from conformance.results.log import SUMMARY_NAME
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.vectors.selection import Selection


class _GapId(Struct):
    id: str


class _Tested(Struct):
    gaps: list[_GapId]


class _Outline(Struct):
    """As much of a summary as it takes to choose a run."""

    selection: Selection
    implementations: list[_Tested]


def latest_run(gap: str = "") -> Path | None:
    """The newest run in the default folder, or the newest that has a gap whose id starts with `gap`.

    A whole run comes before any part of one, since each repeat of a gap leaves a part there.
    """
    part = None
    for path in sorted(DEFAULT_PARENT.glob(f"*/{SUMMARY_NAME}"), key=lambda each: (each.stat().st_mtime, each))[::-1]:
        try:
            outline = stored.decode(stored.read_bytes(path), _Outline, path)
        except SetupError:
            # Other tools keep their reports there too.
            continue
        if not gap or any(each.id.startswith(gap) for tested in outline.implementations for each in tested.gaps):
            if not outline.selection:
                return path.parent
            part = part or path.parent
    return part
