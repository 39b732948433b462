"""The token and the attachment around the body."""

from vectors.source.core04.bases import TEXT_DIALOG
from vectors.source.edits import drop, put, rename
from vectors.source.extension_parts import (
    ATTACHED,
    JSON_ATTACHMENT,
    body_vectors,
    critical_vector,
    inline_json_vectors,
    token_vectors,
    undeclared_fault,
)
from vectors.source.lawful_basis.bases import BASE, BODY, PLAIN, TOKEN, basis, grant

undeclared = token_vectors(PLAIN, BASE, "lb", TOKEN, "lawful-basis")
undeclared_fault(undeclared, "lb", "lb.body.expiration.required", drop(f"{BODY.pointer}/expiration"))
critical_vector(BASE, "lb", TOKEN)
body_vectors(BASE, ATTACHED, "lb.body", "purpose_grants")
inline_json_vectors(BASE, ATTACHED, "lb.body")

BASE.valid("lb.attachment.party.second", "The basis of the second party", put(f"{ATTACHED}/party", 1))
BASE.valid(
    "lb.attachment.dialog.second",
    "The basis of the second dialog",
    put(f"{ATTACHED}/dialog", 1),
    put("/dialog/1", TEXT_DIALOG | {"body": "Goodbye"}),
)
second = BASE.valid(
    "lb.attachment.two",
    "A basis for each party",
    put("/attachments/2", basis(grant("analysis"), lawful_basis="contract") | {"party": 1}),
)
second.invalid(
    "lb.attachment.two.faulty",
    "lb.body.lawful_basis.enum",
    "A fault in the second basis only",
    put("/attachments/2/body/lawful_basis", "habit"),
)
BASE.valid(
    "lb.attachment.first",
    "A basis before another attachment",
    put("/attachments/0", basis(grant())),
    put(ATTACHED, JSON_ATTACHMENT),
)

for name in ("party", "dialog", "start"):
    BASE.invalid(
        f"lb.attachment.{name}.absent", f"attachment.{name}.required", f"No {name}", drop(f"{ATTACHED}/{name}")
    ).section = "5.1"
for name in ("party", "dialog"):
    BASE.invalid(
        f"lb.attachment.{name}.dangling",
        f"attachment.{name}.range",
        f"A {name} that does not exist",
        put(f"{ATTACHED}/{name}", 2),
    ).section = "6.3"
# With no dialog to point at, the ordinary attachment has to go.
alone = (drop("/dialog"), drop("/attachments/0"))
at = "/attachments/0/dialog"
summary = "0 for the dialog in a vCon that has none"
BASE.warning("lb.attachment.dialog.none-applies", "attachment.dialog.range", summary, *alone, at=at).section = "6.3"
summary = "No dialog index in a vCon that has no dialog"
BASE.invalid(
    "lb.attachment.dialog.none-applies.absent", "lb.attachment.dialog.required", summary, *alone, drop(at), at=at
)
BASE.warning(
    "lb.attachment.purpose.legacy",
    "lb.attachment.purpose.legacy",
    "type for purpose, as in revision -01",
    rename(f"{ATTACHED}/purpose", "type"),
)
