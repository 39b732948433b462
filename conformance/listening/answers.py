"""The answer to each request, with the status and the body that conserver gives."""

from http import HTTPStatus
from typing import NamedTuple

from msgspec import json

from conformance.listening.examples import PACKED
from conformance.listening.inbox import Inbox
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import parse_plain
from conformance.util.streams import GZIP_ERRORS, GZIP_MAGIC, inflated

# conserver refuses what is no JSON object, and one that it cannot file. It takes most other invalid documents.
_REFUSED = (
    *("json.syntax", "json.encoding", "json.object", "gzip.corrupt", "form.unknown", "jws.compact", "jwe.compact"),
    *("vcon.uuid.required", "vcon.uuid.type", "uuid.syntax", "vcon.created_at.required"),
    *PACKED,
)


class HttpReply(NamedTuple):
    status: HTTPStatus
    body: bytes = b""


class Unjudged(Exception):
    """A request that gets no verdict. The reason has nothing from the request in it."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        self.reason, self.reply = reason, refusal(status, reason)


def refusal(status: HTTPStatus, detail: object) -> HttpReply:
    return HttpReply(status, json.encode({"detail": detail}))


def answer(inbox: Inbox, method: bytes, target: bytes, encoding: bytes, body: bytes) -> HttpReply:
    """Raises Unjudged."""
    path = target.partition(b"?")[0].rstrip(b"/")
    if method not in (b"POST", b"PUT"):
        if body:
            raise Unjudged(HTTPStatus.METHOD_NOT_ALLOWED, "sent with another method than POST or PUT")
        inbox.other_requests += 1
        is_probe = path.endswith(b"/health")
        return (
            HttpReply(HTTPStatus.OK, b'{"status":"healthy"}')
            if is_probe
            else refusal(HTTPStatus.NOT_FOUND, "Not Found")
        )
    try:
        body = _decoded(body, encoding)
        if path.endswith(b"/vcon/ingress") and _lists_uuids(body):
            inbox.other_requests += 1
            return HttpReply(HTTPStatus.NO_CONTENT)
        report = inbox.take(body, replaces=method == b"PUT")
    except LimitError as error:
        raise Unjudged(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error)) from None
    if refused := [each for each in report.errors if each.rule in _REFUSED]:
        detail = [{"type": e.rule, "loc": ["body", *pointers.split(e.pointer)], "msg": e.message} for e in refused]
        return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, detail)
    if path.endswith(b"/vcon/external-ingress"):
        return HttpReply(HTTPStatus.NO_CONTENT)
    return HttpReply(HTTPStatus.CREATED, inflated(body))


def _decoded(body: bytes, encoding: bytes) -> bytes:
    if encoding in (b"", b"identity"):
        return body
    if encoding not in (b"gzip", b"x-gzip"):
        raise Unjudged(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "in another Content-Encoding than gzip")
    try:
        if body.startswith(GZIP_MAGIC):
            return inflated(body)
    except GZIP_ERRORS:
        pass
    raise Unjudged(HTTPStatus.BAD_REQUEST, "not whole gzip data, although its Content-Encoding says so")


def _lists_uuids(body: bytes) -> bool:
    """Whether it is what conserver's clients send to queue the vCons that they have stored."""
    names = parse_plain(body)
    return type(names) is list and all(type(each) is str for each in names)
