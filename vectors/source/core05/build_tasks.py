"""The facts that a core-05 vCon has to state about each scenario: those of core-04, where core-05 puts them.

A writer is free in how it divides a conversation into sessions, so only the plainest case has facts about one.
"""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from conformance.vectors.manifest import Fact
from vectors.source.case import Case
from vectors.source.core05.bases import ORIGINS
from vectors.source.edits import put
from vectors.source.scenarios import WORDS_PROBE
from vectors.source.sharing import share

Story = dict[str, Any]

_SESSION, _EVENT = "/sessions/0", "/events/0"
# What an exchange that is no longer a dialog becomes, and the names that change there.
_HOMES = {"segmented-call": _SESSION, "transfer": _EVENT}
_NAMES = {"recordings": "dialog", "transferor": "party", "event": "type"}


def _moved(story: Story, pointer: str) -> tuple[str, Story]:
    """Where core-05 has what core-04 has at `pointer`, and the exchange that it is about."""
    if not (found := re.fullmatch(r"/dialog/(\d+)/(\w+)(?:/(\d+)/(\w+))?", pointer)):
        return pointer, {}
    exchange, name = story["exchanges"][int(found[1])], found[2]
    if name == "party_history":
        pointer = f"/events/{found[3] or 0}/{_NAMES.get(found[4], found[4] or 'type')}"
    elif name == "originator":
        pointer = f"{_SESSION}/originator"
    elif home := _HOMES.get(exchange["kind"]):
        pointer = f"{home}/{_NAMES.get(name, name)}"
    return pointer, exchange


def _facts(story: Story, fact: Fact) -> Iterator[Fact]:
    pointer, exchange = _moved(story, fact.pointer)
    kind, name = exchange.get("kind"), pointer.rpartition("/")[2]
    if kind == "transfer":
        yield from _transfer_facts(exchange, replace(fact, pointer=pointer))
    elif name in ("originator", "recording_set") or (kind == "segmented-call" and name in ("type", "parties")):
        return
    elif kind == "segmented-call":
        yield Fact(pointer, fact.one_of, "warning")
    elif name == "parties" and kind in ("message", "failed-call"):
        yield Fact(pointer, (exchange["among"][0], *[None] * (kind == "failed-call")))
    elif name == "session_id" and "session" in exchange:
        # An ID for the whole call suits the dialog as well as the session.
        yield from (Fact(at, (*fact.one_of, None), fact.severity) for at in (pointer, f"{_SESSION}/session_id"))
    else:
        yield replace(fact, pointer=pointer)


def _transfer_facts(transfer: Story, fact: Fact) -> Iterator[Fact]:
    """The first event has the three roles, whether it starts a consultation or is the transfer itself."""
    name, consulted = fact.pointer.rpartition("/")[2], "consultation" in transfer
    if name == "type":
        yield Fact(fact.pointer, ("consultation-start", "consultative-transfer") if consulted else ("blind-transfer",))
    elif name == "start" and not consulted:
        yield Fact(f"{_EVENT}/time", fact.one_of)
    elif name in ("party", "transferee", "transfer_target"):
        yield fact


def _session_facts(story: Story) -> Iterator[Fact]:
    """Who receives a lone message or call, and who started it."""
    wholes = [exchange for exchange in story["exchanges"] if "part_of" not in exchange]
    if len(wholes) != 1:
        return
    exchange = wholes[0]
    channels = (entry if isinstance(entry, list) else [entry] for entry in exchange.get("channels", ()))
    people = exchange.get("among") or [person for channel in channels for person in channel if person is not None]
    if not people:
        return
    first = exchange.get("started_by", people[0])
    receivers: list[list[int] | None] = [list(order) for order in itertools.permutations(people)]
    if exchange["kind"] in ("message", "failed-call"):
        receivers += [list(order) or None for order in itertools.permutations(people[1:])]
    yield Fact(f"{_SESSION}/parties", tuple(receivers), "warning")
    yield Fact(f"{_SESSION}/originator", (None, first))


def _translate(case: Case) -> bool:
    if not case.id.startswith("build."):
        return False
    story = case.document
    facts = (moved for fact in case.fields["facts"] for moved in _facts(story, fact))
    case.using(arguments={"draft": "core-05"}, facts=(*facts, *_session_facts(story)))
    case.pointer = _moved(story, case.pointer)[0].replace(f"{_SESSION}/type", f"{_SESSION}/dialog")
    return True


_SHARED = share("core-04", ORIGINS, _translate)


def _changing(twin: Case, name: str, summary: str, at: str, channel: int, people: list[int]) -> Case:
    """A change in who is on a channel of the first exchange, which no earlier revision can say."""
    changes = [{"at": at, "during": 0, "channel": channel, "people": people}]
    stated = {
        "type": "channel-contributors",
        "time": at,
        "dialog": 0,
        "channel": channel,
        "contributors": people or None,
    }
    facts = [fact for fact in twin.fields["facts"] if not fact.pointer.startswith(_EVENT)]
    facts += (Fact(f"{_EVENT}/{parameter}", (value,)) for parameter, value in stated.items())
    edits = put("/channel_changes", changes), put("/version", 2)
    case = twin.valid(f"build.{name}", summary, *edits, at=f"{_EVENT}/contributors")
    return case.using(facts=tuple(facts), words_probe=WORDS_PROBE)


_START, _SOON = "2025-03-04T10:00:00Z", "2025-03-04T10:00:02Z"
_left = _changing(_SHARED["build.call.seconds"], "contributors", "One person stays on the only channel", _SOON, 0, [1])
_changing(_left, "contributors.nobody", "Nobody is left on a channel", _SOON, 0, [])
_changing(_SHARED["build.channels"], "contributors.second", "Both people on the second channel", _START, 1, [0, 1])
