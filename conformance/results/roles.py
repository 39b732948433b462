"""The verdict on each role, and how many of the validator's checks were made. docs/roles.md gives the rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from conformance.extensions.discovery import known_draft
from conformance.judge.grading import is_binding
from conformance.operations import OPERATIONS, ROLES, Role
from conformance.results.log import Implementation, Result, Run
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set, is_made_from_changes

RoleVerdict = Literal["earned", "failed", "incomplete", "not claimed"]
# Offering the operation is no claim to this role, as the draft obliges nobody to check a document.
CLAIMED_BY_NAME: Role = "validator"


class RoleSummary(Struct, frozen=True):
    role: Role
    draft: str
    verdict: RoleVerdict
    # How many vectors the role needs, and how many of those passed.
    required: int
    passed: int


class Detection(Struct, frozen=True):
    """Of the rules that an invalid vector breaks, how many the implementation refuses every such vector for."""

    draft: str
    detected: int
    checks: int


def role_operations() -> dict[Role, str]:
    """The operation that earns each role."""
    earning = {each.role: name for name, each in OPERATIONS.items() if each.earns_role}
    return {role: earning[role] for role in ROLES if role in earning}


def _counts_for(operation: str, vector: Vector) -> bool:
    """Whether a vector can decide a role. One that a claim in `forms` brings cannot, or claiming less would pay."""
    return not vector.optional and (not OPERATIONS[operation].takes_any_form or vector.forms == ("unsigned",))


@cache
def required_vectors(draft: str, operation: str) -> frozenset[str]:
    # The few vectors of a file of changes show too little for any role.
    if is_made_from_changes(golden_set(draft).draft):
        return frozenset()
    vectors = (each for each in golden_set(draft).vectors.values() if is_binding(operation, each))
    binding = (each for each in vectors if each.expect in ("accept", "reject", "refuse") and each.severity == "error")
    return frozenset(each.id for each in binding if _counts_for(operation, each))


def role_summaries(run: Run, claims: Implementation, draft: str, results: Sequence[Result]) -> Iterator[RoleSummary]:
    """Each role on one draft, given all results on that. An extension has only the roles that it has vectors for."""
    described = known_draft(draft)
    for role, operation in role_operations().items() if described else ():
        required = required_vectors(draft, operation)
        if described and described.extension and not required:
            continue
        own = [
            each
            for each in results
            if each.operation == operation and _counts_for(operation, run.input_of(each).vector)
        ]
        passed = sum(each.vector in required and each.status == "passed" for each in own)
        verdict: RoleVerdict = "earned" if required and passed == len(required) else "incomplete"
        if (
            draft not in claims.drafts
            or operation not in claims.operations
            or (role == CLAIMED_BY_NAME and role not in claims.roles)
        ):
            verdict = "not claimed"
        elif any(each.status == "failed" for each in own):
            verdict = "failed"
        yield RoleSummary(role, draft, verdict, len(required), passed)


def detection(run: Run, draft: str, results: Sequence[Result]) -> Detection | None:
    """None if the implementation gave no verdict on this draft. Checks that it does not claim count as not made."""
    operation = role_operations()[CLAIMED_BY_NAME]
    own = [each for each in results if each.operation == operation and not each.control]
    statuses: dict[str, set[str]] = defaultdict(set)
    for result in own:
        vector = run.input_of(result).vector
        if vector.expect == "reject" and vector.rule and _counts_for(operation, vector):
            statuses[vector.rule].add(result.status)
    detected = sum("passed" in each and each <= {"passed", "inconclusive", "unscored"} for each in statuses.values())
    is_offered = any(each.outcome for each in own)
    return Detection(draft, detected, len(statuses)) if is_offered and statuses else None
