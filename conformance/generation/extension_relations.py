"""What the built-in extensions demand across several parameters."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from conformance.documents.bodies import content_of
from conformance.documents.hashes import content_hash
from conformance.drafts.extension import Site
from conformance.drafts.model import JsonObject
from conformance.extensions.values import canonical
from conformance.util.dates import instant

if TYPE_CHECKING:
    from conformance.generation.builder import Builder

# A basis that has expired can be a reason to refuse.
_FAR_OFF = "2999-01-01T00:00:00Z"
_URL = "https://registry.invalid/a"
_AGENT_GRANTS = ("agent_session_recording", "agent_session_analysis")


def settle_element(builder: "Builder", site: Site, element: JsonObject) -> None:
    if relation := _RELATIONS.get(site.object):
        relation(builder, element)


def _replace(value: JsonObject, **members: object) -> None:
    """Only those that are there."""
    value.update({name: member for name, member in members.items() if name in value})


def _contact_centre(builder: "Builder", dialog: JsonObject) -> None:
    _replace(dialog, skill=builder.scalars.text("skill"))


def _tags(builder: "Builder", attachment: JsonObject) -> None:
    attachment["body"] = [f"key{n}:{builder.scalars.text('tag')}" for n in range(1 + builder.choices.below(3))]


def _lawful_basis(builder: "Builder", attachment: JsonObject) -> None:
    body = attachment["body"]
    _replace(body, expiration=body["expiration"] and _FAR_OFF, terms_of_service=_URL, status_interval="30d")
    _replace(body.get("registry", {}), url=_URL)
    if stated := body.pop("content_hash", None):
        digest = hashlib.sha256(canonical(body) or b"").hexdigest()
        body["content_hash"] = stated | {"algorithm": "sha-256", "value": digest}


def _transcript(builder: "Builder", analysis: JsonObject) -> None:
    body = analysis["body"]
    segments, words = body["segments"], body.get("words", [])
    for timed in (segments, words, body.get("enrichments", {}).get("entities", [])):
        for number, each in enumerate(timed):
            _replace(each, id=number, start=number, end=number + 0.5, speaker=0, words=list(range(len(words))))
    if "speakers" in body:
        body["speakers"] = dict(zip("0", body["speakers"].values(), strict=False))
        _replace(body["speakers"].get("0", {}), id=0, segments=list(range(len(segments))))
    for rank, alternative in enumerate(body.get("alternatives", ()), 1):
        _replace(alternative, rank=rank, segments=[])
    _replace(body.get("quality", {}), background_noise=0.25, silence_ratio=0.5)
    _replace(body.get("enrichments", {}).get("sentiment", {}), score=-0.5)
    _replace(body.get("streaming", {}), stability=0.75)
    if any("speaker" in segment for segment in segments):
        analysis.setdefault("party", 0)


def _sip_trace(builder: "Builder", attachment: JsonObject) -> None:
    body = attachment["body"]
    body["call_id"] = builder.root["dialog"][0].get("sip_call_id", "call-17@pbx.invalid")
    body["messages"].sort(key=lambda entry: instant(entry["timestamp"]) or 0)
    for entry in body["messages"]:
        if "status_code" in entry:
            entry.pop("method", None)
            entry.setdefault("status_text", "OK")
        else:
            entry.pop("status_text", None)
            entry["method"] = builder.choices.pick(("INVITE", "ACK", "BYE"))
        _replace(entry, headers={"Max-Forwards": "70"}, body="v=0")
        if "body_encoding" in entry:
            entry["body"] = "dj0w"


def _sip_report(builder: "Builder", attachment: JsonObject) -> None:
    _replace(attachment["body"], orig_tn="12025550100", dest_tn=builder.choices.pick(("12025550101", ["12025550101"])))


def _agent_party(builder: "Builder", party: JsonObject) -> None:
    party["meta"] = {"agent_session": builder.object(builder.recipe.draft.objects["agent.identity"])}


def _agent_trace(builder: "Builder", trace: JsonObject) -> None:
    root = builder.root
    agents = [party["meta"]["agent_session"] for party in root["parties"] if "meta" in party]
    trace["product"] = agents[0]["model_id"] if agents else "text"
    trace["vendor"] = agents[0]["provider"] if agents else "text"
    trace["schema"] = "https://schemas.invalid/verifiable-agent-conversations"
    if not trace["body"].keys() & {"session", "session-trace"}:
        kind = builder.recipe.draft.objects["agent.record"].parameters["session"].kind
        trace["body"]["session"] = builder.value(kind, "session", set())
    # A trace is to be covered by a lawful basis.
    grants = [{"purpose": name, "granted": True, "granted_at": root["created_at"]} for name in _AGENT_GRANTS]
    basis = {"purpose": "lawful_basis", "start": root["created_at"], "party": 0, "dialog": 0}
    body = {"lawful_basis": "consent", "expiration": None, "purpose_grants": grants}
    root["attachments"] = [basis | {"mediatype": "application/json", "encoding": "json", "body": body}]
    root["extensions"].append("lawful_basis")


def _provenance(builder: "Builder", holder: JsonObject) -> None:
    record = holder.get("provenance", {})
    _replace(record, output_hash=content_hash(content_of(holder) or b""))
    for source in record.get("inputs", ()):
        recording = content_hash(content_of(builder.root["dialog"][0]) or b"")
        _replace(source, element="dialog", index=0, content_hash=recording)


_RELATIONS: dict[str, Callable[["Builder", JsonObject], None]] = {
    "cc.dialog": _contact_centre,
    "tags.attachment": _tags,
    "lb.attachment": _lawful_basis,
    "wtf.analysis": _transcript,
    "sip.trace_file": _sip_trace,
    "sip.report_file": _sip_report,
    "agent.party": _agent_party,
    "agent.trace": _agent_trace,
    "provenance.holder": _provenance,
}
