"""Fetching external content over HTTPS, within limits on size, time and redirects."""

import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic, sleep
from typing import TypeVar
from urllib.parse import urljoin

import requests
import urllib3

from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.util.retrying import asked_pause
from conformance.util.stored import read_bytes
from conformance.validator.external import PIECE_BYTES, Content, ContentName, ContentSource, Unavailable

T = TypeVar("T")

_CODINGS = {"gzip", "x-gzip", "deflate"}


def https_source(ca_file: Path | None = None) -> ContentSource:
    if ca_file:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(
                cadata=read_bytes(ca_file).decode("ascii", "ignore")
            )
        except (ssl.SSLError, ValueError):
            raise SetupError(f"{ca_file}: this is not an X.509 certificate in PEM") from None

    @contextmanager
    def fetch(name: ContentName) -> Iterator[Content]:
        deadline = monotonic() + limits.FETCH_SECONDS
        with requests.Session() as session:
            # An explicit no-op keeps requests from sending what ~/.netrc holds to a host that a document names.
            session.auth = lambda request: request
            # Redirects are hidden from requests, which would read the body of each one whole.
            session.get_redirect_target = lambda resp: None  # type: ignore[method-assign]

            def request() -> requests.Response:
                return _before(deadline, lambda: _follow(session, name.url, ca_file, deadline))

            def decoded() -> Iterator[bytes]:
                if not _codings(response) <= _CODINGS:
                    raise Unavailable("the server sends it in a content coding other than gzip and deflate")
                return _pieces(request(), deadline, decode=True)

            response = request()
            lacks_type = "Content-Type" not in response.headers
            yield Content(_pieces(response, deadline), lacks_type, decoded if _codings(response) else None)

    return fetch


def _codings(response: requests.Response) -> set[str]:
    return set(response.headers.get("Content-Encoding", "").lower().replace(",", " ").split()) - {"identity"}


def _follow(session: requests.Session, url: str, ca_file: Path | None, deadline: float) -> requests.Response:
    redirects = repeats = 0
    while url.lower().startswith("https://"):
        response = session.get(
            url,
            headers={"Accept-Encoding": "identity"},
            stream=True,
            allow_redirects=False,
            timeout=limits.FETCH_SECONDS,
            verify=str(ca_file) if ca_file else True,
        )
        if response.status_code == requests.codes.ok:
            return response
        response.close()
        answer = f"the server answered {response.status_code}"
        if pause := asked_pause(response.status_code, response.headers, 2**repeats / 2):
            if (repeats := repeats + 1) > limits.FETCH_REPEATS:
                raise Unavailable(f"{answer} again after {limits.FETCH_REPEATS} pauses; try later")
            if pause > deadline - monotonic():
                raise Unavailable(f"{answer} and wants a pause past the limit of {limits.FETCH_SECONDS:g} s; try later")
            sleep(pause)
        elif not response.is_redirect:
            raise Unavailable(answer)
        elif (redirects := redirects + 1) > limits.FETCH_REDIRECTS:
            raise Unavailable(f"it redirects more often than the limit of {limits.FETCH_REDIRECTS}")
        else:
            url = urljoin(url, response.headers["Location"])
    raise Unavailable("it redirects to a URL that is not HTTPS")


def _pieces(response: requests.Response, deadline: float, decode: bool = False) -> Iterator[bytes]:
    # Compressed content is read in small pieces, since urllib3 before 2.6 inflates each one whole.
    pieces, size = response.raw.stream(PIECE_BYTES * (1 if decode else 16), decode_content=decode), 0
    while piece := _before(deadline, lambda: next(pieces, b"")):
        size += len(piece)
        if size > limits.FETCH_BYTES:
            raise Unavailable(f"it is larger than the limit of {limits.FETCH_BYTES // limits.MIB} MiB")
        yield piece


def _before(deadline: float, step: Callable[[], T]) -> T:
    """Run a step in a thread until the deadline. A server that drips bytes never reaches requests' own time-out."""
    outcomes: SimpleQueue[T | Unavailable] = SimpleQueue()

    def work() -> None:
        try:
            outcomes.put(step())
        except Unavailable as reason:
            outcomes.put(reason)
        except requests.exceptions.SSLError:
            outcomes.put(Unavailable("the server's certificate is not trusted; name its issuer with --ca-file"))
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            outcomes.put(Unavailable(f"the request failed ({type(error).__name__})"))

    Thread(target=work, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=max(0, deadline - monotonic()))
    except Empty:
        raise Unavailable(f"it took longer than the limit of {limits.FETCH_SECONDS:g} s") from None
    if isinstance(outcome, Unavailable):
        raise outcome
    return outcome
