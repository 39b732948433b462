"""The known revisions of the core draft. A description is loaded on first use, to keep start-up short."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from conformance.drafts.draft import Draft
from conformance.drafts.revision import Revision
from conformance.drafts.revisions import DESCRIBED
from conformance.util.errors import SetupError

_PACKAGE = "conformance.drafts.revisions"
_REGISTERED: list[Revision] = []


@cache
def all_revisions() -> tuple[Revision, ...]:
    """Every revision, newest first."""
    described = {revision.module for revision in DESCRIBED}
    files = sorted(name for folder in import_module(_PACKAGE).__path__ for name in os.listdir(folder))
    modules = (name.removesuffix(".py") for name in files if name.startswith("core") and name.endswith(".py"))
    small = (import_module(f"{_PACKAGE}.{module}").REVISION for module in modules if module not in described)
    return tuple(sorted((*DESCRIBED, *small, *_REGISTERED), key=lambda each: -len(list(each.lineage()))))


def revision_names() -> tuple[str, ...]:
    """The name of every revision, newest first."""
    return tuple(revision.name for revision in all_revisions())


def labelled(label: object) -> tuple[Revision, ...]:
    """The revisions whose documents have this `vcon`, newest first."""
    return tuple([revision for revision in all_revisions() if revision.syntax == label])


@contextmanager
def registered(revision: Revision) -> Iterator[Draft]:
    """Makes a revision known in this process for the length of a `with` block, and gives its description."""
    if revision.name in revision_names():
        raise SetupError(f"there is a revision {revision.name} already")
    if revision.name != revision.name.lower():
        raise SetupError(f"write the name of the revision {revision.name} in lower case")
    draft = description(revision)
    _REGISTERED.append(revision)
    all_revisions.cache_clear()
    try:
        yield draft
    finally:
        _REGISTERED.remove(revision)
        all_revisions.cache_clear()


@cache
def description(revision: Revision) -> Draft:
    if revision.module:
        draft: Draft = import_module(f"{_PACKAGE}.{revision.module}").DRAFT
        return draft
    # Imported here because only a small revision needs it.
    from conformance.drafts.deltas import with_changes

    if revision.parent is None:
        raise SetupError(f"the revision {revision.name} has neither a description nor a parent")
    return with_changes(description(revision.parent), revision)
