"""Storing a SIP message."""

from vectors.source.core04.bases import START
from vectors.source.extension_parts import ATTACHED
from vectors.source.extension_tasks import Tasks
from vectors.source.sip_signaling.bases import CONTROLS, ORIGINS, TOKEN
from vectors.source.sip_signaling.messages import CONTACT, CREDENTIALS, INVITE, MESSAGES, OFFER, message

tasks = Tasks(TOKEN, "sip", ATTACHED, "6.1")
data = {"party": 0, "dialog": 0, "start": START, "purpose": "sip-invite", "message": INVITE}
first = tasks.first(ORIGINS, CONTROLS["none"], "Store an INVITE", data)
tasks.further(first, "offer", "An INVITE with a body", message=OFFER)
tasks.further(
    first, "response", "The second party's response", party=1, purpose="sip-response", message=MESSAGES["response"]
)
tasks.further(first, "bye", "A BYE", purpose="sip-bye", message=MESSAGES["bye"])
for header in ("Authorization", "Proxy-Authorization"):
    text = message("INVITE", CONTACT, f"{header}: {CREDENTIALS}")
    tasks.further(first, header.lower(), f"Credentials in {header}", section="9", message=text).expect = "either"
