"""The data of extensions that were written for syntax 0.4.0: it needs its token here, and is not checked further."""

from vectors.source.core05.bases import ATTACHMENT, TEXT
from vectors.source.edits import drop, put
from vectors.source.extension_parts import ATTACHED, declare
from vectors.source.lawful_basis import bases as lawful
from vectors.source.sip_signaling import bases as sip

REQUIRED, UNDEFINED = "vcon.extensions.required", "vcon.extensions.undefined"

TEXT.note(f"{UNDEFINED}.unused", UNDEFINED, "A known token without any data", declare(sip.TOKEN), at="/extensions/0")
for twin, token, summary, edit in (
    (ATTACHMENT, lawful.TOKEN, "A lawful basis", put(ATTACHED, lawful.basis(lawful.grant()))),
    (TEXT, sip.TOKEN, "A SIP Call-ID", sip.IDENTIFY),
):
    declared = twin.note(
        f"{UNDEFINED}.{token}", UNDEFINED, f"{summary}, declared", edit, declare(token), at="/extensions/0"
    )
    # Only a reader that knows the extension can tell whose data this is.
    declared.invalid(f"{REQUIRED}.{token}", REQUIRED, f"{summary} without its token", drop("/extensions")).using(
        operations=()
    )
    declared.invalid(
        f"{REQUIRED}.{token}.other", REQUIRED, f"{summary} and only another token", declare("example")
    ).using(operations=())
