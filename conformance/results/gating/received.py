"""Holding one run of `listen` against another. Each has other documents, so they meet only in their kinds of fault."""

from collections.abc import Iterable

from conformance.results.gating.traces import Trace
from conformance.results.view import View
from conformance.util.pointers import contains

# With a fault of one of these rules, the vCon itself may not have been reached.
_UNREADABLE = ("json.", "gzip.", "form.unknown", "jwe.", "jws.compact", "jws.payload.", "jws.signatures.")
# These parameters decide which rules hold for the others in their object.
_DECIDING = ("type", "encoding", "mediatype")


def hides(old: Iterable[Trace], new: Trace) -> bool:
    """Whether one of the old faults can keep the new one from showing.

    This is narrower than for a vector, since a fault can also go because its document was not sent again.
    """

    def can_hide(each: Trace) -> bool:
        if each.rule.startswith(_UNREADABLE):
            return True
        holder, _, name = each.pointer.rpartition("/")
        is_beside = (name in _DECIDING or each.rule == "parameter.legacy") and holder and contains(holder, new.pointer)
        # An index is checked only against an array that is there.
        is_index = not holder and each.rule.endswith(".type") and new.rule.endswith((".range", ".target"))
        return bool(each.rule and each.pointer) and (contains(each.pointer, new.pointer) or bool(is_beside) or is_index)

    return any(map(can_hide, old))


def uncovers(mended: Iterable[Trace], new: Trace) -> bool:
    """Whether the new fault may only show because of a fix. One that hides the whole vCon is never let through."""
    return not new.rule.startswith(_UNREADABLE) and hides(mended, new)


def is_gone(gap: str, view: View) -> bool:
    """Whether no document shows the gap, and all of them could have."""
    assert view.claims.received
    broken = (rule for each in view.gaps if each.severity == "error" for rule in each.rules)
    is_unseen = view.claims.received.undecided or any(rule.startswith(_UNREADABLE) for rule in broken)
    return not (view.shortfalls or is_unseen or any(each.id == gap for each in view.gaps))
