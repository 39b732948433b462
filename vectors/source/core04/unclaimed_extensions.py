"""A document for each known extension. All are Compatible, so even a reader that knows none has to take them."""

from vectors.source.agent_session import bases as agent
from vectors.source.contact_center import bases as cc
from vectors.source.core04.bases import TEXT
from vectors.source.edits import put
from vectors.source.extension_parts import ANALYSED, ATTACHED, JSON_ANALYSIS, JSON_ATTACHMENT, declare
from vectors.source.lawful_basis import bases as lawful
from vectors.source.provenance import bases as provenance
from vectors.source.sip_signaling import bases as sip
from vectors.source.transcription import bases as wtf

plain = TEXT.valid(
    "extension.none",
    "An attachment and an analysis with JSON objects as their bodies",
    put("/attachments", [JSON_ATTACHMENT]),
    put("/analysis", [JSON_ANALYSIS]),
    at="/attachments/0/body",
)
for token, summary, edits in (
    (lawful.TOKEN, "A lawful basis", [put(ATTACHED, lawful.basis(lawful.grant(), expiration=None))]),
    (wtf.TOKEN, "A transcript in the World Transcription Format", [put(ANALYSED, wtf.ANALYSIS)]),
    (cc.TOKEN, "A role and a campaign", [put("/parties/1/role", "agent"), put("/dialog/0/campaign", "renewals")]),
    (sip.TOKEN, "A SIP Call-ID", [sip.IDENTIFY]),
    (agent.TOKEN, "An agent's identity", [put(f"/parties/1/{name}", agent.AGENT[name]) for name in ("meta", "role")]),
    (provenance.TOKEN, "An analysis with its provenance", [put("/analysis/0/provenance", provenance.RECORD)]),
):
    plain.valid(f"extension.{token.lower()}.declared", f"{summary}, declared", *edits, declare(token), section="2.5")
