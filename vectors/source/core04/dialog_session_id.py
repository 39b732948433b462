"""`session_id`: its UUIDs, and how its arrays follow `parties`."""

from vectors.source.core04.bases import RECORDING, SPECIALIST
from vectors.source.core04.dialog_parties import BARE, SHARED_CHANNEL, UNUSED_CHANNEL
from vectors.source.core04.dialog_table import PRESENT, SESSION
from vectors.source.edits import drop, put

AT = "/dialog/0/session_id"
NIL = "0" * 32
LOCAL, REMOTE = SESSION["local"], SESSION["remote"]
SECOND = {"local": "e7a9034c1f6b4d2e8b57c9d0a3f41e62", "remote": REMOTE}
THIRD = {"local": "18b6f5d2c0e94a7fb3d18c4e7a05f926", "remote": REMOTE}
single = PRESENT["recording", "session_id"]
value: object

# Shapes

single.valid("dialog.session_id.empty", "An empty object for all parties", put(AT, {}))
flat = single.valid("dialog.session_id.per-party", "One session ID for each party", put(AT, [SESSION, SECOND]))
flat.valid(
    "dialog.session_id.unsorted",
    "Three session IDs in no order",
    put(f"{AT}/2", THIRD),
    put("/dialog/0/parties/2", 2),
    put("/parties/2", SPECIALIST),
    at=AT,
)
partial = flat.valid("dialog.session_id.first-empty", "The first party has no session ID", put(f"{AT}/0", {}))
flat.valid("dialog.session_id.last-empty", "The last party has no session ID", put(f"{AT}/1", {}))
RECORDING.valid(
    "dialog.session_id.one-entry",
    "An array of one for a dialog with one of the two parties",
    put(AT, [SESSION]),
    put("/dialog/0/parties", [1]),
)
nested = SHARED_CHANNEL.valid(
    "dialog.session_id.nested", "Session IDs nested like a shared channel", put(AT, [SESSION, [SECOND, THIRD]])
)
nested.valid("dialog.session_id.nested-empty", "One party of a shared channel has none", put(f"{AT}/1/0", {}))
nested.valid("dialog.session_id.single-for-channels", "One session ID for all channels", put(AT, SESSION))

for twin, name, summary, place, value in (
    (single, "string", "The text of a Session-ID header", "", f"{LOCAL};remote={REMOTE}"),
    (flat, "string-entry", "A UUID in place of an object", "/1", LOCAL),
    (partial, "null-entry", "Null for a party without a session ID", "/0", None),
    (nested, "nested-string", "A UUID in place of an object in a shared channel", "/1/1", LOCAL),
    (nested, "too-deep", "A third level of arrays", "/1/1", [THIRD]),
):
    twin.invalid(f"dialog.session_id.{name}", "dialog.session_id.type", summary, put(AT + place, value))

for twin, name, summary, place, value in (
    (flat, "too-few", "One entry for two parties", "", [SESSION]),
    (flat, "too-many", "Three entries for two parties", "", [SESSION, SECOND, THIRD]),
    (nested, "flattened", "One entry for each party, not for each channel", "", [SESSION, SECOND, THIRD]),
    (nested, "nested-too-few", "An array of one for the two parties of a channel", "/1", [SECOND]),
):
    twin.ruled(f"dialog.session_id.{name}", "dialog.session_id.shape", summary, put(AT + place, value))
flat.ruled(
    "dialog.session_id.empty-array",
    "dialog.session_id.shape",
    "No entries for two parties",
    put(AT, []),
)

CORRELATION = "dialog.session_id.correlation"
nested.ruled("dialog.session_id.shared-channel", CORRELATION, "One object for a shared channel", put(f"{AT}/1", SECOND))
flat.ruled("dialog.session_id.needless-nesting", CORRELATION, "An array for a lone party", put(f"{AT}/1", [SECOND]))
BARE.ruled("dialog.session_id.bare-parties", CORRELATION, "An array beside a bare party index", put(AT, [SESSION]))
UNUSED_CHANNEL.ruled(
    "dialog.session_id.unused-channel",
    CORRELATION,
    "An empty object for an unused channel",
    put(AT, [SESSION, {}, SECOND]),
    at=f"{AT}/1",
)
PRESENT["incomplete", "session_id"].valid(
    "dialog.session_id.no-parties", "One session ID on a dialog without parties", drop("/dialog/0/parties"), at=AT
).ruled(
    "dialog.session_id.array-no-parties",
    CORRELATION,
    "An array on a dialog without parties",
    put(AT, [SESSION, SECOND]),
)

# The two ends

for end in ("local", "remote"):
    single.valid(f"session_id.{end}.nil", f"The nil UUID for {end}", put(f"{AT}/{end}", NIL))
    single.warning(f"session_id.{end}.absent", "session_id.end.missing", f"No {end}", drop(f"{AT}/{end}"))
    single.invalid(f"session_id.{end}.number", f"session_id.{end}.type", f"0 for {end}", put(f"{AT}/{end}", 0))
for end, name, summary, value in (
    ("local", "call-id", "A SIP Call-ID in place of a UUID", "a84b4c76e66710@pbx.invalid"),
    ("local", "short", "31 hex digits", LOCAL[:-1]),
    ("local", "newline", "A UUID and a line feed", f"{LOCAL}\n"),
    ("remote", "long", "33 hex digits", f"{REMOTE}0"),
    ("remote", "not-hex", "32 characters, one of them no hex digit", f"{REMOTE[:-1]}g"),
    ("remote", "empty", "An empty string for an unknown end", ""),
):
    single.invalid(f"session_id.{end}.{name}", "session_id.uuid.syntax", summary, put(f"{AT}/{end}", value))
nested.invalid(
    "session_id.local.nested-word",
    "session_id.uuid.syntax",
    "A word for a UUID in a shared channel",
    put(f"{AT}/1/1/local", "unknown"),
)
for end, name, summary, value in (
    ("local", "hyphens", "A UUID with hyphens", "5d1c7e0a-9b3f-4c68-a2e4-d7f0913b6c85"),
    ("remote", "upper-case", "A UUID in upper case", REMOTE.upper()),
):
    single.ruled(f"session_id.{end}.{name}", "session_id.uuid.spelling", summary, put(f"{AT}/{end}", value))

BOTH_NIL = {"local": NIL, "remote": NIL}
partial.invalid("session_id.nil.entry", "session_id.nil", "Two nil UUIDs for one party", put(f"{AT}/0", BOTH_NIL))
nested.invalid(
    "session_id.nil.nested", "session_id.nil", "Two nil UUIDs in a shared channel", put(f"{AT}/1/0", BOTH_NIL)
)
single.invalid("session_id.nil.single", "session_id.nil", "Two nil UUIDs for all parties", put(AT, BOTH_NIL))
