"""Old labels, and the plainest legacy documents for the other legacy vectors to start from."""

from typing import Any

from vectors.source.case import Case
from vectors.source.core04 import bases
from vectors.source.edits import become, drop, put
from vectors.source.former_names import spelt
from vectors.source.upgrades import Legacy, Target, has

TARGET = Target(
    "core-04",
    ("0.4.0", None),
    bases.ORIGINS,
    "7",
    [each for each in vars(bases).values() if isinstance(each, Case)],
)
LABELS = ("0.3.0", "0.0.2", "0.0.1")


def slug(syntax: str) -> str:
    return syntax.replace(".", "")


def respelt(twin: Legacy, name: str, summary: str, document: Any, at: str, section: str | None = None) -> Legacy:
    """A core-04 document as the twin's syntax writes it."""
    old = spelt(document, twin.case.document["vcon"])
    return twin.exact(name, summary, become(old, at), becomes=[become(document, at)], section=section)


def leave_dialog_open(attached: Legacy) -> None:
    """An attachment had no `dialog` in 0.0.1. An upgrade may infer the only one there is, and need not."""
    pointer = "/attachments/0/dialog"
    facts = (has(pointer, 0, None) if fact.pointer == pointer else fact for fact in attached.case.fields["facts"])
    attached.case.using(facts=tuple(facts))


MINIMAL = {
    syntax: TARGET.origin(f"label.{slug(syntax)}", f"The label {syntax}", spelt(bases.MINIMAL.document, syntax))
    for syntax in LABELS
}
TEXT = {
    syntax: respelt(MINIMAL[syntax], name, summary, bases.TEXT.document, at)
    for syntax, name, summary, at in (
        ("0.3.0", "text.030", "A text message that needs only a new label", "/dialog/0"),
        ("0.0.2", "text.002", "A text message of 0.0.2 that needs only a new label", "/dialog/0"),
        ("0.0.1", "mimetype.text", "mimetype on a text message", "/dialog/0/mimetype"),
    )
}

# Documents that say 0.4.0 can have former names too, since libraries changed the label first.
CURRENT = TARGET.origin("label.040", "A document that needs no upgrade", bases.MINIMAL.document)
CURRENT_TEXT = CURRENT.exact(
    "text.040",
    "A text message that needs no upgrade",
    become(bases.TEXT.document, "/dialog/0"),
    becomes=[become(bases.TEXT.document)],
)

CURRENT.exact("label.absent", "No label and no former name", drop("/vcon"), section="4.1.1", expect="either")
TEXT["0.0.1"].exact("label.absent-mimetype", "No label, and mimetype", drop("/vcon"), expect="either")
for syntax in ("0.0.2", "0.3.0", "0.4.0"):
    TEXT["0.0.1"].exact(
        f"label.{slug(syntax)}-mimetype",
        f"The label {syntax} on a document with mimetype",
        put("/vcon", syntax),
        expect="either",
    )
TEXT["0.0.2"].exact(
    "label.001-mediatype", "The label 0.0.1 on a document with mediatype", put("/vcon", "0.0.1"), expect="either"
)
MINIMAL["0.3.0"].exact(
    "label.unpublished", "A label that no draft defines", put("/vcon", "0.2.0"), section="4.1.1", expect="either"
)

OLD = TEXT["0.0.2"]
OLD.likely(
    "empty-references",
    "The empty redacted, appended and group that libraries write",
    put("/redacted", {}),
    put("/appended", {}),
    put("/group", []),
)
OLD.open(
    "created_at.absent",
    "No created_at, as in the old examples",
    drop("/created_at"),
    facts=[has("/dialog/0/start", bases.START)],
    section="4.1.5",
)
OLD.open(
    "group",
    "A group, which has no successor",
    put("/group", [{"uuid": bases.PRIOR_UUID}]),
    facts=[has("/dialog/0/start", bases.START)],
)
OLD.open(
    "contact-centre.party",
    "A party's role and contact list, which moved to an extension",
    put("/parties/1/role", "agent"),
    put("/parties/1/contact_list", "renewals"),
    facts=[
        has("/parties/1/role", "agent", severity="warning"),
        has("/parties/1/contact_list", "renewals", severity="warning"),
    ],
)
_CAMPAIGN = {"campaign": "spring", "interaction_type": "inbound", "interaction_id": "i-17", "skill": "billing"}
OLD.open(
    "contact-centre.dialog",
    "A dialog's campaign, interaction and skill, which moved to an extension",
    *(put(f"/dialog/0/{name}", value) for name, value in _CAMPAIGN.items()),
    facts=[has(f"/dialog/0/{name}", value, severity="warning") for name, value in _CAMPAIGN.items()],
)
