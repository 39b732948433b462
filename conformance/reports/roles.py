"""Verdicts by role, in the words that every format shares."""

from collections.abc import Iterable, Iterator

from conformance.drafts.derived_rules import listing
from conformance.results.roles import RoleSummary
from conformance.results.view import View
from conformance.util.text import counted

_VERBS = {"earned": "conforms as", "failed": "fails as", "incomplete": "is incomplete as"}


def roles_in_words(roles: Iterable[RoleSummary]) -> str:
    """Such as "conforms as store and reader, fails as writer", for the roles of one draft."""
    roles = list(roles)
    named = {verdict: [each.role for each in roles if each.verdict == verdict] for verdict in _VERBS}
    return (
        "; ".join(f"{_VERBS[verdict]} {listing(names, 'and')}" for verdict, names in named.items() if names)
        or "claims no role"
    )


def verdict_in_words(view: View, draft: str | None = None) -> str:
    """The verdict on what was claimed. Nothing conforms as such: without an error, it names the roles earned."""
    if view.verdict(draft) != "conforms":
        return view.verdict(draft)
    if received := view.claims.received:
        return f"has no error in {counted(received.sound, 'document')}, and earns no role"
    if view.is_only_own:
        kept, given = view.own.kept, view.own.given
        share = "all of your vCons" if kept == given else f"{kept:,} of your {counted(given, 'vCon')}"
        return "has no error" if draft else f"kept {share} whole"
    earned = view.has_earned(draft)
    return f"conforms as {listing(earned, 'and')}" if earned else "earns no role"


def detection_in_words(view: View, draft: str) -> str:
    found = next((each for each in view.detections if each.draft == draft), None)
    return f"; detects {found.detected:,} of {found.checks:,} checks" if found else ""


def standing_in_words(view: View, draft: str) -> str:
    """Its roles on a draft. Of an extension that it does not claim, whether it keeps the data."""
    if draft not in view.unclaimed_extensions:
        roles = [each for each in view.roles if each.draft == draft]
        return roles_in_words(roles) if roles else "has no role to earn"
    rows = [row for row in view.operations if row.draft == draft and row.verdict != "not claimed"]
    if any(gap.kind != "data-added" for gap in view.gaps_in(draft)):
        return "not claimed; does not keep all of its data"
    if kept := [row.operation for row in rows if row.passed and not row.inconclusive]:
        return f"not claimed; keeps its data in {listing(kept, 'and')}"
    return "not claimed; its data was not judged, as even a vCon without it fails"


def role_lines(view: View) -> Iterator[str]:
    """A line for each draft on which roles were tested."""
    for draft in () if view.is_only_own else view.tested_drafts:
        yield f"{draft}: {standing_in_words(view, draft)}{detection_in_words(view, draft)}"
