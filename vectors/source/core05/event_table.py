"""Every cell of the draft's tables of event parameters by type.

The base of each type has just its mandatory parameters. The vector made for a cell shows the other side.
"""

from vectors.source.case import Case
from vectors.source.core04.bases import EXTERNAL_DIALOG, START
from vectors.source.core05.bases import EXTERNAL, SESSION, THREE_SESSIONS
from vectors.source.edits import drop, put

AT = "/events/0"
CONTRIBUTORS = "channel-contributors"
TRANSFERS = ("consultation-start", "blind-transfer", "consultative-transfer", "transfer-abandoned")
COLUMNS = (
    ("join", "drop", "hold", "unhold", "mute", "unmute"),
    ("keydown", "keyup"),
    *((kind,) for kind in (*TRANSFERS, CONTRIBUTORS)),
)
# M must be present, O optional, SN should not, X must not.
TABLE = """
type             M   M   M   M   M   M   M
time             M   M   M   M   M   M   M
sessions         M   M   M   M   M   M   X
party            M   M   M   M   M   M   X
dialog           SN  SN  SN  SN  SN  SN  M
channel          X   X   X   X   X   X   M
contributors     X   X   X   X   X   X   O
button           X   M   X   X   X   X   X
transferee       X   X   M   M   M   M   X
transfer_target  X   X   M   M   M   O   X
consultation     X   X   M   X   M   O   X
target_session   X   X   X   M   M   X   X
"""
CELLS = {
    kind: {name: cells[column] for name, *cells in map(str.split, TABLE.strip().splitlines())}
    for column, kinds in enumerate(COLUMNS)
    for kind in kinds
}
GOOD_VALUES = {"time": START, "sessions": 0, "party": 1, "dialog": 0, "channel": 0, "contributors": 1, "button": "5"}
GOOD_VALUES |= {"transferee": 0, "transfer_target": 2, "consultation": 2, "target_session": 1}

# The plainest vector of each type, and the valid ones that add an optional parameter.
EVENTS: dict[str, Case] = {}
PRESENT: dict[tuple[str, str], Case] = {}


def _base(kind: str) -> Case:
    values = GOOD_VALUES | {"type": kind}
    event = {name: values[name] for name, cell in CELLS[kind].items() if cell == "M"}
    twin = EXTERNAL if kind == CONTRIBUTORS else THREE_SESSIONS if kind in TRANSFERS else SESSION
    return twin.valid(f"event.type.{kind}", f"An event of type {kind}", put("/events", [event]), at=f"{AT}/type")


def _cell(kind: str, name: str, cell: str) -> None:
    base, pointer = EVENTS[kind], f"{AT}/{name}"
    if cell == "M":
        base.invalid(
            f"table.{kind}.{name}.absent", f"event.{name}.required", f"Type {kind} without {name}", drop(pointer)
        )
        return
    id, summary = f"table.{kind}.{name}.present", f"Type {kind} with {name}"
    # The smaller bases have no third party and no second session to point at.
    out_of_reach = kind not in TRANSFERS and name in ("transfer_target", "consultation", "target_session")
    edit = put(pointer, 0 if out_of_reach else GOOD_VALUES[name])
    if cell == "O":
        PRESENT[kind, name] = base.valid(id, summary, edit)
    elif cell == "SN":
        recorded = put("/dialog", [EXTERNAL_DIALOG]), put("/sessions/0/dialog", [0])
        base.warning(id, f"event.{name}.discouraged", summary, edit, *recorded)
    else:
        base.invalid(id, f"event.{name}.forbidden", summary, edit)


for kinds in COLUMNS:
    for kind in kinds:
        EVENTS[kind] = _base(kind)
        for name, cell in CELLS[kind].items():
            # Without `type`, the events of one column are all the same.
            if name != "type" or kind == kinds[0]:
                _cell(kind, name, cell)
