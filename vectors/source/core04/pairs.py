"""Pairs of versions: a document that is judged against the vector named in its `prior`."""

import json

from conformance.drafts.model import RULED
from vectors.source.case import Case, origin
from vectors.source.core04.bases import (
    AGENT,
    ANALYSIS_OBJECT,
    ATTACHMENT_OBJECT,
    CALLER,
    CREATED,
    ORIGINS,
    PRIOR_UUID,
    RECORDING_DIALOG,
    SPECIALIST,
    TEXT_DIALOG,
    UUID,
    content_hash,
)
from vectors.source.edits import become, drop, put
from vectors.source.jose import encrypt, sign

LOST, STALE = "amended.data.lost", "prior.updated_at.stale"
OLDEST_UUID = "0195a1af-0000-8111-832a-bc92ac6830cd"
PRIOR_URL = "https://archive.invalid/prior.vcon"
UPDATED = "2025-03-04T11:00:00Z"
CUSTOMER = CALLER | {"mailto": "caller@mail.invalid", "civicaddress": {"country": "US", "a1": "DC"}}
REPLY = TEXT_DIALOG | {"start": "2025-03-04T10:01:00Z", "parties": [1, 0], "body": "Goodbye"}
SENTIMENT = ANALYSIS_OBJECT | {
    "type": "sentiment",
    "mediatype": "application/json",
    "encoding": "json",
    "body": {"score": 0.5, "draft": True},
}


def against(prior: Case, case: Case) -> Case:
    """Make `case` a pair with `prior`, and give it the key that opens `prior`."""
    return case.using(prior=prior.id, identity=prior.fields.get("identity"))


FIRST = origin(
    ORIGINS,
    "prior.version.unsigned",
    "The version that others are derived from",
    {
        "vcon": "0.4.0",
        "uuid": PRIOR_UUID,
        "created_at": CREATED,
        "subject": "Order 17",
        "parties": [CUSTOMER, AGENT],
        "dialog": [RECORDING_DIALOG, REPLY],
        "attachments": [ATTACHMENT_OBJECT],
        "analysis": [ANALYSIS_OBJECT, SENTIMENT],
    },
    "4",
).using(operations=())
DATED = FIRST.valid("prior.version.updated", "A prior version with updated_at", put("/updated_at", UPDATED))

# One unsigned vCon at two times.
against(
    FIRST,
    FIRST.valid(
        "prior.unchanged.reordered",
        "The same data with its members in another order",
        become(dict(reversed(FIRST.document.items()))),
        section="4.1.6",
    ),
)
modified = against(
    FIRST,
    FIRST.valid(
        "prior.updated_at.added",
        "A change that sets updated_at",
        put("/updated_at", UPDATED),
        put("/parties/2", SPECIALIST),
    ),
)
modified.warning("prior.updated_at.absent", STALE, "A change without updated_at", drop("/updated_at"))
modified.note(
    "prior.created_at.later", "prior.created_at.changed", "A change that moves created_at", put("/created_at", UPDATED)
)
modified.valid(
    "prior.created_at.respelt", "The same instant at another offset", put("/created_at", "2025-03-04T11:30:00+01:00")
)
refreshed = against(
    DATED,
    DATED.valid(
        "prior.updated_at.later",
        "A change with a later updated_at that sorts earlier as text",
        put("/updated_at", "2025-03-04T07:00:00-05:00"),
        put("/dialog/1/body", "See you"),
    ),
)
for name, summary, date in (
    ("same", "A change that leaves updated_at as it was", UPDATED),
    ("earlier", "A change with an earlier updated_at that sorts later as text", "2025-03-04T12:45:00+02:00"),
):
    refreshed.warning(f"prior.updated_at.{name}", STALE, summary, put("/updated_at", date))

