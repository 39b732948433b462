"""What a draft demands across several parameters, which the description of each cannot say."""

import json
import math
from collections.abc import Callable
from typing import Any

from conformance.drafts import DEFAULT_DRAFT, draft_for_label
from conformance.drafts.model import Index, JsonObject, Nested, ObjectType, Parameter, Presence, leaves
from conformance.generation import content, doubts
from conformance.generation.scalars import HOUR
from conformance.generation.values import NEEDED, Unbuildable, ValueMaker
from conformance.util import base64url
from conformance.util.dates import instant
from conformance.validator.relations.dialog import party_indices
from conformance.vectors.sets import golden_set

# The parameters that a relation makes, by object.
MADE_LATER = {
    "vcon": ("redacted", "redacted_from", "amended", "amended_from", "appended", "group", "redacted_strings"),
    "dialog": ("recording_set", "session_id", "redacted_segments"),
}


def begin(maker: ValueMaker) -> None:
    """Settles the label, the dates and the prior version, before any element is built."""
    root, draft, choices = maker.root, maker.draft, maker.choices
    # The label is now and then left out, but only where a document without one is read as this syntax.
    root.pop("vcon", None)
    if draft.syntax != draft_for_label(None).syntax or not choices.chance(0.1):
        maker.root = root = {"vcon": draft.syntax, **root}
    for name, hours in (("created_at", 2), ("updated_at", 3)):
        if name in root:
            root[name] = maker.scalars.date(maker.scalars.beginning + hours * HOUR)
    if draft.critical in root:
        root[draft.critical] = []
    if maker.recipe.parameters:
        root["extensions"] = root.get("extensions") or ["example"]
    priors = [each for name, each in draft.root.parameters.items() if name in (*draft.references.values(), "group")]
    if (needed := [each for each in priors if each.presence in NEEDED]) or choices.chance(0.3):
        prior = choices.pick(needed or priors)
        root[prior.name] = maker.make(prior.kind, prior.name)


def placeholder(maker: ValueMaker, owner: ObjectType) -> JsonObject | None:
    """Now and then, a dialog or session of which nothing is known."""
    if owner.name not in ("dialog", "session") or not maker.choices.chance(0.05):
        return None
    if maker.draft.traits.empty_dialogs:
        return {}
    return None if owner.parameters["start"].presence is Presence.REQUIRED else {"type": "recording"}


