"""The token, the agent as a party, and the attachments that it makes."""

from vectors.source.agent_session.bases import AGENT, BASE, IDENTITY, PLAIN, TOKEN
from vectors.source.core04.bases import base64url
from vectors.source.edits import drop, put
from vectors.source.extension_parts import (
    ATTACHED,
    JSON_ATTACHMENT,
    Part,
    critical_vector,
    declare,
    finding,
    token_vectors,
    undeclared_fault,
)

party = Part(BASE, "/parties/1", "agent.party")
identity = party.inside("meta/agent_session", "agent.identity")

undeclared = token_vectors(PLAIN, BASE, "agent", TOKEN, "agent-session")
undeclared_fault(undeclared, "agent", "agent.identity.provider.required", drop(f"{identity.pointer}/provider"))
critical_vector(BASE, "agent", TOKEN)

party.required("role")
party.fault("role", "assistant", "enum", "A role other than agent", "assistant")
PLAIN.valid("agent.party.role.alone", "An agent that has no meta", put("/parties/1/role", "agent"), declare(TOKEN))
BASE.valid("agent.party.role.human", "A role for the human too", put("/parties/0/role", "customer"))
BASE.valid(
    "agent.party.meta.further-member", "More in meta than the agent's identity", put("/parties/1/meta/team", "blue")
)
HELPER = AGENT | {"uuid": "helper-18", "meta": {"agent_session": IDENTITY | {"model_id": "helper-mini"}}}
two = BASE.valid("agent.party.two", "An agent and its sub-agent", put("/parties/2", HELPER), at="/parties/2/meta")
two.valid("agent.dialog.joint", "A reply by two agents", put("/dialog/0/parties", [1, 2, 0]), section="5")

party.inside("meta", "agent.meta").typed("agent_session")
identity.required("model_id", "provider")
identity.absent("recording_agent", check="recommended", severity="warning")
identity.typed("recording_agent")
identity.optional("environment", {"cwd": "/srv/shop", "vcs_branch": "trunk", "vcs_commit": "5c1e07d"})

CHANGE = JSON_ATTACHMENT | {
    "purpose": "agent_file_change",
    "party": 1,
    "body": {"path": "cart.py", "operation": "edit"},
}
for purpose, rule, body in (
    ("agent_file_change", "agent.change.party", CHANGE["body"]),
    ("agent_artifact", "agent.artifact.party", {"table": "orders", "row": 17}),
    ("agent_environment", "agent.artifact.party", {"files": ["cart.py", "tax.py", "api.py"]}),
):
    id = f"agent.attachment.{purpose}"
    made = BASE.valid(id, f"An attachment under {purpose}", put(ATTACHED, CHANGE | {"purpose": purpose, "body": body}))
    by_human = put(f"{ATTACHED}/party", 0)
    finding(
        made, "error" if "change" in purpose else "warning", f"{id}.human", rule, "The human as its party", by_human
    )

# A COSE_Sign1 with empty headers, a detached payload and an empty signature, so no reader has to take it.
COSE = {"mediatype": "application/cose", "encoding": "base64url", "body": base64url(bytes.fromhex("d28440a0f640"))}
for purpose in ("scitt_receipt", "agent_trace_cose_sign1"):
    envelope = JSON_ATTACHMENT | COSE | {"purpose": purpose}
    BASE.valid(
        f"agent.attachment.{purpose}",
        f"An attachment under {purpose}",
        put(ATTACHED, envelope),
        section="8",
        expect="either",
    )