amended = against(
    FIRST,
    FIRST.valid(
        "amended.pair.addition",
        "A copy with one more analysis",
        put("/amended", {"uuid": PRIOR_UUID}),
        put("/uuid", UUID),
        put("/analysis/2", ANALYSIS_OBJECT | {"type": "report", "body": "No complaint."}),
    ),
)
redacted = against(
    FIRST,
    FIRST.valid(
        "redacted.pair.parameter",
        "A copy without one mail address",
        put("/redacted", {"uuid": PRIOR_UUID, "type": "PII"}),
        put("/uuid", UUID),
        drop("/parties/0/mailto"),
    ),
)

amended.warning(
    "prior.reference.absent", "prior.reference.recommended", "A new uuid and no reference", drop("/amended"), at=""
)
redacted.warning(
    "prior.reference.empty",
    "prior.reference.recommended",
    "A new uuid and an empty reference",
    put("/redacted", {}),
    at="",
    also=[("redacted.empty", RULED, "/redacted")],
)

for twin, name in ((amended, "amended"), (redacted, "redacted")):
    twin.invalid(
        f"{name}.pair.other-uuid", f"{name}.uuid.prior", "The uuid of another vCon", put(f"/{name}/uuid", OLDEST_UUID)
    )

amended.valid("amended.pair.created_at", "A created_at of its own", put("/created_at", UPDATED), section="4.1.9")
amended.valid("amended.pair.changed-value", "A corrected number", put("/parties/1", SPECIALIST), section="4.1.9")
amended.valid(
    "amended.pair.changed-body", "A JSON body with one member fewer", drop("/analysis/1/body/draft"), section="4.1.9"
)
for name, summary, pointer in (
    ("subject", "A top-level parameter left out", "/subject"),
    ("nested", "A member of a party's address left out", "/parties/0/civicaddress/a1"),
    ("element", "The last element of an array left out", "/dialog/1"),
    ("array", "A whole array left out", "/attachments"),
):
    amended.ruled(f"amended.lost.{name}", LOST, summary, drop(pointer))
amended.ruled(
    "amended.shifted.prepended",
    "amended.index.shifted",
    "The new analysis put first",
    put("/analysis", [amended.document["analysis"][index] for index in (2, 0, 1)]),
)
amended.ruled(
    "amended.shifted.swapped",
    "amended.index.shifted",
    "Two parties swapped and every index corrected",
    put("/parties", [AGENT, CUSTOMER]),
    put("/dialog/0/parties", [1, 0]),
    put("/dialog/1/parties", [0, 1]),
    put("/attachments/0/party", 1),
)

# The prior version's own reference is replaced, so it is not data that a new version has to keep.
for name, reference in (
    ("amended", {"uuid": OLDEST_UUID, "url": PRIOR_URL, "content_hash": content_hash(b"The oldest version")}),
    ("redacted", {"uuid": OLDEST_UUID, "type": "PII"}),
):
    middle = FIRST.valid(f"prior.version.{name}", f"A prior version that is itself {name}", put(f"/{name}", reference))
    third = against(
        middle, amended.valid(f"amended.pair.after-{name}", f"Amends a version that is {name}", at="/amended")
    )
    third.invalid(
        f"amended.pair.after-{name}-oldest",
        "amended.uuid.prior",
        f"The uuid copied from the prior version's {name}",
        put("/amended/uuid", OLDEST_UUID),
    )

for name, summary, edit in (
    ("party-placeholder", "An empty object for the first party", put("/parties/0", {})),
    ("dialog-placeholder", "Only the type left of the first dialog", put("/dialog/0", {"type": "recording"})),
    ("masked", "A body that is partly masked", put("/attachments/0/body", "Order ##")),
    ("last-element", "The last analysis removed, which moves no other", drop("/analysis/1")),
    ("array", "A whole array removed", drop("/analysis")),
    ("addition", "An analysis that the prior version lacks", put("/analysis/2", amended.document["analysis"][2])),
):
    redacted.valid(f"redacted.pair.{name}", summary, edit, section="4.1.8")
