"""Recording sets: their members, their interval and their parties."""

from vectors.source.core04.bases import (
    RECORDING_DIALOG,
    RECORDING_SET,
    SPECIALIST,
    START,
    base64url,
    content_hash,
    wav,
)
from vectors.source.core04.dialog_table import INCOMPLETE_BESIDE_SET, PRESENT, TEXT_BESIDE_SET, TWO_SETS
from vectors.source.edits import drop, put

SET = RECORDING_SET.document["dialog"][1]
MEMBER = RECORDING_DIALOG | {"recording_set": 1}
LATER = {"start": "2025-03-04T10:00:10Z"}
RECORDINGS = "/dialog/1/recordings"
BACK_POINTER = "/dialog/0/recording_set"
value: object

# recordings

pair = RECORDING_SET.valid(
    "dialog.recordings.two",
    "A set between its two recordings",
    put(RECORDINGS, [0, 2]),
    put("/dialog/2", MEMBER | LATER),
)
pair.valid(
    "dialog.recordings.unsorted",
    "Three recordings listed in no order",
    put(RECORDINGS, [2, 3, 0]),
    put("/dialog/3", MEMBER | {"start": "2025-03-04T10:00:20Z"}),
)
RECORDING_SET.valid(
    "dialog.recording_set.zero",
    "A set at index 0, before its recording",
    put("/dialog", [SET | {"recordings": [1]}, MEMBER | {"recording_set": 0}]),
    at="/dialog/1/recording_set",
)
RECORDING_SET.valid(
    "dialog.recording_set.outsider",
    "A recording beside a set that it is no part of",
    put("/dialog/2", RECORDING_DIALOG),
)

# The recording does not point back in these, since that would be a second fault.
RECORDING_SET.invalid(
    "dialog.recordings.null", "dialog.recordings.required", "Null recordings", put(RECORDINGS, None), drop(BACK_POINTER)
)
RECORDING_SET.invalid(
    "dialog.recordings.bare",
    "dialog.recordings.type",
    "One index that is not in an array",
    put(RECORDINGS, 0),
    drop(BACK_POINTER),
)
RECORDING_SET.ruled(
    "dialog.recordings.empty", "dialog.recordings.empty", "A set of nothing", put(RECORDINGS, []), drop(BACK_POINTER)
)

for twin, name, rule, summary, value in (
    (RECORDING_SET, "string", "type", "An index in a string", "0"),
    (RECORDING_SET, "negative", "type", "A negative index that counts back to a recording", -2),
    (RECORDING_SET, "nested", "type", "An array among the indices", [0]),
    (RECORDING_SET, "null-entry", "type", "A null among the indices", None),
    (RECORDING_SET, "past-end", "range", "An index one past the end", 2),
    (RECORDING_SET, "itself", "target", "A set that lists itself", 1),
    (TWO_SETS, "other-set", "target", "A set that lists another set", 3),
    (TEXT_BESIDE_SET, "text", "target", "A set that lists a text message", 2),
    (INCOMPLETE_BESIDE_SET, "incomplete", "target", "A set that lists an unanswered call", 2),
):
    twin.invalid(f"dialog.recordings.{name}", f"dialog.recordings.{rule}", summary, put(f"{RECORDINGS}/1", value))
pair.ruled(
    "dialog.recordings.repeated", "dialog.recordings.repeated", "A recording listed twice", put(f"{RECORDINGS}/2", 0)
)
pair.ruled("dialog.recordings.float", "index.float", "An index written as 2.0", put(f"{RECORDINGS}/1", 2.0))

# recording_set

for twin, name, rule, summary, value in (
    (RECORDING_SET, "string", "type", "The set's index in a string", "1"),
    (RECORDING_SET, "boolean", "type", "A boolean for the set's index", True),
    (RECORDING_SET, "negative", "type", "A negative index that counts back to the set", -1),
    (RECORDING_SET, "array", "type", "The set's index in an array", [1]),
    (RECORDING_SET, "past-end", "range", "An index one past the end", 2),
    (RECORDING_SET, "itself", "target", "A recording that names itself as its set", 0),
    (TEXT_BESIDE_SET, "text", "target", "A recording that names a text message as its set", 2),
    (TWO_SETS, "other-set", "member", "A recording that one set lists points at another", 3),
):
    twin.invalid(f"dialog.recording_set.{name}", f"dialog.recording_set.{rule}", summary, put(BACK_POINTER, value))
