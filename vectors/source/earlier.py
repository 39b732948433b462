"""The steps by which a revision before core-04 takes over the vectors of the one that followed it.

Parameters are named by JSON Pointers with `*` for each index.
"""

import copy
import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from msgspec.structs import replace

from conformance.drafts.model import RULED, Severity
from conformance.util import pointers
from conformance.vectors.manifest import Expectation
from vectors.source.additions import state_additions
from vectors.source.case import EXPECTATIONS, Case
from vectors.source.earlier_builds import add_builds
from vectors.source.earlier_forms import add_protected, is_translated, protect_again
from vectors.source.edits import serialise
from vectors.source.former_names import Members
from vectors.source.sections import renumber_section
from vectors.source.sharing import share

# Adjusts a vector in place, and says whether it carries over.
Step = Callable[[Case], bool]

# The value of `vcon`, for the revisions that are not named after it.
_LABELS = {"core-04": "0.4.0", "core-03": "0.4.0", "core-02": "0.4.0"}
_WITH_NESTED_SIGNATURES = ("core-03", "core-02")
CONTENT_HOLDERS = ("/dialog/*", "/attachments/*", "/analysis/*")


def inherit(
    later: str, name: str, origins: list[Case], *steps: Step, sections: Mapping[str, str] | None = None
) -> dict[str, Case]:
    """Take over the vectors of `later` through `steps`. One that has become another's equal is left out."""
    later_label, label = (_LABELS.get(revision, revision) for revision in (later, name))
    seen: set[tuple[bytes, str]] = set()

    def translate(case: Case) -> bool:
        if not is_translated(case) or case.id.startswith(("extension.", "append.intact.known.")):
            return False
        _relabel(case, later_label, label)
        _translate_addition(case, steps)
        if not all(step(case) for step in steps):
            return False
        if case.twin and case.twin.expect == "either" and case.expect in ("reject", "refuse"):
            return False
        renumber_section(case, sections or {})
        data = case.data if isinstance(case.document, bytes) else serialise(case.document, case.rewrites)
        identity = (data, repr(case.fields))
        is_new = identity not in seen
        seen.add(identity)
        return is_new

    shared = share(later, origins, translate)
    protect_again(later, shared)
    add_protected(origins, shared, nested=name in _WITH_NESTED_SIGNATURES)
    add_builds(name, origins)
    state_additions(origins)
    return shared


def _translate_addition(case: Case, steps: tuple[Step, ...]) -> None:
    """The analysis that an `amend` task adds goes through the same steps as one in a document."""
    if analysis := copy.deepcopy(case.fields.get("arguments", {}).get("analysis")):
        holder = Case(case.id, "", {"analysis": [analysis]}, b"")
        for step in steps:
            step(holder)
        case.using(arguments={"analysis": analysis})


def _relabel(case: Case, later: str, own: str) -> None:
    near_misses = {"vcon.vcon.short": own[:-2], "vcon.vcon.patch": f"{own[:-1]}9"}
    for document in holders(case, "", "/group/*/body"):
        if later != own and (case.id in near_misses or document.get("vcon") == later):
            document["vcon"] = near_misses.get(case.id, own)
    if case.id == "json.duplicate.equal":
        case.rewrites += (lambda data: data.replace(later.encode(), own.encode()),)


def holders(case: Case, *patterns: str) -> Iterator[Members]:
    """The objects at these places, as far as the document has any."""
    for pattern in patterns:
        found = [case.document]
        for step in pointers.split(pattern):
            if step == "*":
                found = [element for value in found if isinstance(value, list) for element in value]
            else:
                found = [value.get(step) for value in found if isinstance(value, dict)]
        yield from (value for value in found if isinstance(value, dict))


def is_about(case: Case, pattern: str) -> bool:
    places = (case.pointer, *(finding.pointer for finding in case.findings))
    return any(pointers.contains(pattern, pointers.generalise(place)) for place in places)


def unless(pattern: str, test: Callable[[Any], object]) -> Step:
    """Leave out a vector with an object at `pattern` that passes `test`."""
    return lambda case: not any(map(test, holders(case, pattern)))


def except_for(*ids: str) -> Step:
    return lambda case: not any(fnmatchcase(case.id, pattern) for pattern in ids)


def without_rules(*rules: str) -> Step:
    """For demands that the text does not make: leave out the vectors that break them."""
    return lambda case: not any(fnmatchcase(finding.rule, rule) for finding in case.findings for rule in rules)


def without(parent: str, *names: str) -> Step:
    """For parameters that are not defined: leave out the vectors about them, and take them out of the others."""

    def step(case: Case) -> bool:
        for holder in holders(case, parent):
            for name in names:
                holder.pop(name, None)
        return not any(is_about(case, f"{parent}/{name}") for name in names)

    return step


def renamed(old: str, new: str, *parents: str) -> Step:
    """Rename a parameter. A vector that has the new name already was about a legacy name, and is left out."""

    def respell(pointer: str) -> str:
        is_inside = any(pointers.contains(f"{parent}/{old}", pointers.generalise(pointer)) for parent in parents)
        return pointer.replace(f"/{old}", f"/{new}", 1) if is_inside else pointer

    def step(case: Case) -> bool:
        for holder in holders(case, *parents):
            if new in holder:
                return False
            substitute(holder, old, {new: holder.get(old)})
        case.pointer = respell(case.pointer)
        case.summary = re.sub(rf"\b{old}\b", new, case.summary)
        case.findings = tuple(
            replace(f, rule=f.rule.replace(f".{old}.", f".{new}."), pointer=respell(f.pointer)) for f in case.findings
        )
        return True

    return step


def substitute(holder: Members, name: str, members: Members) -> None:
    """Put `members` in the place of `name`, if it is there."""
    entries = [entry for old in holder.items() for entry in (members.items() if old[0] == name else [old])]
    holder.clear()
    holder.update(entries)


def reweighed(old: str, new: str, severity: Severity) -> Step:
    """Put the findings of one rule under another rule or severity."""

    def step(case: Case) -> bool:
        if case.findings and case.findings[0].rule == old:
            case.expect = EXPECTATIONS.get(severity, RULED)
        case.findings = tuple(replace(f, rule=new, severity=severity) if f.rule == old else f for f in case.findings)
        return True

    return step


def excuse(case: Case, rule: str, expect: Expectation) -> None:
    """Take a finding away. `expect` applies if it was the only one."""
    remaining = tuple(finding for finding in case.findings if finding.rule != rule)
    if case.findings and not remaining:
        case.expect = expect
    case.findings = remaining
