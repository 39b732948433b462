"""Storing, fetching and deleting, so that no record but this run's own is touched."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from conformance.transports.stores.replies import Lost, Reply
from conformance.transports.stores.uuids import Renamed
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable

_SHOWN = 20
_UNANSWERED = "the store was never answered; the record is not there now, but may yet appear"


class Store(NamedTuple):
    store: Callable[[bytes], Reply]
    fetch: Callable[[str], Reply]
    delete: Callable[[str], Reply] | None = None
    # Returns when the record has been processed.
    wait: Callable[[str], None] | None = None
    # Whether it names each record itself, whatever the document says.
    assigns_uuid: bool = False


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store
        # What this run may have put there and has not deleted, and why not.
        self.left: dict[str, str] = {}
        self._unanswered: set[str] = set()
        self._nameless = 0

    def visit(self, renamed: Renamed, fetch: bool) -> Reply:
        """Store the document, and fetch it if asked. The reply names the record that is now to be removed."""
        uuid = None if self._store.assigns_uuid else _usable(renamed.uuid)
        if uuid and (obstacle := self._obstacle(uuid, renamed.is_fresh)):
            return obstacle
        stored = self._put(uuid, renamed.document)
        if stored.meaning != "accepted" or not stored.uuid:
            unfetchable = fetch and stored.meaning == "accepted"
            return Reply("unsupported", message="the record has no uuid to fetch it by") if unfetchable else stored
        if self._store.wait:
            self._store.wait(stored.uuid)
        if not fetch:
            return stored
        fetched = self._store.fetch(stored.uuid)
        if fetched.meaning in ("accepted", "unauthorised"):
            return fetched._replace(uuid=stored.uuid)
        return Reply("error", None, f"it took the document and did not give it back: {fetched.message}", stored.uuid)

    def _obstacle(self, uuid: str, is_fresh: bool) -> Reply | None:
        try:
            self.remove(uuid)
            found = self._store.fetch(uuid)
        except Lost as lost:
            lost.sent = False
            raise
        if found.meaning == "accepted":
            return Reply("duplicate", message="not sent: a fetch finds a record under its uuid already")
        if found.meaning == "unauthorised":
            return found
        # A name that the fetch route refuses belongs to no record.
        if is_fresh or found.meaning in ("absent", "refused"):
            return None
        return Reply("duplicate", message=f"not sent: a record may have its uuid already: {found.message}")

    def _put(self, uuid: str | None, document: bytes) -> Reply:
        if uuid:
            self.left[uuid] = "the run ended first"
            self._unanswered.add(uuid)
        else:
            self._nameless += 1
        try:
            stored = self._store.store(document)
        except Lost as lost:
            if lost.outcome == "crash":
                self._unanswered.discard(uuid or "")
            raise
        self._unanswered.discard(uuid or "")
        name = (_usable(stored.uuid) or uuid) if stored.meaning in ("accepted", "error") else None
        if uuid and name != uuid:
            del self.left[uuid]
        if name:
            self.left[name] = "the run ended first"
        if not uuid and (name or stored.meaning != "accepted"):
            self._nameless -= 1
        return stored._replace(uuid=name, content=None)

    def remove(self, uuid: str) -> None:
        if uuid not in self.left:
            return
        if self._store.delete is None:
            self.left[uuid] = "the manifest has no way to delete"
            return
        if uuid in self._unanswered:
            if self._store.fetch(uuid).meaning in ("absent", "refused"):
                self.left[uuid] = _UNANSWERED
                return
            self._unanswered.discard(uuid)
        deleted = self._store.delete(uuid)
        if deleted.meaning in ("accepted", "absent"):
            self.left.pop(uuid, None)
        else:
            self.left[uuid] = deleted.message

    def remove_all(self) -> None:
        """Stops when the store stops answering, so that ending a run never takes a time-out for each record."""
        with suppress(Lost, SetupError):
            for uuid in list(self.left):
                self.remove(uuid)

    def report(self, name: str) -> None:
        """List on standard error what is left in the store."""
        lines = [printable(f"  {uuid}: {reason}") for uuid, reason in list(self.left.items())]
        count = len(lines) + self._nameless
        if self._nameless:
            lines.insert(0, f"  {counted(self._nameless, 'document')} without a uuid to delete by")
        if len(lines) > _SHOWN:
            with tempfile.NamedTemporaryFile("w", prefix="vcon-conformance-left-", suffix=".txt", delete=False) as file:
                print(*lines, sep="\n", file=file)
            lines[_SHOWN:] = [f"  The whole list is in {file.name}"]
        if count:
            print(f"{printable(name)} may still hold {counted(count, 'record')} of this run:", file=sys.stderr)
            print(*lines, sep="\n", file=sys.stderr)
        self.left.clear()
        self._nameless = 0


def _usable(uuid: str | None) -> str | None:
    """An empty name, or dots, would turn the path of one record into that of the whole collection."""
    return uuid if uuid and uuid.strip("./ \t\r\n") else None
