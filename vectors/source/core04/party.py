"""The Party Object and its civic address."""

from vectors.source.case import Case
from vectors.source.core04.bases import AGENT, CALLER, MINIMAL, SPECIALIST, TEXT, TWO_PARTIES, base64url
from vectors.source.edits import Edit, drop, put, rename


def party(name: str, value: object) -> Edit:
    return put(f"/parties/0/{name}", value)


def alone(twin: Case, name: str) -> None:
    twin.valid(f"party.{name}.alone", f"A party with only `{name}`", drop("/parties/0/tel"), at=f"/parties/0/{name}")


# Parties are told apart by index alone.
empty = MINIMAL.valid("party.empty", "A party without parameters", put("/parties/0", {}), section="4.2")
empty.valid("party.empty.twice", "Two parties without parameters", put("/parties/1", {}), section="4.2")
TEXT.valid("party.empty.referenced", "An empty party that a dialog points at", put("/parties/0", {}), section="4.2")
MINIMAL.valid("party.equal", "Two equal parties", put("/parties/1", CALLER), section="4.2")
TWO_PARTIES.valid(
    "party.order", "Three parties in no sorted order", put("/parties", [AGENT, SPECIALIST, CALLER]), section="4.2"
)

for slug, summary, value in (
    ("scheme", "A number with the tel: prefix", "tel:+12025550100"),
    ("separators", "A number with visual separators", "+1-(202)-555.0100"),
    ("extension", "A number with an extension", "+12025550100;ext=17"),
    ("local", "A local number with its context", "tel:555-0100;phone-context=+1-202"),
):
    MINIMAL.valid(f"party.tel.{slug}", summary, party("tel", value))
MINIMAL.invalid("party.tel.number", "party.tel.type", "A JSON number", party("tel", 12025550100))
MINIMAL.invalid("party.tel.array", "party.tel.type", "A list of numbers", party("tel", ["+12025550100"]))
for slug, summary, value in (
    ("words", "Words for a number", "front desk"),
    ("spaces", "Spaces as separators", "+1 202 555 0100"),
    ("no-context", "A local number without its context", "2025550100"),
    ("empty", "An empty string", ""),
):
    MINIMAL.warning(f"party.tel.{slug}", "party.tel.syntax", summary, party("tel", value))

sip = MINIMAL.valid("party.sip.plain", "A SIP URI", party("sip", "sip:caller@pbx.invalid"))
alone(sip, "sip")
for slug, summary, value in (
    ("secure", "A SIPS URI", "sips:caller@pbx.invalid"),
    ("no-user", "A SIP URI without a user", "sip:pbx.invalid"),
    ("parameters", "A SIP URI with a port and parameters", "sip:+12025550100@pbx.invalid:5060;user=phone"),
):
    sip.valid(f"party.sip.{slug}", summary, party("sip", value))
sip.valid(
    "party.sip.other-scheme",
    "A tel URI, which the addr-spec grammar admits",
    party("sip", "tel:+12025550100"),
)
sip.invalid("party.sip.object", "party.sip.type", "A URI in parts", party("sip", {"host": "pbx.invalid"}))
for slug, summary, value in (
    ("no-scheme", "An address without its scheme", "caller@pbx.invalid"),
    ("display-name", "A whole From header value", '"Caller" <sip:caller@pbx.invalid>'),
):
    sip.ruled(f"party.sip.{slug}", "party.sip.syntax", summary, party("sip", value))

# The signature has the length of ES256 and verifies under no key.
HEADER = base64url(b'{"alg":"ES256","typ":"passport","x5u":"https://cert.invalid/passport.cer"}')
CLAIMS = base64url(b'{"dest":{"tn":["12025550101"]},"iat":1741082400,"orig":{"tn":"12025550100"}}')
SIGNATURE = base64url(bytes(range(192, 256)))
PASSPORT = f"{HEADER}.{CLAIMS}.{SIGNATURE}"
stir = MINIMAL.valid("party.stir.full", "A PASSporT with all three parts", party("stir", PASSPORT))
stir.valid(
    "party.stir.signature-only",
    "A PASSporT whose header and claims are left out",
    party("stir", f"..{SIGNATURE}"),
)
stir.invalid("party.stir.object", "party.stir.type", "Decoded claims", party("stir", {"attest": "A"}))
for slug, summary, value in (
    ("two-parts", "A PASSporT without its signature", f"{HEADER}.{CLAIMS}"),
    ("identity-header", "A whole Identity header value", f"{PASSPORT};info=<https://cert.invalid/passport.cer>"),
):
    stir.warning(f"party.stir.{slug}", "party.stir.syntax", summary, party("stir", value))

