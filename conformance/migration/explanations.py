"""Why a migration leaves an error standing."""

from fnmatch import fnmatchcase

from conformance.documents.findings import Finding
from conformance.migration.editor import Note

_NEEDS_CONTENT = "only the content can give its hash, and a migration fetches nothing"
_BODY = "mending this means rewriting the body, which a migration never does"

# The reason for each rule. The first pattern that fits stands.
_REASONS = {
    "vcon.uuid.required": "a uuid is the vCon's identity, which only its maker can give",
    "uuid.syntax": "a new uuid would break whatever refers to this vCon",
    "vcon.created_at.required": "nothing in the document says when it was made",
    "vcon.critical.unsupported": "that extension may redefine any parameter, so check the changes against its draft",
    "date.syntax": "the instant is not certain, and a time zone or a time is never guessed",
    "event.time.required": "neither the source of this event nor its calls had a time",
    "attachment.start.required": "nothing in the document says when the attachment was sent or added",
    "attachment.party.required": "nothing in the document says who contributed the attachment",
    "attachment.dialog.required": "the vCon does not have exactly one dialog that the attachment could belong to",
    "attachment.scope.required": "nothing says which of the vCon's own sessions the attachment belongs to",
    "dialog.type.required": "nothing says what kind of dialog this slot held",
    "dialog.session_id.type": "only an RFC 7989 header can be read as a session ID",
    "*hash.required": _NEEDS_CONTENT,
    "hash.*": _NEEDS_CONTENT,
    "url.https": "only the owner of the file can publish it over HTTPS",
    "content.body.*": _BODY,
    "*.encoding.enum": _BODY,
    "content.encoding.required": "the body and its media type do not settle the encoding",
    "*mediatype.*": "only a JSON body shows its media type for certain",
    "*.range": "nothing says which element was meant",
    "*.enum": "no value on the list is known to mean the same",
    "*.required": "the source does not have this value, and none is invented",
    "*.forbidden": "no revision allowed this here, so either it or the object's type is wrong",
    "*.type": "no revision has a value of this JSON type here that converts without a guess",
}
UNFORESEEN = "the source has this fault too, and no change between the syntaxes mends it"


def explain(error: Finding) -> Note:
    reason = next((text for pattern, text in _REASONS.items() if fnmatchcase(error.rule, pattern)), UNFORESEEN)
    return Note("unresolved", error.pointer, f"{error.message}. Left as it is: {reason}", rule=error.rule)
