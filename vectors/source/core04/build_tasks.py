"""The facts that a core-04 vCon has to state about each scenario."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from conformance.util import pointers
from conformance.vectors.manifest import Fact
from vectors.source.case import Case, origin
from vectors.source.core04.bases import ORIGINS, content_hash
from vectors.source.edits import become
from vectors.source.scenarios import SCENARIOS, UNKNOWN_WORD, WORDS_PROBE, Scenario

# The parameter for each word of a scenario, by the list that the word is in.
_CONTENT = {"media_type": "mediatype", "name": "filename", "stored_at": "url"}
_CONTENT |= dict.fromkeys(("text", "hex", "json"), "body")
NAMES = {
    "": {"people": "parties", "exchanges": "dialog", "files": "attachments", "analyses": "analysis"}
    | {"host": "uuid", "created": "created_at", "saved": "updated_at"},
    "people": {"phone": "tel", "email": "mailto", "checked_by": "validation", "passport": "stir", "id": "uuid"}
    | {"position": "gmlpos", "address": "civicaddress", "nature": "type", "organization": "org", "department": "dept"},
    "exchanges": {"kind": "type", "at": "start", "seconds": "duration", "among": "parties", "channels": "parties"}
    | {"started_by": "originator", "reason": "disposition", "session": "session_id", "sessions": "session_id"}
    | {"events": "party_history", "segments": "recordings", "part_of": "recording_set"}
    | {"moved": "transferee", "by": "transferor", "to": "transfer_target"}
    | {"from_call": "original", "to_call": "target_dialog"},
    "events": {"who": "party", "at": "time", "action": "event", "key": "button"},
    "files": {"at": "start", "from": "party", "during": "dialog"},
    "analyses": {"kind": "type", "of_exchanges": "dialog", "of_files": "attachment"},
    "content": _CONTENT,
}
TYPES = {"message": "text", "call": "recording", "failed-call": "incomplete", "segmented-call": "recording-set"}
NO_REASON = "build.failed.no-reason"
_NIL = "0" * 32


def pointer_in_vcon(in_story: str) -> str:
    """Where a vCon has what a story has at this pointer."""
    steps, names = [], NAMES[""]
    if pointers.contains("/tags", in_story):
        return "/attachments"
    for step in pointers.split(in_story):
        if step != "content":
            steps.append(names.get(step, step))
        names = NAMES.get(step, names)
    return pointers.join(steps)


def _host_endings(host: str) -> tuple[str, ...]:
    """The two right endings of a host's uuid: with the hash shifted under the variant, or overwritten by it."""
    top = int.from_bytes(hashlib.sha1(host.encode()).digest()[:8])
    endings = (f"{2 << 62 | bits:016x}" for bits in (top >> 2, top % (1 << 62)))
    return tuple(f"{ending[:4]}-{ending[4:]}" for ending in endings)


def _content_facts(at: str, content: dict[str, Any]) -> Iterator[Fact]:
    yield from (
        Fact(f"{at}/{_CONTENT[word]}", (content[word],))
        for word in ("media_type", "name", "stored_at")
        if word in content
    )
    token = content_hash(bytes.fromhex(content["hex"]) if "hex" in content else content.get("text", "").encode())
    if "stored_at" in content:
        yield Fact(f"{at}/content_hash", (token,))
    else:
        payload: dict[str, Any] = {word: content[word] for word in ("text", "json") if word in content}
        yield Fact(f"{at}/body", (payload or {"hash": token},))


def _element_facts(in_story: str, listed_in: str, element: dict[str, Any]) -> Iterator[Fact]:
    at = pointer_in_vcon(in_story)
    if not element:
        yield Fact(at, ({},))
    for word, value in element.items():
        pointer = pointer_in_vcon(f"{in_story}/{word}")
        if word == "content":
            yield from _content_facts(at, value)
        elif word == "events":
            for index, event in enumerate(value):
                yield from _element_facts(f"{in_story}/events/{index}", word, event)
        elif word == "kind" and listed_in == "exchanges":
            yield Fact(pointer, (TYPES.get(value, value),))
        elif word == "session" and "remote" not in value:
            yield Fact(pointer, (value | {"remote": _NIL},), "warning")
        elif word == "among" and element["kind"] == "call":
            # One channel that holds everybody says the same.
            yield Fact(pointer, (value, [value]))
        else:
            yield Fact(pointer, (value,))
    if (people := element.get("among") or element.get("channels")) and "started_by" not in element:
        yield Fact(f"{at}/originator", (None, people[0]))
    if element.get("kind") == "failed-call" and "reason" not in element:
        yield Fact(f"{at}/disposition", ("failed",), "warning")
    # A default is a guess. Only one that cannot be right is held against the library.
    if listed_in in ("exchanges", "files") and "content" in element and "at" not in element:
        yield Fact(f"{at}/start", ("now", None), "warning")
    if listed_in == "people" and "name" in element and "checked_by" not in element:
        yield Fact(f"{at}/validation", (None, "none"), "warning")
    if listed_in == "analyses":
        yield from (
            Fact(pointer_in_vcon(f"{in_story}/{word}"), (None,))
            for word in ("of_exchanges", "of_files")
            if word not in element
        )


def facts_of(scenario: Scenario) -> Iterator[Fact]:
    story = scenario.story
    yield from (Fact(pointer_in_vcon(f"/{word}"), (story[word],)) for word in ("subject", "created") if word in story)
    for word in ("extensions", "critical"):
        if word in story:
            yield Fact(f"/{word}", tuple(map(list, itertools.permutations(story[word]))))
    if scenario.parent is None:
        yield Fact("/created_at", ("now",), "warning")
    if "host" in story:
        yield Fact("/uuid", _host_endings(story["host"]), "warning")
    if "saved" in story:
        yield Fact("/updated_at", ("now", None), "warning")
    for word in ("people", "exchanges", "files", "analyses"):
        for index, element in enumerate(story[word]):
            yield from _element_facts(f"/{word}/{index}", word, element)


def focus_of(scenario: Scenario) -> str:
    pointer = pointer_in_vcon(scenario.about.removesuffix(f"/{UNKNOWN_WORD}"))
    return f"{pointer}/type" if pointers.generalise(pointer) == "/dialog/*" else pointer


def add_task(
    origins: list[Case], twin: Case | None, scenario: Scenario, draft: str, focus: str, facts: Iterable[Fact]
) -> Case:
    if twin is None:
        case = origin(origins, scenario.id, scenario.summary, scenario.story)
    else:
        case = twin.valid(scenario.id, scenario.summary, become(scenario.story, focus), expect=scenario.expect)
    case.using(operations=("build",), arguments={"draft": draft}, facts=tuple(facts))
    if scenario.story["version"] > 1:
        # No standard defines tags, and the probe asks for nothing.
        case.using(words_probe=WORDS_PROBE, optional="tags" in scenario.story or scenario.id == WORDS_PROBE)
    # What to write for an unknown reason is at most a SHOULD, and a library may as well leave it to its caller.
    return case.using(severity="warning") if scenario.id == NO_REASON else case


_cases: dict[str | None, Case] = {}
for each in SCENARIOS.values():
    _cases[each.id] = add_task(ORIGINS, _cases.get(each.parent), each, "core-04", focus_of(each), facts_of(each))
