"""Families: the gaps of one sort, which come in dozens and are shown and waived together."""

from typing import NamedTuple

from conformance.judge.faults import Fault
from conformance.judge.harm import FIELD_SHAPE, Harm
from conformance.util.text import counted


class _Sort(NamedTuple):
    one: str
    many: str
    # For a check that is not made: the last steps of the ids of its rules, or else the first steps.
    ends: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()


# Baselines store these keys, so they are permanent.
FAMILIES = {
    "type-checks": _Sort("type check", "type checks", ("type", "object", "array", "string")),
    "presence-checks": _Sort(
        "check for a missing parameter", "checks for missing parameters", ("required", "recommended")
    ),
    "absence-checks": _Sort(
        "check for a forbidden parameter",
        "checks for forbidden parameters",
        ("forbidden", "discouraged", "meaningless", "exclusive"),
    ),
    "value-checks": _Sort("check of a listed value", "checks of listed values", ("enum",)),
    "index-checks": _Sort("index check", "index checks", ("range", "target", "self")),
    "syntax-checks": _Sort(
        "syntax check", "syntax checks", ("syntax", "form", "base64url", "case"), ("date", "hash", "url", "json")
    ),
    "other-checks": _Sort("other check", "other checks"),
    "untidy-failures": _Sort("crash or hang on a doubtful document", "crashes or hangs on doubtful documents"),
    "lost-parameters": _Sort("lost parameter", "lost parameters"),
    "field-shapes": _Sort("shape that public producers write", "shapes that public producers write"),
    "chain-checks": _Sort("check of a certificate chain", "checks of certificate chains"),
}


def family_of(fault: Fault, harm: Harm) -> str | None:
    """The key of the family of a gap with this fault. Every leniency gap has one."""
    if harm != "leniency":
        if (fault.cause or ("",))[0] == FIELD_SHAPE:
            return "field-shapes"
        if fault.code.startswith("lapse.chain."):
            return "chain-checks"
        return "lost-parameters" if fault.code == "lost" else None
    if fault.kind != "accepts-invalid":
        return "untidy-failures"
    steps = (fault.rule or "").split(".")
    by_end = (key for key, sort in FAMILIES.items() if steps[-1] in sort.ends)
    by_start = (key for key, sort in FAMILIES.items() if steps[0] in sort.starts)
    return next(by_end, None) or next(by_start, "other-checks")


def in_words(family: str, count: int) -> str:
    """Such as "55 type checks"."""
    return counted(count, FAMILIES[family].one, FAMILIES[family].many)
