"""The record inside a trace. The draft pins no revision of its schema, so a fault is only a warning."""

from vectors.source.agent_session.bases import TRACED
from vectors.source.core04.bases import START
from vectors.source.edits import rename
from vectors.source.extension_parts import ANALYSED, Members, Part

record = Part(TRACED, f"{ANALYSED}/body", "agent.record", "warning")


def optional_map(part: Part, name: str, owner: str, members: Members) -> Part:
    """An optional map with just the members that it needs."""
    inner = part.optional(name, members).inside(name, f"agent.vac.{owner}")
    inner.required(*members)
    return inner


def time(part: Part, name: str) -> None:
    timed = part.valid(name, "present", f"With {name}", START)
    timed.valid(name, "epoch", "Milliseconds since 1970", 1741082400000)
    timed.fault(name, "boolean", "type", f"true for {name}", True)
    timed.fault(name, "words", "syntax", "A date in words", "4 March 2025")


record.required("version", "id", "session")
time(record, "created")
optional_map(record, "vcs", "vcs", {"type": "git"})
optional_map(record, "recording-agent", "recorder", {"name": "example-cli"})
as_in_draft = TRACED.valid(
    "agent.record.session-trace.present",
    "session-trace for session, as the draft's text has it",
    rename(f"{record.pointer}/session", "session-trace"),
    expect="either",
)
Part(as_in_draft, record.pointer, record.owner, "warning").typed("session-trace")

session = record.inside("session", "agent.vac.session")
session.required("session-id", "agent-meta", "entries")
time(session, "session-start")
time(session, "session-end")
environment = optional_map(session, "environment", "environment", {"working-dir": "/srv/shop"})
environment.optional("vcs", {"type": "git", "branch": "trunk"})
meta = session.inside("agent-meta", "agent.vac.meta")
meta.required("model-id", "model-provider")
meta.optional("models", ["helper-2", "helper-mini", "helper-1"])

entry = session.inside("entries/0", "agent.vac.entry")
entry.required("type")
entry.fault("type", "other", "enum", "A type off the list", "tool_call")
entry.optional("id", "e1")
time(entry, "timestamp")
KINDS: dict[str, Members] = {
    "assistant": {},
    "tool-call": {"name": "look_up", "input": {"order": 17}},
    "tool-result": {"output": "Shipped"},
    "reasoning": {"content": "The order is known."},
    "system-event": {"event-type": "restart"},
}
kinds = {}
for kind, members in KINDS.items():
    with_kind = session.valid("entries", kind, f"An entry of the type {kind}", [{"type": kind} | members])
    kinds[kind] = with_kind.inside("entries/0", entry.owner)
    kinds[kind].absent(*members)
session.valid(
    "entries", "several", "An entry of each type", [{"type": kind} | members for kind, members in KINDS.items()]
)
kinds["tool-call"].typed("name")
kinds["tool-call"].optional("call-id", "c1")
kinds["tool-result"].optional("is-error", False)
kinds["tool-result"].valid("output", "null", "A tool that returns null", None)
kinds["system-event"].typed("event-type")
parent = kinds["assistant"].optional("children", [{"type": "tool-call"} | KINDS["tool-call"]])
parent.case.warning(
    "agent.vac.entry.children.faulty",
    "agent.vac.entry.name.required",
    "A fault in a child entry",
    rename(f"{parent.pointer}/children/0/name", "tool"),
    at=f"{parent.pointer}/children/0/name",
)

USAGE = {"input": 120, "output": 30, "cached": 0, "reasoning": 10, "total": 160, "cost": 0.25}
usage = kinds["assistant"].optional("token-usage", USAGE).inside("token-usage", "agent.vac.usage")
usage.typed(*USAGE)
usage.fault("input", "negative", "type", "A negative count", -1)

FILES = [{"path": "cart.py", "conversations": [{"ranges": [{"start-line": 10, "end-line": 25}]}]}]
file = optional_map(record, "file-attribution", "attribution", {"files": FILES}).inside("files/0", "agent.vac.file")
file.required("path", "conversations")
talk = file.inside("conversations/0", "agent.vac.conversation")
talk.required("ranges")
talk.optional("related", [{"type": "ticket", "url": "https://shop.invalid/4711"}])
contributor = optional_map(talk, "contributor", "contributor", {"type": "ai"})
contributor.listed("type", "human", "mixed", "unknown")
contributor.fault("type", "other", "enum", "A type off the list", "agent")
lines = talk.inside("ranges/0", "agent.vac.range")
lines.required("start-line", "end-line")
lines.optional("contributor", {"type": "ai", "model-id": "helper-2"})
