"""`validate` and `roundtrip` on a server: the control document, and going on after a failure."""

from abc import abstractmethod
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from conformance.extensions.discovery import get_draft
from conformance.operations import GENERAL, OPERATIONS
from conformance.transports.interface import Adapter, Answer, Identity, Request
from conformance.transports.manifest import Manifest
from conformance.transports.stores.gate import Gate
from conformance.transports.stores.records import Records, Store
from conformance.transports.stores.replies import Lost, Reply
from conformance.transports.stores.tables import StoreTable
from conformance.transports.stores.uuids import Renamed, uuid_of
from conformance.transports.variables import Variables
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote
from conformance.vectors.sets import golden_set

_CONTROLS = 4
_CLOSING_SECONDS = 3.0


class StoreAdapter(Adapter):
    # The operations that are one request and its response, with nothing kept.
    direct_operations: tuple[str, ...] = ()

    def __init__(
        self, manifest: Manifest, table: StoreTable, store: Store | None, folder: Path, timeout: float
    ) -> None:
        self.manifest = manifest
        self.folder = folder
        self.timeout = timeout
        self.variables = Variables(manifest.name)
        self.control = b""
        self._table = table
        self._records = Records(store) if store else None
        self._deletes = bool(store and store.delete)
        self._gate = Gate(self.concurrency)
        self._closed = False
        self._lost_in_deleting: Lost | None = None

    @abstractmethod
    def connect(self) -> tuple[str, str]:
        """Start the server or see that it is there. Returns its version and runtime."""

    @abstractmethod
    def revive(self, hung: bool) -> None:
        """See that the server answers again. Raises SetupError if it does not."""

    @abstractmethod
    def disconnect(self) -> None: ...

    def call_directly(self, request: Request) -> Reply:
        return Reply("unsupported")

    def start(self) -> Identity:
        rules = [rule for draft in self.manifest.drafts for rule in get_draft(draft).rules]
        for pattern in self._table.checks:
            if not any(fnmatchcase(rule, pattern) for rule in rules):
                hint = did_you_mean(pattern, rules)
                raise SetupError(f"{self.manifest.name}: no rule matches {quote(pattern)} in checks{hint}")
        version, runtime = self.connect()
        self._check_control()
        offered = {*self.direct_operations, *(GENERAL if self._records else ())}
        if not self._table.checks:
            offered.discard("validate")
        return Identity(tuple(name for name in OPERATIONS if name in offered), version, runtime)

    def call(self, request: Request) -> Answer:
        renamed = Renamed(request.document)
        if self._lost_in_deleting:
            return self._try_alone(request, self._lost_in_deleting.outcome == "timeout")
        try:
            # Documents that keep their own uuid share it.
            with self._gate.passage(alone=not renamed.is_fresh):
                reply = self._attempt(request, renamed)
            if reply.meaning != "error" or self.concurrency == 1:
                return self._answer(request, reply)
            return self._try_alone(request, hung=False)
        except Lost as lost:
            # Among several calls, any may have brought the server down.
            if self.concurrency > 1 or not lost.sent:
                return self._try_alone(request, lost.outcome == "timeout")
            with self._gate.passage(alone=True):
                return self._failure(lost, renamed)

    def _try_alone(self, request: Request, hung: bool) -> Answer:
        renamed = Renamed(request.document)
        with self._gate.passage(alone=True):
            self._recover(hung)
            try:
                reply = self._attempt(request, renamed)
            except Lost as lost:
                return self._failure(lost, renamed)
        return self._answer(request, reply)

    def _attempt(self, request: Request, renamed: Renamed) -> Reply:
        if self._closed:
            raise SetupError("the run has ended")
        if request.operation in self.direct_operations or self._records is None:
            return self.call_directly(request)
        reply = self._records.visit(renamed, fetch=request.operation == "roundtrip")
        # The verdict stands, and the record stays on the list for the end of the run.
        try:
            self._records.remove(reply.uuid or "")
        except Lost as lost:
            self._lost_in_deleting = lost
        message = renamed.restore(reply.message.encode()).decode()
        return reply._replace(content=reply.content and renamed.restore(reply.content), message=message)

    def _answer(self, request: Request, reply: Reply) -> Answer:
        if reply.meaning == "unauthorised":
            # If the key has stopped working, nothing that follows would mean anything.
            with self._gate.passage(alone=True):
                self._check_control()
        if reply.meaning == "duplicate":
            return Answer("unsupported", message=reply.message)
        content = reply.content and self.variables.secrets.hidden(reply.content, request.document)
        return reply._replace(content=content).answer()

    def _failure(self, lost: Lost, renamed: Renamed) -> Answer:
        self._recover(lost.outcome == "timeout")
        if self._records:
            with suppress(Lost):
                self._records.remove(renamed.uuid or "")
        return Answer(lost.outcome, message=self.variables.secrets.message(renamed.restore(str(lost).encode())))

    def _recover(self, hung: bool) -> None:
        if self._closed:
            raise SetupError("the run has ended")
        self._lost_in_deleting = None
        self.revive(hung)

    def _check_control(self) -> None:
        """A server that takes no plain valid document proves nothing by refusing others."""
        name = self.manifest.name
        operation = "roundtrip" if self._records else next((o for o in GENERAL if o in self.direct_operations), None)
        if operation is None:
            return
        for control in self._controls():
            self.control = control
            try:
                reply = self._attempt(Request(operation, control), Renamed(control))
            except Lost as lost:
                reply = Reply("error", message=self.variables.secrets.message(str(lost)))
            if reply.meaning != "refused":
                break
        if reply.meaning == "unauthorised":
            raise SetupError(f"{name} does not take the key: {reply.message}")
        if reply.meaning != "accepted":
            raise SetupError(f"{name} failed on the control document, so no verdict would count: {reply.message}")
        if operation == "roundtrip" and uuid_of(reply.content or b"") is None:
            found = quote(self.variables.secrets.message(reply.content or b""), 200)
            raise SetupError(f"{name} gave back no vCon for the control document; check `result`: {found}")
        if self._records and self._deletes and (reason := self._records.left.get(reply.uuid or "")):
            raise SetupError(f"{name} did not delete the control document, so the run would fill the store: {reason}")

    def _controls(self) -> list[bytes]:
        if self._table.control:
            return [stored.read_bytes(self.folder / self._table.control)]
        vectors = golden_set(self.manifest.drafts[0])
        plain = [v.id for v in vectors.vectors.values() if v.expect == "accept" and v.forms == ("unsigned",)]
        plain.sort(key=lambda id: (not id.startswith("base."), len(vectors.data[id])))
        return [vectors.data[id] for id in plain[:_CONTROLS]]

    def close(self) -> None:
        self._closed = True
        self.timeout = min(self.timeout, _CLOSING_SECONDS)
        try:
            if self._records:
                self._records.remove_all()
        finally:
            self.disconnect()
            if self._records:
                self._records.report(self.manifest.name)
