"""Deciding whether a document is a vCon that can be migrated, before anything in it is changed."""

import re
from functools import cache

from conformance.documents.forms.layers import form_of
from conformance.documents.recognition import why_not_a_vcon
from conformance.drafts import get_revision
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.drafts.registry import all_revisions, description, labelled
from conformance.drafts.revision import Revision
from conformance.migration.content import HOLDERS, REFERENCES
from conformance.migration.editor import Refused
from conformance.util.parsing import NotJson, parse
from conformance.util.streams import GZIP_ERRORS, check_size, inflated
from conformance.util.text import quote
from conformance.validator.wrappers import wrapped_at

_ARRAYS = ("parties", *HOLDERS)
_VERSION = re.compile(r"[vV]?(\d{1,9}(?:\.\d{1,9}){0,3})", re.ASCII)
_COMPACT_JOSE = re.compile(rb'\s*"?ey[\w-]++\.')
_PROTECTED = "the document is {}, and any change would break that; migrate the vCon inside it and sign the result"


def admit(data: bytes, target: Draft, parsed: JsonObject | None = None) -> tuple[bytes, JsonObject | None]:
    """The document's JSON text, inflated, and its value if the text has no finding.

    Raises Refused unless it is an unsigned vCon no later than `target`.
    """
    check_size(len(data))
    try:
        data = inflated(data)
        value, findings = (parsed, ()) if parsed else parse(data)
    except GZIP_ERRORS as error:
        raise Refused(f"the gzip data is corrupt: {error}") from None
    except NotJson as error:
        raise Refused(_PROTECTED.format("signed or encrypted") if _COMPACT_JOSE.match(data) else str(error)) from None
    if not isinstance(value, dict):
        raise Refused("this is not a vCon, which is a JSON object")
    holds_more = any(member and name not in _ARRAYS and _can_hold(member) for name, member in value.items())
    if holds_more and (place := wrapped_at(data)):
        raise Refused(f"this is a wrapper with a vCon at {quote(place)}; take the vCon out and migrate that")
    if (form := form_of(value)) != "unsigned":
        raise Refused(_PROTECTED.format(form))
    is_marked = isinstance(value.get("vcon"), str) or any(isinstance(value.get(name), list) for name in _ARRAYS)
    if not is_marked and not (value and value.keys() <= {*target.root.parameters, *REFERENCES}):
        raise Refused(f"this is not a vCon: it has no version in vcon, and none of the arrays {', '.join(_ARRAYS)}")
    if reason := why_not_a_vcon(value):
        raise Refused(f"this is not a vCon: {reason}")
    _refuse_a_downgrade(value, target)
    return data, None if findings else value


def _can_hold(value: object) -> bool:
    """Whether a value can be a vCon or have one inside."""
    if isinstance(value, list):
        return any(map(_can_hold, value))
    return isinstance(value, dict) or (isinstance(value, str) and value.startswith("{"))


def label_of(document: JsonObject) -> object:
    """The document's `vcon`. If no draft has that label, it is that of a revision whose own objects it holds."""
    label = document.get("vcon")
    shown = None if labelled(label) else _shown_revision(document, get_revision())
    return shown[0].syntax if shown else label


def _refuse_a_downgrade(document: JsonObject, target: Draft) -> None:
    """Raises Refused if no step leads from the document's syntax to the target, or if `vcon` is no label."""
    label, passed = document.get("vcon"), [revision.syntax for revision in target.revision.lineage()]
    later = f"later than {target.syntax}; a downgrade would lose data"
    if labelled(label):
        if label not in passed:
            raise Refused(f"the document is in syntax {label}, {later}")
        return
    if label not in (None, "") and not _numbers(label):
        raise Refused("vcon holds something other than a version number, and would be overwritten; move it elsewhere")
    # Libraries write labels such as 1.0 that no draft has used. One such as 0.9.0 is taken for a draft to come.
    own, known = _numbers(label), _numbers(target.syntax)
    if own[:1] == known[:1] and own > known:
        raise Refused(f"the document is in syntax {label}, {later}")
    if shown := _shown_revision(document, target):
        draft, name = shown
        raise Refused(f"the document has {name}, as in syntax {draft.syntax}, {later}, so use --to {draft.name}")


def _shown_revision(document: JsonObject, base: Draft) -> tuple[Draft, str] | None:
    """A revision after `base` whose own objects the document holds, and the parameter that holds them."""
    for later, names in _later_names(base, all_revisions()):
        for name in names:
            held = document.get(name)
            if any(isinstance(each, dict) for each in (held if isinstance(held, list) else [held])):
                return later, name
    return None


@cache
def _later_names(base: Draft, known: tuple[Revision, ...]) -> list[tuple[Draft, list[str]]]:
    later = (description(revision) for revision in reversed(known) if base.revision.is_older_than(revision))
    return [
        (draft, sorted({*draft.indexed_arrays, *draft.references.values()} - base.root.parameters.keys()))
        for draft in later
    ]


def _numbers(label: object) -> tuple[int, ...]:
    """The parts of a version number. Empty for anything else."""
    version = _VERSION.fullmatch(str(label))
    return tuple(map(int, version[1].split("."))) if version else ()
