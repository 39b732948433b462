"""Redacted strings and segments, in one document and against the version that it was made from."""

from vectors.source.core04.bases import SPECIALIST, START, base64url, wav
from vectors.source.core05.bases import MINIMAL, REDACTED, SHARED, TEXT, TEXT_DIALOG
from vectors.source.core05.event_table import EVENTS
from vectors.source.core05.indices import bad_entry
from vectors.source.edits import Edit, drop, put

BODY, STRINGS, SEGMENTS = "/dialog/0/body", "/redacted_strings", "/dialog/0/redacted_segments"
ENTRY, SEGMENT = f"{STRINGS}/0", f"{SEGMENTS}/0"
REFERENCE = put("/redacted_from", REDACTED.document["redacted_from"])
value: object


def marker(ref: int) -> str:
    return f"__REDACTED_REF_{ref}"


def entries(*refs: int) -> Edit:
    return put(STRINGS, [{"ref": ref} for ref in refs])


REDACTED.valid(
    "redacted.type.listed", "A kind of redaction from the draft's list", put("/redacted_from/type", "CONTACT_INFO")
)

# The array, and the markers that it explains

MINIMAL.valid("vcon.redacted_strings.empty", "An empty redacted_strings array", put(STRINGS, []))
MARKED = REDACTED.valid(
    "redacted_string.ref.plain",
    "A marker at the end of a message",
    entries(1),
    put(BODY, f"I am {marker(1)}"),
    at=f"{ENTRY}/ref",
)
MARKED.valid(
    "vcon.redacted_strings.order",
    "Three entries in no sorted order",
    entries(2, 3, 1),
    put("/subject", f"Call from {marker(2)}"),
    put("/parties/0/org", marker(3)),
)
for name, summary, edit in (
    ("object", "An object keyed by number", put(STRINGS, {"1": {"type": "CONTACT_INFO"}})),
    ("number-element", "A bare number after a good entry", put(f"{STRINGS}/1", 2)),
):
    MARKED.invalid(f"vcon.redacted_strings.{name}", "vcon.redacted_strings.type", summary, edit)
MARKED.warning(
    "redacted_string.no-reference",
    "vcon.redacted_from.recommended",
    "Redacted strings and no source",
    drop("/redacted_from"),
)

for twin, name, summary, edits in (
    (MARKED, "whole", "A marker as the whole message", [put(BODY, marker(1))]),
    (MARKED, "twice", "One marker in two strings", [put("/subject", marker(1))]),
    (MARKED, "unlisted-beside", "A marker without an entry beside one with", [put("/subject", marker(2))]),
    (TEXT, "literal", "A message that only looks like a marker", [put(BODY, f"Try {marker(3)}")]),
    (TEXT, "too-long", "Six digits, which make no marker", [put(BODY, marker(100000))]),
):
    twin.valid(f"redacted_string.marker.{name}", summary, *edits, section="4.1.16")
MARKED.valid(
    "redacted_string.marker.in-json",
    "A marker deep in a JSON body",
    put("/analysis", SHARED["analysis.encoding.json"].document["analysis"]),
    put("/analysis/0/body", {"speakers": [{"name": marker(2)}]}),
    entries(1, 2),
    section="4.1.16",
)
# The draft's pattern only matches at the end of a string, and a marker breaks the syntax of these parameters.
for name, summary, pointer, text in (
    ("mid-sentence", "A marker inside a sentence", BODY, f"I am {marker(1)}, hello."),
    ("tel", "A marker for a telephone number", "/parties/0/tel", marker(1)),
    ("did", "A marker for a DID", "/parties/0/did", marker(1)),
    ("date", "A marker for a Date", "/dialog/0/start", marker(1)),
):
    MARKED.valid(
        f"redacted_string.marker.{name}", summary, put(pointer, text), section="4.1.16", expect="either"
    ).using(operations=("validate",))
TEXT.invalid(
    "redacted_string.marker.unlisted-date",
    "date.syntax",
    "A marker without an entry for a Date",
    put("/dialog/0/start", marker(1)),
)

# An entry

REF = f"{ENTRY}/ref"
MARKED.valid("redacted_string.ref.largest", "The highest number", put(REF, 99999), put(BODY, marker(99999)))
for name, rule, summary, value in (
    ("null", "required", "A null ref", None),
    ("zero", "type", "The number 0", 0),
    ("too-large", "type", "One more than the highest number", 100000),
    ("negative", "type", "A negative number", -1),
    ("string", "type", "The marker itself for the number", marker(1)),
    ("boolean", "type", "True for the number 1", True),
    ("fraction", "type", "A fraction", 1.5),
):
    MARKED.invalid(f"redacted_string.ref.{name}", f"redacted_string.ref.{rule}", summary, put(REF, value))
