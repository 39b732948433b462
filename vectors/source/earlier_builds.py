"""The scenarios that a revision before core-04 can express, with core-04's facts under that revision's names."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from msgspec.structs import replace

from conformance.util import pointers
from conformance.vectors.manifest import Fact
from vectors.source.case import Case
from vectors.source.core04.build_tasks import NO_REASON, add_task, facts_of, focus_of, pointer_in_vcon
from vectors.source.former_names import NAMES_BY_SYNTAX, signed_as
from vectors.source.scenarios import SCENARIOS, Scenario

# The latest revision that cannot express a scenario, although it has the parameter that the scenario is about.
_INEXPRESSIBLE = {
    "core-03": ("call.session.one-end",),
    "core-02": ("segments", "channels.unused", "analysis.file-only"),
    # Its session_id is one string, and the text does not say which end of the call that names.
    "0.3.0": (
        "events.keys",
        "transfer.unrecorded",
        "call.session",
        "call.sessions",
        "call.whole.session",
    ),
}
# The latest revision that lacks a parameter of core-04.
_UNDEFINED = {
    "core-02": (
        *(f"/parties/*/{name}" for name in ("type", "org", "dept")),
        "/dialog/*/recordings",
        "/dialog/*/recording_set",
        "/analysis/*/attachment",
    ),
    "0.3.0": ("/dialog/*/party_history/*/button", "/attachments/*/purpose"),
    "0.0.2": ("/parties/*/sip", "/parties/*/did", "/dialog/*/session_id", "/extensions", "/must_support"),
    "0.0.1": ("/dialog/*/message_id", "/attachments/*/dialog", "/*/*/content_hash"),
}
_ORDER = ("core-03", "core-02", "0.3.0", "0.0.2", "0.0.1")
_LISTS = ("people", "exchanges", "files", "analyses")


def add_builds(draft: str, origins: list[Case]) -> None:
    left_out = {f"build.{id}" for id in _down_to(draft, _INEXPRESSIBLE)}
    # For a scenario that is left out, the plainer one that stands in as a twin.
    cases: dict[str | None, Case | None] = {None: None}
    for scenario in SCENARIOS.values():
        cases[scenario.id] = twin = cases[scenario.parent]
        focus = _respelt(draft, focus_of(scenario))
        if scenario.id not in left_out and (twin is None or _is_defined(draft, focus)):
            told = scenario._replace(story=_without_undefined(draft, scenario.story))
            cases[scenario.id] = add_task(origins, twin, told, draft, focus, _facts(draft, told))


def _down_to(draft: str, table: dict[str, tuple[str, ...]]) -> list[str]:
    """What the table has for this revision and for those after it."""
    return [entry for name in _ORDER[: _ORDER.index(draft) + 1] for entry in table.get(name, ())]


def _respelt(draft: str, pointer: str) -> str:
    parent, _, name = pointer.rpartition("/")
    return f"{parent}/{former}" if (former := NAMES_BY_SYNTAX.get(draft, {}).get(name)) else pointer


def _is_defined(draft: str, pointer: str) -> bool:
    return not any(fnmatchcase(pointer, pattern) for pattern in _down_to(draft, _UNDEFINED))


def _without_undefined(draft: str, story: dict[str, Any]) -> dict[str, Any]:
    """A detail that the revision has no parameter for, such as a file's purpose, is not told."""

    def is_told(part: str, word: str) -> bool:
        return word == "content" or _is_defined(draft, pointer_in_vcon(f"/{part}/0/{word}"))

    return story | {
        part: [{word: value for word, value in element.items() if is_told(part, word)} for element in story[part]]
        for part in _LISTS
    }


def _facts(draft: str, scenario: Scenario) -> Iterator[Fact]:
    for fact in facts_of(scenario):
        parent, _, name = fact.pointer.rpartition("/")
        if name == "content_hash" and not _is_defined(draft, fact.pointer):
            yield from (Fact(f"{parent}/{part}", (value,)) for part, value in signed_as(fact.one_of[0]).items())
        elif pointers.resolve(scenario.story, parent.replace("dialog", "exchanges")) == {"kind": "call"}:
            # A dialog of which nothing is known has no parameters.
            yield Fact(parent, ({},))
        elif name == "disposition" and scenario.id == NO_REASON:
            # These texts demand a disposition, and recommend none for an unknown reason.
            continue
        elif _is_defined(draft, fact.pointer):
            yield replace(fact, pointer=_respelt(draft, fact.pointer))