pair.invalid(
    "dialog.recording_set.unlisted",
    "dialog.recording_set.member",
    "A recording that its set leaves out",
    drop(f"{RECORDINGS}/1"),
    at="/dialog/2/recording_set",
)
pair.warning(
    "dialog.recording_set.second-absent",
    "dialog.recording_set.recommended",
    "Only the first of two recordings points back",
    drop("/dialog/2/recording_set"),
)
RECORDING_SET.ruled("dialog.recording_set.float", "index.float", "An index written as 1.0", put(BACK_POINTER, 1.0))

# The interval

segment = PRESENT["recording", "duration"].document["dialog"][0] | {"recording_set": 1}
exact = PRESENT["recording", "duration"].valid(
    "dialog.recordings.interval-exact",
    "Two ten-second recordings that fill their set exactly",
    put("/dialog", [segment, SET | {"recordings": [0, 2], "duration": 20}, segment | LATER]),
    at="/dialog/1/duration",
)
exact.valid(
    "dialog.recordings.interval-wider",
    "A call that begins before its recordings and ends after them",
    put("/dialog/1/duration", 90),
    put("/dialog/1/start", "2025-03-04T09:59:30Z"),
)
exact.valid(
    "dialog.recordings.interval-offset",
    "A set whose start is the same instant at a later clock time",
    put("/dialog/1/start", "2025-03-04T12:00:00+02:00"),
)
exact.valid(
    "dialog.recordings.interval-largest",
    "A set that ends beyond the range of date libraries",
    put("/dialog/1/duration", 2**53 - 1),
)
exact.valid(
    "dialog.recordings.interval-rounding",
    "A recording that ends with its set, though 0.1 + 0.2 exceeds 0.3 in floating point",
    put("/dialog/1/duration", 0.3),
    put(RECORDINGS, [0]),
    drop("/dialog/2"),
    put("/dialog/0/start", START.replace("Z", ".1Z")),
    put("/dialog/0/duration", 0.2),
    put("/dialog/0/content_hash", content_hash(wav(frames=1600))),
)
for name, summary, parameter, value in (
    ("late-start", "A set that starts after its first recording", "start", "2025-03-04T10:00:05Z"),
    ("late-offset", "A set that starts too late at an earlier clock time", "start", "2025-03-04T09:00:05-01:00"),
    ("short", "A set that ends during its last recording", "duration", 15),
    ("zero", "A set that lasts no time", "duration", 0),
):
    exact.warning(
        f"dialog.recordings.interval-{name}",
        "dialog.recordings.interval",
        summary,
        put(f"/dialog/1/{parameter}", value),
    )

# The parties

RECORDING_SET.valid(
    "dialog.recordings.parties-unrecorded",
    "A set with a party that no recording has",
    put("/dialog/1/parties/2", 2),
    put("/parties/2", SPECIALIST),
)
separate = pair.valid(
    "dialog.recordings.parties-separate",
    "One recording for each party",
    put("/dialog/0/parties", 0),
    put("/dialog/2/parties", 1),
)
channels = RECORDING_SET.valid(
    "dialog.recordings.parties-channels",
    "A flat list that covers a shared channel and an unused one",
    put("/dialog/0/parties", [[0, 1], None]),
    put("/dialog/0/body", base64url(wav(channels=2))),
)
for twin, name, summary, value in (
    (RECORDING_SET, "omitted", "A set that omits a party of its recording", [0]),
    (separate, "omitted-zero", "A set that omits party 0, which a recording gives as a bare index", [1]),
    (channels, "omitted-nested", "A set that omits a party of a shared channel", [0]),
):
    twin.warning(
        f"dialog.recordings.parties-{name}", "dialog.recordings.parties", summary, put("/dialog/1/parties", value)
    )
