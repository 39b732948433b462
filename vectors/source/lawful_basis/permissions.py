"""The operation `permit`: may this vCon be processed for a purpose, at a time?"""

from vectors.source.case import Case, origin
from vectors.source.edits import Edit, drop, put
from vectors.source.extension_parts import ATTACHED, Members
from vectors.source.lawful_basis.bases import BASE, BODY, LONG_AGO, ORIGINS, PAST, basis, grant

EXPIRY, GRANTS = "6.2", "6.4"
EXPIRATION, LIST = f"{BODY.pointer}/expiration", f"{BODY.pointer}/purpose_grants"


def old(purpose: str = "recording", granted: bool = True) -> Members:
    """A grant from before every time that is asked about."""
    return grant(purpose, granted, LONG_AGO)


def ask(
    twin: Case, name: str, summary: str, *edits: Edit, at: str | None = None, denied: bool = False, **arguments: str
) -> Case:
    case = twin.valid(f"permit.{name}", summary, *edits, at=at, expect="reject" if denied else "accept")
    case.section = EXPIRY if case.pointer == EXPIRATION else GRANTS
    return case.using(arguments=twin.fields["arguments"] | arguments)


document = BASE.document | {"attachments": [BASE.document["attachments"][0], basis(old())]}
live = origin(ORIGINS, "permit.granted", "A grant that lasts for decades", document, GRANTS)
live.using(operations=("permit",), arguments={"purpose": "recording", "time": "now"})

ask(live, "expired", "A basis that expired decades ago", put(EXPIRATION, PAST), denied=True)
endless = ask(live, "endless", "A null expiration", put(EXPIRATION, None))
ask(endless, "endless.denied", "A denial under a null expiration", put(f"{LIST}/0/granted", False), denied=True)
for name, summary, time in (
    ("east", "an offset east of UTC", "T15:30:00+05:30"),
    ("west", "an offset west of UTC", "T02:00:00-08:00"),
    ("fraction", "a fraction of a second", "T10:00:00.125Z"),
):
    spelt = ask(live, f"live.{name}", f"A later expiration with {summary}", put(EXPIRATION, f"2095-03-04{time}"))
    ask(
        spelt, f"expired.{name}", f"A past expiration with {summary}", put(EXPIRATION, f"1995-03-04{time}"), denied=True
    )
for name in ("contract", "legitimate_interests"):
    other = ask(live, name, f"A grant under {name}", put(f"{BODY.pointer}/lawful_basis", name))
    ask(other, f"{name}.expired", f"An expired basis of {name}", put(EXPIRATION, PAST), denied=True)
    ask(other, f"{name}.denied", f"A denial under {name}", put(f"{LIST}/0/granted", False), denied=True)

for name, summary, edit in (
    ("denied", "The purpose is denied", put(f"{LIST}/0/granted", False)),
    ("no-grant", "An empty list of grants", put(LIST, [])),
    ("other-purpose", "Only another purpose is granted", put(f"{LIST}/0/purpose", "transcription")),
    (
        "longer-purpose",
        "Only a purpose that begins with this one is granted",
        put(f"{LIST}/0/purpose", "recording_review"),
    ),
    ("granted-then-denied", "A grant and then a denial", put(LIST, [old(), old(granted=False)])),
    ("denied-then-granted", "A denial and then a grant", put(LIST, [old(granted=False), old()])),
    ("denied-between-grants", "A denial between two grants", put(LIST, [old(), old(granted=False), old()])),
    ("no-basis", "The token, but no lawful basis attachment", drop(ATTACHED)),
    ("not-a-basis", "The same body under another purpose", put(f"{ATTACHED}/purpose", "notes")),
):
    ask(live, name, summary, edit, denied=True)
ask(live, "no-attachments", "Neither attachments nor the token", drop("/attachments"), drop("/extensions"), denied=True)
ask(live, "granted-twice", "Two grants for the purpose", put(f"{LIST}/1", grant(at=PAST)))

mixed = ask(
    live,
    "several.first",
    "The first of three purposes",
    put(LIST, [old(), old("analysis", False), old("transcription")]),
)
ask(mixed, "several.last", "A purpose granted after another's denial", at=f"{LIST}/2", purpose="transcription")
ask(
    mixed, "several.denied", "The denied one of three purposes", at=f"{LIST}/1/granted", denied=True, purpose="analysis"
)
ask(mixed, "several.unlisted", "A purpose that is not among the three", at=LIST, denied=True, purpose="marketing")

SECOND = "/attachments/2"
two = ask(
    live, "two-bases.second", "A purpose that both of two bases grant", put(SECOND, basis(old("analysis"), old()))
)
ask(
    two,
    "two-bases.second-denies",
    "One basis grants and the next denies",
    put(f"{SECOND}/body/purpose_grants/1/granted", False),
    denied=True,
)
ask(two, "two-bases.first-denies", "One basis denies and the next grants", put(f"{LIST}/0/granted", False), denied=True)

# For those who can be asked about another time than now. Each is an hour or more from the expiration.
dated = origin(ORIGINS, "permit.at.before", "An hour before the expiration", document, EXPIRY)
dated.using(operations=("permit",), arguments={"purpose": "recording", "time": "2095-03-04T09:00:00Z"})
ask(dated, "at.after", "An hour after the expiration", at=EXPIRATION, denied=True, time="2095-03-04T11:00:00Z")
ask(dated, "at.west", "An expiration that only looks earlier", put(EXPIRATION, "2095-03-04T02:00:00-08:00"))
ask(dated, "at.east", "An expiration that only looks later", put(EXPIRATION, "2095-03-04T13:30:00+05:30"), denied=True)
ask(
    dated,
    "at.past",
    "A time when a basis that has since expired still held",
    put(EXPIRATION, PAST),
    time="1994-03-04T10:00:00Z",
)
