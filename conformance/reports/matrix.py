"""What the formats that show several implementations side by side have in common."""

from collections import Counter
from collections.abc import Sequence

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.catalogue import NO_CATALOGUE
from conformance.extensions.discovery import known_draft
from conformance.operations import OPERATIONS
from conformance.results.view import View

SELF_ASSESSED = "This is self-assessed by whoever ran the suite, and is no certificate."
NO_REQUIREMENTS = NO_CATALOGUE.format("This draft")


def lasting_name(view: View, views: Sequence[View]) -> str:
    """The name without the version, which would break a case's history, unless that is needed to tell two apart."""
    is_alone = sum(other.claims.name == view.claims.name for other in views) == 1
    return view.claims.name if is_alone else view.label


def drafts_of(views: Sequence[View]) -> list[str]:
    """The default draft comes first, and then those that most were tested on."""
    counts = Counter(draft for view in views for draft in view.drafts)
    return sorted(counts, key=lambda draft: (draft != DEFAULT_DRAFT, -counts[draft], draft))


def operations_of(views: Sequence[View], draft: str) -> list[str]:
    present = {row.operation for view in views for row in view.operations if row.draft == draft}
    return [operation for operation in OPERATIONS if operation in present]


def section_title(draft: str, section: str) -> str:
    known = known_draft(draft)
    return known.outline.get(section, "") if known else ""


def section_link(draft: str, section: str) -> str | None:
    """Link to a section only if this release knows it, so that no part of an address comes from a log."""
    known = known_draft(draft)
    return known.link(section) if known and section in known.outline else None
