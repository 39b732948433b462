"""Single SIP messages, session descriptions and header summaries."""

from vectors.source.case import Case
from vectors.source.core04.bases import base64url
from vectors.source.edits import drop, put
from vectors.source.extension_parts import ATTACHED, REDACT, Members, body_vectors
from vectors.source.sip_signaling.bases import CALL_ID, IDENTIFY, attached, attachment

BODY, MEDIATYPE = f"{ATTACHED}/body", f"{ATTACHED}/mediatype"
HEADERS = {
    "Via": "SIP/2.0/TLS phone.invalid;branch=z9hG4bK17",
    "From": "<sip:caller@pbx.invalid>;tag=0417",
    "To": "<sip:agent@pbx.invalid>",
    "Call-ID": CALL_ID,
}
SDP = "v=0\r\no=- 17 17 IN IP4 phone.invalid\r\ns=-\r\nc=IN IP4 phone.invalid\r\nt=0 0\r\nm=audio 4000 RTP/AVP 0\r\n"
# Made up, and the answer to no challenge.
CREDENTIALS = 'Digest username="caller", realm="pbx.invalid", nonce="5c1e", response="0123456789abcdef0123456789abcdef"'


def message(method: str = "INVITE", *further: str, status: str = "", body: str = "") -> str:
    start = [f"SIP/2.0 {status}"] if status else [f"{method} sip:agent@pbx.invalid SIP/2.0", "Max-Forwards: 70"]
    common = [f"{name}: {value}" for name, value in HEADERS.items()]
    return "\r\n".join([*start, *common, f"CSeq: 101 {method}", *further, f"Content-Length: {len(body)}", "", body])


def stored(purpose: str, text: str | bytes | None) -> Members:
    return attachment(f"sip-{purpose}", text, "message/sip")


CONTACT = "Contact: <sip:caller@phone.invalid>"
INVITE = message("INVITE", CONTACT)
MESSAGES = {
    "invite": INVITE,
    "response": message(status="486 Busy Here"),
    "ack": message("ACK"),
    "bye": message("BYE"),
    "cancel": message("CANCEL"),
    "update": message("UPDATE", CONTACT),
    "refer": message("REFER", CONTACT, "Refer-To: <sip:billing@pbx.invalid>"),
}
cases: dict[str, Case] = {}
for purpose, text in MESSAGES.items():
    cases[purpose] = attached(f"sip.message.{purpose}", f"A message under sip-{purpose}", stored(purpose, text))
    cases[purpose].invalid(
        f"sip.message.{purpose}.plain-text",
        "sip.message.mediatype",
        f"text/plain for sip-{purpose}",
        put(MEDIATYPE, "text/plain"),
    )
invite = cases["invite"]
invite.warning(
    "sip.token.absent.attachment", "sip.token.listed", "An attachment without the token", drop("/extensions")
)
invite.valid(
    "sip.message.mediatype.respelt",
    "Capitals and a parameter",
    put(MEDIATYPE, "Message/SIP; version=2.0"),
    expect="either",
)
OFFER = message("INVITE", CONTACT, "Content-Type: application/sdp", body=SDP)
invite.valid("sip.message.with-body", "An INVITE with its offer", put(BODY, OFFER))
compact = INVITE
for name, letter in (("Via", "v"), ("From", "f"), ("To", "t"), ("Call-ID", "i")):
    compact = compact.replace(f"\n{name}:", f"\n{letter}:")
invite.valid("sip.message.compact", "Headers under their one-letter names", put(BODY, compact))
binary = message("INVITE", CONTACT, "Content-Type: application/isup", body="\x01\x00\xff\xfe").encode("latin-1")
encoded = attached("sip.message.binary", "A message that is not UTF-8, in base64url", stored("invite", binary))
encoded.note(
    "sip.message.needless-base64url",
    "sip.attachment.encoding",
    "A UTF-8 message in base64url",
    put(BODY, base64url(INVITE.encode())),
    at=f"{ATTACHED}/encoding",
)
encoded.invalid(
    "sip.message.not-encoded", "content.body.base64url", "Plain text under base64url", put(BODY, INVITE)
).section = "6.1.2"
invite.valid(
    "sip.message.redacted",
    "A message removed by redaction",
    drop(BODY),
    drop(f"{ATTACHED}/encoding"),
    REDACT,
    expect="either",
)
external = attached("sip.message.external", "A message at a URL", stored("invite", None))
external.warning(
    "sip.message.external.untyped", "sip.attachment.mediatype.recommended", "No mediatype", drop(MEDIATYPE)
)

identified = invite.valid("sip.message.call_id.same", "The Call-ID of the dialog", IDENTIFY)
identified.warning(
    "sip.message.call_id.other",
    "sip.message.call_id",
    "The Call-ID of another leg",
    put(BODY, INVITE.replace(CALL_ID, "other@pbx.invalid")),
)
for slug, rule, summary, text in (
    ("no-start-line", "message.complete", "Headers without a start line", INVITE.partition("\r\n")[2]),
    ("no-via", "message.complete", "No Via header", INVITE.replace(f"Via: {HEADERS['Via']}\r\n", "")),
    ("other-method", "message.purpose", "A BYE under sip-invite", MESSAGES["bye"]),
    ("other-kind", "message.purpose", "A response under sip-invite", MESSAGES["response"]),
    ("authorization", "header.credentials", "Credentials", message("INVITE", f"Authorization: {CREDENTIALS}")),
    (
        "proxy-authorization",
        "header.credentials",
        "Credentials for a proxy, in lower case",
        message("INVITE", f"proxy-authorization: {CREDENTIALS}"),
    ),
):
    invite.warning(
        f"sip.message.{slug}",
        f"sip.{rule}",
        summary,
        put(BODY, text),
        at=f"{ATTACHED}/purpose" if rule == "message.purpose" else BODY,
    )
cases["response"].warning(
    "sip.message.challenge",
    "sip.header.challenge",
    "A challenge",
    put(
        BODY, message("INVITE", 'WWW-Authenticate: Digest realm="pbx.invalid", nonce="5c1e"', status="401 Unauthorized")
    ),
)
invite.valid(
    "sip.message.masked",
    "Credentials that were masked",
    put(BODY, message("INVITE", CONTACT, "Authorization: [REDACTED]")),
    section="9",
    expect="either",
)

sdp = attached("sip.sdp", "A session description", attachment("sip-sdp", SDP, "application/sdp"))
sdp.invalid("sip.sdp.plain-text", "sip.sdp.mediatype", "text/plain for SDP", put(MEDIATYPE, "text/plain"))

summarised = attached("sip.headers", "A summary of headers", attachment("sip-headers", HEADERS))
body_vectors(summarised, ATTACHED, "sip.headers", None)
summarised.invalid(
    "sip.headers.as-message", "sip.headers_file.mediatype", "message/sip for a summary", put(MEDIATYPE, "message/sip")
)
summarised.valid(
    "sip.headers.repeated",
    "A header with three values",
    put(f"{BODY}/Route", [f"<sip:{hop}.invalid;lr>" for hop in "bca"]),
)
summarised.warning("sip.headers.number", "sip.headers.value", "A number as a value", put(f"{BODY}/Max-Forwards", 70))
summarised.warning(
    "sip.headers.authorization", "sip.header.credentials", "Credentials", put(f"{BODY}/Authorization", CREDENTIALS)
)
