"""The written rules that core-05 adds, reweighs or drops."""

from msgspec.structs import replace

from conformance.drafts.draft import renumber
from conformance.drafts.model import RULED, Rule, Severity
from conformance.drafts.revisions import core04
from conformance.drafts.revisions.core05.outline import SECTIONS

GONE = (
    *("party_history.*", "dialog.recordings.*", "dialog.recording_set.*", "dialog.transfer.*"),
    *("dialog.consultation.*", "dialog.originator.*", "attachment.dialog.*", "date.zero-fraction"),
    *("jws.protected.required", "jws.alg.placement", "jwe.*.placement"),
)


def _now(rule_id: str, severity: Severity, section: str | None = None) -> Rule:
    """A rule of core-04 with the severity and the section that it has here."""
    rule = core04.DRAFT.rules[rule_id].with_severity(severity)
    return replace(rule, section=section or renumber(rule.section, SECTIONS))


_REWEIGHED = (
    *(_now(rule, "error") for rule in ("vcon.critical.undeclared", "jws.header.repeated", "jwe.header.repeated")),
    *(_now(rule, RULED) for rule in ("session_id.uuid.syntax", "amended.uuid.required")),
    *(_now(rule, RULED, "5") for rule in ("redacted.placeholder.empty", "redacted.placeholder.null")),
    _now("redacted.index.shifted", "warning", "5"),
)

_SESSIONS_AND_EVENTS = (
    Rule("vcon.sessions.required", "4.1.10", "error", "A vCon with a dialog or an event must have a session."),
    Rule(
        "dialog.session.recommended", "4.2.7", "warning", "Each dialog other than `{}` should be listed by a session."
    ),
    Rule("session.originator.redundant", "4.2.4", "warning", "`originator` is for when the first party is not it."),
    Rule("event.sessions.single", "4.3.3", "error", "On a transfer event, `sessions` must be one index, not an array."),
    Rule("event.sessions.empty", "4.3.3", RULED, "`sessions` should list at least one session."),
    Rule("event.transfer.distinct", "4.3.1.3", "warning", "The calls of one transfer should be different sessions."),
    Rule("event.time.interval", "4.3.1.4", "warning", "A change of contributors should lie within its recording."),
    Rule("event.channel.range", "4.3.6", RULED, "`channel` must be below the recording's number of channels."),
    Rule("media.channel.range", "4.3.6", "error", "`channel` must be a channel of the media."),
    Rule(
        "event.target_session.forbidden",
        "4.3.1.5",
        "error",
        "`target_session` must be on no core event type but blind-transfer and consultative-transfer.",
    ),
    Rule("dialog.parties.single", "4.5.4", "warning", "A text or incomplete dialog should list only its sender."),
    Rule("attachment.scope.required", "4.6.4", "error", "An attachment must have `dialog`, `session` or both."),
    Rule("analysis.input.recommended", "4.7.2", "warning", "An analysis should point at what it was made from."),
    Rule("analysis.analysis.self", "4.7.5", "error", "An analysis must not name itself as its input."),
)

_REDACTION = (
    Rule("dialog.redacted_segments.forbidden", "4.5.1.4", "error", "An incomplete dialog has no `redacted_segments`."),
    Rule("redacted_segment.end.order", "4.5.12.1", RULED, "A segment should not end before it starts."),
    Rule("redacted_string.ref.repeated", "4.8.1", RULED, "Each `ref` should have one entry."),
    Rule("redacted_string.ref.unused", "4.8.1", "warning", "Each `ref` should occur as a marker in some string."),
    Rule("redacted_string.orig.present", "4.8.3", "note", "`orig` puts the redacted text back into a redacted vCon."),
    Rule(
        "vcon.redacted_from.recommended",
        "5",
        "warning",
        "A vCon with redacted strings or segments should have `redacted_from`.",
    ),
    Rule("redacted.string.listed", "4.1.16", "error", "Each marker that a redactor writes must have an entry."),
    Rule("redacted.dialog.kept", "5.1", "warning", "A redactor should remove a dialog's content, not the dialog."),
    Rule("redacted.string.masked", "5.4", "warning", "A redactor should write markers, not mask text in place."),
)

_EXTENSIONS = (
    Rule("vcon.extensions.required", "4.1.3", "error", "`extensions` must name each extension whose data appears."),
    Rule(
        "vcon.extensions.undefined", "4.1.3", "note", "An extension that is written for another syntax is not checked."
    ),
)

_SIGNED = (
    Rule("jwe.enc.shared", "6.3.1", "error", "`enc` must be in the protected header or in `unprotected`."),
    Rule("jws.protected.empty", "6.2.1", "error", "`protected` must be left out when the protected header is empty."),
    Rule("jws.alg.unprotected", "6.2.2", "warning", "`alg` should be in the protected header."),
)

RULES = (*_REWEIGHED, *_SESSIONS_AND_EVENTS, *_REDACTION, *_EXTENSIONS, *_SIGNED)
