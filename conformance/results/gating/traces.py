"""What a baseline keeps of a fault, and which fault can keep the judge from seeing another."""

from typing import NamedTuple

from conformance.judge.faults import FAILURES, Fault
from conformance.judge.harm import Harm, harm_of
from conformance.util.pointers import contains
from conformance.vectors.manifest import Vector

# After a fault with one of these rules, codes or habits, the judge looks no further.
_UNREADABLE = ("json.syntax", "gzip.", "jwe.", "jws.payload.", "jws.signatures.")
_FINAL = ("extend.misplaced", "migrate.moved", "habit.adds-nothing")
# A signature is checked whatever else is wrong with the form, unless one of these rules is broken.
_WRONG_SIGNATURE = "jws.signature.invalid"
_UNVERIFIABLE = (
    *("jws.alg.required", "jws.alg.unsafe", "jws.header.conflict", "jws.protected.syntax"),
    *("jws.signature.required", "jws.x5c.syntax"),
)


class Trace(NamedTuple):
    """One fault on one vector. Unlike the id of its gap, this does not depend on the answers to other vectors."""

    kind: str
    harm: Harm
    rule: str
    # The part of the output that the fault spoils, with `*` for each index. Empty for all of it.
    pointer: str
    # Faults of one kind that have this in common count as one.
    cause: object = None


def trace_of(fault: Fault, vector: Vector, operation: str) -> Trace:
    rule = fault.rule or ""
    # In `extend`, a broken rule can also be why the extension's data is not found at all.
    is_final = fault.code in _FINAL or fault.habit in _FINAL or (operation == "extend" and bool(rule))
    pointer = "" if is_final or rule.startswith(_UNREADABLE) else fault.pointer
    return Trace(fault.kind, harm_of(fault, vector, operation), rule, pointer, fault.habit or fault.cause)


def is_about_output(kind: str) -> bool:
    """Whether a vector can have several faults of this kind. The others are about its outcome."""
    return kind != "accepts-invalid" and kind not in FAILURES.values()


def can_hide(old: Trace, new: Trace) -> bool:
    """Whether `new` could have been there all along, and be seen only now that `old` is mended."""
    if old.kind in FAILURES.values():
        # A crash on a forgery at least kept it out.
        return not (old.harm == "leniency" and new.harm == "unsafe")
    if new.kind in FAILURES.values():
        return False
    if not old.pointer:
        return True
    if contains(old.pointer, new.pointer):
        # A value that was wrong was at least there.
        return not (new.kind == "data-lost" != old.kind and new.pointer == old.pointer)
    if not new.pointer or new.harm == "unsafe":
        return False
    if new.rule == _WRONG_SIGNATURE:
        return old.rule.startswith(_UNVERIFIABLE)
    is_beside = contains(_element_of(old.pointer), new.pointer)
    if new.kind == "writes-invalid":
        # No rule is held against a damaged document. Otherwise a rule depends on its own element, or on an index.
        return old.kind != "writes-invalid" or is_beside or new.rule.endswith((".range", ".target"))
    # A body can be compared only if its encoding is right.
    return is_beside and old.pointer.endswith("/encoding") and new.pointer.endswith("/body")


def _element_of(pointer: str) -> str:
    """The element of a top-level array that the pointer is in. Outside any, the whole document."""
    array, mark, _ = pointer.partition("/*/")
    return f"{array}/*" if mark else ""
