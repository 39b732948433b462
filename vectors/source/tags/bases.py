"""The shapes in which libraries write tags. No standard defines them, so none of this is ever an error."""

from vectors.source.case import Case
from vectors.source.edits import put, rename
from vectors.source.extension_parts import ATTACHED, JSON_ATTACHMENT, scaffold

BODY = f"{ATTACHED}/body"
TAGS = JSON_ATTACHMENT | {"purpose": "tags", "body": ["queue:billing", "shift:late", "priority:high"]}

ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "tags.plain", attachments=[JSON_ATTACHMENT])
BASE = PLAIN.valid("tags.base", "Three key:value strings", put(ATTACHED, TAGS)).using(severity="warning")
for name, summary, tags in (
    ("colons", "A value with colons", ["source:https://crm.invalid:8443/17"]),
    ("repeated-key", "Two tags with one key", ["queue:sales", "queue:billing"]),
    ("empty-value", "An empty value", ["queue:"]),
    ("non-ascii", "A key and a value beyond ASCII", ["größe:大"]),
    ("none", "No tag", []),
):
    BASE.valid(f"tags.body.{name}", summary, put(BODY, tags))
BASE.valid(
    "tags.two", "Two attachments of tags", put("/attachments/2", TAGS | {"party": 1, "body": ["outcome:solved"]})
)
BASE.note("tags.body.no-colon", "tags.body.entry", "A key without a value", put(f"{BODY}/1", "urgent"))
BASE.note("tags.body.object-entry", "tags.body.entry", "A tag as an object", put(f"{BODY}/1", {"shift": "late"}))
BASE.note("tags.body.object", "tags.body.array", "All tags as one object", put(BODY, {"queue": "billing"}))
BASE.ruled(
    "tags.body.serialised", "content.body.serialised", "A string that holds the array", put(BODY, '["queue:billing"]')
)
BASE.ruled(
    "tags.body.serialised-object",
    "content.body.serialised",
    "A string that holds an object",
    put(BODY, '{"queue": "billing"}'),
)
BASE.warning("tags.legacy", "parameter.legacy", "type for purpose", rename(f"{ATTACHED}/purpose", "type"))