mailto = MINIMAL.valid("party.mailto.bare", "A bare email address", party("mailto", "caller@mail.invalid"))
alone(mailto, "mailto")
for slug, summary, value in (
    ("scheme", "A mailto URL", "mailto:caller@mail.invalid"),
    ("tagged", "An address with capitals and a tag", "Sample.Caller+orders@mail.invalid"),
):
    mailto.valid(f"party.mailto.{slug}", summary, party("mailto", value))
mailto.valid(
    "party.mailto.display-name",
    "An address with a display name",
    party("mailto", "Sample Caller <caller@mail.invalid>"),
)
mailto.invalid("party.mailto.array", "party.mailto.type", "A list", party("mailto", ["caller@mail.invalid"]))
mailto.warning("party.mailto.no-domain", "party.mailto.syntax", "A user name alone", party("mailto", "caller"))

validation = MINIMAL.valid("party.validation.without-name", "Validation without a name", party("validation", "none"))
name = validation.valid("party.name.plain", "A name with its validation", party("name", "Sample Caller"))
name.valid("party.name.only-identifier", "A party known only by name", drop("/parties/0/tel"), at="/parties/0/name")
for slug, summary, value in (
    ("non-ascii", "A name in three scripts", "Échantillon Образец 見本"),
    ("astral", "A name beyond the Basic Multilingual Plane", "Sample \U00020bb7"),
    ("combining", "A name with composed and decomposed accents", "Caf\u00e9 Cafe\u0301"),
    ("edge-space", "A name with spaces at both ends", " Sample Caller "),
    ("empty", "An empty name", ""),
):
    name.valid(f"party.name.{slug}", summary, party("name", value))
name.invalid("party.name.object", "party.name.type", "A name in parts", party("name", {"given": "Sample"}))
name.valid("party.validation.free-text", "A locally defined method", party("validation", "Account number and PIN"))
name.invalid("party.validation.boolean", "party.validation.type", "A flag", party("validation", True))
name.warning(
    "party.validation.missing",
    "party.validation.recommended",
    "A name without validation",
    drop("/parties/0/validation"),
)
anonymous = empty.valid("party.name.anonymous", "An anonymous party", party("name", "anonymous"))
anonymous.valid("party.name.anonymous.twice", "Two anonymous parties", put("/parties/1", {"name": "anonymous"}))

did = MINIMAL.valid("party.did.plain", "A DID", party("did", "did:example:caller17"))
did.valid(
    "party.did.segments", "A DID with an escape and inner colons", party("did", "did:web:id.invalid%3A8443:u:A_1")
)
did.valid("party.did.fragment", "A DID URL", party("did", "did:example:caller17#key-1"))
did.invalid("party.did.number", "party.did.type", "A telephone number as a JSON number", party("did", 2025550100))
for slug, summary, value in (
    ("telephone", "A direct inward dialling number", "+12025550100"),
    ("no-identifier", "A method without an identifier", "did:example:"),
    ("method-case", "A method in upper case", "did:EXAMPLE:caller17"),
):
    did.invalid(f"party.did.{slug}", "party.did.syntax", summary, party("did", value))

gmlpos = MINIMAL.valid("party.gmlpos.plain", "Latitude and longitude", party("gmlpos", "38.8895 -77.0353"))
gmlpos.valid("party.gmlpos.limits", "The extreme latitude and longitude", party("gmlpos", "-90 180"))
gmlpos.valid("party.gmlpos.altitude", "A third coordinate", party("gmlpos", "38.8895 -77.0353 12.5"))
gmlpos.invalid("party.gmlpos.array", "party.gmlpos.type", "Two JSON numbers", party("gmlpos", [38.8895, -77.0353]))
for slug, summary, value in (
    ("comma", "A comma between the coordinates", "38.8895,-77.0353"),
    ("swapped", "Longitude first, so latitude is out of range", "-122.4194 37.7749"),
):
    gmlpos.ruled(f"party.gmlpos.{slug}", "party.gmlpos.syntax", summary, party("gmlpos", value))

