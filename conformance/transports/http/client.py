"""One HTTP request, bounded in time and size."""

import sys
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any, NamedTuple, cast
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, Timeout
from urllib3.exceptions import HTTPError, ReadTimeoutError

from conformance.transports.http.connections import CAN_KEEP, timed
from conformance.transports.stores.replies import Lost
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.retrying import asked_pause
from conformance.util.streams import GZIP_ERRORS, inflated

_REDIRECTS = 5
# How long one request waits in all for a server that asks it to.
_PATIENCE_SECONDS = 120.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REPEATABLE = ("GET", "HEAD", "DELETE")
# What a server says as it closes a connection that has idled, or on which it cannot find the start of a request.
_OUT_OF_STEP = (400, 408, 414, 431, 501, 505)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    # Where a 303 led, if this is the answer from there.
    see_other: str = ""


class _Way(NamedTuple):
    """How to reach one scheme, host and port."""

    pool: HTTPConnectionPool
    # Whether a request names its whole URL, as a proxy needs outside a tunnel.
    names_origin: bool


class Client:
    """Keeps connections until the first failure that may be due to that, which is never taken for a crash."""

    def __init__(self, ca_file: str | None, concurrency: int) -> None:
        self._verify = ca_file or True
        # Use the bare transport, because a session would follow redirects and add credentials from ~/.netrc.
        self._transport = HTTPAdapter(pool_maxsize=concurrency)
        self._way_to = lru_cache(maxsize=1)(self._find_way)
        self._paused_until = 0.0
        self._pool: HTTPConnectionPool | None = None
        self._may_keep, self._has_kept = CAN_KEEP, False

    def close(self) -> None:
        """Close the connections that are kept, and keep no more."""
        pool, self._may_keep = self._may_keep and self._pool, False
        if pool:
            self._transport.close()
            self._way_to.cache_clear()
            pool.close()

    def send(self, request: requests.PreparedRequest, timeout: float) -> Response:
        """Raises Lost. Waiting after a 429 does not count towards the time-out."""
        waited, redirects, see_other = 0.0, 0, ""
        while True:
            if (pause := self._paused_until - time.monotonic()) > 0:
                time.sleep(pause)
            response = self._on_sound_connection(timeout, request)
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

    def _on_sound_connection(self, timeout: float, request: requests.PreparedRequest) -> Response:
        if not (self._may_keep and self._has_kept):
            return self._within(timeout, request)
        try:
            response = self._within(timeout, request)
            if response.status not in _OUT_OF_STEP or response.headers.get("Connection", "").lower() != "close":
                return response
            lost = Lost("crash", f"HTTP {response.status} on a connection that was kept")
        except Lost as failure:
            lost = failure
        self.close()
        if request.method in _REPEATABLE and not request.body and lost.outcome == "crash":
            return self._within(timeout, request)
        # The server may have kept the document, so the caller repeats the whole call under another uuid.
        lost.sent = False
        raise lost

    def _within(self, timeout: float, request: requests.PreparedRequest) -> Response:
        earlier = sys.exception()
        try:
            return self._read(request, timeout)
        except (OSError, HTTPError, ValueError) as error:
            cause = _root_cause(error, earlier)
        if isinstance(cause, TimeoutError | ReadTimeoutError):
            raise Lost("timeout", f"no answer within {timeout:g} s")
        raise Lost("crash", f"no HTTP answer: {getattr(cause, 'strerror', None) or f'{type(cause).__name__}: {cause}'}")

    def _find_way(self, scheme: str, authority: str) -> _Way:
        """Have requests settle the proxy and the certificates once, which takes longer than a request on loopback."""
        url = f"{scheme}://{authority}/"
        request = requests.Request("GET", url).prepare()
        proxies = {} if urlsplit(url).hostname in _LOOPBACK else requests.utils.get_environ_proxies(url)
        pool: Any = self._transport.get_connection_with_tls_context(request, self._verify, proxies)
        pool.ConnectionCls = timed(type(pool).ConnectionCls, self._may_keep)
        self._pool = pool
        transport: Any = self._transport
        transport.cert_verify(pool, url, self._verify, None)
        return _Way(pool, transport.request_url(request, proxies) != request.path_url)

    def _read(self, request: requests.PreparedRequest, timeout: float) -> Response:
        url = request.url or ""
        pool, names_origin = self._way_to(*urlsplit(url)[:2])
        response = pool.urlopen(
            request.method or "",
            requests.utils.urldefragauth(url) if names_origin else "/" + request.path_url.lstrip("/"),
            cast(bytes | None, request.body),
            cast(Mapping[str, str], request.headers),
            retries=False,
            redirect=False,
            assert_same_host=False,
            timeout=Timeout(total=timeout),
            preload_content=False,
            decode_content=False,
        )
        with closing(response):
            self._has_kept |= bool(response.connection and not response.connection.is_closed)
            received = bytearray()
            while not response.closed and (piece := response.read1(1 << 16)):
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
        return Response(response.status, response.headers, body)


def _redirect(request: requests.PreparedRequest, response: Response) -> str | None:
    """Where to go next. Neither the key nor a document ever goes to another scheme, host or port."""
    if response.status in (303, 307, 308) or (response.status in (301, 302) and request.method == "GET"):
        with suppress(KeyError, ValueError):
            target = urljoin(request.url or "", response.headers["Location"])
            return target if urlsplit(target)[:2] == urlsplit(request.url or "")[:2] else None
    return None


def _root_cause(error: BaseException, earlier: BaseException | None) -> BaseException:
    """The innermost exception since an `earlier` one. The outer ones repeat the URL, with whatever its query holds."""
    while (inner := error.__cause__ or error.__context__) and inner is not earlier:
        error = inner
    return error
