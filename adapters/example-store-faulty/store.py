"""The example store with each fault of the storage profile put in. Delete a fault, and its gap goes."""

import json
import runpy
from typing import Any
from uuid import UUID

from conformance.util import bundled

Members = dict[str, Any]

example = runpy.run_path(str(bundled.ADAPTERS / "example-store" / "store.py"))
Store: Any = example["Store"]

# vendor-optional, encoding-unchecked and dialog-type-unchecked: columns without NOT NULL or CHECK.
UNCHECKED = ("analysis.vendor.required", "analysis.encoding.enum", "dialog.type.enum")


def fits_json_column(body: object) -> bool:
    try:
        return not isinstance(body, str) or json.loads(body) is not None
    except ValueError:
        return False


class FaultyStore(Store):  # type: ignore[misc]
    def objections(self, data: bytes) -> list[tuple[str, str]]:
        return [(rule, message) for rule, message in super().objections(data) if rule not in UNCHECKED]

    def to_row(self, array: str, members: Members | None) -> Members | None:
        if members is None:
            return None
        row = dict(members)
        if array == "parties" and row.get("uuid") is not None:
            # party-uuid-syntax: the column has the type UUID.
            UUID(row["uuid"])
            # party-uuid-lost: it is taken for the row's own key.
            del row["uuid"]
        if array == "analysis":
            # body-lost: the body goes into a JSON column, and what does not parse becomes NULL.
            if not fits_json_column(row.get("body")):
                del row["body"]
            # encoding-defaulted: DEFAULT 'none'.
            row.setdefault("encoding", "none")
            # analysis-dialog: the column is an array of integers.
            if isinstance(row.get("dialog"), int):
                row["dialog"] = [row["dialog"]]
        if array == "attachments" and row.get("purpose") == "tags" and isinstance(row.get("body"), list):
            # tags: they go into a table of keys and values, and the attachment is made again from that.
            pairs = dict([*str(tag).split(":"), ""][:2] for tag in row["body"])
            row["body"] = [f"{key}:{value}" for key, value in pairs.items()]
        return row

    def from_row(self, array: str, row_id: int, members: Members | None) -> Members | None:
        if members is None:
            return None
        # schema-renamed and camel-case: the names of the columns and of the object mapper get out.
        names = {"schema": "schema_version", "message_id": "messageId"}
        members = {names.get(name, name): value for name, value in members.items()}
        if array == "dialog":
            # private-fields: SELECT *.
            members["row_id"] = row_id
        return members


if __name__ == "__main__":
    example["serve"](FaultyStore)
