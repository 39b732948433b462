"""What a draft demands across several parameters, which the description of each cannot say."""

import json
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.model import Index, JsonObject, Nested, ObjectType, Presence, leaves
from conformance.extensions.discovery import get_draft
from conformance.generation import content, doubts
from conformance.generation.scalars import HOUR
from conformance.util import base64url
from conformance.util.dates import instant
from conformance.validator.relations.dialog import party_indices
from conformance.vectors.sets import golden_set

if TYPE_CHECKING:
    from conformance.generation.builder import Builder

_MADE_LATER = {
    "vcon": frozenset(
        ("redacted", "redacted_from", "amended", "amended_from", "appended", "group", "redacted_strings")
    ),
    "dialog": frozenset(("recording_set", "session_id", "redacted_segments")),
}


class Unbuildable(Exception):
    """The document lacks something that this value would have to point at."""


def made_later(owner: ObjectType) -> frozenset[str]:
    return _MADE_LATER.get(owner.name, frozenset())


def begin(builder: "Builder") -> None:
    """What has to be settled at the top level before any element is built."""
    root, draft, choices = builder.root, builder.draft, builder.choices
    # Only the default draft's documents are recognised without their label.
    root.pop("vcon", None)
    if draft.syntax != get_draft(DEFAULT_DRAFT).syntax or not choices.chance(0.1):
        builder.root = root = {"vcon": draft.syntax, **root}
    for name, hours in (("created_at", 2), ("updated_at", 3)):
        if name in root:
            root[name] = builder.scalars.date(builder.scalars.beginning + hours * HOUR)
    if draft.critical in root:
        root[draft.critical] = []
    if builder.recipe.parameters:
        root["extensions"] = root.get("extensions") or ["example"]
    if choices.chance(0.3):
        held = {name: draft.object_in(parameter) for name, parameter in draft.root.parameters.items()}
        name = choices.pick([name for name, owner in held.items() if owner and owner.name in content.PRIORS])
        root[name] = builder.value(draft.root.parameters[name].kind, name, set())


def placeholder(builder: "Builder", owner: ObjectType) -> JsonObject | None:
    """Now and then, a dialog or session of which nothing is known."""
    if owner.name not in ("dialog", "session") or not builder.choices.chance(0.05):
        return None
    if doubts.is_newest(builder.draft):
        return {}
    return None if owner.parameters["start"].presence is Presence.REQUIRED else {"type": "recording"}


