"""From a route of the manifest to a request, and from the response to what it means."""

import gzip
import json
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import requests
from requests.structures import CaseInsensitiveDict

from conformance.transports.http.client import Response
from conformance.transports.http.tables import UNAUTHORISED, HttpTransport, Route
from conformance.transports.stores.replies import StoreReply, part_at, text_at
from conformance.transports.stores.tables import Meaning, first_meaning, slots
from conformance.transports.variables import fill, fill_table
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.util.streams import GZIP_MAGIC

_MEANINGS: dict[int, Meaning] = {
    **dict.fromkeys(range(200, 300), "accepted"),
    **dict.fromkeys((400, 413, 422), "refused"),
    **dict.fromkeys(UNAUTHORISED, "unauthorised"),
    **dict.fromkeys((404, 410), "absent"),
    409: "duplicate",
    415: "unsupported",
}
_HEADERS = {"Accept": "application/json, application/vcon, */*", "User-Agent": f"vcon-conformance/{bundled.VERSION}"}


# A record is fetched, deleted and fetched again under one URL.
@lru_cache(maxsize=64)
def _prepared_url(url: str, query: str) -> str | None:
    (request := requests.PreparedRequest()).prepare_url(url, query)
    return request.url


class Routes:
    def __init__(self, name: str, table: HttpTransport) -> None:
        self._name = name
        self._table = table
        self._pattern = lru_cache(maxsize=64)(self._new_pattern)

    def request(
        self, route: Route, method: str, values: Mapping[str, Any], document: bytes | None = None
    ) -> requests.PreparedRequest:
        """`values` fill the placeholders: the uuid, the local server's port, the arguments of an operation."""
        places = {name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()}
        base = fill(self._table.url or "http://127.0.0.1:{port}", places).rstrip("/")
        url = base + fill(route.path, places, escape=partial(quote, safe="", errors="replace"))
        labels = {}
        if document is not None:
            document = self._envelope(route, values, document) if route.json else document
            labels["Content-Type"] = "application/json" if route.json else self._table.content_type
            if document.startswith(GZIP_MAGIC):
                labels["Content-Type"] = self._table.gzip_content_type
            elif self._table.content_encoding == "gzip":
                document, labels["Content-Encoding"] = gzip.compress(document), "gzip"
        headers = *labels.items(), *fill_table(self._table.headers | route.headers, places).items()
        try:
            request = self._pattern(route.method or method, base, headers).copy()
            request.url = _prepared_url(url, urlencode(fill_table(route.query, places)) if route.query else "")
        except requests.exceptions.InvalidHeader:
            raise SetupError(f"{self._name}: a header has a name or a value that HTTP does not allow") from None
        except ValueError:
            raise SetupError(f"{self._name}: the url is not of the form http[s]://HOST[:PORT][/PATH]") from None
        if document:
            request.body = document
            request.prepare_content_length(document)
        return request

    def _new_pattern(self, method: str, base: str, added: tuple[tuple[str, str], ...]) -> requests.PreparedRequest:
        """A request without its path and body. Many share one, which saves checking the same headers each time."""
        headers = CaseInsensitiveDict((*_HEADERS.items(), *added))
        if bad := next(
            (name for name, value in headers.items() if not (value.isascii() and value.isprintable())), None
        ):
            raise SetupError(f"{self._name}: the value of the header {bad} is not one line of ASCII")
        parts = urlsplit(base)
        if parts.scheme not in ("http", "https") or parts.query or parts.fragment:
            raise ValueError
        pattern = requests.PreparedRequest()
        pattern.prepare_method(method)
        pattern.prepare_url(base, None)
        # An empty value leaves the header out.
        pattern.prepare_headers({name: value for name, value in headers.items() if value})
        pattern.prepare_content_length(None)
        pattern.prepare_auth(None)
        return pattern

    def _envelope(self, route: Route, values: Mapping[str, Any], document: bytes) -> bytes:
        """Build the JSON body from bytes, so that the document arrives exactly as it is."""
        whole = slots(values, document)

        def member(template: str) -> bytes:
            if template == "{document}":
                return document
            return json.dumps(whole[template] if template in whole else fill(template)).encode()

        return b"{%s}" % b",".join(json.dumps(name).encode() + b":" + member(text) for name, text in route.json.items())

    def reply(self, route: Route, response: Response, as_json: bool = False) -> StoreReply:
        status, body = response.status, response.body
        meaning = first_meaning(route.outcomes, status, body) or _MEANINGS.get(status, "error")
        if meaning == "refused" and status in UNAUTHORISED:
            meaning = "unauthorised"
        if meaning == "accepted" and (result := part_at(body, route.result, as_json)) is not None:
            return StoreReply(meaning, result, status=status)
        reasons = filter(None, (text_at(body, pointer) for pointer in self._table.message))
        message = next(reasons, body.decode(errors="replace")).strip()
        if meaning == "accepted":
            meaning, message = "error", f"the answer has nothing at {route.result}: {message}"
        elif 300 <= status < 400:
            message = f"a redirect to {response.headers.get('Location')}, not followed"
        return StoreReply(meaning, message=f"HTTP {status}: {message}".removesuffix(": "), status=status)