uuid = MINIMAL.valid("party.uuid.plain", "A version 4 UUID", party("uuid", "3f2b8c1e-7a4d-4e96-b1c5-0d9e8f7a6b5c"))
uuid.valid("party.uuid.free-form", "An identifier that is no UUID", party("uuid", "Agent 17/east"))
uuid.valid("party.uuid.digits", "An identifier of digits with leading zeros", party("uuid", "0017"))
uuid.invalid("party.uuid.number", "party.uuid.type", "A JSON number", party("uuid", 17))

person, *_ = [
    MINIMAL.valid(f"party.type.{kind}", f"A party of type {kind}", party("type", kind))
    for kind in ("person", "bot", "organization")
]
person.invalid("party.type.array", "party.type.type", "A list of types", party("type", ["person"]))
person.warning("party.type.unlisted", "party.type.enum", "A role for a type", party("type", "agent"))
person.warning("party.type.capitalised", "party.type.enum", "A type with a capital", party("type", "Person"))

org = MINIMAL.valid("party.org.plain", "An organisation", party("org", "Example Company"))
org.valid("party.org.markup", "An organisation with HTML's special characters", party("org", 'Q&A <Sample\'s> "Co"'))
org.invalid("party.org.object", "party.org.type", "An object", party("org", {"name": "Example Company"}))
dept = MINIMAL.valid("party.dept.plain", "A department without an organisation", party("dept", "Support"))
dept.valid("party.dept.with-org", "A department in an organisation", party("org", "Example Company"))
dept.invalid("party.dept.number", "party.dept.type", "A JSON number", party("dept", 17))

# Each member with a good value and one of the wrong type.
ADDRESS: dict[str, tuple[str, object]] = {
    "country": ("US", 840),
    "a1": ("DC", 11),
    "a2": ("Sample County", ["Sample County"]),
    "a3": ("Sampleton", {"name": "Sampleton"}),
    "a4": ("Ward 2", 2),
    "a5": ("Old Town", False),
    "a6": ("Example", ["Example", "Sample"]),
    "prd": ("N", 0),
    "pod": ("SW", 225),
    "sts": ("Avenue", True),
    "hno": ("17", 17),
    "hns": ("1/2", 0.5),
    "lmk": ("Sample Library", ["Sample Library"]),
    "loc": ("Room 4", {"room": 4}),
    "flr": ("3", 3),
    "nam": ("Example Company", {"name": "Example Company"}),
    "pc": ("00017", 20001),
}
members: dict[str, Case] = {}
for member, (good, bad) in ADDRESS.items():
    pointer = f"/parties/0/civicaddress/{member}"
    members[member] = MINIMAL.valid(
        f"civicaddress.{member}.alone",
        f"An address with only `{member}`",
        party("civicaddress", {member: good}),
        at=pointer,
    )
    members[member].invalid(
        f"civicaddress.{member}.not-string",
        f"civicaddress.{member}.type",
        f"`{member}` is no string",
        put(pointer, bad),
    )
country = members["country"]
country.valid(
    "party.civicaddress.complete",
    "An address with all its members",
    party("civicaddress", {member: good for member, (good, _) in ADDRESS.items()}),
)
country.valid("party.civicaddress.empty", "An address without members", party("civicaddress", {}))
for slug, summary, address in (
    ("string", "An address on one line", "17 Example Avenue, Sampleton"),
    ("array", "A list of addresses", [{"country": "US"}]),
):
    country.invalid(f"party.civicaddress.{slug}", "party.civicaddress.type", summary, party("civicaddress", address))
for member, spelling in (("a1", "A1"), ("country", "Country")):
    members[member].invalid(
        f"civicaddress.{member}.name-case",
        "civicaddress.name.case",
        f"The name spelt `{spelling}`",
        rename(f"/parties/0/civicaddress/{member}", spelling),
    )
