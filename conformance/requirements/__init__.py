"""What each draft demands: the format description, the rules and the catalogue of requirements."""

from functools import cache
from importlib import import_module

from conformance.errors import SetupError
from conformance.requirements.draft import Draft

DEFAULT_DRAFT = "core-04"
# Imported on first use, so that one revision does not pay for the others at start-up.
MODULES = {"core-04": "core04"}
DRAFT_NAMES = tuple(MODULES)


@cache
def get_draft(name: str = DEFAULT_DRAFT) -> Draft:
    module = MODULES.get(name.lower())
    if module is None:
        raise SetupError(f"unknown draft {name!r}; the drafts are {', '.join(DRAFT_NAMES)}")
    draft: Draft = import_module(f"{__name__}.{module}").DRAFT
    return draft
