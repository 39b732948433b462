"""Recording a lawful basis."""

from vectors.source.core04.bases import START, TEXT_DIALOG
from vectors.source.edits import put
from vectors.source.extension_parts import ATTACHED
from vectors.source.extension_tasks import Tasks
from vectors.source.lawful_basis.bases import ORIGINS, PLAIN, TOKEN, basis, grant
from vectors.source.lawful_basis.body import GRANTS, PROOF, REGISTRY

tasks = Tasks(TOKEN, "lb", ATTACHED, "5.1")
first = tasks.first(
    ORIGINS, PLAIN, "Record consent", {"party": 0, "dialog": 0, "start": START, "body": basis(grant())["body"]}
)
tasks.further(
    first,
    "indices",
    "A basis for the second party and dialog",
    put("/dialog/1", TEXT_DIALOG | {"body": "I agree"}),
    party=1,
    dialog=1,
)
for name, section, summary, element in (
    ("contract", "5.2.1", "A basis other than consent", basis(grant(), lawful_basis="contract")),
    ("endless", "5.2.1", "A basis without an end", basis(grant(), expiration=None)),
    ("denial", "5.2.3", "Two grants and a denial", basis(*GRANTS)),
    ("conditions", "5.2.3", "A grant with conditions", basis(grant() | {"conditions": ["staff only", "no resale"]})),
    (
        "terms",
        "5.2.2",
        "Terms and an interval",
        basis(grant(), terms_of_service="https://shop.invalid/terms", status_interval="30d"),
    ),
    ("registry", "5.2.2", "A registry", basis(grant(), registry=REGISTRY)),
    ("proof", "5.2.4", "A proof", basis(grant(), proof_mechanisms=[PROOF])),
):
    tasks.further(first, name, summary, section=section, body=element["body"])
