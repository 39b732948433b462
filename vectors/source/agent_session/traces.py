"""The analysis that holds a trace."""

from vectors.source.agent_session.bases import (
    AGENT,
    BASE,
    CONSENT,
    ORIGINS,
    RECORD,
    SCHEMA,
    SESSION,
    TOKEN,
    TRACE,
    TRACED,
)
from vectors.source.agent_session.parties import CHANGE
from vectors.source.core04.bases import TEXT_DIALOG, base64url
from vectors.source.edits import drop, put
from vectors.source.extension_parts import (
    ANALYSED,
    ATTACHED,
    Part,
    body_vectors,
    conversation,
    declare,
    inline_json_vectors,
)
from vectors.source.lawful_basis import bases as lawful

body_vectors(TRACED, ANALYSED, "agent.record", "id", "warning")
inline_json_vectors(TRACED, ANALYSED, "agent.record")
TRACED.warning("agent.token.absent.trace", "agent.token.listed", "A trace without the token", declare(lawful.TOKEN))

trace = Part(TRACED, ANALYSED, "agent.trace")
trace.absent("dialog", "product", "schema")
TRACED.invalid(
    "agent.trace.vendor.absent", "analysis.vendor.required", "No vendor", drop(f"{ANALYSED}/vendor")
).section = "6.1"
trace.fault("dialog", "index", "array", "One index without an array", 0, "warning")
trace.fault("vendor", "other", "mirror", "A vendor that is no agent's provider", "other", "warning")
trace.fault("product", "other", "mirror", "A product that is no agent's model", "helper-1", "warning")
trace.fault("schema", "other", "url", "The URL of another schema", "https://shop.invalid/trace", "warning")
trace.valid("schema", "versioned", "The URL of one revision", f"{SCHEMA}00/")
TRACED.valid(
    "agent.trace.dialog.several",
    "A trace of three turns",
    put(f"{ANALYSED}/dialog", [1, 2, 0]),
    *(put(f"/dialog/{n}", TEXT_DIALOG | {"body": f"Turn {n}"}) for n in (1, 2)),
)
TRACED.valid(
    "agent.trace.two",
    "A session split into two traces",
    put("/analysis/2", TRACE | {"body": RECORD | {"id": "record-18"}}),
    section="6.2",
)

uncovered = "agent.trace.lawful_basis"
BASE.note(f"{uncovered}.absent", uncovered, "A trace and no lawful basis", put(ANALYSED, TRACE))
TRACED.note(
    f"{uncovered}.partial",
    uncovered,
    "A basis for recording only",
    drop(f"{ATTACHED}/body/purpose_grants/1"),
    at=ANALYSED,
)


def cbor(value: object) -> bytes:
    """Enough for strings, arrays and maps of fewer than 24 items."""
    if isinstance(value, dict):
        return bytes([0xA0 + len(value)]) + b"".join(cbor(part) for member in value.items() for part in member)
    if isinstance(value, list):
        return bytes([0x80 + len(value)]) + b"".join(map(cbor, value))
    return bytes([0x60 + len(str(value))]) + str(value).encode()


MARK = put(f"{ANALYSED}/schema", f"{SCHEMA}?encoding=cbor")
binary = TRACED.valid(
    "agent.trace.cbor",
    "The record in CBOR",
    put(f"{ANALYSED}/encoding", "base64url"),
    put(f"{ANALYSED}/body", base64url(cbor(RECORD))),
    put(f"{ANALYSED}/mediatype", "application/cbor"),
    MARK,
    section="6.3",
    expect="either",
)
binary.warning(
    "agent.trace.cbor.unmarked",
    "agent.trace.schema.cbor",
    "CBOR, and a schema that does not say so",
    put(f"{ANALYSED}/schema", SCHEMA),
)
TRACED.warning("agent.trace.cbor.json", "agent.trace.schema.cbor", "JSON, and a schema that says CBOR", MARK)
TRACED.warning(
    "agent.trace.encoding.jwe",
    "agent.trace.encoding.jwe",
    "An encoding that the extension allows and core forbids",
    put(f"{ANALYSED}/encoding", "jwe"),
    put(
        f"{ANALYSED}/body",
        ".".join(map(base64url, (b'{"alg":"dir","enc":"A256GCM"}', b"", bytes(12), b"trace", bytes(16)))),
    ),
    expect="contested",
)

ENTRIES = [
    {"type": "user", "id": "e1", "content": "Replace order 17."},
    {
        "type": "assistant",
        "id": "e2",
        "parent-id": "e1",
        "content": "A new one leaves today.",
        "token-usage": {"input": 120, "output": 30, "total": 150},
        "children": [
            {"type": "reasoning", "content": "The photo shows damage."},
            {"type": "tool-call", "call-id": "c1", "name": "reship", "input": {"order": 17}},
            {"type": "tool-result", "call-id": "c1", "output": {"shipped": True}, "is-error": False},
        ],
    },
]
conversation(
    ORIGINS,
    "agent",
    "A support call that an agent handles with a tool",
    put("/parties/1", AGENT),
    declare(TOKEN, lawful.TOKEN),
    attachments=[CONSENT, CHANGE],
    analysis=[TRACE | {"body": RECORD | {"session": SESSION | {"entries": ENTRIES}}}],
)
