"""The vectors of a small revision: for each change, documents that keep it and documents that break it.

Each is a vector of the base that is carried over, with at most one edit. Its expected result follows from the change.
The validator only vetoes a document in which the edit also breaks a rule about something else.
"""

from collections.abc import Iterator, Mapping, Sequence

from conformance.drafts.changes import AlterObject, Delta, ParameterDelta, RenameParameter, SetSeverity
from conformance.drafts.draft import Draft
from conformance.vectors.changed.making import ChangeVector, VectorMaker
from conformance.vectors.changed.parameters import of_emptiness, of_label, of_parameter
from conformance.vectors.changed.rules import of_rule
from conformance.vectors.manifest import Vector

# The vector that differs from the base's plainest only by the label and by what has become mandatory.
PLAINEST = "change.plainest"


def change_vectors(draft: Draft, vectors: Mapping[str, Vector], data: Mapping[str, bytes]) -> Iterator[ChangeVector]:
    """`vectors` and `data` are the golden set of the draft's fully described ancestor."""
    changes, severities = draft.revision.changes, {}
    subjects: dict[str, list[Delta]] = {}
    for position, change in enumerate(changes):
        if isinstance(change, SetSeverity):
            subject, _, check = change.rule.rpartition(".")
            severities[f"{_last_name(subject, changes[position:])}.{check}"] = change.severity
        elif isinstance(change, ParameterDelta):
            subjects.setdefault(_last_name(change.parameter, changes[position:]), []).append(change)
    maker = VectorMaker(draft, vectors, data, severities)
    yield from of_label(maker)
    for subject, own in subjects.items():
        owner, _, name = subject.partition(".")
        if owner in draft.objects and subject != "vcon.vcon":
            yield from of_parameter(maker, draft.objects[owner], name, own)
    for change in changes:
        if isinstance(change, AlterObject) and change.may_be_empty is not None and change.object in draft.objects:
            yield from of_emptiness(maker, draft.objects[change.object])
    for rule, severity in severities.items():
        # A later change can have taken the rule away.
        if severity == "off" or rule in draft.rules:
            yield from of_rule(maker, rule)


def _last_name(parameter: str, later: Sequence[Delta]) -> str:
    for change in later:
        if isinstance(change, RenameParameter) and change.parameter == parameter:
            parameter = f"{parameter.partition('.')[0]}.{change.to}"
    return parameter
