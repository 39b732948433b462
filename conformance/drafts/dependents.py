"""Which parameters the rules across parameters read, so that a change to one never leaves such a rule half working.

Each table gives the rules by their ids. A rule that only asks whether its own parameter is there needs no entry.
"""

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


def needing_type_of(parameter: str) -> list[str]:
    """The rules that cannot be checked once the parameter takes values of another type."""
    return _naming(parameter, _VALUES, _VALUES_IF_THERE)


def needing(parameter: str) -> list[str]:
    """The rules that cannot be checked once the parameter is gone."""
    return _naming(parameter, _VALUES, _PRESENCE)


def _naming(parameter: str, *tables: dict[str, str]) -> list[str]:
    return [rule for table in tables for rule, parameters in table.items() if parameter in parameters.split()]
