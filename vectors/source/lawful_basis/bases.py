"""The plainest lawful basis."""

from vectors.source.case import Case
from vectors.source.core04.bases import START
from vectors.source.edits import put
from vectors.source.extension_parts import ATTACHED, JSON_ATTACHMENT, Members, Part, declare, scaffold

TOKEN = "lawful_basis"
# Decades from any present, so that no clock changes a verdict.
FUTURE, PAST, LONG_AGO = "2095-03-04T10:00:00Z", "1995-03-04T10:00:00Z", "1990-03-04T10:00:00Z"


def grant(purpose: str = "recording", granted: bool = True, at: str = START) -> Members:
    return {"purpose": purpose, "granted": granted, "granted_at": at}


def basis(*grants: Members, expiration: str | None = FUTURE, **members: object) -> Members:
    body = {"lawful_basis": "consent", "expiration": expiration, "purpose_grants": list(grants)}
    return JSON_ATTACHMENT | {"purpose": TOKEN, "body": body | members}


ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "lb.plain", attachments=[JSON_ATTACHMENT])
BASE = PLAIN.valid("lb.base", "Consent to recording", put(ATTACHED, basis(grant())), declare(TOKEN))
BODY = Part(BASE, f"{ATTACHED}/body", "lb.body")
