"""Naming a revision of core."""

from conformance.drafts import DRAFT_NAMES
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import get_draft
from conformance.util.errors import SetupError


def revision(name: str) -> Draft:
    draft = get_draft(name)
    if draft.extension:
        raise SetupError(f"{draft.name} is an extension; name a revision of core: {', '.join(DRAFT_NAMES)}")
    return draft
