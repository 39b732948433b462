"""The steps of a migration: one for each revision that a document can be brought to."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from conformance.drafts.revision import Revision
from conformance.drafts.revisions import CORE_04, CORE_05, SYNTAX_002
from conformance.migration.assumptions import assume_attachments, assume_timezone
from conformance.migration.content import HOLDERS, upgrade_to_002
from conformance.migration.editor import Journey, Node
from conformance.migration.to_core04 import upgrade_to_core04
from conformance.migration.to_core05 import upgrade_to_core05
from conformance.migration.usages import follow_advice


class MigrationStep(NamedTuple):
    # The parameters that lead to some objects, joined by slashes, with those objects' old and new names.
    renames: tuple[tuple[str, Mapping[str, str]], ...]
    # Whatever takes more than a new name. It runs after the renames.
    convert: Callable[[Node, Journey], None] | None = None


# The revisions between these have no step of their own, and are no targets.
_STEPS = {
    SYNTAX_002: MigrationStep(tuple((array, {"mimetype": "mediatype"}) for array in HOLDERS), upgrade_to_002),
    CORE_04: MigrationStep(
        (
            ("", {"appended": "amended"}),
            ("attachments", {"type": "purpose"}),
            ("dialog", {"transfer-target": "transfer_target", "target-dialog": "target_dialog"}),
            ("dialog/party_history", {"dtmf": "button"}),
        ),
        upgrade_to_core04,
    ),
    CORE_05: MigrationStep((("", {"redacted": "redacted_from", "amended": "amended_from"}),), upgrade_to_core05),
}


def step_to(revision: Revision) -> MigrationStep | None:
    return _STEPS.get(revision)


def take_steps(root: Node, journey: Journey) -> None:
    """Takes every step up to the target, whatever the label says, since documents mix old and new."""
    steps = _steps_up_to(journey.target.revision)
    # The steps look for the arrays and the names of extensions, so those are put right first.
    follow_advice(root, journey.target, only_root=True)
    for position, (revision, step) in enumerate(steps, 1):
        for path, names in step.renames:
            nodes = [node for node in _nodes_at(root, path) if not node.members.keys().isdisjoint(names)]
            for node, (old, new) in product(nodes, names.items()):
                if old in node.members and not _is_reused(node, old, revision, journey):
                    final = _final_name(path, new, [later for _, later in steps[position:]])
                    node.rename(old, final if final in node.members else new)
        if step.convert:
            step.convert(root, journey)
    # The step to core-04 has done this for its own objects, before later steps derived anything from them.
    if steps[-1][1].convert is not upgrade_to_core04:
        follow_advice(root, journey.target)
        assume_timezone(root, journey.target, journey.zone)
    assume_attachments(root, journey)


@cache
def _steps_up_to(target: Revision) -> list[tuple[Revision, MigrationStep]]:
    return [(revision, step) for revision in reversed(list(target.lineage())) if (step := step_to(revision))]


def _nodes_at(root: Node, path: str) -> list[Node]:
    nodes = [root]
    for name in filter(None, path.split("/")):
        nodes = [child for node in nodes if name in node.members for child in node.children(name)]
    return nodes


def _final_name(path: str, name: str, steps: list[MigrationStep]) -> str:
    """What further steps make of a name. A document that was migrated before can have that one already."""
    for names in (names for step in steps for other, names in step.renames if other == path):
        name = names.get(name, name)
    return name


def _is_reused(node: Node, name: str, renamed_in: Revision, journey: Journey) -> bool:
    """Whether an old name has a new meaning in the target, and the document is recent enough to mean that."""
    parameter = journey.target.locate(node.pointer(name)).parameter if journey.is_from(renamed_in) else None
    return parameter is not None and parameter.name == name
