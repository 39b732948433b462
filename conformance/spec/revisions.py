"""Naming a revision of core."""

from conformance.errors import SetupError
from conformance.requirements import DRAFT_NAMES, get_draft
from conformance.requirements.draft import Draft


def revision(name: str) -> Draft:
    draft = get_draft(name)
    if draft.extension:
        raise SetupError(f"{draft.name} is an extension; name a revision of core: {', '.join(DRAFT_NAMES)}")
    return draft