redacted.warning(
    "redacted.shifted.analysis",
    "redacted.index.shifted",
    "The first analysis removed without a placeholder",
    drop("/analysis/0"),
    at="/analysis",
)
redacted.warning(
    "redacted.shifted.dialog",
    "redacted.index.shifted",
    "The first dialog removed without a placeholder, and the body of the second",
    drop("/dialog/0"),
    drop("/dialog/0/body"),
    at="/dialog",
)

SIGNED = FIRST.valid("prior.version.signed", "A signed prior version", become(sign(FIRST.document)), section="5.2")
SIGNED.using(forms=("signed",), inner=FIRST.id)
ENCRYPTED = SIGNED.valid(
    "prior.version.encrypted", "An encrypted prior version", become(encrypt(SIGNED.document)), section="5.3"
).using(forms=("encrypted",), inner=SIGNED.id, identity="recipient")

for prior, form in ((SIGNED, "signed"), (ENCRYPTED, "encrypted")):
    opened = against(
        prior, FIRST.valid(f"prior.{form}.opened", f"The vCon as its {form} form holds it", at="", section="4.1.9")
    )
    opened.ruled(
        f"prior.{form}.modified",
        "prior.signed.modified",
        f"A party added to a vCon that was {form}, under the same uuid",
        become(modified.document),
    )
against(
    SIGNED,
    SIGNED.valid(
        "prior.signed.again",
        "Signed again, with only updated_at set to the signing time",
        become(sign(DATED.document)),
        section="4.1.6",
    ).using(inner=DATED.id),
)


def linked(twin: Case, name: str, id: str, summary: str, prior: Case) -> Case:
    """A new version whose reference has the URL and the hash of `prior`."""
    hashes = put(f"/{name}/content_hash", content_hash(prior.data))
    return against(prior, twin.valid(id, summary, hashes, put(f"/{name}/url", PRIOR_URL)))


linked(amended, "amended", "amended.pair.unsigned", "The hash of an unsigned prior version", FIRST)
to_signed = linked(amended, "amended", "amended.pair.signed", "The hash of a signed prior version", SIGNED)
to_encrypted = linked(
    redacted, "redacted", "redacted.pair.encrypted", "The hash of an encrypted prior version", ENCRYPTED
)

for twin, name, served, inside in (
    (to_signed, "amended", SIGNED, FIRST),
    (to_encrypted, "redacted", ENCRYPTED, SIGNED),
):
    hashes = f"/{name}/content_hash"
    compact = json.dumps(served.document, separators=(",", ":")).encode()
    for fault, summary, data in (
        ("inner", "The hash of what the served form protects", inside.data),
        ("reserialised", "The hash of the served form without its white space", compact),
    ):
        twin.invalid(
            f"{name}.pair.hash-{fault}", f"{name}.content_hash.prior", summary, put(hashes, content_hash(data))
        )

to_signed.valid(
    "amended.pair.two-hashes",
    "SHA-256 beside SHA-512, both of the prior version",
    put("/amended/content_hash", [content_hash(SIGNED.data, "sha256"), content_hash(SIGNED.data)]),
)
to_signed.ruled("amended.lost.from-signed", LOST, "A parameter of a signed prior version left out", drop("/subject"))
to_encrypted.invalid(
    "redacted.pair.encrypted-other-uuid",
    "redacted.uuid.prior",
    "A uuid that is not that of the encrypted prior version",
    put("/redacted/uuid", OLDEST_UUID),
)
for prior, form in ((FIRST, "unsigned"), (SIGNED, "signed")):
    against(
        prior,
        to_encrypted.invalid(
            f"redacted.pair.{form}",
            "redacted.prior.encrypted",
            f"A URL that serves the prior version {form}, not encrypted",
            put("/redacted/content_hash", content_hash(prior.data)),
            at="/redacted/url",
        ),
    )
