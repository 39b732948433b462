"""An implementation behind HTTP routes."""

import time
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from conformance.operations import OPERATIONS
from conformance.transports.environments import installed_versions, places_for, variables_for
from conformance.transports.http.client import Client, Response
from conformance.transports.http.routes import Routes
from conformance.transports.http.server import LocalServer
from conformance.transports.http.tables import Route
from conformance.transports.interface import Request
from conformance.transports.manifest import Manifest
from conformance.transports.stores.adapter import StoreAdapter
from conformance.transports.stores.records import Store
from conformance.transports.stores.replies import PASSING_STATUSES, Lost, StoreReply, attempts, text_at
from conformance.transports.stores.uuids import uuid_of
from conformance.transports.variables import fill
from conformance.util.errors import SetupError

_POLL_SECONDS = 0.01
_ANY_ANSWER = Route("/", "HEAD")


class HttpAdapter(StoreAdapter):
    transport = "http"
    no_call_status = HTTPStatus.NOT_IMPLEMENTED

    def __init__(self, manifest: Manifest, folder: Path, timeout: float) -> None:
        assert manifest.http
        self._http = http = manifest.http
        # With [http.wait], calls go one at a time, since asking about one record can use up the news of another.
        self.concurrency = 1 if http.wait or manifest.concurrency == 1 else http.concurrency
        self.is_remote = not http.server
        self.direct_operations = tuple(http.operations)
        store = Store(
            self._store, self._fetch, self._delete if http.delete else None, self._wait if http.wait else None
        )
        super().__init__(manifest, http, store if http.store else None, folder, timeout)
        self._routes = Routes(manifest.name, http)
        self._server: LocalServer | None = None
        self._ca_file = folder / name if (name := fill(http.ca_file)) else None
        self._client = Client(str(self._ca_file) if self._ca_file else None, self.concurrency)

    def connect(self) -> tuple[str, str]:
        if self._ca_file and not self._ca_file.is_file():
            raise SetupError(f"{self.manifest.name}: the CA file {self._http.ca_file} does not exist")
        if self._http.server:
            places = places_for(self.manifest, self.folder)
            self._server = LocalServer(self._http.server, self.folder, places, variables_for(self.manifest))
            self._restart()
        elif problem := self._problem():
            raise SetupError(f"{self.manifest.name} is not ready at {self._http.url}: {problem}")
        version, runtime = installed_versions(self.manifest, self.folder)
        with suppress(Lost):
            route = self._http.version or self._http.ready or _ANY_ANSWER
            response = self._send(route)
            runtime = runtime or response.headers.get("Server", "")
            if self._http.version:
                version = (self._routes.reply(route, response).content or b"").decode(errors="replace") or version
        return version, runtime

    def revive(self, hung: bool) -> None:
        if self._server:
            if hung or self._server.has_ended() or self._problem():
                self._restart()
        elif problem := self._await_readiness(self.timeout):
            raise SetupError(f"{self.manifest.name} has stopped answering at {self._http.url}: {problem}")

    def disconnect(self) -> None:
        self._client.close()
        if self._server:
            self._server.close()

    def _restart(self) -> None:
        assert self._server and self._http.server
        self._server.start()
        if problem := self._await_readiness(self._http.server.start_seconds):
            raise SetupError(f"{self.manifest.name} did not start ({problem}): {self._server.last_words()}")

    def _await_readiness(self, seconds: float) -> str | None:
        deadline = time.monotonic() + seconds
        while (problem := self._problem()) and time.monotonic() < deadline:
            if self._server and self._server.has_ended():
                break
            time.sleep(_POLL_SECONDS)
        return problem

    def _problem(self) -> str | None:
        """What shows that the server is not ready."""
        try:
            reply = self._ask(self._http.ready or _ANY_ANSWER)
        except Lost as lost:
            return str(lost)
        if self._http.ready and reply.meaning == "unauthorised":
            raise SetupError(f"{self.manifest.name} does not take the key: {reply.message}")
        return reply.message if self._http.ready and reply.meaning != "accepted" else None

    def _send(
        self, route: Route, method: str = "GET", values: Mapping[str, Any] = {}, document: bytes | None = None
    ) -> Response:
        places = {**(self._server.places if self._server else {}), **values}
        return self._client.send(self._routes.request(route, method, places, document), self.timeout)

    def _ask(self, route: Route | None, method: str = "GET", **values: str) -> StoreReply:
        """Send a request that is safe to repeat, and repeat it after a failure that may pass."""
        assert route
        for _ in attempts():
            if (reply := self._routes.reply(route, self._send(route, method, values))).status not in PASSING_STATUSES:
                break
        return reply

    def call_directly(self, request: Request) -> StoreReply:
        route = self._http.operations[request.operation]
        response = self._send(route, "POST", request.arguments, request.document)
        reply = self._routes.reply(route, response, OPERATIONS[request.operation].gives_json)
        if reply.meaning == "absent":
            raise SetupError(f"{self.manifest.name} has no route for {request.operation}: {reply.message}")
        return reply

    def _store(self, document: bytes) -> StoreReply:
        route = self._http.store
        assert route
        response = self._send(route, "POST", {"uuid": uuid_of(document) or "none"}, document)
        reply = self._routes.reply(route, response)
        if reply.meaning == "absent" and response.status == 410:
            # The uuid was retired when its record was deleted.
            return reply._replace(meaning="duplicate")
        if reply.meaning != "accepted" or route.uuid == "document":
            return reply
        if route.uuid == "location":
            path = (response.see_other or response.headers.get("Location", "")).partition("?")[0]
            return reply._replace(uuid=unquote(path.rstrip("/").rpartition("/")[2]))
        return reply._replace(uuid=text_at(response.body, route.uuid))

    def _fetch(self, uuid: str) -> StoreReply:
        return self._ask(self._http.fetch, uuid=uuid)

    def _delete(self, uuid: str) -> StoreReply:
        return self._ask(self._http.delete, "DELETE", uuid=uuid)

    def _wait(self, uuid: str) -> None:
        route, deadline = self._http.wait, time.monotonic() + self.timeout
        assert route
        while uuid.lower().encode() not in ((reply := self._ask(route, uuid=uuid)).content or b"").lower():
            if reply.meaning == "unauthorised":
                raise SetupError(f"{self.manifest.name} does not take the key for [http.wait]: {reply.message}")
            if time.monotonic() > deadline:
                raise Lost("timeout", f"the record was not processed within {self.timeout:g} s")
            time.sleep(route.interval)
