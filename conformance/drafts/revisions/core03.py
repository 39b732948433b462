"""draft-ietf-vcon-vcon-core-03, as a delta on core-04: the same section numbers, but no table of dialog types."""

from msgspec.structs import replace

from conformance.drafts.draft import amended
from conformance.drafts.model import RULED, Presence, Rule, one_or_many
from conformance.drafts.revisions import CORE_03
from conformance.drafts.revisions.core04 import DRAFT as LATER
from conformance.drafts.revisions.core04.objects import DIALOG, RECOMMENDED, REQUIRED, VCON, by_dialog_type
from conformance.drafts.revisions.earlier import earlier, forbidding

_OF_DIALOG = DIALOG.parameters
_DIALOG = amended(
    DIALOG,
    replace(_OF_DIALOG["start"], presence=REQUIRED),
    replace(_OF_DIALOG["parties"], presence=by_dialog_type("MMMXM")),
    *(replace(_OF_DIALOG[name], presence=by_dialog_type("OOOXO")) for name in ("mediatype", "filename")),
    *(
        replace(_OF_DIALOG[name], presence=Presence.OPTIONAL)
        for name in ("duration", "session_id", "party_history", "message_id")
    ),
    *(
        replace(_OF_DIALOG[name], kind=one_or_many(_OF_DIALOG[name].kind), presence=by_dialog_type(cells))
        for name, cells in (
            ("transfer_target", "XXXSX"),
            ("original", "XXXSX"),
            ("consultation", "XXXOX"),
            ("target_dialog", "XXXSX"),
        )
    ),
    may_be_empty=True,
)

DRAFT = earlier(
    LATER,
    CORE_03,
    "core-03",
    sections={},
    dropped="4.3.1.6",
    titles={},
    objects=(amended(VCON, replace(VCON.parameters["parties"], presence=RECOMMENDED)), _DIALOG),
    rules=(
        Rule("vcon.parties.recommended", "4.1.10", RULED, "A vCon should have `parties`."),
        Rule(
            "dialog.parties.required", "4.3.4", "error", "`dialog.parties` must be present unless the type is transfer."
        ),
        *forbidding(_DIALOG, "4.3.14", "parties", "originator", "mediatype", "filename"),
        replace(LATER.rules["gzip.corrupt"], section="6.2"),
    ),
    without=("vcon.content.recommended", "dialog.consultation.placeholder"),
    words={" that is no placeholder": ""},
)
