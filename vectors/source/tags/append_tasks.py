"""Adding one tag to a vCon that has none, or has some already."""

from conformance.vectors.manifest import Fact
from vectors.source.additions import NOTHING
from vectors.source.case import Case, origin
from vectors.source.core04.bases import ATTACHMENT_OBJECT, TEXT
from vectors.source.core04.conversations import at
from vectors.source.edits import drop, put
from vectors.source.scenarios import AWKWARD
from vectors.source.tags.bases import ORIGINS, TAGS


def tagging(case: Case, name: str, value: str) -> Case:
    return case.using(
        operations=("append",), arguments={"addition": NOTHING | {"tags": [{"name": name, "value": value}]}}
    )


TAGGED = TEXT.document | {"attachments": [ATTACHMENT_OBJECT, TAGS]}
more = tagging(origin(ORIGINS, "append.tag.more", "A tag beside three others", TAGGED), "outcome", "solved")
more.using(facts=(Fact("/updated_at", ("now", None), "warning"),))
for id, summary, name, value in (
    ("colons", "A value with colons", "source", "https://crm.invalid:8443/17"),
    ("non-ascii", "A name and a value outside ASCII", "größe", "大"),
):
    tagging(more.valid(f"append.tag.{id}", summary, at="/attachments"), name, value)
for id, name, value in (("name", AWKWARD, "solved"), ("value", "outcome", AWKWARD)):
    summary = f"Text that needs escaping, in a tag's {id}"
    awkward = more.valid(
        f"append.tag.escapes.{id}", summary, at="/attachments", expect="either" if id == "name" else "accept"
    )
    tagging(awkward, name, value)
dated = more.valid("append.tag.updated-at", "An old updated_at, and a new tag", put("/updated_at", at(35)))
dated.using(facts=(Fact("/updated_at", ("now",), "warning"),))
beside = more.valid("append.tag.beside-attachment", "A first tag beside an attachment", drop("/attachments/1"))
beside.valid("append.tag.empty", "A tag for an empty array of attachments", put("/attachments", []))
beside.valid("append.tag.first", "A tag for a vCon without attachments", drop("/attachments"))
more.valid("append.tag.not-last", "Tags that are not the last attachment", put("/attachments/2", ATTACHMENT_OBJECT))
more.valid("append.tag.no-tags", "An attachment of tags that has none", put("/attachments/1/body", []))
more.valid("append.tag.beside-colons", "Another tag has colons", put("/attachments/1/body/0", "at:10:00:00"))
more.valid("append.tag.beside-repeated", "Two other tags have one name", put("/attachments/1/body/1", "queue:sales"))
