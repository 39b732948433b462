"""Storing, fetching and deleting, so that no record but this run's own is touched."""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple
from uuid import uuid4

from conformance.transports.controls import is_web_page
from conformance.transports.stores.replies import Lost, StoreReply
from conformance.transports.stores.uuids import Renamed, uuid_of
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable

_SHOWN = 20
# A record gets this long to appear or to go, or ten times the longest that one has taken, if that is more.
_LEAST_PATIENCE_SECONDS = 0.5
_POLL_SECONDS = 0.01
_CREATED, _QUEUED = 201, 202
_UNFINISHED = "the run ended first"
_UNPROVEN = "the store answered with a record that may have been there before"

# What to do about a record that was never seen and is not found: forget it, look again at the end, or list it.
_IfMissing = Literal["forget", "look again", "list"]


class Store(NamedTuple):
    store: Callable[[bytes], StoreReply]
    fetch: Callable[[str], StoreReply]
    delete: Callable[[str], StoreReply] | None = None
    # Returns when the record has been processed.
    wait: Callable[[str], None] | None = None
    # Whether it names each record itself, whatever the document says.
    assigns_uuid: bool = False


class Records:
    def __init__(self, store: Store, timeout: float) -> None:
        self._store = store
        self._timeout = timeout
        # The records that are this run's own and may still be there, with the reason.
        self.left: dict[str, str] = {}
        self._unseen: dict[str, _IfMissing] = {}
        # The records that are only listed, because nothing proves that the run made them.
        self._unproven: set[str] = set()
        # One entry for each document that may be there under an unknown name. Threads can share a list.
        self._nameless: list[None] = []
        # What the store has shown of its habits.
        self._missing = {"absent", "refused"}
        self._says_created = False
        self._lag = 0.0
        # The first record gets longer to appear and to go, since nothing is known of the store's pace.
        self.is_learning = True

    def invents_records(self) -> bool:
        """Fetch a record that cannot exist, and note the answer: some stores give an error in place of absence."""
        with suppress(Lost):
            found = self._store.fetch(str(uuid4()))
            self._missing |= {"error"} & {found.meaning}
            return found.meaning == "accepted"
        return False

    def visit(self, renamed: Renamed, needs_content: bool) -> StoreReply:
        """Store the document and fetch it. The reply names the record that is now to be removed."""
        own = None if self._store.assigns_uuid else _usable(renamed.uuid)
        if own and not renamed.is_fresh and (obstacle := self._obstacle(own)):
            return obstacle
        stored = self._put(own, renamed.document)
        if stored.meaning != "accepted" or not (name := stored.uuid):
            if needs_content and stored.meaning == "accepted":
                return StoreReply("unsupported", message="the record has no uuid to fetch it by")
            return stored
        if self._store.wait:
            self._store.wait(name)
        may_be_late = needs_content or stored.status == _QUEUED or self._lag > 0
        found = self._await(name, present=True) if may_be_late else self._store.fetch(name)
        if found.meaning == "accepted":
            self._unseen.pop(name, None)
        if name in self._unproven and self._is_new(renamed, stored, found):
            self._own(name, None if found.meaning == "accepted" else "list")
        self._says_created |= self.is_learning and stored.status == _CREATED
        if not needs_content:
            return stored._replace(content=found.content)
        if name in self._unproven:
            return StoreReply("duplicate", message=_UNPROVEN, uuid=name)
        if found.meaning in ("accepted", "unauthorised"):
            return found._replace(uuid=name)
        return StoreReply("error", None, f"it took the document and did not give it back: {found.message}", name)

    def _obstacle(self, uuid: str) -> StoreReply | None:
        """Why a document that keeps its own uuid must not be sent."""
        try:
            self.remove(uuid)
            found = self._store.fetch(uuid)
        except Lost as lost:
            lost.sent = False
            raise
        if found.meaning == "accepted":
            return StoreReply("duplicate", message="not sent: a fetch finds a record under its uuid already")
        if found.meaning == "unauthorised":
            return found
        # A name that the fetch route refuses belongs to no record.
        if found.meaning in ("absent", "refused"):
            return None
        return StoreReply("duplicate", message=f"not sent: a record may have its uuid already: {found.message}")

    def _put(self, own: str | None, document: bytes) -> StoreReply:
        """Send the document, and note what it may leave behind. `own` is a uuid under which there was no record."""
        if own:
            self._own(own, "list")
        else:
            self._nameless.append(None)
        try:
            stored = self._store.store(document)
        except Lost as lost:
            if own and lost.outcome == "crash":
                self._unseen[own] = "look again"
            raise
        name = (_usable(stored.uuid) or own) if stored.meaning == "accepted" else own
        if not own:
            if name or stored.meaning not in ("accepted", "error"):
                self._nameless.pop()
        elif name != own or stored.meaning in ("duplicate", "unauthorised"):
            self._forget(own)
        elif stored.meaning != "accepted":
            # Some stores keep a document that they turn down.
            self._unseen[own] = "look again" if stored.meaning == "error" or self._lag else "forget"
        if name and name != own:
            self._unproven.add(name)
        return stored._replace(uuid=name, content=None)

    def _is_new(self, renamed: Renamed, stored: StoreReply, found: StoreReply) -> bool:
        """Whether the store made the record that it named. Some answer a repeated call with the existing record."""
        if self._store.delete is None:
            return True
        if self._says_created and stored.status != _CREATED:
            return False
        if renamed.is_fresh and not self._store.assigns_uuid:
            content, fresh = found.content or b"", str(renamed.uuid).lower()
            if fresh in (str(stored.uuid).lower(), str(uuid_of(content)).lower()) or fresh.encode() in content.lower():
                return True
        # Nothing in the record is unique to this run. It is new if sending it again does not lead to it again.
        again = self._put(None, renamed.document)
        if again.meaning == "accepted" and again.uuid and again.uuid != stored.uuid:
            self._own(again.uuid, "list")
            self.remove(again.uuid)
            return True
        return again.meaning == "duplicate"

    def _await(self, uuid: str, present: bool) -> StoreReply:
        """Fetch until the record is there, or until it is gone, and return the last reply."""
        patience = max(_LEAST_PATIENCE_SECONDS * (10 if self.is_learning else 1), 10 * self._lag)
        began, waited = time.monotonic(), 0.0
        while (found := self._store.fetch(uuid)).meaning in (self._missing if present else ("accepted",)):
            if (waited := time.monotonic() - began) >= min(patience, self._timeout):
                return found
            time.sleep(max(_POLL_SECONDS, waited / 4))
        self._lag = max(self._lag, waited)
        return found

    def _own(self, uuid: str, if_missing: _IfMissing | None) -> None:
        self._unproven.discard(uuid)
        self.left[uuid] = _UNFINISHED
        if if_missing:
            self._unseen[uuid] = if_missing

    def _forget(self, uuid: str) -> None:
        self.left.pop(uuid, None)
        self._unseen.pop(uuid, None)

    def remove(self, uuid: str, is_last_try: bool = False) -> None:
        """Delete the record if it is the run's own, and check that it went."""
        if uuid not in self.left:
            return
        if (if_missing := self._unseen.get(uuid)) and self._store.fetch(uuid).meaning in self._missing:
            self.left[uuid] = "it is not found under this uuid; it may yet appear, or have another"
            if if_missing == "forget" or (if_missing == "look again" and is_last_try):
                self._forget(uuid)
            return
        self._unseen.pop(uuid, None)
        if self._store.delete is None:
            self.left[uuid] = "the manifest has no way to delete"
            return
        deleted = self._store.delete(uuid)
        may_be_late = deleted.meaning == "accepted" and not is_last_try
        found = self._await(uuid, present=False) if may_be_late else self._store.fetch(uuid)
        if found.meaning in self._missing and (found.meaning != "error" or deleted.meaning == "accepted"):
            self._forget(uuid)
        else:
            still = "a web page, such as a sign-in page" if is_web_page(found.content) else "the record"
            self.left[uuid] = deleted.message or found.message or f"after the delete, a fetch gives {still}"

    def remove_all(self) -> None:
        """Try each record once more. A store that has stopped answering costs one time-out, not one for each."""
        with suppress(Lost, SetupError):
            for uuid in list(self.left):
                self.remove(uuid, is_last_try=True)

    def report(self, name: str, hide_secrets: Callable[[str], str]) -> None:
        """List on standard error what may be left in the store."""
        reasons = dict.fromkeys(sorted(self._unproven), f"not deleted: {_UNPROVEN}") | self.left
        lines = ["  " + printable(hide_secrets(f"{uuid}: {reason}")) for uuid, reason in reasons.items()]
        count = len(lines) + len(self._nameless)
        if self._nameless:
            lines.insert(0, f"  {counted(len(self._nameless), 'document')} without a uuid to delete by")
        if len(lines) > _SHOWN:
            with tempfile.NamedTemporaryFile(
                "w", encoding="utf-8", prefix="vcon-conformance-left-", suffix=".txt", delete=False
            ) as file:
                print(*lines, sep="\n", file=file)
            lines[_SHOWN:] = [f"  The whole list is in {file.name}"]
        if count:
            print(f"{printable(name)} may still hold {counted(count, 'record')} of this run:", file=sys.stderr)
            print(*lines, sep="\n", file=sys.stderr)


def _usable(uuid: str | None) -> str | None:
    """None for an empty name or dots, which would turn the path of one record into that of the whole collection."""
    return uuid if uuid and uuid.strip("./ \t\r\n") else None
