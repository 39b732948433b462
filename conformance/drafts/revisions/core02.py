"""draft-ietf-vcon-vcon-core-02: the rules and sections in which it differs from core-03. A body is a string."""

from conformance.drafts.model import RULED, Rule
from conformance.drafts.revisions import CORE_02
from conformance.drafts.revisions.core03 import DRAFT as LATER
from conformance.drafts.revisions.earlier import earlier, forbidding

DRAFT = earlier(
    LATER,
    CORE_02,
    "core-02",
    dropped="4.2.11 4.2.12 4.2.13 4.3.6 4.3.7 4.5.3",
    titles={},
    rules=(
        Rule("vcon.parties.required", "4.1.10", RULED, "A vCon must have `parties`."),
        Rule(
            "content.body.value", "2.3.1", RULED, "Under `json` the `body` should be a string that holds the JSON text."
        ),
        Rule("content.body.json", "2.3.2", RULED, "Under `json` a `body` that is a string should hold JSON text."),
        *forbidding(CORE_02, "4.3.8", "encoding", "url", "content_hash"),
    ),
    without=(
        *("vcon.parties.recommended", "content.body.serialised", "dialog.parties.null"),
        *("dialog.recordings.*", "dialog.recording_set.*"),
    ),
    words={", in any usual form": ""},
)
