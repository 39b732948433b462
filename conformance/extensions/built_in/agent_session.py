"""draft-howe-vcon-agent-session-00."""

from typing import Any

from conformance.drafts.model import Anything, Choice, JsonObject, Nested, ObjectType, Parameter, Rule, Text, named
from conformance.extensions import RECOMMENDED, REQUIRED, Inspection, Maker, Site, define_extension, json_body, relation
from conformance.extensions.built_in import agent_record
from conformance.extensions.built_in.values import DRAFTS_AT, OBJECT, object_type, objects_in

_TOKEN = "agent_session"
_GRANTS = ("agent_session_recording", "agent_session_analysis")

_OBJECTS = (
    object_type("agent.any_party", "4", {}, role=Anything()),
    object_type("agent.party", "4", {"role": Choice(("agent",))}, meta=Nested("agent.meta")),
    object_type("agent.meta", "4", {}, agent_session=Nested("agent.identity")),
    ObjectType(
        "agent.identity",
        "4",
        named(
            Parameter("model_id", "4", Text(), REQUIRED),
            Parameter("provider", "4", Text(), REQUIRED),
            Parameter("recording_agent", "4", Text(), RECOMMENDED),
            Parameter("environment", "4", OBJECT),
        ),
    ),
    # Core checks the types of these, and `vendor`.
    object_type("agent.trace", "6.1", dict.fromkeys(("dialog", "product", "schema"), Anything())),
    object_type("agent.attachment", "7", {}),
    *agent_record.OBJECTS,
)


def _identity(party: JsonObject) -> Any:
    return party["meta"].get(_TOKEN) if type(party.get("meta")) is dict else None


def _is_opaque(trace: JsonObject) -> bool:
    return trace.get("encoding") in ("base64url", "jwe")


def _is_declared(doc: Inspection) -> bool:
    if "declared" not in doc.memo:
        doc.memo["declared"] = type(names := doc.root.get("extensions")) is list and _TOKEN in names
    return bool(doc.memo["declared"])


@relation("agent.trace")
def trace_is_described(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value.get("dialog")) is int:
        doc.report("agent.trace.dialog.array", f"{at}/dialog", "put the index in an array")
    if value.get("encoding") == "jwe" and _is_declared(doc):
        doc.report("agent.trace.encoding.jwe", f"{at}/encoding", "core has no such encoding, so readers may refuse it")
    if type(schema := value.get("schema")) is not str:
        return
    if "verifiable-agent-conversations" not in schema:
        doc.report("agent.trace.schema.url", f"{at}/schema", "write the URL of the specification of the record")
    if value.get("encoding") in ("json", "base64url") and ("encoding=cbor" in schema) != _is_opaque(value):
        doc.report(
            "agent.trace.schema.cbor", f"{at}/schema", 'write ?encoding=cbor if and only if encoding is "base64url"'
        )


