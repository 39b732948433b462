"""The single changes that make a clearly valid document clearly invalid, each named by the rule that it breaks."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from conformance.documents.opaque import ABSENT
from conformance.documents.walking import Occurrence, objects, sites
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Anything,
    Choice,
    Index,
    JsonObject,
    Number,
    ObjectType,
    Presence,
    Text,
    by_json_type,
)
from conformance.generation import content
from conformance.generation.choices import Choices
from conformance.generation.plain import plain
from conformance.generation.values import NEEDED
from conformance.util.pointers import Steps

_OF_EACH_TYPE = (17, True, "text", ["text"], {"key": "text"})
_RELIED_ON = ("recordings", "recording_set", "redacted_strings", "redacted_from", "redacted", "extensions")
_DIGEST = "A" * 86
_MISSPELT: dict[str, dict[str, tuple[str, ...]]] = {
    "date": {
        "date.syntax": ("2025-03-04", "2025-03-04T10:30:00", "2025-02-30T10:30:00Z", "2025-03-04T25:00:00Z", "noon"),
        "date.case": ("2025-03-04t10:30:00z",),
    },
    "uuid": {"uuid.syntax": ("call-17", "0195a1b2-c3d4-8e5f-832a", "0195a1b2-c3d4-8e5f-832a-bc92ac6830cg")},
    "session-uuid": {"session_id.uuid.syntax": ("call-17", "ab30317f")},
    "mediatype": {"mediatype.syntax": ("wav", "text/", "text plain")},
    "hash": {
        "hash.separator": (f"sha512:{_DIGEST}", _DIGEST),
        "hash.algorithm": (f"SHA512-{_DIGEST}", f"sha-512-{_DIGEST}"),
        "hash.digest": (f"sha512-{_DIGEST}==", "sha512-AAAA", f"sha512-{'0' * 128}"),
    },
    "url": {"url.https": ("http://media.invalid/a", "ftp://media.invalid/a", "/a")},
    "sip": {"party.sip.syntax": ("front desk", "Desk <sip:desk@pbx.invalid>")},
    "did": {"party.did.syntax": ("example:123", "did:example")},
}


class PlantedFault(NamedTuple):
    rule: str
    steps: Steps
    # ABSENT to take the parameter out.
    value: Any


def choose_fault(draft: Draft, document: JsonObject, choices: Choices, spare: Steps = ()) -> PlantedFault | None:
    """Picks a fault, with the same chance for each rule that can be broken. The parameter at `spare` is left alone."""
    by_rule: dict[str, list[tuple[Steps, Any]]] = defaultdict(list)
    for name, steps, value in _faults(draft, document):
        if steps != spare:
            by_rule[name].append((steps, value))
    errors = [
        name for name in by_rule if (rule := draft.rules.get(name)) and rule.severity == "error" and not rule.contested
    ]
    if not errors:
        return None
    # The rule is drawn by lot and not by position, so that it stays the same while the document is shrunk.
    lot = choices.below(2**16).to_bytes(2)
    drawn = min(errors, key=lambda name: hashlib.sha256(lot + name.encode()).digest())
    return PlantedFault(drawn, *choices.pick(by_rule[drawn]))


def _faults(draft: Draft, document: JsonObject) -> Iterator[tuple[str, Steps, Any]]:
    for site in sites(draft, document):
        for rule, value in _bad_values(draft, document, site):
            yield rule, site.steps, value
    for steps, owner, value in objects(draft, document):
        changes = [*_bad_presence(owner, value)]
        changes += _bad_relations(draft, document, owner, value) if value and not draft.extension else ()
        for rule, name, member in changes:
            if member is not ABSENT or name in value:
                yield rule, (*steps, name), member


def _bad_values(draft: Draft, document: JsonObject, site: Occurrence) -> Iterator[tuple[str, Any]]:
    kind, name = site.kind, f"{site.owner.name}.{site.parameter.name}"
    if isinstance(kind, Anything) or _is_relied_on(document, site):
        return
    allowed = by_json_type(site.allowed)
    yield from ((f"{name}.type", value) for value in _OF_EACH_TYPE if type(value) not in allowed)
    if (
        isinstance(kind, Index)
        or kind == Number()
        or (isinstance(kind, Number) and kind.bounds and kind.bounds[0] >= 0)
    ):
        yield f"{name}.type", -1
    if isinstance(kind, Text | Choice):
        yield from ((rule, text) for rule, texts in _MISSPELT.get(kind.syntax or "", {}).items() for text in texts)
    # A value off the list is a fault only if no declared extension could have added it.
    if isinstance(kind, Choice) and (draft.extension or not document.get("extensions")):
        yield f"{name}.enum", "not-listed"
    # Indices are left alone in a derived version, where some revisions excuse one that does not resolve.
    if isinstance(kind, Index) and not any(prior in document for prior in draft.references.values()):
        elements = document[kind.array]
        yield f"{name}.range", len(elements)
        for index, element in enumerate(elements if kind.types else ()):
            if element and element["type"] not in kind.types and index not in site.holder.values():
                yield f"{name}.target", index


def _is_relied_on(document: JsonObject, site: Occurrence) -> bool:
    """Whether spoiling this value would break further rules, so that a refusal would prove nothing about one."""
    name, holder = site.parameter.name, site.holder
    if site.owner.name in ("dialog", "session") and name in ("parties", "start"):
        return any(other in holder for other in ("recordings", "recording_set", "originator", "session_id"))
    if "redacted_strings" in document and site.steps[0] in ("subject", "parties"):
        return True
    return name in _RELIED_ON or (site.owner.name, name) == ("session", "dialog")


def _bad_presence(owner: ObjectType, value: JsonObject) -> Iterator[tuple[str, str, Any]]:
    variant = owner.variant_of(value)
    # An object with a single member is left alone, as a change could make or unmake a placeholder.
    for name, parameter in owner.parameters.items() if len(value) > 1 else ():
        presence = parameter.presence_for(variant)
        if presence in NEEDED:
            yield f"{owner.name}.{name}.{presence}", name, ABSENT
        elif presence is not Presence.OPTIONAL and not _would_repeat_a_call(name, value):
            yield f"{owner.name}.{name}.{presence}", name, plain(parameter.kind, name)


def _would_repeat_a_call(name: str, event: JsonObject) -> bool:
    calls = ("sessions", "consultation", "target_session")
    return name in calls and any(event.get(call) == 0 for call in calls)


def _bad_relations(
    draft: Draft, document: JsonObject, owner: ObjectType, value: JsonObject
) -> Iterator[tuple[str, str, Any]]:
    if owner.name in content.HOLDERS and value.get("body") not in ("", None):
        yield "content.encoding.required", "encoding", ABSENT
        yield f"{owner.name}.{content.mediatype_name(owner)}.required", content.mediatype_name(owner), ABSENT
        if value["encoding"] != "json":
            yield "content.body.string", "body", {"key": "text"}
        if value["encoding"] == "base64url":
            yield from (("content.body.base64url", "body", text) for text in ("+/+/", "dGV4dA==", "two words", "A"))
    if "url" in value:
        holder = "content.hash" if owner.name in content.HOLDERS else f"{owner.name}.content_hash"
        yield f"{holder}.required", "content_hash", ABSENT
        yield "hash.empty", "content_hash", []
        yield from ((f"content.{name}.required", name, ABSENT) for name in ("alg", "signature"))
    if owner.name in draft.references:
        yield f"{owner.name}.uuid.self", "uuid", document["uuid"]
    if owner.name == "party_history" and "button" in value:
        yield "party_history.button.required", "button", ABSENT
    if owner.name == "dialog" and isinstance(value.get("session_id"), list):
        yield "dialog.session_id.shape", "session_id", [*value["session_id"], {}]
    if owner is draft.root and draft.references["redacted"] in value:
        prior = value[draft.references["redacted"]]
        yield "vcon.prior.exclusive", draft.references["amended"], {"uuid": prior.get("uuid")}
