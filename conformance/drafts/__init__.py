"""What each draft demands: the format description, the rules and the catalogue of requirements."""

import os
from collections.abc import Iterable
from functools import lru_cache

from conformance.drafts.draft import Draft
from conformance.drafts.proposals import is_path, proposed, read_proposal
from conformance.drafts.registry import all_revisions, description, labelled, revision_names
from conformance.drafts.revision import Revision
from conformance.util.errors import SetupError
from conformance.util.text import quote

# What a command or a call uses when the user names no draft.
DEFAULT_DRAFT = "core-04"


def find_revision(name: str | os.PathLike[str]) -> Draft | None:
    """A revision by its name, or by the path of its file of changes. Raises SetupError for a mistake in such a file."""
    if not isinstance(name, str) or is_path(name):
        return read_proposal(os.fspath(name))
    short = name.lower().removeprefix("draft-ietf-vcon-vcon-")
    for revision in all_revisions():
        if revision.name == short:
            return description(revision)
    return proposed(name.lower())


def get_revision(name: str = DEFAULT_DRAFT, others: Iterable[str] = ()) -> Draft:
    """A revision of core. `others` are further names that the error for an unknown one offers."""
    if draft := find_revision(name):
        return draft
    sharing = " to ".join(dict.fromkeys(each.name for each in (*labelled(name)[-1:], *labelled(name)[:1])))
    hint = f"; {name} is the label of {sharing}" if sharing else ""
    if os.path.isfile(name):
        hint = f"; if that is a file of changes, write ./{name}"
    known = ", ".join((*revision_names(), *others))
    raise SetupError(f"unknown draft {quote(name)}{hint}; the drafts are {known}, or a .toml file of changes")


def draft_for_label(label: object) -> Draft:
    """What judges a document when the user names no draft: the default, unless the label is a later one."""
    return _draft_for_label(label if type(label) is str else None, all_revisions())


@lru_cache(maxsize=64)
def _draft_for_label(label: str | None, known: tuple[Revision, ...]) -> Draft:
    default = get_revision()
    later = (each for each in known if each.syntax == label and default.revision.is_older_than(each))
    return description(next(later, default.revision))


def later_drafts() -> list[Draft]:
    """The revisions with a later label than the default's, newest first. A document's label can pick any of them."""
    default = get_revision().revision
    return [description(revision) for revision in all_revisions() if default.is_older_than(revision)]
