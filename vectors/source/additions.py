"""What each `append` task adds: one element of a build scenario, with the facts that the revision has for it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from conformance.util import pointers
from conformance.vectors.manifest import Fact
from vectors.source.case import Case, by_id

LISTS = {"parties": "people", "dialog": "exchanges", "attachments": "files", "analysis": "analyses"}
NOTHING: dict[str, list[Any]] = {word: [] for word in (*LISTS.values(), "tags")}
# By the id of a task: the array that it adds to, and the scenario whose last element of that kind is added.
_ADDED: dict[str, tuple[str, str]] = {}


def adding(case: Case, array: str, scenario: str) -> Case:
    """Make the case a task that adds to `array`. Those made from it add the same, unless they say otherwise."""
    _ADDED[case.id] = array, f"build.{scenario}"
    return case.using(operations=("append",))


def added_by(case: Case) -> tuple[str, str]:
    return _ADDED[case.id] if case.id in _ADDED or case.twin is None else added_by(case.twin)


def state_additions(origins: list[Case]) -> None:
    """Give a revision's tasks their arguments and facts. One that the revision cannot express is left out."""
    cases = by_id(origins)
    for case in (each for each in cases.values() if each.id.startswith("append.")):
        array, scenario = added_by(case)
        if scenario not in cases or not _state(case, array, cases[scenario]):
            siblings = case.twin.children if case.twin else origins
            siblings[:] = [sibling for sibling in siblings if sibling is not case]


def _state(case: Case, array: str, build: Case) -> bool:
    told = build.document[LISTS[array]]
    built, added = f"/{array}/{len(told) - 1}", f"/{array}/{len(case.document.get(array, ()))}"
    facts = list(_moved(build.fields["facts"], built, added))
    if not facts:
        return False
    # In place of a time that is not given, that of the vCon is as good a guess as the present.
    facts = [replace(f, one_of=(*f.one_of, case.document["created_at"])) if "now" in f.one_of else f for f in facts]
    if array == "dialog":
        facts += _beside_dialog(build.fields["facts"], case.document)
    # 4.1.6: updated_at MAY be present, and SHOULD be updated when an unsigned vCon is modified.
    facts.append(Fact("/updated_at", ("now",) if "updated_at" in case.document else ("now", None), "warning"))
    case.using(arguments={"addition": NOTHING | {LISTS[array]: told[-1:]}}, facts=tuple(facts))
    if case.twin and case.twin.document == case.document and pointers.contains(built, build.pointer):
        case.pointer = build.pointer.replace(built, added, 1)
    return True


def _moved(facts: tuple[Fact, ...], old: str, new: str) -> Iterator[Fact]:
    inside = (fact for fact in facts if pointers.contains(old, fact.pointer))
    return (replace(fact, pointer=fact.pointer.replace(old, new, 1)) for fact in inside)


def _beside_dialog(facts: tuple[Fact, ...], document: dict[str, Any]) -> Iterator[Fact]:
    """The facts on a dialog's session and events. Where the vCon has some already, the writer chooses their place."""
    for array in ("sessions", "events"):
        if not document.get(array):
            yield from _moved(facts, f"/{array}", f"/{array}")
