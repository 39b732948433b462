"""Recognising what was done to a value, so that one habit is one gap wherever it shows."""

from conformance.documents.diff import Change
from conformance.util.dates import instant


def habit_of(change: Change) -> str | None:
    sent, returned = change.sent, change.returned
    if change.what == "lost":
        return "habit.falsy" if not sent else None
    if change.what != "changed" or not isinstance(sent, str) or not isinstance(returned, str):
        return None
    if (before := instant(sent)) is not None:
        after = instant(returned)
        if after is not None and abs(after - before) < 1:
            return "habit.fraction"
        return "habit.offset" if returned[:19] == sent[:19] else None
    if sent.split() == returned.split():
        return "habit.white-space"
    if not sent.isascii() and _is_subsequence(sent.encode("ascii", "ignore").decode(), returned):
        return "habit.non-ascii"
    return None


def _is_subsequence(part: str, whole: str) -> bool:
    remaining = iter(whole)
    return all(character in remaining for character in part)
