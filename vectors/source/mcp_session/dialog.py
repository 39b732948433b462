"""The token, the dialog and the session in its body."""

import json

from vectors.source.case import Also
from vectors.source.core04.bases import START
from vectors.source.edits import drop, put
from vectors.source.extension_parts import REDACT, Members, Part, declare, externalise
from vectors.source.mcp_session.bases import BASE, DIALOG, PLAIN, SESSION, SESSION_DIALOG, TOKEN, Inner

# Sections 5.1 and 5.3. Without the token, core has its own objections to the type and to JSON in a string.
PLAIN.valid("mcp.token.unused", "The token without any data", declare(TOKEN))
BASE.valid("mcp.token.among-others", "The token between two others", declare("example_z", TOKEN, "example_a"))
unlisted: Also = [
    ("dialog.type.enum", "warning", f"{DIALOG}/type"),
    ("dialog.mediatype.enum", "warning", f"{DIALOG}/mediatype"),
    ("content.body.serialised", "warning", f"{DIALOG}/body"),
]
BASE.warning(
    "mcp.token.other", "mcp.token.listed", "Only another extension is named", declare("example"), also=unlisted
)
PLAIN.note("mcp.token.misspelt", "mcp.token.spelling", "A hyphen", declare("mcp-session"), at="/extensions/0")
BASE.invalid(
    "mcp.token.critical", "mcp.token.critical", "The token in critical", put("/critical", [TOKEN]), at="/critical/0"
)

# Sections 6.3 to 6.5.
BODY = f"{DIALOG}/body"
dialog = Part(BASE, DIALOG, "mcp.dialog")
dialog.absent("start", "parties", "mediatype")
unencoded = BASE.invalid(
    "mcp.dialog.encoding.absent", "content.encoding.required", "No encoding", drop(f"{DIALOG}/encoding")
)
unencoded.section = "6.4"
dialog.fault("parties", "single", "type", "One party without an array", 0)
dialog.fault("mediatype", "json", "syntax", "The plain media type of JSON", "application/json")
dialog.valid(
    "mediatype", "version", "The one parameter of the media type", f"{SESSION_DIALOG['mediatype']};version=2025-06-18"
)
dialog.fault("encoding", "none", "enum", "JSON as plain text", "none")
for name, value in (("duration", 42), ("originator", 1), ("application", "example")):
    dialog.valid(name, "present", f"With {name}", value)
BASE.invalid("mcp.body.value", "mcp.body.string", "The session as an object, and not in a string", put(BODY, SESSION))
BASE.invalid("mcp.body.array", "mcp.body.object", "The session inside an array", put(BODY, json.dumps([SESSION])))
BASE.invalid("mcp.body.words", "mcp.body.object", "A string that holds no JSON", put(BODY, "See the file"))
BASE.valid("mcp.body.external", "The session at a URL", *externalise(DIALOG))
BASE.valid(
    "mcp.body.redacted", "A body removed by redaction", drop(BODY), drop(f"{DIALOG}/encoding"), REDACT, expect="either"
)

# Sections 3.2, 3.3, 8.2 and 8.3. The members of `context` and of an artifact are only shown, so a fault is a warning.
body = Inner(BASE, DIALOG, "", "mcp.body")
body.required("session_id", "protocol_version", "client", "messages")
body.valid("protocol_version", "unknown", "A version that nobody knows", "next")
body.valid("further", "present", "A member that the draft does not name", "blue")
body.inside("client", "mcp.client").required("name", "version")
ROOT = {"uri": "file:///srv/orders", "name": "Orders"}
CONTEXT: Members = {
    "system_prompt_hash": f"sha256:{'5a' * 32}",
    "temperature": 0.5,
    "max_tokens": 2000,
    "tools_available": ["find_order"],
    "roots": [ROOT],
}
configured = body.valid("context", "present", "With context", CONTEXT)
configured.typed("context")
context = configured.inside("context", "mcp.context", "warning")
context.typed(*CONTEXT)
for slug, summary, value in (
    ("core", "A hash as core writes it", "sha256-WlpaWg"),
    ("upper", "Hex digits in upper case", "sha256:5A5A"),
):
    context.fault("system_prompt_hash", slug, "syntax", summary, value, "error")
root = context.inside("roots/0", "mcp.root")
root.required("uri")
root.typed("name")
root.fault("uri", "https", "form", "A root that is no file", "https://orders.invalid/")
ARTIFACT = {
    "id": "a1",
    "type": "document",
    "title": "Receipt",
    "created_at": START,
    "content_hash": f"sha256:{'5a' * 32}",
}
produced = body.valid("artifacts", "present", "With artifacts", [ARTIFACT])
produced.typed("artifacts")
artifact = produced.inside("artifacts/0", "mcp.artifact", "warning")
artifact.typed("id", "content_hash")
artifact.fault("content_hash", "core", "syntax", "A hash as core writes it", "sha256-WlpaWg", "error")

# Section 8.4.
first = body.inside("messages/0", "mcp.message")
first.required("id", "party", "timestamp", "content")
first.absent("role")
first.absent("to", severity="warning")
first.typed("to")
first.valid("to", "array", "Two addressees", [0, 1])
first.fault("party", "dangling", "range", "A sender that does not exist", 2)
first.fault("to", "dangling", "range", "An addressee that does not exist", 2)
for role in ("assistant", "system", "tool"):
    first.valid("role", role, f"{role} as the role", role)
first.fault("role", "other", "enum", "A party's type for the role", "llm")
first.valid("timestamp", "offset", "An offset and a fraction", "2025-03-04T05:00:00.25-05:00")
first.fault("timestamp", "no-offset", "form", "A local time", START.removesuffix("Z"), "warning")
first.fault("timestamp", "words", "syntax", "A date in words", "4 March 2025")

# Section 8.5 shows each block, and demands no member of any.
block = first.inside("content/0", "mcp.block", "warning")
block.required("type")
block.typed("text")
SOURCE = {"type": "base64", "media_type": "text/plain", "data": "T3JkZXIgMTc="}
BLOCKS: dict[str, Members] = {
    "tool_use": {"id": "t1", "name": "find_order", "input": {"order": 17}},
    "tool_call": {"id": "t1", "name": "find_order", "input": {"order": 17}},
    "tool_result": {"tool_use_id": "t1", "content": "Shipped", "is_error": False, "duration_ms": 80},
    "file": {"source": SOURCE},
    "image": {"source": SOURCE | {"media_type": "image/png"}},
    "prompt_request": {"content": {"name": "apology", "arguments": {"tone": "warm"}}},
    "resource_request": {"content": {"uri": "file:///srv/orders/17"}},
    "root_updated": {"content": {"roots": [ROOT]}},
    "sampling_request": {"content": {"messages": [], "maxTokens": 100}},
    # Whatever the members of an unknown block are called, they are not the draft's.
    "example_chart": {"text": [2, 0, 1], "id": 7},
}
blocks = {
    name: first.valid("content", name, f"A block of the type {name}", [{"type": name} | members]).inside(
        "content/0", "mcp.block", "warning"
    )
    for name, members in BLOCKS.items()
}
blocks["tool_call"].typed("id", "name", "input")
blocks["tool_call"].absent("id", severity="error")
blocks["tool_result"].typed("tool_use_id", "is_error", "duration_ms")
blocks["file"].typed("source")
