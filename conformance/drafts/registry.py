"""The known revisions of the core draft. A description is loaded on first use, to keep start-up short."""

import os
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from conformance.drafts import revisions
from conformance.drafts.draft import Draft
from conformance.drafts.model import ObjectType
from conformance.drafts.revision import Revision

if TYPE_CHECKING:
    from conformance.drafts.changes import ChangeFile

_FOLDER = os.path.dirname(revisions.__file__)


@cache
def all_revisions() -> tuple[Revision, ...]:
    """Every built-in revision, newest first."""
    known = {revision.name: revision for revision in revisions.DESCRIBED}
    modules = {revision.module for revision in revisions.DESCRIBED}
    for stem, ending in sorted(map(os.path.splitext, os.listdir(_FOLDER))):
        if ending == ".toml" and stem not in modules:
            file = built_in_changes(stem)
            known[file.name] = replace(known[file.base].followed_by(file.name, file.syntax), changes=file.changes)
    return tuple(sorted(known.values(), key=lambda each: -len(list(each.lineage()))))


def revision_names() -> tuple[str, ...]:
    """The name of every built-in revision, newest first."""
    return tuple(revision.name for revision in all_revisions())


def labelled(label: object) -> tuple[Revision, ...]:
    """The built-in revisions whose documents have this `vcon`, newest first."""
    return tuple([revision for revision in all_revisions() if revision.syntax == label])


@cache
def built_in_changes(stem: str) -> "ChangeFile":
    # The imports in this module are late because core-04 needs none of them.
    from conformance.drafts.change_files import from_table, parse_changes

    if table := _tables().get(stem):
        return from_table(msgspec.json.decode(table))
    with open(path := os.path.join(_FOLDER, f"{stem}.toml"), "rb") as file:
        return parse_changes(file.read(), path)


@cache
def _tables() -> dict[str, msgspec.Raw]:
    """The files of changes as JSON, which is quicker to read. `python -m vectors.source` writes that."""
    with open(os.path.join(_FOLDER, "tables.json"), "rb") as file:
        return msgspec.json.decode(file.read(), type=dict[str, msgspec.Raw])


@cache
def objects_of(revision: Revision) -> Mapping[str, ObjectType]:
    """A revision's objects, which are much quicker to load than its whole description."""
    if revision is revisions.CORE_04 or not revision.module:
        return description(revision).objects
    from conformance.drafts.deltas import ObjectEditor, each_change, renumbering

    file = built_in_changes(revision.module)
    base = next(each for each in revisions.DESCRIBED if each.name == file.base)
    editor = ObjectEditor(objects_of(base), revision, renumbering(file.changes), base is not revision.parent)
    each_change(file.changes, editor.make)
    return editor.in_use()


def sections_of(revision: Revision) -> dict[str, str]:
    """Where a fully described revision has those sections of its base that have moved."""
    from conformance.drafts.deltas import renumbering

    return renumbering(built_in_changes(revision.module or "").changes)


@cache
def description(revision: Revision) -> Draft:
    if revision.module:
        draft: Draft = import_module(f"{revisions.__name__}.{revision.module}").DRAFT
        return draft
    from conformance.drafts.small import describe_small

    assert revision.parent
    return describe_small(description(revision.parent), revision, description(revisions.CORE_04))