def settle(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    for relation in _RELATIONS.get(owner.name, ()):
        relation(maker, owner, value)


def _is_redacted(maker: ValueMaker) -> bool:
    return maker.draft.references["redacted"] in maker.root


def _is_wanted(maker: ValueMaker, owner: ObjectType, parameter: Parameter, variant: str) -> bool:
    is_allowed = parameter.presence_for(variant) in NEEDED or doubts.is_optional(maker.draft, owner, parameter, variant)
    return is_allowed and maker.wants(parameter, variant)


def _moment_in(maker: ValueMaker, dialog: JsonObject) -> str:
    start = instant(dialog.get("start"))
    if start is None:
        return maker.scalars.date()
    room = min(int(dialog.get("duration", HOUR)), HOUR) - 2
    return maker.scalars.date(math.ceil(start) + maker.choices.below(room)) if room > 0 else str(dialog["start"])


def _prior(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    # The uuid is kept apart from the document's own, which it would equal in a fully shrunk example.
    uuid = maker.scalars.uuid()
    value["uuid"] = uuid if uuid != maker.root["uuid"] else uuid[:-1] + "01"[uuid[-1] == "0"]
    if not maker.wants(owner.parameters["url"]):
        return
    prior: JsonObject = {"vcon": maker.draft.syntax, "uuid": value["uuid"]}
    prior |= {"created_at": maker.scalars.date(), "parties": []}
    if "body" not in owner.parameters or maker.choices.chance(0.6):
        value.update(content.link(maker, owner, json.dumps(prior).encode()))
        return
    if owner.name == "redacted":
        # A golden vector stands in for the encrypted version, as encrypting never gives the same bytes twice.
        prior = json.loads(golden_set(DEFAULT_DRAFT).data["jwe.text"])
        value["uuid"] = prior["unprotected"]["uuid"]
    encoding, text = maker.make(owner.parameters["encoding"].kind, "encoding"), json.dumps(prior)
    value.update(encoding=encoding, body=base64url.encode(text.encode()) if encoding == "base64url" else text)


def _party(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    if "name" in value:
        value.setdefault("validation", "none")


def _key_event(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    value.pop("button", None)
    if value["event"] in ("keydown", "keyup"):
        value["button"] = maker.scalars.text("button")


def _session_id(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    if value:
        value.update({end: "0" * 32 for end in owner.parameters if end not in value})


def _channels(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    """Flattens the parties of any dialog but a recording, as only a recording has shared and unused channels."""
    if not isinstance(value.get("parties"), list):
        return
    if not (parties := party_indices(value)):
        raise Unbuildable
    if value["type"] != "recording":
        value["parties"] = parties[:1] if "dialog.parties.single" in maker.draft.rules else parties


def _recording_set(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    if "recordings" not in value:
        return
    dialogs = maker.root["dialog"]
    value["recordings"] = [
        n for n in value["recordings"] if "start" in dialogs[n] and "recording_set" not in dialogs[n]
    ]
    if not (members := [dialogs[index] for index in value["recordings"]]):
        raise Unbuildable
    value["parties"] = list(dict.fromkeys(party for each in (value, *members) for party in party_indices(each)))
    value["start"] = maker.scalars.date(maker.scalars.beginning - 1)
    if "duration" in value:
        value["duration"] = HOUR + 2 + math.ceil(max(member.get("duration", 0) for member in members))
    for member in members:
        member["recording_set"] = len(dialogs)


def _originator(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    parties = party_indices(value)
    if "originator" in value and len(parties) > 1:
        value["originator"] = maker.pick(parties[1:])
    elif parties == [value.get("originator")]:
        del value["originator"]


def _history(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    for event in value.get("party_history", ()):
        event["party"] = maker.pick(party_indices(value) or [event["party"]])
        event["time"] = _moment_in(maker, value)


def _session_ids(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    parameter, parties = owner.parameters.get("session_id"), value.get("parties")
    if not parameter or not _is_wanted(maker, owner, parameter, value["type"]):
        return
    one = next(leaves(parameter.kind))

    def mirror(entry: Any) -> Any:
        return list(map(mirror, entry)) if isinstance(entry, list) else maker.make(one, "session_id")

    can_mirror = isinstance(one, Nested) and isinstance(parties, list) and None not in parties
    value["session_id"] = mirror(parties if can_mirror and maker.choices.chance(0.6) else None)


def _segments(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    parameter = owner.parameters.get("redacted_segments")
    if parameter and _is_redacted(maker) and _is_wanted(maker, owner, parameter, value["type"]):
        for segment in maker.make(parameter.kind, parameter.name):
            span = {"start": value["start"], "end": _moment_in(maker, value)}
            value.setdefault(parameter.name, []).append(segment | span)


def _event(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    if "transferee" in value and isinstance(value["sessions"], list):
        value["sessions"] = value["sessions"][0]
    if "channel" in value:
        recording = maker.root["dialog"][value["dialog"]]
        channels = len(recording["parties"]) if isinstance(recording["parties"], list) else 1
        value.update(channel=value["channel"] % channels, time=_moment_in(maker, recording))


def _points_somewhere(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    """Ties an attachment or analysis to something. Where there are sessions it has a choice, but needs one."""
    if maker.draft.traits.has_sessions:
        ties = [p for p in owner.parameters.values() if p.name != "party" and isinstance(next(leaves(p.kind)), Index)]
        if not any(tie.name in value for tie in ties):
            tie = maker.pick(ties)
            value[tie.name] = maker.make(tie.kind, tie.name)


def _sessions_list_the_dialogs(maker: ValueMaker, owner: ObjectType, root: JsonObject) -> None:
    if "sessions" not in owner.parameters or not root.get("dialog"):
        return
    sessions, dialogs = root.setdefault("sessions", []), root["dialog"]
    if not any(sessions):
        root["parties"] = root.get("parties") or [{}]
        sessions.append(maker.object(maker.draft.objects["session"]))
    for index, dialog in enumerate(dialogs):
        if dialog and not any(index in session.get("dialog", ()) for session in sessions):
            maker.pick([session for session in sessions if session]).setdefault("dialog", []).append(index)
    for session in filter(None, sessions):
        speakers = (party for index in session.get("dialog", ()) for party in party_indices(dialogs[index]))
        session["parties"] = list(dict.fromkeys((*session["parties"], *speakers)))


def _redacted_strings(maker: ValueMaker, owner: ObjectType, root: JsonObject) -> None:
    parameter = owner.parameters.get("redacted_strings")
    if parameter and _is_redacted(maker) and maker.wants(parameter):
        entries = {entry["ref"]: entry for entry in maker.make(parameter.kind, parameter.name)}
        # Each marker is a whole string.
        places = [(root, "subject"), *((party, "org") for party in root.get("parties", ()))]
        for (holder, name), entry in zip(places, entries.values(), strict=False):
            holder[name] = f"__REDACTED_REF_{entry['ref']}"
            root.setdefault(parameter.name, []).append(entry)


def _has_content(maker: ValueMaker, owner: ObjectType, root: JsonObject) -> None:
    if not root.keys() & {"parties", "dialog", "attachments", "analysis"}:
        root["parties"] = []


_RELATIONS: dict[str, tuple[Callable[[ValueMaker, ObjectType, JsonObject], None], ...]] = {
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
