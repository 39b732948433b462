"""The tags attachment: no draft defines it, but stores treat it specially, and to the draft it is any attachment."""

from vectors.source.core04.bases import ATTACHMENT, ATTACHMENT_OBJECT
from vectors.source.edits import put

TAGS_OBJECT = ATTACHMENT_OBJECT | {
    "purpose": "tags",
    "mediatype": "application/json",
    "encoding": "json",
    "body": ["queue:billing", "priority:high"],
}

TAGS = ATTACHMENT.valid(
    "attachment.tags.array",
    "Tags as an array of key:value strings",
    put("/attachments/0", TAGS_OBJECT),
    at="/attachments/0/purpose",
)
for name, summary, body in (
    ("colons", "A tag whose value has colons", ["source:https://crm.invalid:8443/17"]),
    ("repeated-key", "Two tags with one key", ["queue:billing", "queue:sales"]),
    ("empty-value", "A tag with an empty value", ["queue:"]),
):
    TAGS.valid(f"attachment.tags.{name}", summary, put("/attachments/0/body", body))
TAGS.ruled(
    "attachment.tags.serialised",
    "content.body.serialised",
    "Tags as a string that holds an array",
    put("/attachments/0/body", '["queue:billing"]'),
)
TAGS.valid(
    "attachment.tags.two",
    "Two attachments of tags",
    put("/attachments/1", TAGS_OBJECT | {"party": 1, "body": ["outcome:resolved"]}),
)
