"""Reading an inline body."""

from typing import Any

from conformance.drafts.model import JsonObject
from conformance.util import base64url
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, parse


def content_of(element: JsonObject) -> bytes | None:
    """The bytes that an inline string body stands for."""
    body = element.get("body")
    if type(body) is not str:
        return None
    is_encoded = element.get("encoding") == "base64url"
    return base64url.decode_strictly(body) if is_encoded else body.encode(errors="surrogatepass")


def json_body(element: JsonObject) -> Any:
    """The JSON value of a body, taken out of its string if it is in one. None if there is none."""
    if (content := content_of(element)) is None:
        return None if type(element.get("body")) is str else element.get("body")
    try:
        return parse(content)[0]
    except (NotJson, LimitError):
        return None
