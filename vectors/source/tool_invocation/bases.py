"""The plainest event of each kind. Each follows a core event, so that a change that hits both is core's business."""

from vectors.source.case import Case
from vectors.source.core04.bases import ATTACHMENT_OBJECT, START
from vectors.source.core05.bases import SESSION_OBJECT, TEXT
from vectors.source.edits import put
from vectors.source.extension_parts import Members, declare, scaffold

TOKEN = "tool-invocation"
EVENT = "/events/1"
SERVER = "https://orders.invalid/mcp"


def event(type: str, **members: object) -> Members:
    return {"type": type, "time": START, "sessions": 0, "party": 1, "operation_id": "op-17", "attempt": 1} | members


def carrying(type: str, body: object, **members: object) -> Members:
    return event(type, **members, mediatype="application/json", encoding="json", body=body)


CALL = carrying("tool-invocation", {"order": 17}, server=SERVER, tool="find_order")
RULING = {"decision": "allowed", "policy_life": "once", "operation": "tool-invocation", "server": SERVER}
ONCE = event("policy-decision", **RULING, tool="find_order")
STANDING = {name: value for name, value in ONCE.items() if name not in ("operation_id", "attempt")}
STANDING["policy_life"] = "standing"

ORIGINS: list[Case] = []
PLAIN = scaffold(
    ORIGINS,
    "tool.plain",
    TEXT,
    sessions=[SESSION_OBJECT | {"dialog": [0]}],
    events=[{"type": "join", "time": START, "sessions": 0, "party": 1}],
    attachments=[ATTACHMENT_OBJECT],
)
BASE = PLAIN.valid("tool.base", "A request that was sent to a tool", put(EVENT, CALL), declare(TOKEN), section="6.1")
