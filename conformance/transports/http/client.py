"""One HTTP request, bounded in time and size."""

import time
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPResponse
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from conformance.transports.stores.replies import Lost
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.retrying import asked_pause
from conformance.util.streams import GZIP_ERRORS, inflated

_REDIRECTS = 5
_INTERIM_RESPONSES = 1000
# How long one request waits in all for a server that asks it to.
_PATIENCE_SECONDS = 120.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    # Where a 303 led, if this is the answer from there.
    see_other: str = ""


class _FinalResponse(HTTPResponse):
    """Passes over every 1xx response, as RFC 9110, 15.2 demands. The standard library does so only for 100."""

    def begin(self) -> None:
        for _ in range(_INTERIM_RESPONSES):
            # `begin` reads the next response only while it has no headers.
            self.headers = None  # type: ignore[assignment]
            super().begin()
            if self.status >= 200:
                break


class _Transport(HTTPAdapter):
    def cert_verify(self, conn: Any, url: Any, verify: Any, cert: Any) -> None:
        """Have the pool's connections use _FinalResponse. Every release of requests hands the pool to this method."""
        conn.ConnectionCls = _with_final_responses(conn.ConnectionCls)
        super().cert_verify(conn, url, verify, cert)


@cache
def _with_final_responses(connection: type) -> type:
    return type(connection.__name__, (connection,), {"response_class": _FinalResponse})


class Client:
    """Sends each request on a new connection, so that one which the server has closed is never taken for a crash."""

    def __init__(self, ca_file: str | None) -> None:
        self._verify = ca_file or True
        self._paused_until = 0.0

    def send(self, request: requests.PreparedRequest, timeout: float) -> Response:
        """Raises Lost. Waiting after a 429 does not count towards the time-out."""
        waited, redirects, see_other = 0.0, 0, ""
        while True:
            if (pause := self._paused_until - time.monotonic()) > 0:
                time.sleep(pause)
            response = self._within(timeout, request)
            if asked := asked_pause(response.status, response.headers, max(0.1, waited)):
                if (waited := waited + asked) > _PATIENCE_SECONDS:
                    raise SetupError(f"the server asks for a pause of more than {_PATIENCE_SECONDS:g} s; run later")
                self._paused_until = max(self._paused_until, time.monotonic() + asked)
            elif redirects < _REDIRECTS and (target := _redirect(request, response)):
                if response.status == 303 and request.method not in ("GET", "HEAD"):
                    # The request has been carried out, and its result is to be fetched (RFC 9110, 15.4.4).
                    kept = {k: v for k, v in request.headers.items() if not k.lower().startswith("content-")}
                    request, see_other = requests.Request("GET", target, kept).prepare(), target
                request.url, redirects = target, redirects + 1
            else:
                return response._replace(see_other=see_other)

    def _within(self, timeout: float, request: requests.PreparedRequest) -> Response:
        """Make the request in a thread and wait for that, because a socket's time-out starts anew with each byte."""
        results: SimpleQueue[Response | Lost] = SimpleQueue()

        def fetch() -> None:
            try:
                results.put(self._read(request, timeout))
            except Lost as lost:
                results.put(lost)
            except (OSError, HTTPError, ValueError) as error:
                results.put(Lost("crash", f"no HTTP answer: {_root_cause(error)}"))

        Thread(target=fetch, daemon=True).start()
        try:
            result = results.get(timeout=timeout)
        except Empty:
            raise Lost("timeout", f"no answer within {timeout:g} s") from None
        if isinstance(result, Lost):
            raise result
        return result

    def _read(self, request: requests.PreparedRequest, timeout: float) -> Response:
        url, deadline = request.url or "", time.monotonic() + timeout + 1
        proxies = {} if urlsplit(url).hostname in _LOOPBACK else requests.utils.get_environ_proxies(url)
        # Use the bare transport, because a session would follow redirects and add credentials from ~/.netrc.
        with (
            closing(_Transport()) as transport,
            transport.send(request, stream=True, timeout=timeout + 1, verify=self._verify, proxies=proxies) as response,
        ):
            received = bytearray()
            while time.monotonic() < deadline and (piece := response.raw.read1(1 << 16, decode_content=False)):
                received += piece
                if len(received) > limits.ADAPTER_OUTPUT_BYTES:
                    raise Lost("crash", limits.FLOODED)
        body = bytes(received)
        try:
            with suppress(*GZIP_ERRORS):
                # A gzipped document can be gzipped once more for the journey.
                body = inflated(inflated(body))
        except LimitError:
            raise Lost("crash", limits.FLOODED) from None
        return Response(response.status_code, response.headers, body)


def _redirect(request: requests.PreparedRequest, response: Response) -> str | None:
    """Where to go next. Neither the key nor a document ever goes to another scheme, host or port."""
    if response.status in (303, 307, 308) or (response.status in (301, 302) and request.method == "GET"):
        with suppress(KeyError, ValueError):
            target = urljoin(request.url or "", response.headers["Location"])
            return target if urlsplit(target)[:2] == urlsplit(request.url or "")[:2] else None
    return None


def _root_cause(error: BaseException) -> str:
    """Describe the innermost exception. The outer ones repeat the URL, with whatever its query holds."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
