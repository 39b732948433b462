"""Taking vectors over from another revision, where the rule that they show is the same."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace

from vectors.source.case import Case
from vectors.source.edits import serialise
from vectors.source.folders import cases_of


def share(draft: str, origins: list[Case], translate: Callable[[Case], bool]) -> dict[str, Case]:
    """Copy a draft's vectors into `origins` and return the copies by id, for new vectors to start from.

    `translate` adjusts a copy in place: its document, pointer, findings, section and fields. It returns False for a
    vector that does not carry over, which also leaves out those made from it and those that refer to it.
    """
    shared: dict[str, Case] = {}
    for source in list(cases_of(draft)):
        if source.twin and source.twin.id not in shared:
            continue
        twin = shared[source.twin.id] if source.twin else None
        case = replace(
            source, document=copy.deepcopy(source.document), twin=twin, fields=dict(source.fields), children=[]
        )
        if translate(case):
            if not isinstance(case.document, bytes):
                case.data = serialise(case.document, case.rewrites)
            (twin.children if twin else origins).append(case)
            shared[case.id] = case
    while orphans := [case for case in shared.values() if not shared.keys() >= set(_references(case))]:
        for case in orphans:
            siblings = case.twin.children if case.twin else origins
            siblings[:] = [sibling for sibling in siblings if sibling is not case]
            for descendant in case.family():
                shared.pop(descendant.id, None)
    return shared


def _references(case: Case) -> Iterable[str]:
    return (case.fields[name] for name in ("inner", "prior") if case.fields.get(name))