MARKED.ruled(
    "redacted_string.ref.repeated",
    "redacted_string.ref.repeated",
    "Two entries for one marker",
    entries(1, 1),
    at=f"{STRINGS}/1/ref",
)
MARKED.warning(
    "redacted_string.ref.unused", "redacted_string.ref.unused", "An entry without a marker", put(BODY, "Hello"), at=REF
)
MARKED.warning(
    "redacted_string.ref.prefix",
    "redacted_string.ref.unused",
    "An entry whose number only starts that of the marker",
    put(BODY, marker(12)),
    at=REF,
)

KINDS = "GOVT_ID_NUM FIN_ID_NUM MED_ID_NUM BIOMETRIC AUTH_DATA CONTACT_INFO LOC_INFO EMPL_INFO BELIEF_INFO UNSPECIFIED"
for kind in KINDS.split():
    typed = MARKED.valid(f"redacted_string.type.{kind.lower()}", f"The type {kind}", put(f"{ENTRY}/type", kind))
typed.valid("redacted_string.type.other", "A type that is not on the list", put(f"{ENTRY}/type", "ORDER_NUM"))
typed.invalid("redacted_string.type.array", "redacted_string.type.type", "A list", put(f"{ENTRY}/type", ["LOC_INFO"]))
typed.invalid("redacted_string.ref.absent", "redacted_string.ref.required", "A type and no ref", drop(REF))

ORIG = f"{ENTRY}/orig"
kept = MARKED.note(
    "redacted_string.orig.plain",
    "redacted_string.orig.present",
    "The text that was replaced",
    put(ORIG, "Sample Caller"),
)
kept.invalid(
    "redacted_string.orig.number",
    "redacted_string.orig.type",
    "A JSON number",
    put(ORIG, 4111),
    also=[("redacted_string.orig.present", "note", ORIG)],
)

# Segments


def segment(start: int, end: int) -> dict[str, object]:
    return {"start": f"2025-03-04T10:00:{start:02}Z", "end": f"2025-03-04T10:00:{end:02}Z"}


# The recording lasts ten seconds.
source = SHARED["table.recording.duration.present"].valid(
    "redacted.kept.timed", "A recording that redaction kept", REFERENCE
)
BLEEPED = source.valid("table.recording.redacted_segments.present", "A bleeped segment", put(SEGMENTS, [segment(2, 3)]))
REDACTED.warning(
    "table.text.redacted_segments.present",
    "dialog.redacted_segments.discouraged",
    "Type text with redacted_segments",
    put(SEGMENTS, [segment(2, 3)]),
)
SHARED["base.incomplete"].valid(
    "redacted.kept.incomplete", "An unanswered call that redaction kept", REFERENCE
).invalid(
    "table.incomplete.redacted_segments.present",
    "dialog.redacted_segments.forbidden",
    "Type incomplete with redacted_segments",
    put(SEGMENTS, [segment(2, 3)]),
)
BLEEPED.valid(
    "dialog.redacted_segments.unsorted",
    "Three segments out of time order",
    put(SEGMENTS, [segment(4, 5), segment(7, 9), segment(1, 2)]),
)
BLEEPED.valid(
    "dialog.redacted_segments.overlapping", "Two segments that overlap", put(SEGMENTS, [segment(1, 4), segment(3, 6)])
)
# The prose wants one or more, and the grammars take any number.
BLEEPED.valid("dialog.redacted_segments.empty", "No segments", put(SEGMENTS, []), expect="either")
BLEEPED.warning(
    "dialog.redacted_segments.no-reference",
    "vcon.redacted_from.recommended",
    "A bleeped segment and no source",
    drop("/redacted_from"),
)
for name, summary, edit in (
    ("object", "One segment outside an array", put(SEGMENTS, segment(2, 3))),
    ("pair", "Two numbers in place of a segment", put(SEGMENT, [2, 3])),
):
    BLEEPED.invalid(f"dialog.redacted_segments.{name}", "dialog.redacted_segments.type", summary, edit)

for name, second in (("start", 2), ("end", 3)):
    stem, pointer = f"redacted_segment.{name}", f"{SEGMENT}/{name}"
    BLEEPED.valid(f"{stem}.offset", "An offset with minutes", put(pointer, f"2025-03-04T15:30:0{second}+05:30"))
    BLEEPED.valid(f"{stem}.fraction", "A fraction of a second", put(pointer, f"2025-03-04T10:00:0{second}.25Z"))
    BLEEPED.invalid(f"{stem}.absent", f"{stem}.required", f"No {name}", drop(pointer))
    BLEEPED.invalid(f"{stem}.seconds", f"{stem}.type", "Seconds into the recording", put(pointer, second))
    BLEEPED.invalid(f"{stem}.time-only", "date.syntax", "A time without a date", put(pointer, f"00:00:0{second}"))