def settle(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    for relation in _RELATIONS.get(owner.name, ()):
        relation(builder, owner, value)


def _is_redacted(builder: "Builder") -> bool:
    return builder.draft.references["redacted"] in builder.root


def _moment_in(builder: "Builder", dialog: JsonObject) -> str:
    start = instant(dialog.get("start"))
    if start is None:
        return builder.scalars.date()
    room = min(int(dialog.get("duration", HOUR)), HOUR) - 2
    return builder.scalars.date(math.ceil(start) + builder.choices.below(room)) if room > 0 else str(dialog["start"])


def _prior(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    # With no randomness left, as in a shrunk example, the two would be the same.
    uuid = builder.scalars.uuid()
    value["uuid"] = uuid if uuid != builder.root["uuid"] else uuid[:-1] + "01"[uuid[-1] == "0"]
    if not builder.wants_optional():
        return
    prior: JsonObject = {
        "vcon": builder.draft.syntax,
        "uuid": value["uuid"],
        "created_at": builder.scalars.date(),
        "parties": [],
    }
    if "body" not in owner.parameters or builder.choices.chance(0.6):
        value.update(content.link(builder, owner, json.dumps(prior).encode()))
        return
    if owner.name == "redacted":
        # It has to be encrypted, and encrypting anew would never give the same bytes twice.
        prior = json.loads(golden_set(DEFAULT_DRAFT).data["jwe.text"])
        value["uuid"] = prior["unprotected"]["uuid"]
    encoding, text = builder.value(owner.parameters["encoding"].kind, "encoding", set()), json.dumps(prior)
    value.update(encoding=encoding, body=base64url.encode(text.encode()) if encoding == "base64url" else text)


def _party(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    if "name" in value:
        value.setdefault("validation", "none")


def _key_event(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    value.pop("button", None)
    if value["event"] in ("keydown", "keyup"):
        value["button"] = builder.scalars.text("button")


def _session_id(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    if value:
        value.update({end: "0" * 32 for end in owner.parameters if end not in value})


def _channels(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    """Only a recording has shared and unused channels."""
    if not isinstance(value.get("parties"), list):
        return
    if not (parties := party_indices(value)):
        raise Unbuildable
    if value["type"] != "recording":
        value["parties"] = parties[:1] if "dialog.parties.single" in builder.draft.rules else parties


def _recording_set(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    if "recordings" not in value:
        return
    dialogs = builder.root["dialog"]
    value["recordings"] = [
        n for n in value["recordings"] if "start" in dialogs[n] and "recording_set" not in dialogs[n]
    ]
    if not (members := [dialogs[index] for index in value["recordings"]]):
        raise Unbuildable
    value["parties"] = list(dict.fromkeys(party for each in (value, *members) for party in party_indices(each)))
    value["start"] = builder.scalars.date(builder.scalars.beginning - 1)
    if "duration" in value:
        value["duration"] = HOUR + 2 + math.ceil(max(member.get("duration", 0) for member in members))
    for member in members:
        member["recording_set"] = len(dialogs)


def _originator(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    parties = party_indices(value)
    if "originator" in value and len(parties) > 1:
        value["originator"] = builder.choices.pick(parties[1:])
    elif parties == [value.get("originator")]:
        del value["originator"]


def _history(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    for event in value.get("party_history", ()):
        event["party"] = builder.choices.pick(party_indices(value) or [event["party"]])
        event["time"] = _moment_in(builder, value)


def _session_ids(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    parameter, parties = owner.parameters.get("session_id"), value.get("parties")
    if not parameter or not doubts.is_optional(owner, parameter, value["type"]) or not builder.wants_optional():
        return
    one = next(leaves(parameter.kind))

    def mirror(entry: Any) -> Any:
        return list(map(mirror, entry)) if isinstance(entry, list) else builder.value(one, "session_id", set())

    can_mirror = isinstance(one, Nested) and isinstance(parties, list) and None not in parties
    value["session_id"] = mirror(parties if can_mirror and builder.choices.chance(0.6) else None)


def _segments(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    parameter = owner.parameters.get("redacted_segments")
    if parameter and value["type"] == "recording" and _is_redacted(builder) and builder.wants_optional():
        for segment in builder.value(parameter.kind, parameter.name, set()):
            span = {"start": value["start"], "end": _moment_in(builder, value)}
            value.setdefault(parameter.name, []).append(segment | span)


def _event(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    if "transferee" in value and isinstance(value["sessions"], list):
        value["sessions"] = value["sessions"][0]
    if "channel" in value:
        recording = builder.root["dialog"][value["dialog"]]
        channels = len(recording["parties"]) if isinstance(recording["parties"], list) else 1
        value.update(channel=value["channel"] % channels, time=_moment_in(builder, recording))


def _points_somewhere(builder: "Builder", owner: ObjectType, value: JsonObject) -> None:
    """From core-05 on, an attachment or analysis has a choice of what it is tied to, but needs one."""
    if "attachment.scope.required" in builder.draft.rules:
        ties = [p for p in owner.parameters.values() if p.name != "party" and isinstance(next(leaves(p.kind)), Index)]
        if not any(tie.name in value for tie in ties):
            tie = builder.choices.pick(ties)
            value[tie.name] = builder.value(tie.kind, tie.name, set())


def _sessions_list_the_dialogs(builder: "Builder", owner: ObjectType, root: JsonObject) -> None:
    if "sessions" not in owner.parameters or not root.get("dialog"):
        return
    sessions, dialogs = root.setdefault("sessions", []), root["dialog"]
    if not any(sessions):
        root["parties"] = root.get("parties") or [{}]
        sessions.append(builder.object(builder.draft.objects["session"]))
    for index, dialog in enumerate(dialogs):
        if dialog and not any(index in session.get("dialog", ()) for session in sessions):
            builder.choices.pick([session for session in sessions if session]).setdefault("dialog", []).append(index)
    for session in filter(None, sessions):
        speakers = (party for index in session.get("dialog", ()) for party in party_indices(dialogs[index]))
        session["parties"] = list(dict.fromkeys((*session["parties"], *speakers)))


def _redacted_strings(builder: "Builder", owner: ObjectType, root: JsonObject) -> None:
    parameter = owner.parameters.get("redacted_strings")
    if parameter and _is_redacted(builder) and builder.wants_optional():
        entries = {entry["ref"]: entry for entry in builder.value(parameter.kind, parameter.name, set())}
        # Each marker is a whole string.
        places = [(root, "subject"), *((party, "org") for party in root.get("parties", ()))]
        for (holder, name), entry in zip(places, entries.values(), strict=False):
            holder[name] = f"__REDACTED_REF_{entry['ref']}"
            root.setdefault(parameter.name, []).append(entry)


def _has_content(builder: "Builder", owner: ObjectType, root: JsonObject) -> None:
    if not root.keys() & {"parties", "dialog", "attachments", "analysis"}:
        root["parties"] = []


_RELATIONS: dict[str, tuple[Callable[["Builder", ObjectType, JsonObject], None], ...]] = {
    **dict.fromkeys(content.PRIORS, (_prior,)),
    "party": (_party,),
    "party_history": (_key_event,),
    "session_id": (_session_id,),
    "dialog": (_channels, _recording_set, _originator, _history, _session_ids, _segments),
    "session": (_originator,),
    "event": (_event,),
    "attachment": (_points_somewhere,),
    "analysis": (_points_somewhere,),
    "vcon": (_sessions_list_the_dialogs, _redacted_strings, _has_content),
}
