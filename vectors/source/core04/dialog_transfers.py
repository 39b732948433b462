"""Transfers: the three roles and the two or three calls.

In the base, dialog 0 is the original call, 1 the target call and 2 the transfer. A consultation is dialog 3.
"""

from vectors.source.core04.bases import INCOMPLETE_DIALOG, RECORDING_DIALOG, TEXT_DIALOG, TRANSFER
from vectors.source.core04.dialog_table import PRESENT, TRANSFER_FROM_SET
from vectors.source.edits import Edit, drop, put

ROLES = ("transferee", "transferor", "transfer_target")
CALLS = ("original", "consultation", "target_dialog")
consultative = PRESENT["transfer", "consultation"]
dialogs = consultative.document["dialog"]
transfer = dialogs[2]
FAILED = {"type": "incomplete", "disposition": "failed"}
value: object


def _set(parameter: str, value: object) -> Edit:
    return put(f"/dialog/2/{parameter}", value)


def _times(index: int) -> dict[str, object]:
    return {name: dialogs[index][name] for name in ("start", "parties")}


# Every index as 0 and as something else

for role in ("transferor", "transfer_target"):
    swap = {0: transfer[role], transfer[role]: 0}
    TRANSFER.valid(
        f"dialog.{role}.zero",
        f"Party 0 is the {role}",
        _set(role, 0),
        _set("transferee", transfer[role]),
        *(put(f"/dialog/{n}/parties", [swap.get(party, party) for party in dialogs[n]["parties"]]) for n in (0, 1)),
    )
for twin, call in ((TRANSFER, "target_dialog"), (consultative, "consultation")):
    twin.valid(
        f"dialog.{call}.zero",
        f"Dialog 0 is the {call}",
        _set(call, 0),
        _set("original", transfer[call]),
        put("/dialog/0", dialogs[transfer[call]]),
        put(f"/dialog/{transfer[call]}", dialogs[0]),
    )
TRANSFER.valid(
    "dialog.transfer.first",
    "A transfer that comes before its calls",
    put("/dialog", [TRANSFER.document["dialog"][2] | {"original": 1, "target_dialog": 2}, *dialogs[:2]]),
    at="/dialog/0/original",
)
# With more parties than dialogs, and the reverse in its twin, an index checked against the wrong array shows.
crowded = consultative.valid(
    "dialog.transfer_target.beyond-dialogs",
    "A party index that is greater than any dialog index",
    _set("transfer_target", 4),
    put("/parties/3", {"tel": "+12025550103"}),
    put("/parties/4", {"tel": "+12025550104"}),
    put("/dialog/1/parties/1", 4),
    put("/dialog/3/parties/1", 4),
)

# What a call can be

for call in CALLS:
    twin = consultative if call == "consultation" else TRANSFER
    index, at = transfer[call], f"/dialog/2/{call}"
    place = f"/dialog/{index}"
    twin.valid(f"dialog.{call}.text", f"The {call} is a text dialog", put(place, TEXT_DIALOG | _times(index)), at=at)
    twin.valid(
        f"dialog.{call}.placeholder", f"The {call} is a placeholder recording", put(place, {"type": "recording"}), at=at
    )
    unanswered = put(place, INCOMPLETE_DIALOG | _times(index))
    text_placeholder = put(place, {"type": "text"})
    twin.invalid(f"dialog.{call}.itself", f"dialog.{call}.target", f"The {call} is the transfer itself", _set(call, 2))
    if call == "consultation":
        twin.invalid(
            "dialog.consultation.placeholder-text",
            "dialog.consultation.placeholder",
            "The consultation is a placeholder of type text",
            text_placeholder,
            at=at,
        )
    else:
        twin.valid(f"dialog.{call}.placeholder-text", f"The {call} is a text placeholder", text_placeholder, at=at)
    if call == "original":
        twin.invalid(
            "dialog.original.incomplete", "dialog.original.target", "The original was never answered", unanswered, at=at
        )
        continue
    twin.valid(f"dialog.{call}.incomplete", f"The {call} was never answered", unanswered, at=at)
    twin.valid(
        f"dialog.{call}.placeholder-incomplete",
        f"The {call} is a placeholder for a failed call",
        put(place, FAILED),
        at=at,
    )
    end = len(twin.document["dialog"])
    twin.valid(
        f"dialog.{call}.recording-set",
        f"The {call} is a recording set",
        _set(call, end),
        put(f"/dialog/{end}", {"type": "recording-set", **_times(index), "recordings": [index]}),
        put(f"{place}/recording_set", end),
    )
