"""What each draft demands: the format description, the rules and the catalogue of requirements."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from conformance.drafts.draft import Draft
from conformance.util.errors import SetupError
from conformance.util.text import quote

DEFAULT_DRAFT = "core-04"
# Without a choice of draft, a document with this label is judged by this one.
NEWER_SYNTAX, NEWER_DRAFT = "0.5.0", "core-05"
# Imported on first use, so that one revision does not pay for the others at start-up.
MODULES = {
    "core-05": "core05",
    "core-04": "core04",
    "core-03": "core03",
    "core-02": "core02",
    "0.3.0": "syntax030",
    "0.0.2": "syntax002",
    "0.0.1": "syntax001",
}
DRAFT_NAMES = tuple(MODULES)


@cache
def find_revision(name: str) -> Draft | None:
    if module := MODULES.get(name.lower().removeprefix("draft-ietf-vcon-vcon-")):
        draft: Draft = import_module(f"{__name__}.revisions.{module}").DRAFT
        return draft
    return None


def get_revision(name: str = DEFAULT_DRAFT, others: Iterable[str] = ()) -> Draft:
    """A revision of core. `others` are further names that the error for an unknown one offers."""
    if draft := find_revision(name):
        return draft
    hint = "; 0.4.0 is the label of core-02 to core-04" if name == "0.4.0" else ""
    hint = f"; {NEWER_SYNTAX} is the label of {NEWER_DRAFT}" if name == NEWER_SYNTAX else hint
    raise SetupError(f"unknown draft {quote(name)}{hint}; the drafts are {', '.join((*DRAFT_NAMES, *others))}")
