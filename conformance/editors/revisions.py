"""Naming a revision of core."""

from conformance.drafts.draft import Draft
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.util.errors import SetupError


def revision(name: str) -> Draft:
    draft = get_draft(name)
    if draft.extension:
        raise SetupError(f"{draft.name} is an extension; name a revision of core: {', '.join(revision_names())}")
    return draft
