"""draft-ietf-vcon-vcon-core-03: the rules and sections in which it differs from core-04."""

from msgspec.structs import replace

from conformance.drafts.model import RULED, Rule
from conformance.drafts.revisions import CORE_03
from conformance.drafts.revisions.core04 import DRAFT as LATER
from conformance.drafts.revisions.earlier import earlier, forbidding

DRAFT = earlier(
    LATER,
    CORE_03,
    "core-03",
    dropped="4.3.1.6",
    titles={},
    rules=(
        Rule("vcon.parties.recommended", "4.1.10", RULED, "A vCon should have `parties`."),
        Rule(
            "dialog.parties.required", "4.3.4", "error", "`dialog.parties` must be present unless the type is transfer."
        ),
        *forbidding(CORE_03, "4.3.14", "parties", "originator", "mediatype", "filename"),
        replace(LATER.rules["gzip.corrupt"], section="6.2"),
    ),
    without=("vcon.content.recommended", "dialog.consultation.placeholder"),
    words={" that is no placeholder": ""},
)
