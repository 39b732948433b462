"""The plainest documents with SIP signaling."""

from vectors.source.case import Case
from vectors.source.content import reference
from vectors.source.core04.bases import ATTACHMENT_OBJECT, RECORDING, base64url, content_hash
from vectors.source.edits import Edit, put
from vectors.source.extension_parts import ATTACHED, JSON_ATTACHMENT, Members, declare, scaffold

TOKEN = "sip-signaling"
CALL_ID = "7f3a9c@pbx.invalid"

ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "sip.plain", RECORDING)
_BINARY: Members = {"mediatype": "application/octet-stream", "encoding": "base64url", "body": base64url(b"\xfb\xff")}
_BARE: Members = {name: ATTACHMENT_OBJECT[name] for name in ("purpose", "start", "party", "dialog", "mediatype")}
# By the encoding of the attachment, which an external one lacks.
CONTROLS = {
    each.get("encoding"): scaffold(ORIGINS, f"sip.plain.{name}", RECORDING, attachments=[each])
    for name, each in (
        ("text", ATTACHMENT_OBJECT),
        ("json", JSON_ATTACHMENT),
        ("binary", ATTACHMENT_OBJECT | _BINARY),
        ("external", _BARE | reference("chat.txt")),
    )
}
IDENTIFY = put("/dialog/0/sip_call_id", CALL_ID)
BASE = PLAIN.valid("sip.base", "A call with its Call-ID", IDENTIFY, declare(TOKEN))


def attachment(purpose: str, body: object, mediatype: str = "application/json") -> Members:
    """Text, bytes and JSON each get their usual encoding, and None stands for content at a URL."""
    element = _BARE | {"purpose": purpose, "mediatype": mediatype}
    if body is None:
        return element | {"url": f"https://media.invalid/{purpose}", "content_hash": content_hash(purpose.encode())}
    if isinstance(body, bytes):
        return element | {"encoding": "base64url", "body": base64url(body)}
    return element | {"encoding": "none" if isinstance(body, str) else "json", "body": body}


def attached(id: str, summary: str, element: Members, *edits: Edit) -> Case:
    return CONTROLS[element.get("encoding")].valid(id, summary, put(ATTACHED, element), declare(TOKEN), *edits)
