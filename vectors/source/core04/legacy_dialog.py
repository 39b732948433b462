"""Former names and shapes in dialogs: transfers, session identifiers and key presses."""

from vectors.source.core04 import bases
from vectors.source.core04.legacy import CURRENT_TEXT, TEXT, respelt
from vectors.source.edits import become, put, rename
from vectors.source.upgrades import gone, has

# Transfers

TRANSFER = respelt(
    TEXT["0.0.2"],
    "transfer.002",
    "transfer-target and target-dialog",
    bases.TRANSFER.document,
    "/dialog/2/transfer-target",
)
respelt(
    TEXT["0.0.1"], "transfer.001", "The hyphenated names in 0.0.1", bases.TRANSFER.document, "/dialog/2/transfer-target"
)
respelt(TEXT["0.3.0"], "transfer.030", "A transfer that needs only a new label", bases.TRANSFER.document, "/dialog/2")
TRANSFER.exact("transfer.040", "The hyphenated names under the label 0.4.0", put("/vcon", "0.4.0"), expect="either")
TRANSFER.exact(
    "transfer-target.zero",
    "A transfer-target of 0",
    put("/dialog/2/transfer-target", 0),
    put("/dialog/2/transferee", 2),
    put("/dialog/0/parties", [2, 1]),
    becomes=[put("/dialog/2/transfer_target", 0), put("/dialog/2/transferee", 2), put("/dialog/0/parties", [2, 1])],
)
_SWAPPED = [
    put("/dialog/2/original", 1),
    *(put(f"/dialog/{n}", bases.TRANSFER.document["dialog"][1 - n]) for n in (0, 1)),
]
TRANSFER.exact(
    "target-dialog.zero",
    "A target-dialog of 0",
    put("/dialog/2/target-dialog", 0),
    *_SWAPPED,
    becomes=[put("/dialog/2/target_dialog", 0), *_SWAPPED],
)
for old, value, other in (("transfer-target", 2, 0), ("target-dialog", 1, 0)):
    new = old.replace("-", "_")
    pointer = f"/dialog/2/{new}"
    TRANSFER.exact(
        f"{old}.renamed", f"{new} beside the other hyphenated name", rename(f"/dialog/2/{old}", new), expect="either"
    )
    TRANSFER.exact(f"both.{old}.equal", f"{old} and an equal {new}", put(pointer, value), expect="either")
    TRANSFER.open(
        f"both.{old}.conflict", f"{old} and a different {new}", put(pointer, other), facts=[has(pointer, other, value)]
    )

# What core-01 to core-03 allowed under the label 0.4.0. The section on changes lists none of it.

CURRENT = CURRENT_TEXT.exact(
    "transfer.current",
    "A transfer that needs no upgrade",
    become(bases.TRANSFER.document, "/dialog/2"),
    becomes=[become(bases.TRANSFER.document)],
    section="4.3.14",
)
for name in ("transfer_target", "original", "target_dialog"):
    CURRENT.exact(
        f"array.{name}",
        f"{name} as an array of one index",
        put(f"/dialog/2/{name}", [CURRENT.upgraded["dialog"][2][name]]),
        section="4.3.14",
        expect="either",
    )
_CONSULTATION = put("/dialog/3", bases.RECORDING_DIALOG | {"start": "2025-03-04T10:03:00Z", "parties": [1, 2]})
CURRENT.exact(
    "array.consultation",
    "consultation as an array of one index",
    put("/dialog/2/consultation", [3]),
    _CONSULTATION,
    becomes=[put("/dialog/2/consultation", 3), _CONSULTATION],
    section="4.3.14",
    expect="either",
)
_ROLES = [has("/dialog/2/transferee", 0), has("/dialog/2/transferor", 1)]
CURRENT.open(
    "array.two-recordings",
    "An original call in two recordings, which now takes a set",
    put("/dialog/2/original", [0, 3]),
    put("/dialog/3", bases.RECORDING_DIALOG | {"start": "2025-03-04T10:02:00Z"}),
    facts=[*_ROLES, has("/dialog/2/target_dialog", 1)],
    section="4.3.14",
)
CURRENT.open(
    "transfer.minus-one",
    "The index -1 for a call that was not kept",
    put("/dialog/2/target_dialog", -1),
    facts=[*_ROLES, has("/dialog/2/target_dialog", 3, None, severity="warning")],
    section="4.3.14",
)
CURRENT.open(
    "dialog.empty",
    "An empty object for a call that was not kept",
    put("/dialog/1", {}),
    facts=[*_ROLES, has("/dialog/2/original", 0)],
    section="4.3",
)

