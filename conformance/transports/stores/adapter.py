"""Operations on a server: the control document, and going on after a failure."""

from abc import abstractmethod
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from conformance.extensions.discovery import get_draft
from conformance.operations import OPERATIONS
from conformance.transports.controls import is_web_page, plain_documents
from conformance.transports.interface import Adapter, Answer, Identity, Request
from conformance.transports.manifest import Manifest
from conformance.transports.stores.records import Records, Store
from conformance.transports.stores.replies import PASSING_STATUSES, Lost, StoreReply, attempts
from conformance.transports.stores.tables import StoreTable
from conformance.transports.stores.throttle import Throttle
from conformance.transports.stores.uuids import Renamed, uuid_of
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.text import did_you_mean, quote

# What storing and fetching amount to.
_TAKING, _GIVING_BACK = "validate", "roundtrip"
_CLOSING_SECONDS = 3.0


class StoreAdapter(Adapter):
    # The operations that are one request and its response, with nothing kept.
    direct_operations: tuple[str, ...] = ()
    # The status by which the server says that it has no call for one question, scenario or change.
    no_call_status: int
    # Whether a network lies between, so that a dropped connection need not be the server's doing.
    is_remote = False

    def __init__(
        self, manifest: Manifest, table: StoreTable, store: Store | None, folder: Path, timeout: float
    ) -> None:
        self.manifest = manifest
        self.folder = folder
        self.timeout = timeout
        self.control = b""
        self._controls: dict[str, Request] = {}
        self._table = table
        self._records = Records(store, timeout) if store else None
        self._deletes = bool(store and store.delete)
        self._throttle = Throttle(self.concurrency)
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

    @abstractmethod
    def call_directly(self, request: Request) -> StoreReply: ...

    def start(self) -> Identity:
        rules = [rule for draft in self.manifest.drafts for rule in get_draft(draft).rules]
        for pattern in self._table.checks:
            if not any(fnmatchcase(rule, pattern) for rule in rules):
                hint = did_you_mean(pattern, rules)
                raise SetupError(f"{self.manifest.name}: no rule matches {quote(pattern)} in checks{hint}")
        version, runtime = self.connect()
        by_storing = [name for name in (_TAKING, _GIVING_BACK) if self._records and name not in self.direct_operations]
        if by_storing:
            self._controls = dict.fromkeys(by_storing, self._first_control(by_storing[-1]))
        for name in self.direct_operations:
            if OPERATIONS[name].general:
                self._first_control(name)
        offered = {*self.direct_operations, *by_storing} - (set() if self._table.checks else {_TAKING})
        return Identity(tuple(name for name in OPERATIONS if name in offered), version, runtime)

    def controls(self) -> dict[str, Request]:
        return self._controls

    def call(self, request: Request) -> Answer:
        is_control = any(request is control for control in self._controls.values())
        reply = self._settle(request, is_control)
        if is_control:
            self._inspect_control(request, reply)
        return reply.answer()

    def _settle(self, request: Request, is_control: bool) -> StoreReply:
        """Make the call, and repeat it alone while a failure may be due to another call or to the way there."""
        lost = self._lost_in_deleting
        for is_repeat in attempts():
            renamed = Renamed(request.document)
            # Documents that keep their own uuid share it.
            alone = is_repeat or bool(lost) or not renamed.is_fresh or self.concurrency == 1
            with self._throttle.passage(alone):
                if lost:
                    self._recover(lost)
                try:
                    reply, lost = self._attempt(request, renamed, is_control), None
                    is_doubtful = reply.status in PASSING_STATUSES
                except Lost as failure:
                    reply, lost = self._failure(failure, renamed, alone), None if alone else failure
                    is_doubtful = not failure.sent or (self.is_remote and failure.outcome == "crash" and not is_repeat)
            if reply.meaning != "error" or (alone and not is_doubtful):
                break
        return reply

    def _attempt(self, request: Request, renamed: Renamed, is_control: bool) -> StoreReply:
        if self._closed:
            raise SetupError("the run has ended")
        if request.operation in self.direct_operations or self._records is None:
            reply = self.call_directly(request)
            has_no_call = reply.meaning == "error" and reply.status == self.no_call_status
            is_declined = has_no_call and OPERATIONS[request.operation].partly_offered
            return reply._replace(meaning="unsupported") if is_declined else reply
        reply = self._records.visit(renamed, is_control or OPERATIONS[request.operation].gives != "verdict")
        # If deleting fails, the verdict stands, and the record stays on the list for the end of the run.
        try:
            self._records.remove(reply.uuid or "")
        except Lost as lost:
            self._lost_in_deleting = lost
        message = renamed.restore(reply.message.encode()).decode()
        return reply._replace(content=reply.content and renamed.restore(reply.content), message=message)

    def _failure(self, lost: Lost, renamed: Renamed, alone: bool) -> StoreReply:
        if alone:
            self._recover(lost)
            if self._records:
                with suppress(Lost):
                    self._records.remove(renamed.uuid or "")
        message = renamed.restore(str(lost).encode(errors="replace")).decode()
        return StoreReply("error", message=message, failure=lost.outcome)

    def _recover(self, lost: Lost) -> None:
        if self._closed:
            raise SetupError("the run has ended")
        self._lost_in_deleting = None
        self.revive(hung=lost.outcome == "timeout")

    def _first_control(self, operation: str) -> Request:
        """Find a plain valid document that the server takes. Without one, its refusals would prove nothing."""
        name, file = self.manifest.name, self._table.control
        records = None if operation in self.direct_operations else self._records
        if records and records.invents_records():
            raise SetupError(
                f"{name} answers the fetch of an unused uuid with success, as a sign-in page would."
                " If that is how it says that there is no record, add a rule to fetch.outcomes"
            )
        documents = [stored.read_bytes(self.folder / file)] if file else plain_documents(self.manifest.drafts[0])
        for document in documents:
            self.control, request = document, Request(operation, document)
            if (reply := self._settle(request, is_control=True)).meaning != "refused":
                break
        self._inspect_control(request, reply)
        if reply.meaning != "accepted":
            raise SetupError(f"{name} failed on the control document, so no verdict would count: {reply.message}")
        if is_web_page(reply.content) and self._settle(Request(operation, b"{"), False).meaning == "accepted":
            raise SetupError(f"{name} answers every document with a web page, as a sign-in page would")
        if records:
            records.is_learning = False
        return request

    def _inspect_control(self, request: Request, reply: StoreReply) -> None:
        """Raise SetupError if the key was turned down, or the control document was taken and then mishandled."""
        name, uuid = self.manifest.name, reply.uuid or ""
        if reply.meaning == "unauthorised":
            raise SetupError(f"{name} does not take the key: {reply.message}")
        if reply.meaning != "accepted":
            return
        if (uuid or OPERATIONS[request.operation].gives != "verdict") and uuid_of(reply.content or b"") is None:
            raise SetupError(f"{name} gave back no vCon for the control document, but {_outline(reply.content or b'')}")
        if self._records and self._deletes and uuid in self._records.left:
            with suppress(Lost):
                self._records.remove(uuid, is_last_try=True)
            if reason := self._records.left.get(uuid):
                raise SetupError(f"{name} did not delete the control document, and would fill up: {reason}")

    def close(self) -> None:
        self._closed = True
        self.timeout = min(self.timeout, _CLOSING_SECONDS)
        try:
            if self._records:
                self._records.remove_all()
        finally:
            self.disconnect()
            if self._records:
                self._records.report(self.manifest.name, self.manifest.secrets().message)


def _outline(content: bytes) -> str:
    """Say what came back without quoting any value in it."""
    if isinstance(value := parse_plain(content), dict):
        return f"an object with {quote(list(value), 200)}; if that is an envelope, set `result`"
    return "a web page, such as a sign-in page" if is_web_page(content) else "something else; check `result`"
