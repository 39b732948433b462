"""What syntax 0.3.0 says of the label, of `session_id`, and of things that came only with 0.4.0."""

from vectors.source.core03.bases import SEVERAL
from vectors.source.core04.bases import PRIOR_UUID
from vectors.source.edits import drop, put
from vectors.source.syntax030.bases import SHARED

MINIMAL, TEXT = SHARED["base.minimal"], SHARED["base.text"]

MINIMAL.invalid("vcon.vcon.absent", "vcon.vcon.required", "No label", drop("/vcon"))
MINIMAL.invalid("vcon.vcon.null", "vcon.vcon.required", "null for the label", put("/vcon", None))
MINIMAL.invalid("vcon.vcon.0-4-0", "vcon.vcon.enum", "A later label", put("/vcon", "0.4.0"))

_SESSION, _LOCAL = "/dialog/0/session_id", "5b1f0c2e7d3a4c689e4417a0b6d2f381"
session = SHARED["base.recording"].valid("dialog.session_id.uuid", "A session UUID", put(_SESSION, _LOCAL))
session.valid(
    "dialog.session_id.header",
    "Both ends as in the SIP header",
    put(_SESSION, f"{_LOCAL};remote=c94e60d81a7b4f25b3d05e8c217a9f46"),
    expect="either",
)
session.invalid(
    "dialog.session_id.object",
    "dialog.session_id.type",
    "The object of later revisions",
    put(_SESSION, {"local": _LOCAL}),
)

TRANSFER = SHARED["table.transfer.consultation.present"]
for name in SEVERAL:
    array = put(f"/dialog/2/{name}", [TRANSFER.document["dialog"][2][name]])
    TRANSFER.invalid(f"dialog.{name}.array", f"dialog.{name}.type", "An array of one index", array)

TEXT.invalid(
    "dialog.placeholder.untyped",
    "dialog.type.required",
    "An empty object for a dialog",
    put("/dialog/0", {}),
    at="/dialog/0/type",
    also=[("dialog.start.required", "error", "/dialog/0/start")],
)
SHARED["base.redacted"].ruled(
    "redacted.placeholder.dialog-empty",
    "redacted.placeholder.empty",
    "An empty object for a redacted dialog",
    put("/dialog/0", {}),
)
SHARED["table.recording.party_history.present"].invalid(
    "party_history.event.keydown",
    "party_history.event.enum",
    "An event of later revisions",
    put("/dialog/0/party_history/0/event", "keydown"),
)
SHARED["base.analysis"].warning(
    "analysis.type.report", "analysis.type.enum", "A type of later revisions", put("/analysis/0/type", "report")
)
for twin, name, edit in (
    (MINIMAL, "critical", put("/critical", [])),
    (TEXT, "amended", put("/amended", {"uuid": PRIOR_UUID})),
    (SHARED["base.attachment"], "purpose", put("/attachments/0/purpose", "notes")),
):
    twin.ruled(f"parameter.later.{name}", "parameter.unknown", "A parameter of later revisions", edit)
SHARED["base.attachment"].ruled(
    "parameter.unknown.attachment-type",
    "parameter.unknown",
    "A type on an attachment, which the text leaves as an open question",
    put("/attachments/0/type", "notes"),
)
