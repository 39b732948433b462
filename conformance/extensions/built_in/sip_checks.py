"""What the SIP signaling draft asks beyond the shape of its objects."""

import re
from collections.abc import Iterator

from conformance.drafts.derived_rules import listing
from conformance.extensions import Inspection, JsonObject, ObjectType, Rule, content_of, relation
from conformance.extensions.built_in.sip_messages import CHALLENGE, CREDENTIALS, is_masked, read_message
from conformance.extensions.built_in.values import entries, objects_in
from conformance.util import base64url, pointers
from conformance.util.dates import instant
from conformance.util.mediatypes import essence

_JSON, _ONE_CERTIFICATE = "application/json", "application/pkix-cert"
# For each kind of attachment, its section and its media types.
ATTACHMENTS = {
    "sip.message": ("6.1.2", ("message/sip",)),
    "sip.trace_file": ("6.2.1", (_JSON,)),
    "sip.sdp": ("6.3", ("application/sdp",)),
    "sip.headers_file": ("6.4", (_JSON,)),
    "sip.certificate": ("7.2", (_ONE_CERTIFICATE, "application/pem-certificate-chain")),
    "sip.report_file": ("7.3", (_JSON,)),
    "sip.passport": ("7.4", ("application/passport",)),
}
_ALWAYS_SENT = ("via", "from", "to", "call-id", "cseq")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1f]")
_DIGEST_RESPONSE = re.compile(r'(?i)\bresponse\s*=\s*"?([^",\s]+)')
_UNSURE = "A masked value cannot be told from a live one for sure, so this is only a warning."

RULES = (
    *(
        Rule(f"{name}.mediatype", section, "error", f"The `mediatype` must be {listing(mediatypes)}.")
        for name, (section, mediatypes) in ATTACHMENTS.items()
    ),
    Rule("sip.attachment.mediatype.recommended", "6", "warning", "An external attachment should have a `mediatype`."),
    Rule(
        "sip.attachment.encoding",
        "8.4",
        "note",
        'The usual `encoding` is "none" for a UTF-8 message and "json" for JSON.',
        "Section 8 calls itself non-normative.",
    ),
    Rule(
        "sip.message.complete",
        "6.1.2",
        "warning",
        "A message should have its start line and the headers Via, From, To, Call-ID and CSeq.",
    ),
    Rule("sip.message.purpose", "6.1.1", "warning", "A message should be of the kind that its `purpose` names."),
    Rule(
        "sip.message.call_id",
        "5.1",
        "warning",
        "A message's Call-ID should be its dialog's `sip_call_id`.",
        "A dialog can span several legs of a call.",
    ),
    Rule(
        "sip.header.credentials",
        "9",
        "warning",
        "Authorization and Proxy-Authorization should be removed or masked.",
        _UNSURE,
    ),
    Rule("sip.header.challenge", "9", "warning", "WWW-Authenticate should be removed or masked."),
    Rule("sip.headers.value", "6.4", "warning", "A header's value should be a string or an array of strings."),
    Rule(
        "sip.trace.call_id.match", "6.2.1", "error", "`call_id` must be the `sip_call_id` of the attachment's dialog."
    ),
    Rule("sip.trace.messages.order", "6.2.1", "warning", "The messages should be in the order of their timestamps."),
    Rule(
        "sip.entry.kind.both", "6.2.1", "error", "A message must not have `method` with `status_code` or `status_text`."
    ),
    Rule("sip.entry.kind.neither", "6.2.1", "warning", "A message should have `method` or `status_code`."),
    Rule(
        "sip.entry.headers.name",
        "6.2.1",
        "warning",
        "A header should appear once, under its full name and not in lower case.",
    ),
    Rule(
        "sip.entry.body.binary",
        "6.2.1",
        "warning",
        "A binary `body` should be in base64url, and `body_encoding` should say so.",
    ),
    Rule("sip.certificate.chain", "7.2", "error", f"Several certificates must not be called {_ONE_CERTIFICATE}."),
    Rule(
        "sip.certificate.party", "7.2", "warning", "A certificate's `party` should be one that has `stir`, if any has."
    ),
    Rule("sip.passport.stir", "7.4", "warning", "With a PASSporT attached, some party should have `stir`."),
)


def _mediatype(attachment: JsonObject) -> str | None:
    stated = attachment.get("mediatype")
    return essence(stated) if type(stated) is str else None


