"""Why a migration leaves an error standing, and which options would mend it."""

from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from conformance.advice.suggesting import homes_of
from conformance.documents.findings import Finding
from conformance.migration.assumptions import ATTACHMENTS, TIMEZONE, attachment_values, local_time
from conformance.migration.editor import Journey, Node, Note
from conformance.migration.exact import plain
from conformance.migration.zones import NoInstant, with_offset
from conformance.util import base64url, pointers
from conformance.util.text import quote

# A reason, and the options that would remove it.
Reason = tuple[str, tuple[str, ...]]

_IN_A_BODY = "it is in the content of a body, which a migration never changes"
_NOT_BASE64 = "the body is not whole base64 in either alphabet, so its bytes are not known"
_SPACED = "the body can be plain words or base64 with spaces in it, and nothing says which"

# The reason for each rule. The first pattern that fits stands.
_REASONS = {
    "*.forbidden": "either this or the object's type is wrong, and removing it would lose a value",
    "vcon.uuid.required": "a uuid is the vCon's identity, which only its maker can give",
    "uuid.syntax": "a new uuid would break whatever refers to this vCon",
    "vcon.created_at.required": "no other date is sure to be the time when the vCon was made",
    "vcon.critical.unsupported": "that extension may redefine any parameter, so check the changes against its draft",
    "date.*": "no spelling that the migration knows makes one instant of it, and a day or a time is never guessed",
    "attachment.scope.required": "nothing says which of the vCon's own sessions the attachment belongs to",
    "dialog.session_id.type": "only an RFC 7989 header can be read as a session ID",
    "*hash.required": "only the file at the url can give its hash, and a migration fetches nothing",
    "hash.*": "it does not spell out a whole SHA-512 digest, and only the content could give one",
    "url.https": "only the owner of the file can say where it is served over HTTPS",
    "content.encoding.required": "the body and its media type do not settle the encoding",
    "*mediatype.required": "the body does not settle its media type, and a file name is not taken for proof",
    "*mediatype.*": "no media type is sure to be what was meant",
    "*.range": "nothing says which element was meant",
    "*.enum": "no value on the list is sure to mean the same",
    "*.required": "the source has no value under this name, and none is invented",
    "*.type": "no value of the right kind is sure to mean the same",
}
UNFORESEEN = "the migration knows no mend for it that is sure to keep the meaning"

_UNSTATED = {
    "start": "the attachment has no start, and {} would take the vCon's created_at",
    "party": "the attachment names no party, and {} would take the first",
    "dialog": "the attachment names none of several dialogs, and {} would take the first",
}
_NOTHING_TO_ASSUME = {
    "start": "the vCon has no created_at that names an instant and could stand in for it",
    "party": "the vCon has no party that could be named",
    "dialog": "the vCon has no dialog that could be named",
}


def explain(errors: list[Finding], root: Node, journey: Journey) -> list[Note]:
    """A note for each error of the migrated document."""
    is_needed = any(error.pointer.startswith("/attachments/") for error in errors)
    notes, of_attachments = [], _attachment_reasons(root, journey) if is_needed else {}
    holders = {at: pointers.resolve(root.members, at) for at in {pointers.holder(each.pointer) for each in errors}}
    for error in errors:
        if error.waived:
            notes.append(Note("waived", error.pointer, error.message, rule=error.rule))
        else:
            reason, options = _reason(error, holders[pointers.holder(error.pointer)], journey, of_attachments)
            message = f"{error.message}. Left as it is: {reason}"
            notes.append(Note("unresolved", error.pointer, message, rule=error.rule, options=options))
    return notes


def _reason(error: Finding, holder: Any, journey: Journey, of_attachments: dict[str, Reason]) -> Reason:
    at, _, name = error.pointer.rpartition("/")
    if "/body/" in error.pointer:
        return _IN_A_BODY, ()
    if not isinstance(holder, dict):
        return _by_rule(error.rule), ()
    value = holder.get(name)
    if pointers.holder(at) == "/attachments" and name in of_attachments and value in (None, ""):
        return of_attachments[name] if holder else ("the attachment is empty, so nothing is assumed of it", ())
    if error.rule == "date.syntax" and (local := local_time(value)):
        return _for_local_time(local, journey)
    is_base64 = error.rule.endswith(".encoding.enum") and str(value).lower() == "base64"
    if (is_base64 or error.rule == "content.body.base64url") and (body := plain(holder.get("body"))):
        return _SPACED if base64url.is_spaced(str(body)) else _NOT_BASE64, ()
    if error.rule == "url.https" and str(value).lower().startswith("https://"):
        return "no other spelling is sure to name the same file", ()
    if error.rule.endswith(".required") and (other := _likely_source(error, name, holder, journey)):
        return f"{quote(other)} may be meant as it, but is not sure to give a valid value with the same meaning", ()
    return _by_rule(error.rule), ()


@lru_cache(maxsize=1024)
def _by_rule(rule: str) -> str:
    return next((text for pattern, text in _REASONS.items() if fnmatchcase(rule, pattern)), UNFORESEEN)


def _for_local_time(local: str, journey: Journey) -> Reason:
    if journey.zone is None:
        return f"a time zone is never guessed, and {TIMEZONE} states one", (TIMEZONE,)
    try:
        with_offset(local, journey.zone)
    except NoInstant as cause:
        return str(cause), ()
    return UNFORESEEN, ()


def _attachment_reasons(root: Node, journey: Journey) -> dict[str, Reason]:
    values = attachment_values(root, journey)
    reasons: dict[str, Reason] = {
        name: (text.format(ATTACHMENTS), (ATTACHMENTS,)) if name in values else (_NOTHING_TO_ASSUME[name], ())
        for name, text in _UNSTATED.items()
        if name != "dialog" or not journey.target.traits.has_sessions
    }
    if journey.zone is None and local_time(root.get("created_at")):
        needed = (TIMEZONE,) if journey.assumes_attachments else (TIMEZONE, ATTACHMENTS)
        reasons["start"] = f"created_at could stand in for it, but has no offset; use {' and '.join(needed)}", needed
    return reasons


def _likely_source(error: Finding, name: str, holder: dict[str, Any], journey: Journey) -> str | None:
    """A member of the object that the advice would make the missing parameter of, though not for certain."""
    owner = journey.target.locate(error.pointer).owner
    others = (other for other in holder if other not in owner.parameters and other not in owner.legacy_names)
    return next((other for other in others if name in homes_of(journey.target, owner, other)), None)
