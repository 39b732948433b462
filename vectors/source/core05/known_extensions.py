"""The data of extensions that were written for syntax 0.4.0: it needs its token here, and is not checked further."""

from conformance.drafts.model import RULED, Severity
from vectors.source.case import Also
from vectors.source.core05.bases import ATTACHMENT, TEXT
from vectors.source.edits import drop, put
from vectors.source.extension_parts import ATTACHED, declare
from vectors.source.lawful_basis import bases as lawful
from vectors.source.sip_signaling import bases as sip

REQUIRED, UNDEFINED = "vcon.extensions.required", "vcon.extensions.undefined"
FIRST = "/extensions/0"


def unknown(parameters: list[str], severity: Severity) -> Also:
    return [("parameter.unknown", severity, pointer) for pointer in parameters]


TEXT.note(f"{UNDEFINED}.unused", UNDEFINED, "A known token without any data", declare(sip.TOKEN), at=FIRST)
for twin, token, summary, edit, added in (
    (ATTACHMENT, lawful.TOKEN, "A lawful basis", put(ATTACHED, lawful.basis(lawful.grant())), []),
    (TEXT, sip.TOKEN, "A SIP Call-ID", sip.IDENTIFY, [sip.IDENTIFY.pointer]),
):
    noted = unknown(added, "note")
    declared = twin.note(
        f"{UNDEFINED}.{token}", UNDEFINED, f"{summary}, declared", edit, declare(token), at=FIRST, also=noted
    )
    for name, lack, change, also in (
        ("absent", "without its token", drop("/extensions"), unknown(added, RULED)),
        ("other", "and only another token", declare("example"), noted),
    ):
        case = declared.invalid(f"{REQUIRED}.{token}.{name}", REQUIRED, f"{summary} {lack}", change, also=also)
        # Only a reader that knows the extension can tell whose data this is.
        case.using(operations=())
