"""The token and the six parameters."""

from vectors.source.contact_center.bases import BASE, ORIGINS, PLAIN, TOKEN
from vectors.source.core04.bases import INCOMPLETE_DIALOG, RECORDING_DIALOG, TEXT_DIALOG
from vectors.source.edits import drop, put
from vectors.source.extension_parts import REDACT, Part, conversation, declare, token_vectors, undeclared_fault

undeclared = token_vectors(PLAIN, BASE, "cc", TOKEN, "cc")
undeclared_fault(undeclared, "cc", "cc.party.role.type", put("/parties/1/role", 17))
BASE.warning(
    "cc.token.critical", "cc.token.critical", "The token in critical", put("/critical", [TOKEN]), at="/critical/0"
)

party = Part(BASE, "/parties/1", "cc.party")
party.typed("role")
party.listed("role", "customer", "supervisor", "sme", "thirdparty")
party.valid("role", "own", "A role off the list, which the draft allows", "Floor walker")
party.fault("role", "array", "type", "Two roles", ["agent", "supervisor"])
BASE.valid("cc.party.role.both", "A role for each party", put("/parties/0/role", "customer"))

LABELS = {"campaign": "spring-renewals", "interaction_type": "chat", "interaction_id": "0017", "skill": "billing"}
parts = {}
for pointer, owner, members in (
    ("/parties/0", "cc.party", {"contact_list": "lapsed-2025"}),
    ("/dialog/0", "cc.dialog", LABELS),
):
    for name, value in members.items():
        case = PLAIN.valid(f"{owner}.{name}.present", f"With {name}", put(f"{pointer}/{name}", value), declare(TOKEN))
        parts[name] = Part(case, pointer, owner)
        parts[name].typed(name)

parts["skill"].fault(
    "skill", "array", "array", "An array, as the draft's schema has it", ["billing", "spanish"], "warning"
)
parts["campaign"].fault("campaign", "object", "type", "The campaign's data in place of its label", {"id": 17})
parts["campaign"].case.warning(
    "cc.token.absent.dialog", "cc.token.listed", "A dialog's parameter without the token", drop("/extensions")
)
parts["campaign"].case.valid(
    "cc.dialog.redacted",
    "A campaign on a dialog whose content is redacted",
    drop("/dialog/0/body"),
    drop("/dialog/0/encoding"),
    REDACT,
    at="/dialog/0/campaign",
    expect="either",
)
parts["interaction_id"].case.valid(
    "cc.dialog.interaction_id.shared",
    "Two dialogs of one interaction",
    put("/dialog/1", TEXT_DIALOG | {"body": "Goodbye", "interaction_id": LABELS["interaction_id"]}),
    at="/dialog/1/interaction_id",
)
for dialog in (RECORDING_DIALOG, INCOMPLETE_DIALOG):
    parts["campaign"].case.valid(
        f"cc.dialog.campaign.{dialog['type']}",
        f"A campaign on a dialog of the type {dialog['type']}",
        put("/dialog/0", dialog | {"campaign": LABELS["campaign"]}),
        at="/dialog/0/campaign",
    )
BASE.note(
    "cc.dialog.interaction", "parameter.unknown", "interaction for interaction_id", put("/dialog/0/interaction", "0017")
).section = "3.2.3"

conversation(
    ORIGINS,
    "cc",
    "A support call with every parameter",
    declare(TOKEN),
    put("/parties/0/role", "customer"),
    put("/parties/0/contact_list", "lapsed-2025"),
    put("/parties/1/role", "agent"),
    *(put(f"/dialog/0/{name}", value) for name, value in (LABELS | {"interaction_type": "call"}).items()),
)
