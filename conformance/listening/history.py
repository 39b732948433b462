"""What was sent under each uuid, as digests in a temporary file, so that memory does not grow with the documents."""

import hashlib
import os
import sqlite3
from typing import Any

from msgspec import json, msgpack

from conformance.documents.forms.model import Opened
from conformance.drafts.draft import Draft
from conformance.judge.received import Charge, VersionMarks, charges_between, version_marks_of

_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE latest (uuid INTEGER PRIMARY KEY, fingerprint BLOB, number INTEGER);
    CREATE TABLE versions (digest INTEGER PRIMARY KEY);
"""


class History:
    def __init__(self) -> None:
        # The key is never stored, so a digest cannot confirm a guess at a value.
        self._key = os.urandom(16)
        # SQLite takes the empty name for a private file that it removes itself.
        self._store = sqlite3.connect("")
        self._store.executescript(_TABLES)

    def charges(self, draft: Draft, opened: Opened, number: int, replaces: bool) -> list[Charge]:
        """Remember a document, and give the faults that it has beside the last one with its uuid."""
        if opened.document is None or not isinstance(name := opened.document.get("uuid"), str):
            return []
        uuid, now = self._digest(name.lower()), version_marks_of(opened.document, opened, self._digest)
        version = self._digest((uuid, now.content, now.is_signed))
        if not self._store.execute("INSERT OR IGNORE INTO versions VALUES (?)", (version,)).rowcount:
            # This is a retry, perhaps of a version that has been overtaken.
            return []
        row = self._store.execute("SELECT fingerprint, number FROM latest WHERE uuid = ?", (uuid,)).fetchone()
        self._store.execute("REPLACE INTO latest VALUES (?, ?, ?)", (uuid, msgpack.encode(now), number))
        if not row or (before := msgpack.decode(row[0], type=VersionMarks)).content == now.content:
            return []
        return [each._replace(beside=row[1]) for each in charges_between(draft, before, now, replaces)]

    def _digest(self, value: Any) -> int:
        digest = hashlib.blake2b(json.encode(value, order="sorted"), key=self._key, digest_size=8).digest()
        return int.from_bytes(digest, signed=True)

    def close(self) -> None:
        self._store.close()