TRANSFER_FROM_SET.valid("dialog.original.set-member", "The original is one recording of a set", _set("original", 0))

# Whole scenarios

consultative.valid(
    "dialog.transfer.placeholders",
    "Two of the three calls are equal placeholders",
    put("/dialog/1", {"type": "recording"}),
    put("/dialog/3", {"type": "recording"}),
    at="/dialog/2/target_dialog",
)
abandoned = TRANSFER.valid(
    "dialog.transfer.abandoned",
    "A transfer given up before a target was chosen, with a placeholder for the target call",
    drop("/dialog/2/transfer_target"),
    put("/dialog/1", FAILED),
    drop("/parties/2"),
)
abandoned.warning(
    "dialog.transfer.abandoned-no-call",
    "dialog.target_dialog.recommended",
    "A transfer given up without any target call",
    drop("/dialog/2/target_dialog"),
    drop("/dialog/1"),
    at="/dialog/1/target_dialog",
)
TRANSFER.valid(
    "dialog.transfer.chain",
    "The target call of one transfer is the original of the next",
    put(
        "/dialog/3",
        {
            "type": "transfer",
            "start": "2025-03-04T10:09:00Z",
            "transferee": 0,
            "transferor": 2,
            "transfer_target": 1,
            "original": 1,
            "target_dialog": 4,
        },
    ),
    put("/dialog/4", RECORDING_DIALOG | {"start": "2025-03-04T10:10:00Z"}),
    at="/dialog/3/original",
)
TRANSFER.valid(
    "dialog.transfer.retry",
    "A failed transfer and a successful one from the same original",
    put("/dialog/3", TRANSFER.document["dialog"][2] | {"start": "2025-03-04T10:02:00Z", "target_dialog": 4}),
    put("/dialog/4", INCOMPLETE_DIALOG | {"start": "2025-03-04T10:02:00Z", "parties": [0, 2]}),
    at="/dialog/3/original",
)
for twin, earlier, later in (
    (TRANSFER, "original", "target_dialog"),
    (consultative, "original", "consultation"),
    (consultative, "consultation", "target_dialog"),
):
    twin.warning(
        f"dialog.{later}.same-as-{earlier}",
        "dialog.transfer.distinct",
        f"One dialog is both {earlier} and {later}",
        _set(later, transfer[earlier]),
    )

# Bad indices

for parameter in (*ROLES, *CALLS):
    twin = consultative if parameter == "consultation" else TRANSFER
    good = transfer[parameter]
    for name, summary, value in (
        ("string", f"The {parameter} index in a string", str(good)),
        ("negative", f"Minus one for an unknown {parameter}", -1),
        ("array", f"The {parameter} index in an array", [good]),
    ):
        twin.invalid(f"dialog.{parameter}.{name}", f"dialog.{parameter}.type", summary, _set(parameter, value))
    twin.ruled(
        f"dialog.{parameter}.float", "index.float", f"The {parameter} written as {good}.0", _set(parameter, float(good))
    )
    twin, value, other = (consultative, 3, "dialog") if parameter in ROLES else (crowded, 4, "party")
    twin.invalid(
        f"dialog.{parameter}.past-end",
        f"dialog.{parameter}.range",
        f"The {parameter} is one past the end, though a {other} has that index",
        _set(parameter, value),
    )
TRANSFER.invalid("dialog.transferee.boolean", "dialog.transferee.type", "False for party 0", _set("transferee", False))
TRANSFER.invalid("dialog.original.fraction", "dialog.original.type", "A fraction for an index", _set("original", 0.5))
