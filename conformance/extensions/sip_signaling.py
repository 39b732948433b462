"""draft-howe-vcon-sip-signaling-00."""

from conformance.extensions import (
    REQUIRED,
    Array,
    Choice,
    Either,
    Index,
    Nested,
    Number,
    ObjectType,
    Parameter,
    Pattern,
    Site,
    Text,
    define_extension,
    named,
)
from conformance.extensions.sip_checks import ATTACHMENTS, RULES, credentials_in
from conformance.extensions.sip_messages import PURPOSES
from conformance.extensions.values import DRAFTS_AT, OBJECT, UNSIGNED

_WORD = r"""[\w.!%*+`'~()<>:\\"/\[\]?{}-]++"""
_CALL_ID = Pattern(f"{_WORD}(?:@{_WORD})?", "a Call-ID as RFC 3261 spells it, without the header's name")
_WITH_SCHEME = Pattern(r"[A-Za-z][A-Za-z0-9+.-]*+:\S+", 'a URI with its scheme, like "sip:desk@example.com"')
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
_BODIES = (
    ObjectType(
        "sip.trace",
        "6.2.1",
        named(
            Parameter("version", "6.2.1", Choice(("1.0",), closed=False), REQUIRED),
            Parameter("call_id", "6.2.1", Text(), REQUIRED),
            Parameter("messages", "6.2.1", Array(Nested("sip.entry")), REQUIRED),
        ),
    ),
    ObjectType(
        "sip.entry",
        "6.2.1",
        named(
            Parameter("timestamp", "6.2.1", Text("date"), REQUIRED),
            Parameter("direction", "6.2.1", Choice(("sent", "received")), REQUIRED),
            Parameter("party", "6.2.1", Index("parties")),
            Parameter("method", "6.2.1", Text()),
            Parameter("status_code", "6.2.1", Number((100, 699))),
            Parameter("status_text", "6.2.1", Text()),
            Parameter("headers", "6.2.1", OBJECT),
            Parameter("body", "6.2.1", Text()),
            Parameter("body_encoding", "6.2.1", Choice(("base64url",))),
        ),
    ),
    ObjectType("sip.headers", "6.4", {}),
    ObjectType(
        "sip.report",
        "7.3",
        named(
            Parameter("verifier", "7.3", Text(), REQUIRED),
            Parameter("timestamp", "7.3", Text("date"), REQUIRED),
            Parameter("result", "7.3", Choice(_RESULTS), REQUIRED),
            Parameter("attestation", "7.3", Choice(("A", "B", "C"))),
            Parameter("reason", "7.3", Text()),
            Parameter("orig_tn", "7.3", Text()),
            Parameter("dest_tn", "7.3", Either((Text(), Array(Text())))),
        ),
    ),
)


def _attached(name: str, *purposes: str, body: str | None = None) -> Site:
    return Site("attachments", name, ("purpose", purposes), body, inline_json=False)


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
        _attached("sip.trace_file", "sip-message-trace", body="sip.trace"),
        _attached("sip.sdp", "sip-sdp"),
        _attached("sip.headers_file", "sip-headers", body="sip.headers"),
        _attached("sip.certificate", "stir-certificate"),
        _attached("sip.report_file", "stir-verification-report", body="sip.report"),
        _attached("sip.passport", "stir-passport-extended"),
    ),
    objects=(_PARTY, _DIALOG, *(ObjectType(name, section, {}) for name, (section, _) in ATTACHMENTS.items()), *_BODIES),
    rules=RULES,
    milder={"sip.trace_file.mediatype": "warning"},
    in_critical="error",
    unmistakable=True,
    secrets=credentials_in,
)
