"""What core-03 has and core-04 lacks: the empty dialog, and arrays of indices in a transfer."""

from vectors.source.core03.bases import SHARED
from vectors.source.core04.bases import RECORDING_DIALOG
from vectors.source.edits import drop, put

SHARED["base.minimal"].ruled("vcon.parties.absent", "vcon.parties.recommended", "No parties", drop("/parties"))

# The prose allows an empty dialog and the schema does not, so a refusal is no fault.
for twin, id, summary, pointer in (
    ("base.text", "dialog.empty.plain", "A dialog of which nothing is known", "/dialog/0"),
    ("base.redacted", "dialog.empty.redacted", "An empty object for a redacted dialog", "/dialog/0"),
    ("base.transfer", "dialog.empty.original", "An empty object for the original call", "/dialog/0"),
    ("base.transfer", "dialog.empty.target", "An empty object for the target call", "/dialog/1"),
):
    SHARED[twin].valid(id, summary, put(pointer, {}), section="4.3", expect="either")
SHARED["base.incomplete"].invalid(
    "dialog.placeholder.typed",
    "dialog.start.required",
    "Only a type and a disposition, as later revisions write a placeholder",
    drop("/dialog/0/start"),
    drop("/dialog/0/parties"),
    also=[("dialog.parties.required", "error", "/dialog/0/parties")],
)

TRANSFER = SHARED["table.transfer.consultation.present"]
_NEXT = len(TRANSFER.document["dialog"])
_MORE_PARTIES = [put(f"/parties/{index}", {"tel": f"+1202555010{index}"}) for index in (3, 4)]

for name, parties in (
    ("transfer_target", None),
    ("original", [0, 1]),
    ("consultation", [1, 2]),
    ("target_dialog", [0, 2]),
):
    pointer = f"/dialog/2/{name}"
    index = TRANSFER.document["dialog"][2][name]
    one = TRANSFER.valid(f"dialog.{name}.array.one", f"{name} as an array of one index", put(pointer, [index]))
    if parties:
        indices = [_NEXT, index, _NEXT + 1]
        further = [
            put(f"/dialog/{_NEXT + n}", RECORDING_DIALOG | {"start": f"2025-03-04T10:1{n}:00Z", "parties": parties})
            for n in (0, 1)
        ]
        one.invalid(
            f"dialog.{name}.array.itself",
            f"dialog.{name}.target",
            "The transfer itself as the second entry",
            put(f"{pointer}/1", 2),
        )
    else:
        indices, further = [3, index, 4], _MORE_PARTIES
    one.valid(f"dialog.{name}.array.unsorted", "Three indices in no sorted order", put(pointer, indices), *further)
    one.invalid(
        f"dialog.{name}.array.past-end", f"dialog.{name}.range", "A second entry past the end", put(f"{pointer}/1", 9)
    )
    one.invalid(
        f"dialog.{name}.array.string", f"dialog.{name}.type", "A string as an entry", put(f"{pointer}/0", str(index))
    )
    one.invalid(
        f"dialog.{name}.array.nested", f"dialog.{name}.type", "An array as an entry", put(f"{pointer}/0", [index])
    )
