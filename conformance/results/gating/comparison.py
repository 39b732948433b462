"""What changed between two runs. docs/baselines.md describes the JSON."""

import hashlib

from msgspec import Struct

from conformance.results.gating.changes import Changes, changes_since
from conformance.results.gating.past import RunPast
from conformance.results.log import Run
from conformance.results.view import views_of
from conformance.util.errors import SetupError
from conformance.vectors.derived import RECEIVED

FORMAT = "vcon-conformance-comparison"
VERSION = 1


class Comparison(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    regressed: bool
    implementations: list[Changes]
    implementations_added: list[str]
    implementations_removed: list[str]
    # By draft.
    vectors_added: dict[str, list[str]]
    vectors_removed: dict[str, list[str]]
    vectors_changed: dict[str, list[str]]


def compare(old: Run, new: Run) -> Comparison:
    before, after = ({view.claims.name: view for view in views_of([run])} for run in (old, new))
    if len(before) == len(after) == 1:
        # Two runs of one implementation each are compared even under different names.
        before = dict(zip(after, before.values(), strict=True))
    if before.keys().isdisjoint(after):
        raise SetupError(f"the runs share no implementation: one has {', '.join(before)} and one {', '.join(after)}")
    old_vectors, new_vectors = _vectors(old), _vectors(new)
    changed = {key for key in old_vectors & new_vectors if _content(old, key) != _content(new, key)}
    pairs = [(RunPast(before[name], changed), after[name]) for name in after if name in before]
    are_received = all(view.claims.received for view in (*before.values(), *after.values()))
    if not are_received and all(
        past.statuses.keys().isdisjoint(each.test for each in view.results) for past, view in pairs
    ):
        raise SetupError("the runs share no vector in any operation, so there is nothing to compare")
    implementations = [changes_since(*pair) for pair in pairs]
    return Comparison(
        regressed=any(each.regressed for each in implementations),
        implementations=implementations,
        implementations_added=sorted(after.keys() - before.keys()),
        implementations_removed=sorted(before.keys() - after.keys()),
        vectors_added=_by_draft(new_vectors - old_vectors),
        vectors_removed=_by_draft(old_vectors - new_vectors),
        vectors_changed=_by_draft(changed),
    )


def _vectors(run: Run) -> set[tuple[str, str]]:
    return {
        (result.draft, result.vector)
        for result in run.results
        if not result.control and not result.vector.startswith(RECEIVED)
    }


def _content(run: Run, key: tuple[str, str]) -> tuple[object, ...]:
    sent = run.inputs[key]
    return (
        sent.digest or hashlib.sha256(sent.data).hexdigest(),
        sent.vector.recipe,
        sent.vector.expect,
        sent.vector.severity,
        sent.vector.arguments,
        sent.vector.facts,
    )


def _by_draft(keys: set[tuple[str, str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for draft, vector in sorted(keys):
        grouped.setdefault(draft, []).append(vector)
    return grouped
