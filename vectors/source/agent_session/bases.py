"""The plainest agent, and the plainest trace."""

from vectors.source.case import Case
from vectors.source.edits import put
from vectors.source.extension_parts import (
    ANALYSED,
    ATTACHED,
    JSON_ANALYSIS,
    JSON_ATTACHMENT,
    Members,
    declare,
    scaffold,
)
from vectors.source.lawful_basis import bases as lawful

TOKEN = "agent_session"
SCHEMA = "https://datatracker.ietf.org/doc/draft-birkholz-verifiable-agent-conversations/"
IDENTITY = {"model_id": "helper-2", "provider": "example", "recording_agent": "example-cli/1.4"}
AGENT: Members = {"type": "bot", "uuid": "helper-17", "role": "agent", "meta": {"agent_session": IDENTITY}}
SESSION: Members = {
    "session-id": "run-17",
    "agent-meta": {"model-id": "helper-2", "model-provider": "example"},
    "entries": [{"type": "user", "content": "Hello"}],
}
RECORD: Members = {"version": "1.0", "id": "record-17", "session": SESSION}
CORE_ANALYSIS = JSON_ANALYSIS | {
    "type": "report",
    "dialog": [0],
    "vendor": "example",
    "product": "helper-2",
    "schema": "https://shop.invalid/report",
}
TRACE = CORE_ANALYSIS | {"type": "agent_trace", "schema": SCHEMA, "body": RECORD}
CONSENT = lawful.basis(lawful.grant("agent_session_recording"), lawful.grant("agent_session_analysis"))

ORIGINS: list[Case] = []
PLAIN = scaffold(
    ORIGINS,
    "agent.plain",
    parties=[{"tel": "+12025550100"}, {"type": "bot", "uuid": "helper-17"}],
    attachments=[JSON_ATTACHMENT],
    analysis=[CORE_ANALYSIS],
)
BASE = PLAIN.valid("agent.base", "An agent as a party", put("/parties/1", AGENT), declare(TOKEN), at="/parties/1/meta")
TRACED = BASE.valid(
    "agent.trace",
    "A trace of one entry, under a lawful basis",
    put(ANALYSED, TRACE),
    put(ATTACHED, CONSENT),
    declare(TOKEN, lawful.TOKEN),
)
