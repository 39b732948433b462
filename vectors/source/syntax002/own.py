"""What syntax 0.0.2 has and 0.3.0 lacks: the contact centre's parameters, and a prior version inline."""

from vectors.source import jose
from vectors.source.core04.bases import PRIOR_UUID
from vectors.source.edits import drop, put, rename, serialise
from vectors.source.syntax002.bases import SHARED

MINIMAL, TEXT, TRANSFER = (SHARED[f"base.{name}"] for name in ("minimal", "text", "transfer"))

for twin, owner, parent, name, value in (
    (MINIMAL, "party", "/parties/0", "role", "customer"),
    (MINIMAL, "party", "/parties/0", "contact_list", "renewals"),
    (TEXT, "dialog", "/dialog/0", "campaign", "spring"),
    (TEXT, "dialog", "/dialog/0", "interaction_type", "inbound"),
    (TEXT, "dialog", "/dialog/0", "interaction_id", "0017"),
    (TEXT, "dialog", "/dialog/0", "skill", "billing"),
):
    plain = twin.valid(f"{owner}.{name}.plain", f"A {owner} with {name}", put(f"{parent}/{name}", value))
    plain.invalid(f"{owner}.{name}.number", f"{owner}.{name}.type", "A JSON number", put(f"{parent}/{name}", 17))
for role in ("agent", "supervisor", "sme", "thirdparty"):
    MINIMAL.valid(f"party.role.{role}", f"The role {role}", put("/parties/0/role", role))
MINIMAL.valid("party.role.unlisted", "A role that is not listed", put("/parties/0/role", "Note taker"))

for twin, name, edit in (
    (MINIMAL, "extensions", put("/extensions", ["example"])),
    (MINIMAL, "must_support", put("/must_support", [])),
    (MINIMAL, "sip", put("/parties/0/sip", "sip:caller@centre.invalid")),
    (TEXT, "session_id", put("/dialog/0/session_id", "5b1f0c2e7d3a4c689e4417a0b6d2f381")),
):
    twin.ruled(f"parameter.later.{name}", "parameter.unknown", "A parameter of later revisions", edit)
for name in ("transfer-target", "target-dialog"):
    later = name.replace("-", "_")
    TRANSFER.ruled(
        f"parameter.later.{later}",
        "parameter.unknown",
        f"An underscore in {name}",
        rename(f"/dialog/2/{name}", later),
        also=[(f"dialog.{name}.recommended", "warning", f"/dialog/2/{name}")],
    )


def inline_prior(syntax: str) -> dict[str, bytes]:
    """The prior version of the bases, in each form."""
    unsigned = MINIMAL.document | {"vcon": syntax, "uuid": PRIOR_UUID}
    signed = jose.sign(unsigned)
    return {"unsigned": serialise(unsigned), "signed": serialise(signed), "encrypted": serialise(jose.encrypt(signed))}


PRIOR = inline_prior("0.0.2")
for owner, name, form in (("redacted", "redacted", "encrypted"), ("amended", "appended", "signed")):
    body, encoding = f"/{name}/body", f"/{name}/encoding"
    inline = SHARED[f"base.{owner}"].valid(
        f"{owner}.body.{form}",
        f"The {form} prior version inline",
        put(body, PRIOR[form].decode()),
        put(encoding, "json"),
    )
    inline.valid(f"{owner}.encoding.none", "The prior version as plain text", put(encoding, "none"))
    encoded = inline.valid(
        f"{owner}.encoding.base64url",
        "The prior version in base64url",
        put(encoding, "base64url"),
        put(body, jose.encode(PRIOR[form])),
    )
    encoded.invalid(
        f"{owner}.encoding.base64", f"{owner}.encoding.enum", "base64 for base64url", put(encoding, "base64")
    )
    inline.invalid(f"{owner}.encoding.boolean", f"{owner}.encoding.type", "A boolean", put(encoding, True))
    inline.invalid(
        f"{owner}.encoding.missing", "content.encoding.required", "A body without an encoding", drop(encoding)
    )
    if owner == "amended":
        inline.warning(
            "amended.uuid.inline-only", "amended.uuid.recommended", "A body and no uuid", drop("/appended/uuid")
        )
        continue
    for exposed in ("unsigned", "signed"):
        inline.invalid(
            f"redacted.body.{exposed}",
            "redacted.body.encrypted",
            f"The prior version inline and {exposed}, not encrypted",
            put(body, PRIOR[exposed].decode()),
        )