_PRESS = [{"party": 0, "time": "2025-03-04T10:00:05Z", "event": "keydown", "button": "7"}]
_RELEASE = [{"party": 0, "time": "2025-03-04T10:00:06Z", "event": "keyup", "button": "#"}]
_JOIN = [{"party": 1, "time": bases.START, "event": "join"}]
_HISTORY = "/dialog/0/party_history"
CALL = CURRENT_TEXT.exact(
    "history.current",
    "A history that needs no upgrade",
    put(_HISTORY, _JOIN),
    put("/dialog/0", bases.RECORDING_DIALOG | {"party_history": _JOIN}),
    becomes=[put("/dialog/0", bases.RECORDING_DIALOG | {"party_history": _JOIN})],
    section="4.3.13",
)
for name, summary, history in (
    ("down", "dtmfdown with dtmf", _PRESS),
    ("up", "dtmfup with dtmf", _RELEASE),
    ("among-others", "Key presses after another event", _JOIN + _PRESS + _RELEASE),
):
    former = [
        {
            key.replace("button", "dtmf"): str(value).replace("key", "dtmf") if key == "event" else value
            for key, value in entry.items()
        }
        for entry in history
    ]
    presses = CALL.exact(
        f"dtmf.{name}",
        summary,
        put(_HISTORY, former),
        becomes=[put(_HISTORY, history)],
        section="4.3.13.1",
        expect="either",
    )
presses.exact(
    "both.dtmf.equal", "dtmf and an equal button", put(f"{_HISTORY}/1/button", "7"), section="4.3.13.1", expect="either"
)
presses.open(
    "both.dtmf.conflict",
    "dtmf and a different button",
    put(f"{_HISTORY}/1/button", "8"),
    facts=[has(f"{_HISTORY}/1/button", "8", "7"), has(f"{_HISTORY}/1/event", "keydown"), gone(f"{_HISTORY}/2/dtmf")],
    section="4.3.13.1",
)

# The draft says that session_id became an object, but not how a string maps to one.

_LOCAL, _REMOTE, _NIL = "5b1f0c2e7d3a4c689e4417a0b6d2f381", "c94e60d81a7b4f25b3d05e8c217a9f46", "0" * 32
_SESSION = "/dialog/0/session_id"
_EITHER_END = has(_SESSION, {"local": _LOCAL}, {"remote": _LOCAL}, severity="warning")
LONE = TEXT["0.3.0"].open("session_id.lone", "One session UUID as a string", put(_SESSION, _LOCAL), facts=[_EITHER_END])
LONE.open("session_id.040", "A string session_id under the label 0.4.0", put("/vcon", "0.4.0"), facts=[_EITHER_END])
LONE.open(
    "session_id.hyphenated",
    "A session UUID with hyphens",
    put(_SESSION, "5b1f0c2e-7d3a-4c68-9e44-17a0b6d2f381"),
    facts=[_EITHER_END],
)
for name, summary, text, remote in (
    ("header", "Both ends as in the SIP header", f"{_LOCAL};remote={_REMOTE}", _REMOTE),
    ("header-spaces", "Both ends with a space after the semicolon", f"{_LOCAL}; remote={_REMOTE}", _REMOTE),
    ("header-nil", "A remote end that is nil", f"{_LOCAL};remote={_NIL}", _NIL),
):
    ends = {"local": _LOCAL, "remote": remote}
    LONE.open(f"session_id.{name}", summary, put(_SESSION, text), facts=[has(_SESSION, ends, severity="warning")])
LONE.open(
    "session_id.free-text",
    "A session_id that holds no UUID, and for which none may be made up",
    put(_SESSION, "call-17"),
    facts=[has(f"{_SESSION}/{end}", None, _NIL, "call-17", severity="warning") for end in ("local", "remote")],
)
CURRENT_TEXT.likely(
    "session_id.null",
    "null for a party without a session",
    put(_SESSION, [{"local": _LOCAL, "remote": _REMOTE}, None]),
    becomes=[put(_SESSION, [{"local": _LOCAL, "remote": _REMOTE}, {}])],
)

INCOMPLETE = respelt(TEXT["0.0.2"], "incomplete", "An unanswered call of 0.0.2", bases.INCOMPLETE.document, "/dialog/0")
INCOMPLETE.open(
    "incomplete.mediatype",
    "A media type on an unanswered call, which is barred now",
    put("/dialog/0/mediatype", "audio/x-wav"),
    facts=[has("/dialog/0/disposition", "no-answer"), gone("/dialog/0/mediatype")],
    section="4.3.8",
)