@relation("agent.trace")
def trace_names_its_agent(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if "agents" not in doc.memo:
        known = [each for each in map(_identity, objects_in(doc.root.get("parties")).values()) if type(each) is dict]
        doc.memo["agents"] = {
            name: {each[member] for each in known if type(each.get(member)) is str}
            for name, member in (("vendor", "provider"), ("product", "model_id"))
        }
        if not _has_lawful_basis(doc):
            doc.report("agent.trace.lawful_basis", at, "no lawful basis covers recording and analysing the session")
    for name, stated in doc.memo["agents"].items():
        if stated and type(value.get(name)) is str and value[name] not in stated:
            doc.report(f"agent.trace.{name}.mirror", f"{at}/{name}", "no party's meta.agent_session has this value")


def _has_lawful_basis(doc: Inspection) -> bool:
    attachments = objects_in(doc.root.get("attachments")).values()
    bodies = objects_in([json_body(each) for each in attachments if each.get("purpose") == "lawful_basis"])
    grants = (grant for body in bodies.values() for grant in objects_in(body.get("purpose_grants")).values())
    return {str(grant.get("purpose")) for grant in grants}.issuperset(_GRANTS)


@relation("agent.record", lacks="session session-trace")
def record_has_session(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    doc.report("agent.record.session.required", f"{at}/session", "add the session")


@relation("agent.attachment")
def attachment_is_an_agents(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    party = doc.element("parties", value.get("party"))
    if party and party.get("role") != "agent" and _identity(party) is None:
        kind = "change" if value["purpose"] == "agent_file_change" else "artifact"
        doc.report(f"agent.{kind}.party", f"{at}/party", 'name the party that acted, whose role is "agent"')


def _add_identity(maker: Maker, party: JsonObject) -> None:
    party["meta"] = {_TOKEN: maker.make(Nested("agent.identity"), _TOKEN)}


def _settle_trace(maker: Maker, trace: JsonObject) -> None:
    """Makes a generated trace name its agent and hold a session, and adds the lawful basis that is to cover it."""
    root = maker.root
    agent: JsonObject = next(filter(None, map(_identity, root["parties"])), {})
    trace["product"], trace["vendor"] = agent.get("model_id", "text"), agent.get("provider", "text")
    trace["schema"] = "https://schemas.invalid/verifiable-agent-conversations"
    if not trace["body"].keys() & {"session", "session-trace"}:
        trace["body"]["session"] = maker.make(Nested("agent.vac.session"), "session")
    grants = [{"purpose": name, "granted": True, "granted_at": root["created_at"]} for name in _GRANTS]
    basis = {"purpose": "lawful_basis", "start": root["created_at"], "party": 0, "dialog": 0}
    body = {"lawful_basis": "consent", "expiration": None, "purpose_grants": grants}
    root["attachments"] = [basis | {"mediatype": "application/json", "encoding": "json", "body": body}]
    root["extensions"].append("lawful_basis")


_FILES = ("purpose", ("agent_file_change", "agent_artifact", "agent_environment"))
_TRACE = ("type", ("agent_trace",))
DRAFT = define_extension(
    "agent-session-00",
    prefix="agent",
    token=_TOKEN,
    section="3",
    url=f"{DRAFTS_AT}draft-howe-vcon-agent-session-00",
    outline={
        "3": "token",
        "4": "agent party",
        "5": "dialog turns",
        "6": "trace",
        "6.1": "analysis",
        "6.2": "granularity",
        "6.3": "CBOR",
        "7": "files and artifacts",
        "7.1": "purposes",
        "8": "signing",
        "9": "lawful basis",
        "10": "redaction and encryption",
        "11": "security",
    },
    sites=(
        Site("parties", "agent.party", when=lambda party: _identity(party) is not None, settle=_add_identity),
        Site("parties", "agent.any_party", telling=False),
        Site("analysis", "agent.trace", _TRACE, "agent.record", when=lambda t: not _is_opaque(t), settle=_settle_trace),
        Site("analysis", "agent.trace", _TRACE, when=_is_opaque),
        Site("attachments", "agent.attachment", _FILES),
    ),
    objects=_OBJECTS,
    rules=(
        Rule("agent.trace.dialog.array", "6.1", "warning", "The `dialog` of a trace should be an array."),
        Rule("agent.trace.vendor.mirror", "6.1", "warning", "`vendor` should be the `provider` of an agent party."),
        Rule("agent.trace.product.mirror", "6.1", "warning", "`product` should be the `model_id` of an agent party."),
        Rule("agent.trace.schema.url", "6.1", "warning", "`schema` should be a URL of verifiable-agent-conversations."),
        Rule(
            "agent.trace.schema.cbor",
            "6.3",
            "warning",
            "`schema` should say `encoding=cbor` for a base64url body, and only then.",
        ),
        Rule(
            "agent.trace.encoding.jwe",
            "10",
            "warning",
            'The `encoding` "jwe" is not one that core allows.',
            "Section 10 allows it and core forbids it, so no implementation is scored on it.",
            contested=True,
        ),
        Rule(
            "agent.trace.lawful_basis",
            "9",
            "note",
            "A lawful basis can cover `agent_session_recording` and `agent_session_analysis`.",
            "It is due only for personal data, which a validator cannot detect.",
        ),
        Rule(
            "agent.record.session.required",
            "6.1",
            "warning",
            "A record should have `session` or `session-trace`.",
            "The CDDL has the first name and the draft's examples the second.",
        ),
        Rule("agent.record.encoding", "6.1", "error", 'The `encoding` must be "json", or "base64url" for CBOR.'),
        Rule("agent.change.party", "7", "error", 'The `party` of a file change must have the role "agent".'),
        Rule(
            "agent.artifact.party",
            "7",
            "warning",
            'The `party` of an artifact or an environment should have the role "agent".',
        ),
    ),
    milder={"agent.vac.*": "warning", "agent.record.*.*": "warning"},
    # This rule is dropped because a party counts as the extension's only if its `meta` is an object.
    without=("agent.party.meta.type",),
    supersedes=("agent.trace.encoding.jwe",),
    unmistakable=True,
)