@relation(*ATTACHMENTS)
def mediatype_fits(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    fitting = ATTACHMENTS[owner.name][1]
    if value.get("mediatype") is None and value.get("url") is not None:
        doc.report("sip.attachment.mediatype.recommended", f"{at}/mediatype", f"add {listing(fitting)}")
    elif _mediatype(value) not in (None, *fitting):
        doc.report(f"{owner.name}.mediatype", f"{at}/mediatype", f"write {listing(fitting)}")
    if fitting == (_JSON,) and value.get("encoding") in ("none", "base64url"):
        doc.report("sip.attachment.encoding", f"{at}/encoding", 'write "json", and the object itself as the body')


def _call_id_of(doc: Inspection, attachment: JsonObject) -> str | None:
    call_id = doc.element("dialog", attachment.get("dialog")).get("sip_call_id")
    return call_id if type(call_id) is str else None


def _check_secrets(doc: Inspection, at: str, name: str, values: list[object]) -> None:
    if name in (*CREDENTIALS, CHALLENGE) and any(type(value) is str and not is_masked(value) for value in values):
        rule = "challenge" if name == CHALLENGE else "credentials"
        doc.report(f"sip.header.{rule}", at, f"remove or mask the header {name}")


@relation("sip.message")
def message_is_sound(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    content, body = content_of(value), f"{at}/body"
    if content is None:
        if value.get("encoding") == "json" and value.get("body") is not None:
            doc.report("sip.message.complete", body, "write the message as it was on the wire")
        return
    text = content.decode(errors="replace")
    if value.get("encoding") == "json" or (value.get("encoding") == "base64url" and text.encode() == content):
        doc.report("sip.attachment.encoding", f"{at}/encoding", 'the message is UTF-8; write it under "none"')
    kind, headers = read_message(text)
    if missing := ["start line"] * (kind is None) + [name for name in _ALWAYS_SENT if name not in headers]:
        doc.report("sip.message.complete", body, f"the message has no {listing(missing)}")
    if kind and value["purpose"] != f"sip-{kind}":
        doc.report("sip.message.purpose", f"{at}/purpose", "the start line is that of another kind of message")
    if "call-id" in headers and _call_id_of(doc, value) not in (None, *headers["call-id"]):
        doc.report("sip.message.call_id", body, "the Call-ID is not the sip_call_id of the dialog")
    for name, values in headers.items():
        _check_secrets(doc, body, name, list(values))


@relation("sip.headers")
def headers_are_text(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    for name, member in value.items():
        pointer = f"{at}/{pointers.escape(name)}"
        if any(type(each) is not str for each in entries(member)):
            doc.report("sip.headers.value", pointer, "write a string, or an array of strings")
        _check_secrets(doc, pointer, name.lower(), entries(member))


@relation("sip.trace")
def trace_is_of_its_dialog(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value.get("call_id")) is str and _call_id_of(doc, doc.memo["element"]) not in (None, value["call_id"]):
        doc.report("sip.trace.call_id.match", f"{at}/call_id", "this is not the sip_call_id of the dialog")
    latest = None
    for index, message in objects_in(value.get("messages")).items():
        if (moment := instant(message.get("timestamp"))) is not None:
            if latest is not None and moment < latest:
                doc.report("sip.trace.messages.order", f"{at}/messages/{index}/timestamp", "the one before is later")
            latest = moment


@relation("sip.entry")
def entry_is_request_or_response(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value.get("method") is None:
        if value.get("status_code") is None:
            doc.report("sip.entry.kind.neither", at, "add method for a request, or status_code for a response")
    elif value.get("status_code") is not None or value.get("status_text") is not None:
        doc.report("sip.entry.kind.both", f"{at}/method", "a request has only method, and a response only a status")


@relation("sip.entry", has="headers")
def header_names_are_canonical(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    seen = set()
    for name, member in value["headers"].items() if type(value["headers"]) is dict else ():
        pointer = f"{at}/headers/{pointers.escape(name)}"
        if len(name) == 1 or name.islower() or name.lower() in seen:
            doc.report("sip.entry.headers.name", pointer, 'write the name once and in full, like "Call-ID"')
        seen.add(name.lower())
        _check_secrets(doc, pointer, name.lower(), entries(member))


@relation("sip.entry", has="body")
def binary_body_is_encoded(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    body, is_encoded = value["body"], value.get("body_encoding") == "base64url"
    if type(body) is str and (base64url.fault(body) if is_encoded else _BINARY.search(body)):
        doc.report("sip.entry.body.binary", f"{at}/body", 'write base64url, with the body_encoding "base64url"')


def _some_party_has_stir(doc: Inspection) -> bool:
    if "stir" not in doc.memo:
        doc.memo["stir"] = any(party.get("stir") for party in objects_in(doc.root.get("parties")).values())
    return bool(doc.memo["stir"])


@relation("sip.certificate")
def certificate_fits(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if _mediatype(value) == _ONE_CERTIFICATE and (content_of(value) or b"").count(b"-----BEGIN CERTIFICATE-----") > 1:
        doc.report("sip.certificate.chain", f"{at}/mediatype", "a chain is application/pem-certificate-chain")
    party = doc.element("parties", value.get("party"))
    if party and not party.get("stir") and _some_party_has_stir(doc):
        doc.report("sip.certificate.party", f"{at}/party", "name the party whose stir this certificate is for")


@relation("sip.passport")
def passport_is_also_compact(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if not doc.redacted and not _some_party_has_stir(doc):
        doc.report("sip.passport.stir", at, "also put the compact form in the stir of its party")


def credentials_in(data: JsonObject) -> Iterator[tuple[str, str]]:
    """Yields what somebody could replay from the SIP message of an `extend` task."""
    headers = read_message(data["message"]).headers if type(data.get("message")) is str else {}
    for value in filter(None, (value for name in CREDENTIALS for value in headers.get(name, ()))):
        response = _DIGEST_RESPONSE.search(value)
        yield response[1] if response else value.split()[-1], "sip.header.credentials"
