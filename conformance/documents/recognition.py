"""Telling a faulty vCon from JSON that was never meant as one."""

from conformance.drafts import get_revision, later_drafts
from conformance.drafts.derived_rules import listing
from conformance.drafts.model import JsonObject
from conformance.util.text import quote

_MARKS = ("vcon", "uuid", "created_at")
_CONTENT = ("parties", "dialog", "analysis", "attachments")
_MOST_NAMED = 3


def why_not_a_vcon(document: JsonObject) -> str | None:
    """Why an object is no unsigned vCon of any revision, or None if it may be one.

    A label, or a uuid together with a creation time, always makes it a vCon. So does either of those with content.
    Otherwise it is none if at least half of its names are foreign.
    """
    lacking = [mark for mark in _MARKS if type(document.get(mark)) is not str]
    if "vcon" not in lacking or len(lacking) == 1:
        return None
    if len(lacking) == 2 and any(type(document.get(name)) is list for name in _CONTENT):
        return None
    roots = [draft.root for draft in (get_revision(), *later_drafts())]
    known = {"group", *(name for root in roots for name in (*root.parameters, *root.legacy_names))}
    foreign = [name for name in document if name not in known]
    if not foreign or 2 * len(foreign) < len(document):
        return None
    more = [f"{len(foreign) - _MOST_NAMED:,} more"] if len(foreign) > _MOST_NAMED else []
    names = listing([*(quote(name, 30) for name in foreign[:_MOST_NAMED]), *more], "and")
    return f"it has no {listing(lacking)}, and has {names}, which no draft defines"
