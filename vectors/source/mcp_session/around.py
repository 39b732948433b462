"""The parties, analyses and attachments that go with a session."""

import json

from vectors.source.edits import drop, put
from vectors.source.extension_keeping import keeping_tasks
from vectors.source.extension_parts import ANALYSED, ATTACHED, JSON_ANALYSIS, JSON_ATTACHMENT, Members, Part
from vectors.source.mcp_session.bases import BASE, DIALOG, ORIGINS, PLAIN, SESSION, Inner, message

# Sections 7 and 13.4. These members are only shown, and an unknown type of party is no ground for a refusal.
AGENT: Members = {"party_type": "ai_agent", "provider": "example", "capabilities": ["text"]}
MODEL: Members = {"party_type": "llm", "model": "scribe", "model_version": "2"}
SERVER: Members = {
    "party_type": "mcp_server",
    "server_url": "https://orders.invalid/mcp",
    "protocol_version": "2025-06-18",
    "tools_provided": ["find_order"],
}
party = Part(BASE, "/parties/1", "mcp.party", "warning")
for described in (AGENT, MODEL, SERVER):
    meta = party.valid("meta", described["party_type"], f"A party of the type {described['party_type']}", described)
    meta.inside("meta", "mcp.meta").typed(*list(described)[1:])
meta.typed("meta")
meta.inside("meta", "mcp.meta").listed("party_type", "human", "automated_system")
meta.inside("meta", "mcp.meta").fault("party_type", "other", "enum", "A type off the list", "robot").expect = "accept"

# Sections 9 and 12.4. The bodies are only shown.
SUBJECT = {"message_index": 0, "identifier": f"sha256:{'5a' * 32}", "source_party": 1}
BODIES: dict[str, tuple[str, Members]] = {
    "summary": ("mcp_session_summary", {"summary": "An order was found", "tools_used": ["find_order"]}),
    "usage": ("mcp_tool_analysis", {"tools": [{"name": "find_order", "invocations": 1}]}),
    "subjects": ("mcp_third_party_subjects", {"subjects": [SUBJECT]}),
}
ANALYSES = {
    name: JSON_ANALYSIS | {"type": type, "dialog": [1], "body": json.dumps(body)}
    for name, (type, body) in BODIES.items()
}
inner = {}
for name, (type, body) in BODIES.items():
    owner, at = f"mcp.{name}", f"{ANALYSED}/body"
    case = BASE.valid(f"{owner}.base", f"An analysis of the type {type}", put(ANALYSED, ANALYSES[name]))
    case.warning(f"{owner}.value", f"{owner}.string", "The body as an object", put(at, body))
    case.warning(f"{owner}.words", f"{owner}.object", "A string that holds no JSON", put(at, "See the file"))
    inner[name] = Inner(case, ANALYSED, "", owner, "warning")
    inner[name].typed(*body)
inner["usage"].inside("tools/0", "mcp.tool").typed("name", "invocations")
subject = inner["subjects"].inside("subjects/0", "mcp.subject")
subject.typed(*SUBJECT)
subject.fault("source_party", "dangling", "range", "A source that does not exist", 2)

# Section 10. The draft marks the attachment by `type`, for which core-04 has `purpose`.
OUTPUT = JSON_ATTACHMENT | {"purpose": "mcp_artifact", "dialog": 1, "meta": {"message_index": 0}}
stored = BASE.valid("mcp.attachment.base", "An artifact that names its message", put(ATTACHED, OUTPUT))
stored.warning(
    "mcp.attachment.type",
    "parameter.legacy",
    "An artifact that is marked as the draft shows it",
    put(f"{ATTACHED}/type", "mcp_artifact"),
    drop(f"{ATTACHED}/purpose"),
).section = "10.1"
attachment = Part(stored, ATTACHED, "mcp.attachment", "warning")
attachment.absent("meta", check="recommended")
attachment.typed("meta")
link = Part(stored, f"{ATTACHED}/meta", "mcp.link")
link.typed("message_index")
link.fault("message_index", "negative", "range", "A position before the first", -1)
link.absent("message_index", check="recommended", severity="warning")

CALL = {"id": "t1", "name": "find_order", "input": {"order": 17}}
MESSAGES = [
    *SESSION["messages"],
    message(1, 2, 1, "assistant", {"type": "tool_use"} | CALL),
    message(2, 1, 3, "assistant", {"type": "tool_call"} | CALL),
    message(3, 3, 1, "tool", {"type": "tool_result", "tool_use_id": "t1", "content": {"ref": "attachment:1"}}),
    message(4, 2, 0, "assistant", {"type": "text", "text": "It has left the store."}),
]
whole = stored.valid(
    "mcp.conversation",
    "Four parties, the three hops of a tool's use, and its output in an attachment",
    put(f"{DIALOG}/body", json.dumps(SESSION | {"messages": MESSAGES})),
    put(f"{DIALOG}/parties", [0, 1, 2, 3]),
    put("/parties/1/meta", AGENT),
    put("/parties/2", {"name": "Scribe", "validation": "none", "meta": MODEL}),
    put("/parties/3", {"name": "Orders", "validation": "none", "meta": SERVER}),
    put(f"{ATTACHED}/meta", {"message_index": 3, "tool_result_id": "t1"}),
    put(ANALYSED, ANALYSES["summary"]),
)
output = Part(whole, f"{ATTACHED}/meta", "mcp.link")
output.typed("tool_result_id")
whole.invalid(
    "mcp.link.message_index.absent.output",
    "mcp.link.message_index.required",
    "A tool's output that does not name its message",
    drop(f"{ATTACHED}/meta/message_index"),
)
keeping_tasks(ORIGINS, "core-04", "mcp", PLAIN, base=BASE, conversation=whole)
