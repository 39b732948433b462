"""The token, and the parameters of parties and dialogs."""

from vectors.source.core04.bases import INCOMPLETE_DIALOG, TEXT_DIALOG
from vectors.source.edits import put
from vectors.source.extension_parts import Part, declare, token_vectors, undeclared_fault
from vectors.source.sip_signaling.bases import BASE, CALL_ID, PLAIN, TOKEN

undeclared = token_vectors(PLAIN, BASE, "sip", TOKEN, "sip_signaling")
undeclared_fault(undeclared, "sip", "sip.dialog.sip_call_id.type", put("/dialog/0/sip_call_id", 17))
BASE.invalid(
    "sip.token.critical", "sip.token.critical", "The token in critical", put("/critical", [TOKEN]), at="/critical/0"
)

PARTY = {
    "sip_contact": "sip:caller@phone.invalid",
    "sip_user_agent": "ExamplePhone/2.1 (desk)",
    "sip_display_name": "Front Desk",
}
DIALOG = {"sip_from_tag": "0417", "sip_to_tag": "b52e", "sip_cseq": 101}
parts = {}
for pointer, owner, members in (("/parties/0", "sip.party", PARTY), ("/dialog/0", "sip.dialog", DIALOG)):
    for name, value in members.items():
        case = PLAIN.valid(f"{owner}.{name}.present", f"With {name}", put(f"{pointer}/{name}", value), declare(TOKEN))
        parts[name] = Part(case, pointer, owner)
        parts[name].typed(name)

contact = parts["sip_contact"]
contact.valid(
    "sip_contact", "sips", "A secure URI with a port and a parameter", "sips:caller@phone.invalid:5061;transport=tcp"
)
contact.fault("sip_contact", "no-scheme", "form", "An address without its scheme", "caller@phone.invalid", "warning")
contact.fault("sip_contact", "brackets", "form", "The brackets of the header", "<sip:caller@phone.invalid>", "warning")

sequence = parts["sip_cseq"]
sequence.valid("sip_cseq", "zero", "The lowest sequence number", 0)
sequence.valid("sip_cseq", "highest", "The highest sequence number that SIP allows", 2**31 - 1)
sequence.fault("sip_cseq", "negative", "type", "A negative number", -1)
sequence.fault("sip_cseq", "with-method", "type", "The whole header value", "101 INVITE")

dialog = Part(BASE, "/dialog/0", "sip.dialog")
dialog.typed("sip_call_id")
dialog.valid("sip_call_id", "no-host", "A Call-ID without a host", "7F3a9c-01")
dialog.fault("sip_call_id", "header", "form", "The whole header line", f"Call-ID: {CALL_ID}", "warning")
BASE.valid(
    "sip.dialog.sip_call_id.shared",
    "A recording and a message of one SIP dialog",
    put("/dialog/1", TEXT_DIALOG | {"sip_call_id": CALL_ID}),
    at="/dialog/1/sip_call_id",
)
BASE.valid(
    "sip.dialog.sip_to_tag.unanswered",
    "A call that was never set up, so without a To tag",
    put("/dialog/0", INCOMPLETE_DIALOG | {"sip_call_id": CALL_ID, "sip_from_tag": "0417"}),
    at="/dialog/0/sip_from_tag",
)
