"""A file of changes taken apart, so that an implementation's trouble with one change is not put down to another."""

from collections.abc import Collection
from typing import NamedTuple

from conformance.drafts import get_revision
from conformance.drafts.change_files import ChangeMistake
from conformance.drafts.changes import (
    AddObject,
    AddParameter,
    AlterObject,
    ChangeFile,
    Delta,
    RemoveParameter,
    RenameParameter,
    RenumberSection,
    RetypeParameter,
    SetPresence,
    SetSeverity,
    subject_of,
    title_of,
)
from conformance.drafts.draft import Draft, within
from conformance.drafts.notation import squashed
from conformance.drafts.proposals import describe_file, propose
from conformance.drafts.registry import all_revisions
from conformance.drafts.revision import Revision
from conformance.util.errors import SetupError
from conformance.vectors.changed import PLAINEST
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set


class ChangePart(NamedTuple):
    """The changes to one parameter, one new object or one rule, or else the new label."""

    title: str
    # Of the base with only these changes.
    vectors: VectorSet
    # The valid ones that show the new shape. A change that only makes a rule stricter has none.
    shapes: list[Vector]


def nearest_to(base: Draft, claimed: Collection[str]) -> Revision | None:
    """The claimed revision that is most like the base: itself, or else the closest, and first one with its label."""
    revisions = all_revisions()
    return min(
        (each for each in revisions if each.name in claimed),
        key=lambda each: (each.syntax != base.syntax, abs(revisions.index(each) - revisions.index(base.revision))),
        default=None,
    )


def moved_to(draft: Draft, base: str) -> tuple[Draft, list[str]]:
    """The same changes made to another revision, and the titles of those that do not apply to it."""
    if base == draft.claimed_as:
        return draft, []
    label = draft.syntax if draft.syntax != get_revision(draft.claimed_as).syntax else None
    changes, unfit = [each for each in draft.revision.changes if not isinstance(each, RenumberSection)], list[str]()
    while True:
        try:
            return describe_file(ChangeFile(draft.name, base, label, tuple(changes))), unfit
        except ChangeMistake as mistake:
            unfit.append(title_of(changes.pop(mistake.number - 1)))


def parts_of(draft: Draft) -> list[ChangePart]:
    changes, base = draft.revision.changes, draft.claimed_as
    parts = []
    for number, (names, group) in enumerate(_groups(changes), 1):
        name = f"{draft.name[:70]}.{number}"
        try:
            vectors = golden_set(propose(ChangeFile(name, base, None, tuple(group))))
        except SetupError:
            # These changes rest on others, as taking a type off a list does on removing what points at it.
            vectors = golden_set(propose(ChangeFile(name, base, None, changes)))
        shapes = [each for each in vectors.vectors.values() if _is_new_shape(each, names, group)]
        parts.append(
            ChangePart(title_of(group[0]) + (f" and {len(group) - 1} more" if group[1:] else ""), vectors, shapes)
        )
    if draft.syntax != draft.revision.described.syntax:
        vectors = golden_set(propose(ChangeFile(f"{draft.name[:70]}.label", base, draft.syntax)))
        parts.append(ChangePart(f"the label {draft.syntax}", vectors, [vectors.vectors[PLAINEST]]))
    return parts


def _groups(changes: tuple[Delta, ...]) -> list[tuple[set[str], list[Delta]]]:
    """The changes that name the same parameters or new objects, with those names, in the order of the file."""
    added = {squashed(each.object): each.object for each in changes if isinstance(each, AddObject)}
    groups: list[tuple[set[str], list[int]]] = []
    for position, change in enumerate(changes):
        if isinstance(change, RenumberSection):
            continue
        subject = subject_of(change)
        owner = subject.partition(".")[0]
        names = {subject, *[owner] * (owner in added.values())}
        if isinstance(change, RenameParameter):
            names.add(f"{owner}.{change.to}")
        elif isinstance(change, AddParameter | RetypeParameter):
            names |= {name for written, name in added.items() if written in squashed(change.type)}
            names |= {f"vcon.{change.index}"} & {subject_of(each) for each in changes}
        elif isinstance(change, SetSeverity):
            names.add(subject.rpartition(".")[0])
        joined = [group for group in groups if group[0] & names]
        groups = [group for group in groups if not group[0] & names]
        positions = sorted([position, *(each for _, earlier in joined for each in earlier)])
        groups.append((names.union(*(earlier for earlier, _ in joined)), positions))
    return [(names, [changes[each] for each in positions]) for names, positions in sorted(groups, key=lambda g: g[1])]


def _is_new_shape(vector: Vector, names: set[str], group: list[Delta]) -> bool:
    subject = vector.id.removeprefix("change.")
    if subject.startswith("rule."):
        is_own = any(within(subject, f"rule.{name}") for name in names)
        return is_own and bool(vector.valid and vector.twin)
    # A document without the parameter is new only where its presence changes.
    is_old = subject.endswith(".absent") and not any(
        isinstance(each, RemoveParameter | SetPresence | AlterObject) for each in group
    )
    return vector.expect == "accept" and not is_old and any(within(subject, name.lower()) for name in names)
