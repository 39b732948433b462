"""Certificates, verification reports and extended PASSporTs, and a call with every kind of attachment."""

import base64
import json

from vectors.source.core04.bases import START
from vectors.source.core04.party import CLAIMS, HEADER, PASSPORT, SIGNATURE
from vectors.source.edits import drop, put
from vectors.source.extension_parts import ATTACHED, Part, body_vectors, conversation, declare
from vectors.source.jose import pem, x5c
from vectors.source.sip_signaling.bases import IDENTIFY, ORIGINS, TOKEN, attached, attachment
from vectors.source.sip_signaling.messages import BODY, HEADERS, MEDIATYPE, MESSAGES, OFFER, SDP, message, stored
from vectors.source.sip_signaling.parameters import DIALOG, PARTY
from vectors.source.sip_signaling.traces import EXCHANGE, TRACE

SIGN = put("/parties/0/stir", PASSPORT)
CHAIN = attachment("stir-certificate", pem("ec", "chain").decode(), "application/pem-certificate-chain")
chain = attached("sip.certificate.chain", "A chain in PEM", CHAIN)
signed = chain.valid(
    "sip.certificate.signer", "A chain for the party with the PASSporT", SIGN, at=f"{ATTACHED}/party", section="7.2"
)
chain.valid(
    "sip.certificate.chain-of-one",
    "One certificate in PEM",
    put(BODY, "".join(CHAIN["body"].partition("-----END CERTIFICATE-----\n")[:2])),
    expect="either",
)
DER = base64.b64decode(x5c("ec")[0])
attached(
    "sip.certificate.single", "One certificate in DER", attachment("stir-certificate", DER, "application/pkix-cert")
)
attached("sip.certificate.external", "A chain at a URL", attachment("stir-certificate", None, CHAIN["mediatype"]))
chain.invalid(
    "sip.certificate.other-type",
    "sip.certificate.mediatype",
    "A third media type",
    put(MEDIATYPE, "application/x-pem-file"),
)
chain.invalid(
    "sip.certificate.chain-as-single",
    "sip.certificate.chain",
    "A chain under the type for one certificate",
    put(MEDIATYPE, "application/pkix-cert"),
)
signed.warning(
    "sip.certificate.other-party",
    "sip.certificate.party",
    "The party without the PASSporT",
    put(f"{ATTACHED}/party", 1),
)

REPORT = {"verifier": "Example Carrier", "timestamp": START, "result": "verified"}
reported = attached("sip.report", "A verification report", attachment("stir-verification-report", REPORT))
body_vectors(reported, ATTACHED, "sip.report", "result")
reported.invalid(
    "sip.report.plain-text", "sip.report_file.mediatype", "text/plain for a report", put(MEDIATYPE, "text/plain")
)
report = Part(reported, BODY, "sip.report")
report.required(*REPORT)
report.fault("timestamp", "date-only", "syntax", "A date without a time", "2025-03-04")
report.listed("result", "failed", "no-signature", "stale", "certificate-error")
report.fault("result", "underscore", "enum", "An underscore for the hyphen", "no_signature")
attested = report.optional("attestation", "A")
attested.listed("attestation", "B", "C")
attested.fault("attestation", "lower-case", "enum", "A level in lower case", "a")
report.optional("reason", "Checked against a cached chain")
report.optional("orig_tn", "+12025550100")
called = report.optional("dest_tn", "+12025550101")
called.valid("dest_tn", "array", "Three numbers", ["+12025550102", "+12025550103", "+12025550101"])
called.fault("dest_tn", "number-entry", "type", "A JSON number in the array", [12025550101], below="/0")

EXTENDED = attachment(
    "stir-passport-extended",
    json.dumps({"protected": HEADER, "payload": CLAIMS, "signature": SIGNATURE}),
    "application/passport",
)
extended = attached("sip.passport", "A PASSporT in JSON, beside its compact form", EXTENDED, SIGN)
extended.invalid(
    "sip.passport.as-json",
    "sip.passport.mediatype",
    "application/json for a PASSporT",
    put(MEDIATYPE, "application/json"),
)
extended.warning(
    "sip.passport.alone", "sip.passport.stir", "No party has the compact form", drop("/parties/0/stir"), at=ATTACHED
)

SIGNALING = [
    stored("invite", OFFER),
    stored("response", message(status="200 OK")) | {"party": 1},
    stored("bye", MESSAGES["bye"]),
    attachment("sip-message-trace", TRACE | {"messages": EXCHANGE}),
    attachment("sip-sdp", SDP, "application/sdp"),
    attachment("sip-headers", HEADERS),
    CHAIN,
    attachment("stir-verification-report", REPORT | {"attestation": "A"}),
    EXTENDED,
]
conversation(
    ORIGINS,
    "sip",
    "A support call with its signaling and its caller's attestation",
    declare(TOKEN),
    IDENTIFY,
    SIGN,
    *(put(f"/parties/0/{name}", value) for name, value in PARTY.items()),
    *(put(f"/dialog/0/{name}", value) for name, value in DIALOG.items()),
    attachments=SIGNALING,
)