BLEEPED.valid(
    "redacted_segment.end.equal", "A segment that ends as it starts", put(f"{SEGMENT}/end", segment(2, 3)["start"])
)
BLEEPED.ruled(
    "redacted_segment.end.earlier",
    "redacted_segment.end.order",
    "An end before the start",
    put(f"{SEGMENT}/end", START),
)

WHOSE = f"{SEGMENT}/parties"
one = BLEEPED.valid("redacted_segment.parties.zero", "Only party 0 is bleeped", put(WHOSE, [0]))
one.valid(
    "redacted_segment.parties.unsorted",
    "Three parties in no sorted order",
    put(WHOSE, [1, 2, 0]),
    put("/parties/2", SPECIALIST),
    put("/dialog/0/parties/2", 2),
)
one.invalid(
    "redacted_segment.parties.bare", "redacted_segment.parties.type", "An index outside an array", put(WHOSE, 0)
)
bad_entry(one, "redacted_segment.parties", f"{WHOSE}/1", 2)

# Placeholders

REDACTED.valid(
    "redacted.placeholder.dialog-empty",
    "An empty object for a removed dialog",
    put("/dialog/0", {}),
    put("/dialog/1", TEXT_DIALOG),
    put("/sessions/0/dialog", [0, 1]),
    section="5",
)
REDACTED.valid(
    "redacted.placeholder.session-empty",
    "An empty object for a removed session",
    put("/sessions", [{}, *REDACTED.document["sessions"]]),
    section="5",
)
EVENTS["join"].valid("redacted.kept.event", "An event that redaction kept", REFERENCE).ruled(
    "redacted.placeholder.event-empty",
    "redacted.placeholder.empty",
    "An empty object for a removed event",
    put("/events/0", {}),
    put("/events/1", EVENTS["join"].document["events"][0]),
)
REDACTED.invalid(
    "redacted.dangling.session-dialog",
    "session.dialog.range",
    "A session that still lists a removed dialog",
    put("/sessions/0/dialog/1", 1),
)

# Pairs

pair = SHARED["redacted.pair.parameter"]
marked = pair.valid(
    "redacted.pair.marker",
    "A number replaced by a marker",
    put("/attachments/0/body", f"Order {marker(1)}"),
    entries(1),
    section="5.4",
)
marked.invalid(
    "redacted.pair.marker-unlisted", "redacted.string.listed", "A new marker without an entry", drop(STRINGS)
)
marked.invalid(
    "redacted.pair.second-marker-unlisted",
    "redacted.string.listed",
    "Two new markers and an entry for one",
    put("/dialog/1/body", marker(2)),
    at=STRINGS,
)
pair.warning(
    "redacted.pair.crossed-out", "redacted.string.masked", "A row of X for a word", put("/dialog/1/body", "XXXXXXX")
)
typed_in = SHARED["prior.version.unsigned"].valid(
    "prior.version.literal-marker",
    "A prior version with text that looks like a marker",
    put("/dialog/1/body", marker(2)),
)
pair.valid(
    "redacted.pair.literal-marker",
    "No entry for text that looked like a marker before redaction",
    put("/dialog/1/body", marker(2)),
    section="4.1.16",
).using(prior=typed_in.id)
pair.valid(
    "redacted.pair.content",
    "A dialog without its content",
    drop("/dialog/1/body"),
    drop("/dialog/1/encoding"),
    section="5.1",
)
pair.warning(
    "redacted.pair.dialog-emptied", "redacted.dialog.kept", "An empty object for a dialog", put("/dialog/0", {})
)
pair.valid("redacted.pair.receiver", "A receiver taken off the session", put("/sessions/0/parties", [0]), section="5.2")
pair.valid(
    "redacted.pair.bleeped",
    "A recording that was rewritten and says where",
    put(SEGMENTS, [{"start": START, "end": "2025-03-04T10:00:00.001Z"}]),
    put(BODY, base64url(wav()[:-8] + bytes(8))),
    section="5.3",
)
SHARED["amended.pair.addition"].valid(
    "amended.pair.dialog",
    "One more dialog, which the old session now lists",
    put("/dialog/2", TEXT_DIALOG),
    put("/sessions/0/dialog/2", 2),
    section="4.1.9",
)
