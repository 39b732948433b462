"""draft-howe-vcon-sip-signaling-00."""

from typing import Any

from conformance.drafts.model import (
    Array,
    Choice,
    Either,
    Index,
    JsonObject,
    Nested,
    Number,
    ObjectType,
    Parameter,
    Pattern,
    Text,
    named,
)
from conformance.drafts.syntaxes import SYNTAXES
from conformance.extensions import Maker, Site, define_extension
from conformance.extensions.built_in.sip_checks import ATTACHMENTS, RULES, credentials_in
from conformance.extensions.built_in.sip_messages import PURPOSES
from conformance.extensions.built_in.values import DRAFTS_AT, OBJECT, UNSIGNED, object_type, replace_present
from conformance.util.dates import instant

_WORD = r"""[\w.!%*+`'~()<>:\\"/\[\]?{}-]++"""
_CALL_ID = Pattern(f"{_WORD}(?:@{_WORD})?", "a Call-ID as RFC 3261 spells it, without the header's name")
_WITH_SCHEME = Pattern(SYNTAXES["sip"].accepts, 'a URI with its scheme, like "sip:desk@example.com"')
_RESULTS = ("verified", "failed", "no-signature", "stale", "certificate-error")

_PARTY = ObjectType(
    "sip.party",
    "4",
    named(
        Parameter("sip_contact", "4.1", Text(preferred=_WITH_SCHEME)),
        Parameter("sip_user_agent", "4.2", Text()),
        Parameter("sip_display_name", "4.3", Text()),
    ),
)
_DIALOG = ObjectType(
    "sip.dialog",
    "5",
    named(
        Parameter("sip_call_id", "5.1", Text(preferred=_CALL_ID)),
        Parameter("sip_from_tag", "5.2", Text()),
        Parameter("sip_to_tag", "5.3", Text()),
        Parameter("sip_cseq", "5.4", UNSIGNED),
    ),
)
_VERSION = Choice(("1.0",), closed=False)
_BODIES = (
    object_type("sip.trace", "6.2.1", {"version": _VERSION, "call_id": Text(), "messages": Array(Nested("sip.entry"))}),
    object_type(
        "sip.entry",
        "6.2.1",
        {"timestamp": Text("date"), "direction": Choice(("sent", "received"))},
        party=Index("parties"),
        method=Text(),
        status_code=Number((100, 699)),
        status_text=Text(),
        headers=OBJECT,
        body=Text(),
        body_encoding=Choice(("base64url",)),
    ),
    object_type("sip.headers", "6.4", {}),
    object_type(
        "sip.report",
        "7.3",
        {"verifier": Text(), "timestamp": Text("date"), "result": Choice(_RESULTS)},
        attestation=Choice(("A", "B", "C")),
        reason=Text(),
        orig_tn=Text(),
        dest_tn=Either((Text(), Array(Text()))),
    ),
)


def _settle_trace(maker: Maker, attachment: JsonObject) -> None:
    """Ties a generated trace to its dialog, sorts it, and makes each message a request or a response."""
    body = attachment["body"]
    body["call_id"] = maker.root["dialog"][0].get("sip_call_id", "call-17@pbx.invalid")
    body["messages"].sort(key=lambda entry: instant(entry["timestamp"]) or 0)
    for entry in body["messages"]:
        if "status_code" in entry:
            entry.pop("method", None)
            entry.setdefault("status_text", "OK")
        else:
            entry.pop("status_text", None)
            entry["method"] = maker.pick(("INVITE", "ACK", "BYE"))
        replace_present(entry, headers={"Max-Forwards": "70"}, body="v=0")
        if "body_encoding" in entry:
            entry["body"] = "dj0w"


def _settle_report(maker: Maker, attachment: JsonObject) -> None:
    replace_present(attachment["body"], orig_tn="12025550100", dest_tn=maker.pick(("12025550101", ["12025550101"])))


def _attached(name: str, *purposes: str, **fields: Any) -> Site:
    return Site("attachments", name, ("purpose", purposes), inline_json=False, **fields)


DRAFT = define_extension(
    "sip-signaling-00",
    prefix="sip",
    token="sip-signaling",
    former_tokens=("sip_signaling",),
    section="3.1",
    url=f"{DRAFTS_AT}draft-howe-vcon-sip-signaling-00",
    outline={
        "3.1": "token",
        "3.3": "session_id",
        "4": "party",
        "5": "dialog",
        **{each.section: each.name for owner in (_PARTY, _DIALOG) for each in owner.parameters.values()},
        "6": "attachments",
        "6.1": "messages",
        "6.1.1": "purposes",
        "6.1.2": "media type of a message",
        "6.2.1": "trace",
        "6.3": "SDP",
        "6.4": "header summary",
        "7.1": "stir",
        "7.2": "certificates",
        "7.3": "verification report",
        "7.4": "extended PASSporT",
        "8.1": "minimal producers",
        "8.2": "full producers",
        "8.3": "consumers",
        "8.4": "storage",
        "9": "security",
        "10": "privacy",
        "A.4": "purpose values",
    },
    sites=(
        Site("parties", "sip.party"),
        Site("dialog", "sip.dialog"),
        _attached("sip.message", *PURPOSES),
        _attached("sip.trace_file", "sip-message-trace", body="sip.trace", settle=_settle_trace),
        _attached("sip.sdp", "sip-sdp"),
        _attached("sip.headers_file", "sip-headers", body="sip.headers"),
        _attached("sip.certificate", "stir-certificate"),
        _attached("sip.report_file", "stir-verification-report", body="sip.report", settle=_settle_report),
        _attached("sip.passport", "stir-passport-extended"),
    ),
    objects=(_PARTY, _DIALOG, *(ObjectType(name, section, {}) for name, (section, _) in ATTACHMENTS.items()), *_BODIES),
    rules=RULES,
    milder={"sip.trace_file.mediatype": "warning"},
    in_critical="error",
    unmistakable=True,
    secrets=credentials_in,
)
