"""The trace of a whole exchange."""

import json

from vectors.source.core04.bases import START, base64url
from vectors.source.edits import drop, put
from vectors.source.extension_parts import ATTACHED, Members, Part, body_vectors
from vectors.source.sip_signaling.bases import CALL_ID, IDENTIFY, attached, attachment
from vectors.source.sip_signaling.messages import BODY, CREDENTIALS, HEADERS, MEDIATYPE, SDP

REQUEST: Members = {"timestamp": START, "direction": "sent", "method": "INVITE"}
RESPONSE: Members = {
    "timestamp": "2025-03-04T10:00:02Z",
    "direction": "received",
    "status_code": 200,
    "status_text": "OK",
}
EXCHANGE = [REQUEST, RESPONSE, REQUEST | {"timestamp": "2025-03-04T10:00:03Z", "method": "ACK"}]
TRACE: Members = {"version": "1.0", "call_id": CALL_ID, "messages": [REQUEST]}

base = attached("sip.trace", "A trace of one request", attachment("sip-message-trace", TRACE))
body_vectors(base, ATTACHED, "sip.trace", "call_id")
attached("sip.trace.external", "A trace at a URL", attachment("sip-message-trace", None))
base.warning(
    "sip.trace.as-message", "sip.trace_file.mediatype", "message/sip for a trace", put(MEDIATYPE, "message/sip")
)
base.note(
    "sip.trace.plain-text",
    "sip.attachment.encoding",
    "JSON as plain text",
    put(f"{ATTACHED}/encoding", "none"),
    put(BODY, json.dumps(TRACE)),
    expect="either",
)

trace = Part(base, BODY, "sip.trace")
trace.required(*TRACE)
trace.fault("version", "other", "enum", "A later version", "2.0", "warning")
trace.fault("messages", "string-entry", "type", "A start line in place of an object", ["SIP/2.0 200 OK"], below="/0")
identified = Part(base.valid("sip.trace.call_id.same", "The Call-ID of the dialog", IDENTIFY), BODY, "sip.trace")
identified.fault("call_id", "other", "match", "The Call-ID of another call", "other@pbx.invalid")
identified.fault("call_id", "upper-case", "match", "The Call-ID in other letter case", CALL_ID.upper())

exchange = trace.valid("messages", "several", "A request, its response and the ACK", EXCHANGE)
exchange.fault(
    "messages", "disorder", "order", "The response first", [RESPONSE, REQUEST], "warning", below="/1/timestamp"
)
exchange.valid(
    "messages",
    "offsets",
    "In order by instant, though not by spelling",
    [REQUEST, RESPONSE | {"timestamp": "2025-03-04T05:00:02-05:00"}],
)

request = trace.inside("messages/0", "sip.entry")
request.required("timestamp", "direction")
request.typed("method")
request.fault("timestamp", "no-offset", "syntax", "A local time", START.removesuffix("Z"))
request.listed("direction", "received")
request.fault("direction", "other", "enum", "A direction off the list", "outbound")
sender = request.optional("party", 0)
sender.valid("party", "second", "The second party as the sender", 1)
sender.fault("party", "dangling", "range", "A party that does not exist", 2)

headed = request.optional("headers", HEADERS)
headers = f"{request.pointer}/headers"
headed.case.valid(
    "sip.entry.headers.repeated",
    "A header with three values",
    put(f"{headers}/Route", [f"<sip:{hop}.invalid;lr>" for hop in "bca"]),
)
for slug, rule, summary, name, value in (
    ("compact", "entry.headers.name", "A one-letter name", "m", "<sip:caller@phone.invalid>"),
    ("lower-case", "entry.headers.name", "A name in lower case", "contact", "<sip:caller@phone.invalid>"),
    ("authorization", "header.credentials", "Credentials", "Authorization", CREDENTIALS),
):
    headed.case.warning(f"sip.entry.headers.{slug}", f"sip.{rule}", summary, put(f"{headers}/{name}", value))

with_body = request.optional("body", SDP)
with_body.fault("body", "raw-bytes", "binary", "Binary data as it is", "\x01\x00\x10", "warning")
encoded = with_body.case.valid(
    "sip.entry.body_encoding.present",
    "A binary body in base64url",
    put(f"{request.pointer}/body_encoding", "base64url"),
    put(f"{request.pointer}/body", base64url(b"\x01\x00\xff\xfe")),
)
binary = Part(encoded, request.pointer, "sip.entry")
binary.typed("body_encoding")
binary.fault("body_encoding", "base64", "enum", "base64 for base64url", "base64")

response = exchange.inside("messages/1", "sip.entry")
response.typed("status_code", "status_text")
for code in (100, 699):
    response.valid("status_code", str(code), f"The status {code}", code)
for code in (99, 700):
    response.fault("status_code", str(code), "type", f"The status {code}", code)
for slug, summary, edit, at in (
    ("method", "A method on a response", put(f"{response.pointer}/method", "INVITE"), response.pointer),
    ("status_code", "A status code on a request", put(f"{request.pointer}/status_code", 200), request.pointer),
    ("status_text", "A reason phrase on a request", put(f"{request.pointer}/status_text", "OK"), request.pointer),
):
    exchange.case.invalid(f"sip.entry.kind.{slug}", "sip.entry.kind.both", summary, edit, at=f"{at}/method")
base.warning(
    "sip.entry.kind.neither",
    "sip.entry.kind.neither",
    "Neither request nor response",
    drop(f"{request.pointer}/method"),
    at=request.pointer,
)
