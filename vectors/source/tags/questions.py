"""Questions on the value of a tag, which by convention is all that follows the first colon."""

from vectors.source.edits import put
from vectors.source.questions import ask
from vectors.source.tags.bases import BASE, BODY, PLAIN

for id, summary, tags, name, value in (
    ("first", "The first of two tags", ["queue:billing", "shift:late"], "queue", "billing"),
    ("last", "The last of two tags", ["queue:billing", "shift:late"], "shift", "late"),
    ("unknown", "A name that no tag has", ["queue:billing"], "shift", None),
    ("value-as-name", "A name that is only a tag's value", ["queue:billing"], "billing", None),
    ("longer-name", "A name with which an earlier one begins", ["queue_id:17", "queue:sales"], "queue", "sales"),
    ("name-ending", "A name with which an earlier one ends", ["subqueue:vip", "queue:sales"], "queue", "sales"),
    ("colons", "A value with colons", ["source:https://crm.invalid:8443/17"], "source", "https://crm.invalid:8443/17"),
    ("empty-value", "An empty value", ["queue:"], "queue", ""),
    ("digits", "A value of digits, which stays a string", ["ticket:007"], "ticket", "007"),
    ("spaces", "A value of several words", ["topic:late delivery"], "topic", "late delivery"),
    ("non-ascii", "A name and a value beyond ASCII", ["größe:大"], "größe", "大"),
    ("empty-list", "No tag in the attachment", [], "queue", None),
):
    ask(BASE, f"tag.{id}", summary, {"question": "tag", "name": name}, value, put(BODY, tags), about=BODY)

UNTAGGED = ask(
    PLAIN,
    "tag.none",
    "No attachment of tags",
    {"question": "tag", "name": "queue"},
    None,
    about="/attachments",
    section="1",
)
UNTAGGED.using(severity="warning")
