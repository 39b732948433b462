"""The page of `explain` on a role: what it takes, and what an implementation still lacks for it."""

from collections import defaultdict
from collections.abc import Iterator

from conformance.operations import Role
from conformance.reports.style import Style
from conformance.results.roles import required_vectors, role_operations
from conformance.results.view import View
from conformance.util.text import counted

DUTIES: dict[Role, str] = {
    "reader": "takes every clearly valid vCon, and answers questions about it rightly",
    "writer": "writes every scenario as a valid and faithful vCon",
    "processor": "loads a vCon, adds one thing and saves it with all else intact",
    "store": "gives back what it was given",
    "signer": "writes the signed form",
    "verifier": "opens the signed form, and takes no forgery",
    "encrypter": "writes the encrypted form",
    "decrypter": "opens the encrypted form, and takes no forgery",
    "redactor": "removes what was asked, and keeps the rules on the two versions",
    "validator": "refuses no valid document, and misses no invalid one",
}
# More reasons than this are counted and not listed.
_MOST_REASONS = 20


def role_page(role: Role, draft: str, style: Style) -> Iterator[str]:
    operation = role_operations()[role]
    required = required_vectors(draft, operation)
    yield from style.wrap(f"The role {role} is earned by an implementation that {DUTIES[role]}.", "bold")
    yield from style.wrap(f"On {draft} it takes {counted(len(required), 'vector')} in {operation}.")


def standing_in(view: View, role: Role, style: Style) -> Iterator[str]:
    """The verdict on each draft, and the needed vectors that did not pass, by what became of them."""
    operation = role_operations()[role]
    for each in (each for each in view.roles if each.role == role and each.draft in view.tested_drafts):
        passed = "" if each.verdict == "not claimed" else f", with {each.passed:,} of {each.required:,} passed"
        yield from ("", *style.wrap(f"{view.label} on {each.draft}: {each.verdict}{passed}", "bold"))
        if passed:
            reasons = sorted(_reasons(view, each.draft, operation).items(), key=lambda item: (-len(item[1]), item[0]))
            for reason, vectors in reasons[:_MOST_REASONS]:
                yield from style.wrap(f"  {len(vectors):,} {reason}", indent=4, most=2)
                yield style.fit(f"    such as {', '.join(vectors[:3])}", "dim")
            if rest := reasons[_MOST_REASONS:]:
                yield style(f"  {sum(len(vectors) for _, vectors in rest):,} for {counted(len(rest), 'other reason')}")


def _reasons(view: View, draft: str, operation: str) -> dict[str, list[str]]:
    results = {each.vector: each for each in view.results if (each.draft, each.operation) == (draft, operation)}
    titles = {gap.id: gap.message for gap in view.gaps}
    reasons = defaultdict(list)
    for vector in sorted(required_vectors(draft, operation)):
        if not (result := results.get(vector)):
            reasons["not run"].append(vector)
        elif result.status != "passed":
            cause = next((f"{titles[gap.id]} ({gap.id})" for gap in view.gaps_of(result)), result.message)
            reasons[": ".join(filter(None, (result.status.replace("-", " "), cause)))].append(vector)
    return reasons
