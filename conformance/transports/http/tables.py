"""The [http] table of a manifest. docs/servers.md is its reference."""

from typing import Annotated, Literal

from msgspec import Meta, field

from conformance.transports.stores.tables import OutcomeRule, Pointer, StoreTable
from conformance.transports.tables import Command, Table, check_operations

UNAUTHORISED = (401, 403, 407)
Seconds = Annotated[float, Meta(gt=0, le=3600)]


class Route(Table, frozen=True):
    path: Annotated[str, Meta(pattern="^/")]
    # The default is POST with a document, DELETE for `delete` and otherwise GET.
    method: Annotated[str, Meta(pattern="^[A-Za-z]+$")] | None = None
    query: dict[str, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    # Members of a JSON object to send in place of the bare document.
    json: dict[str, str] = field(default_factory=dict)
    outcomes: tuple[OutcomeRule, ...] = ()
    # Where in a JSON answer the result is. Empty for the whole body.
    result: Pointer = ""

    def __post_init__(self) -> None:
        if any(rule.outcome == "refused" and set(rule.statuses) & set(UNAUTHORISED) for rule in self.outcomes):
            raise ValueError("401, 403 and 407 are about the key, and cannot be a refusal of the document")


class StoreRoute(Route, frozen=True):
    # Where the uuid of the record is: in what was sent, in the Location header, or at a pointer into the answer.
    uuid: Annotated[str, Meta(pattern="^(document$|location$|/)")] = "document"


class WaitRoute(Route, frozen=True):
    interval: Seconds = 0.05


class Server(Table, frozen=True):
    command: Command
    environment: dict[str, str] = field(default_factory=dict)
    start_seconds: Seconds = 60.0


class HttpTransport(StoreTable, frozen=True):
    url: str = ""
    server: Server | None = None
    headers: dict[str, str] = field(default_factory=dict)
    ca_file: str = ""
    content_type: str = "application/json"
    # How a gzipped document is labelled, and whether the others are gzipped for the journey.
    gzip_content_type: str = "application/vcon+gzip"
    content_encoding: Literal["identity", "gzip"] = "identity"
    concurrency: Annotated[int, Meta(ge=1, le=32)] = 1
    # Where the reason is in a JSON answer that is no success.
    message: tuple[Pointer, ...] = ()
    ready: Route | None = None
    version: Route | None = None
    store: StoreRoute | None = None
    wait: WaitRoute | None = None
    fetch: Route | None = None
    delete: Route | None = None
    operations: dict[str, Route] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.url and not self.server:
            raise ValueError("[http] needs a url or an [http.server]")
        if not self.store and not self.operations:
            raise ValueError("[http] needs [http.store] or an [http.operations.OPERATION]")
        if bool(self.store) != bool(self.fetch) or (not self.store and (self.wait or self.delete)):
            raise ValueError("[http.store] and [http.fetch] go together, and wait and delete need them")
        for name, route in (("fetch", self.fetch), ("delete", self.delete)):
            if route and not any("{uuid}" in part for part in (route.path, *route.query.values())):
                raise ValueError(f"[http.{name}] needs {{uuid}} in its path or query")
        check_operations(self.operations)
