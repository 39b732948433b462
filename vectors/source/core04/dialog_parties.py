"""A dialog's `parties` and `originator`."""

from vectors.source.case import Case
from vectors.source.core04.bases import (
    INCOMPLETE,
    RECORDING,
    RECORDING_SET,
    REDACTED,
    SPECIALIST,
    TEXT,
    base64url,
    wav,
)
from vectors.source.core04.dialog_table import PRESENT
from vectors.source.edits import drop, put

PARTIES = "/dialog/0/parties"
ORIGINATOR = "/dialog/0/originator"
THIRD_PARTY = put("/parties/2", SPECIALIST)
value: object


def _channels(name: str, summary: str, parties: list[object], *, third_party: bool = False) -> Case:
    """A recording whose WAV file has one channel for each entry of `parties`."""
    edits = [put(PARTIES, parties), put("/dialog/0/body", base64url(wav(channels=len(parties))))]
    return RECORDING.valid(f"dialog.parties.{name}", summary, *edits, *([THIRD_PARTY] if third_party else []))


BARE = TEXT.valid("dialog.parties.bare", "One index that is not in an array", put(PARTIES, 1))
BARE.valid("dialog.parties.bare-zero", "The index 0, not in an array", put(PARTIES, 0))
RECORDING.valid("dialog.parties.bare-recording", "A mono recording of one party, as a bare index", put(PARTIES, 1))
TEXT.valid("dialog.parties.only-zero", "An array of just the index 0", put(PARTIES, [0]))
TEXT.valid("dialog.parties.unsorted", "Three indices in no order", put(PARTIES, [1, 2, 0]), THIRD_PARTY)
INCOMPLETE.valid("dialog.parties.empty", "An empty array where parties are optional", put(PARTIES, []))

stereo = _channels("stereo", "Two channels with one party each", [1, 0])
_channels("repeated", "The same party on both channels", [0, 0])
_channels("nested-singles", "Each channel's party in an array of its own", [[1], [0]])
_channels("nested-unsorted", "Three parties in no order on one of two channels", [[1, 2, 0], [1]], third_party=True)
SHARED_CHANNEL = _channels("nested", "Two parties share the second channel", [1, [2, 0]], third_party=True)
UNUSED_CHANNEL = _channels("null-middle", "The second of three channels is unused", [0, None, 1])
unused_first = _channels("null-first", "The first of two channels is unused", [None, 0])
_channels("null-last", "The second of two channels is unused", [0, None])
_channels("null-and-nested", "A shared channel and an unused one", [[0, 1], None])
stereo.valid("dialog.parties.empty-channel", "An empty array for a channel", put(f"{PARTIES}/1", []))

for kind, twin, index in (("text", TEXT, 0), ("incomplete", INCOMPLETE, 0), ("recording-set", RECORDING_SET, 1)):
    twin.ruled(
        f"dialog.parties.null-on-{kind}",
        "dialog.parties.null",
        f"An unused channel on type {kind}",
        put(f"/dialog/{index}/parties/2", None),
    )

for twin, name, rule, summary, place, value in (
    (BARE, "bare-string", "type", "Indices joined in a string", "", "0,1"),
    (BARE, "bare-boolean", "type", "A boolean for the one index", "", True),
    (BARE, "bare-negative", "type", "Minus one for the one index", "", -1),
    (BARE, "bare-past-end", "range", "The one index is one past the end", "", 2),
    (TEXT, "string", "type", "An index in a string", "/1", "1"),
    (TEXT, "boolean", "type", "A boolean among the indices", "/1", True),
    (TEXT, "negative", "type", "Minus one among the indices", "/1", -1),
    (TEXT, "fraction", "type", "A fraction among the indices", "/1", 1.5),
    (TEXT, "object", "type", "A party in place of its index", "/1", {"tel": "+12025550101"}),
    (TEXT, "oversized", "type", "One more than the largest UnsignedInt", "/1", 2**53),
    (TEXT, "past-end", "range", "An index one past the end", "/1", 2),
    (TEXT, "wraps-32-bits", "range", "An index that is 1 when cut to 32 bits", "/1", 2**32 + 1),
    (TEXT, "largest", "range", "The largest UnsignedInt as an index", "/1", 2**53 - 1),
    (SHARED_CHANNEL, "nested-string", "type", "A string inside a shared channel", "/1/1", "0"),
    (SHARED_CHANNEL, "nested-negative", "type", "Minus one inside a shared channel", "/1/1", -1),
    (SHARED_CHANNEL, "nested-null", "type", "A null inside a shared channel", "/1/1", None),
    (SHARED_CHANNEL, "nested-too-deep", "type", "A third level of arrays", "/1/1", [0]),
    (SHARED_CHANNEL, "nested-past-end", "range", "An index past the end inside a shared channel", "/1/1", 3),
    (UNUSED_CHANNEL, "past-end-after-null", "range", "An index past the end after an unused channel", "/2", 2),
):
    twin.invalid(f"dialog.parties.{name}", f"dialog.parties.{rule}", summary, put(PARTIES + place, value))
BARE.invalid(
    "dialog.parties.no-parties",
    "dialog.parties.range",
    "An index in a vCon without parties",
    drop("/parties"),
    at=PARTIES,
)
REDACTED.warning(
    "dialog.parties.redacted-past-end",
    "dialog.parties.range",
    "An index to a party that redaction may have removed",
    put(f"{PARTIES}/2", 2),
)
for twin, name, summary, place, value in (
    (BARE, "bare-float", "The one index written as 1.0", "", 1.0),
    (TEXT, "float", "An index written as 1.0", "/1", 1.0),
    (SHARED_CHANNEL, "nested-float", "An index written as 0.0 inside a shared channel", "/1/1", 0.0),
):
    twin.ruled(f"dialog.parties.{name}", "index.float", summary, put(PARTIES + place, value))

# originator

second = PRESENT["recording", "originator"]
stereo.valid("dialog.originator.zero", "Party 0 called, and is on the second channel", put(ORIGINATOR, 0))
unused_first.valid("dialog.originator.null-first", "An originator when the first channel is unused", put(ORIGINATOR, 1))
second.valid("dialog.originator.organiser", "An organiser who never joined", put(ORIGINATOR, 2), THIRD_PARTY)
second.valid("dialog.originator.unknown", "An empty party as the originator", put(ORIGINATOR, 2), put("/parties/2", {}))
PRESENT["incomplete", "originator"].valid(
    "dialog.originator.no-parties", "An originator on a dialog without parties", drop(PARTIES), at=ORIGINATOR
)
for twin, name, summary, first in (
    (second, "first", "The originator is the first party anyway", 0),
    (BARE, "only", "The originator is the only party anyway", 1),
):
    twin.note(
        f"dialog.originator.{name}", "dialog.originator.redundant", summary, put(ORIGINATOR, first), expect="either"
    )
for name, rule, summary, value in (
    ("string", "type", "A telephone number in place of the index", "+12025550101"),
    ("boolean", "type", "A boolean for the originator", True),
    ("negative", "type", "Minus one for an unknown originator", -1),
    ("array", "type", "The originator in an array", [1]),
    ("past-end", "range", "An originator one past the end", 2),
):
    second.invalid(f"dialog.originator.{name}", f"dialog.originator.{rule}", summary, put(ORIGINATOR, value))
second.ruled("dialog.originator.float", "index.float", "An originator written as 1.0", put(ORIGINATOR, 1.0))
