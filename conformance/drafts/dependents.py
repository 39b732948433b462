"""What is built on each parameter, so that a change to one never leaves a check half working.

The tables give the parameters that each rule across parameters reads. A rule that only asks whether its own parameter
is there needs no entry.
"""

from collections.abc import Mapping

from conformance.drafts.model import ADDED, Choice, Index, Kind, Nested, Number, ObjectType, Parameter, Text, leaves
from conformance.drafts.notation import shapes

_PRIOR_UUIDS = {
    f"{owner}.uuid.{check}": f"{owner}.uuid"
    for owner in ("redacted", "amended")
    for check in ("syntax", "self", "prior")
}
_MEDIATYPES = [
    f"{owner}.{name}" for owner in ("dialog", "attachment", "analysis") for name in ("mediatype", "mimetype")
]
_VALUES = {
    "party_history.button.required": "party_history.event",
    "dialog.parties.null": "dialog.parties",
    "dialog.parties.single": "dialog.parties",
    "dialog.originator.redundant": "dialog.originator dialog.parties",
    "dialog.consultation.placeholder": "dialog.consultation",
    "dialog.recordings.empty": "dialog.recordings",
    "dialog.recordings.repeated": "dialog.recordings",
    "dialog.recordings.interval": "dialog.recordings dialog.start dialog.duration",
    "dialog.recordings.parties": "dialog.recordings dialog.parties",
    "dialog.recording_set.member": "dialog.recordings dialog.recording_set",
    "dialog.recording_set.recommended": "dialog.recordings",
    "dialog.session_id.shape": "dialog.session_id dialog.parties",
    "dialog.session_id.correlation": "dialog.session_id dialog.parties",
    "dialog.session.recommended": "session.dialog",
    "session_id.nil": "session_id.local session_id.remote",
    "session.originator.redundant": "session.originator session.parties",
    "event.sessions.single": "event.sessions",
    "event.sessions.empty": "event.sessions",
    "event.channel.range": "event.channel event.dialog dialog.parties",
    "event.time.interval": "event.time event.dialog dialog.start dialog.duration",
    "analysis.analysis.self": "analysis.analysis",
    "redacted_segment.end.order": "redacted_segment.start redacted_segment.end",
    "prior.created_at.changed": "vcon.created_at",
    "prior.updated_at.stale": "vcon.created_at vcon.updated_at",
    **{f"{owner}.mediatype.mismatch": f"{owner}.mediatype" for owner in ("dialog", "attachment", "analysis")},
    "media.channels": "dialog.parties",
    "media.duration": "dialog.duration",
    "media.channel.range": "event.channel event.dialog",
    "content.encoding.mismatch": " ".join(_MEDIATYPES),
    **{f"{name}.mismatch": name for name in _MEDIATYPES},
    **_PRIOR_UUIDS,
}
# These compare whichever of their parameters are there.
_VALUES_IF_THERE = {
    "dialog.transfer.distinct": "dialog.original dialog.consultation dialog.target_dialog",
    "event.transfer.distinct": "event.sessions event.consultation event.target_session",
}
_PRESENCE = {
    "party.validation.recommended": "party.name",
    "session_id.end.missing": "session_id.local session_id.remote",
    "attachment.scope.required": "attachment.dialog attachment.session",
    "analysis.input.recommended": "analysis.dialog analysis.sessions analysis.attachment analysis.analysis",
    "amended.reference.required": "amended.uuid",
    "vcon.redacted_from.recommended": "vcon.redacted_from",
}

# What the validator, the extensions and the other commands are built on. These keep their values' types.
FOUNDATIONS = frozenset(
    (
        *("body", "encoding", "url", "content_hash", "alg", "signature"),
        *("attachment.purpose", "analysis.type", "redacted_string.ref"),
    )
)

# For each sort of kind, those that hold all of its values, or that a check reads in the same way.
_WIDER: dict[type, tuple[object, ...]] = {Number: (Number(),), Text: (Text(), Choice), Choice: (Text(),)}


def has_to_keep_its_name(objects: Mapping[str, ObjectType], owner: ObjectType, parameter: Parameter) -> bool:
    """Whether more than the checks goes by the parameter's name, as the judge and the diff of documents do."""
    name = parameter.known_as or parameter.name
    if owner.name != "vcon":
        return name in ("body", "encoding") or (name == "type" and bool(owner.variants))
    kinds = (leaf for each in objects.values() for other in each.parameters.values() for leaf in leaves(other.kind))
    is_indexed = any(isinstance(leaf, Index) and leaf.array == parameter.name for leaf in kinds)
    return is_indexed or name in ("vcon", "uuid", "extensions", "dialog")


def has_to_stay(owner: ObjectType, parameter: Parameter, critical: str) -> bool:
    """Whether a parameter can neither go nor take values of another type."""
    name = parameter.known_as or parameter.name
    if owner.name == "vcon":
        holds_objects = any(isinstance(leaf, Nested) for leaf in leaves(parameter.kind))
        return name == critical or (holds_objects and not name.startswith(ADDED))
    return not FOUNDATIONS.isdisjoint((name, f"{owner.name}.{name}"))


def fits_into(kind: Kind, wider: Kind) -> bool:
    """Whether a check that reads values of the wider kind can read each value of this one."""

    def sort_of(leaf: Kind) -> object:
        return leaf.array if isinstance(leaf, Index) else Choice if isinstance(leaf, Choice) else leaf

    known = {(depth, sort_of(leaf)) for depth, leaf in shapes(wider)}
    return all(
        not known.isdisjoint((depth, each) for each in (sort_of(leaf), *_WIDER.get(type(leaf), ())))
        for depth, leaf in shapes(kind)
    )


def needing_type_of(parameter: str) -> list[str]:
    """The rules that cannot be checked once the parameter takes values of another type."""
    return _naming(parameter, _VALUES, _VALUES_IF_THERE)


def needing(parameter: str) -> list[str]:
    """The rules that cannot be checked once the parameter is gone."""
    return _naming(parameter, _VALUES, _PRESENCE)


def _naming(parameter: str, *tables: dict[str, str]) -> list[str]:
    return [rule for table in tables for rule, parameters in table.items() if parameter in parameters.split()]
