"""The rules of core-04's unsigned form that the objects' description does not imply."""

from conformance.drafts.model import RULED, Circumstance, Excuse, Rule

_JSON = (
    Rule("json.encoding", "3", "error", "A vCon is UTF-8 text."),
    Rule("json.syntax", "3", "error", "A vCon is well-formed JSON: no comments, trailing commas, NaN or Infinity."),
    Rule("json.object", "3", "error", "A vCon is one JSON object."),
    Rule("form.unknown", "3", "error", "A vCon has the unsigned, the signed or the encrypted form."),
    Rule("json.bom", "3", RULED, "A writer adds no byte order mark."),
    Rule("json.duplicate", "3", RULED, "The names in one object should differ."),
    Rule("json.surrogate", "3", RULED, "A string should not hold half of a surrogate pair."),
)

_NAMES = (
    Rule("parameter.null", "2.2", RULED, "An optional parameter without a value should be left out, not set to null."),
    Rule(
        "parameter.unknown",
        "4.1.3",
        RULED,
        "A parameter that core does not define should come from an extension named in `extensions`.",
        excuses=(Excuse(Circumstance.ANY_EXTENSION, "note"),),
    ),
    Rule(
        "parameter.legacy",
        "7",
        "warning",
        "A name from an older syntax, or from a library's usage, should be replaced by the current one.",
    ),
    Rule("vcon.group.reserved", "6.3.2", "warning", "The top-level name `group` is reserved for a future extension."),
    Rule("civicaddress.name.case", "4.2.9", "error", "The names in a civic address must be lower case."),
)

_TYPES = (
    Rule(
        "date.syntax",
        "2.2",
        "error",
        "A Date must be a real RFC 3339 date and time with seconds and an offset.",
    ),
    Rule("date.case", "2.2", RULED, "The T and Z of a Date must be upper case."),
    Rule("date.zero-fraction", "2.2", RULED, "A fraction of a second that is zero should be left out."),
    Rule("index.float", "2.2", RULED, "An index should be written as an integer, not as 1.0."),
    Rule("mediatype.syntax", "2.2", "error", "A media type must have the form type/subtype."),
    Rule("mediatype.folding", "2.2", RULED, "A media type should not keep the line folding of a mail header."),
    Rule("hash.separator", "2.2", "error", "A content hash must be an algorithm name, a hyphen and a digest."),
    Rule(
        "hash.algorithm", "2.2", "error", "The algorithm name in a content hash must be lower case and have no hyphen."
    ),
    Rule("hash.digest", "2.2", "error", "The digest must be unpadded base64url; for SHA-512 that is 86 characters."),
    Rule("hash.empty", "2.4.2", "error", "`content_hash` beside a `url` must hold at least one hash."),
    Rule("hash.sha512", "2.4.2", RULED, "One of the content hashes must be SHA-512."),
    Rule("url.https", "2.4.1", RULED, "A `url` must be an HTTPS URL with a host."),
)

_CONTENT = (
    Rule("content.encoding.required", "2.3.2", "error", 'A `body` other than "" must have an `encoding`.'),
    Rule("content.body.string", "2.3.2", "error", "Under `none` and `base64url` the `body` must be a string."),
    Rule(
        "content.body.base64url",
        "2.3.2",
        "error",
        "Under `base64url` the `body` must be base64url, without padding or white space.",
    ),
    Rule(
        "content.body.serialised",
        "2.3.2",
        RULED,
        "Under `json` the `body` is the value itself, so a string that holds an object or array stays a string.",
    ),
    Rule(
        "content.encoding.mismatch", "2.3.2", "warning", "A file that is in base64 should not have the encoding `none`."
    ),
    *(
        Rule(f"{owner}.mediatype.mismatch", section, "warning", "`mediatype` should name the format that the body has.")
        for owner, section in (("dialog", "4.3.8"), ("attachment", "4.4.5"), ("analysis", "4.5.4"))
    ),
    Rule("content.encoding.orphan", "2.3", "warning", "Outside a redacted vCon, `encoding` should come with content."),
    Rule("content.hash.required", "2.4", RULED, "A `url` must come with a `content_hash`."),
    Rule("content.hash.orphan", "2.4", RULED, "Outside a redacted vCon, `content_hash` should come with a `url`."),
    Rule("content.hash.inline", "2.4", "note", "A `content_hash` beside an inline `body` has no defined meaning."),
    Rule("content.both", "2.4", RULED, "Content should be inline or external, not both."),
    *(
        Rule(
            f"{owner}.content.recommended",
            section,
            "warning",
            f"{subject} should have a `body` or a `url`, unless the vCon is redacted.",
        )
        for owner, section, subject in (
            ("dialog", "4.3.10", "A recording or text dialog that is no placeholder"),
            ("attachment", "4.4.7", "An attachment"),
            ("analysis", "4.5.9", "An analysis"),
        )
    ),
    *(
        Rule(
            f"{owner}.mediatype.required",
            section,
            "error",
            f"An inline {owner} must have a `mediatype`.",
            excuses=(Excuse(Circumstance.EMPTY_BODY),),
        )
        for owner, section in (("dialog", "4.3.8"), ("attachment", "4.4.5"))
    ),
    *(
        Rule(
            f"dialog.{name}.forbidden",
            "4.3.10",
            "error",
            f"`dialog.{name}` must not be present when the type is recording-set, transfer or incomplete.",
        )
        for name in ("encoding", "url", "content_hash")
    ),
    Rule(
        "analysis.mediatype.recommended",
        "4.5.4",
        "warning",
        "An inline analysis should have a `mediatype`, or else a `schema` that identifies its format.",
    ),
)

_TOP_LEVEL = (
    Rule(
        "vcon.content.recommended",
        "4",
        "warning",
        "A vCon should have at least one of `parties`, `dialog`, `analysis` and `attachments`.",
    ),
    Rule("uuid.syntax", "4.1.2", RULED, "The vCon's `uuid` must be a UUID."),
    Rule("uuid.spelling", "4.1.2", RULED, "The `uuid` should be written as 8-4-4-4-12 hex digits, not as a URN."),
    Rule("uuid.version", "4.1.2", "warning", "The `uuid` should have version 8 and the standard variant."),
    Rule(
        "vcon.critical.unsupported",
        "4.1.4",
        "error",
        "A vCon whose `critical` names an unsupported extension must only be refused or reported.",
        withholds_verdict=True,
    ),
    Rule("vcon.critical.undeclared", "4.1.3", "warning", "A name in `critical` should also be in `extensions`."),
)

_PRIOR_VERSIONS = (
    Rule("vcon.prior.exclusive", "4.1.8", "error", "`redacted` and `amended` must not appear together."),
    Rule("redacted.uuid.recommended", "4.1.8", "warning", "`redacted` should have the `uuid` of the prior version."),
    Rule("amended.uuid.required", "4.1.9.1", "error", "`amended` must have a `uuid` unless it has a `url`."),
    Rule("amended.uuid.recommended", "4.1.9", "warning", "`amended` should have a `uuid` even with a `url`."),
    Rule(
        "redacted.placeholder.empty",
        "4.1.8",
        RULED,
        "In a redacted vCon, `{}` can keep the place of a removed dialog, attachment or analysis.",
    ),
    Rule("redacted.placeholder.null", "4.1.8", RULED, "A removed element should leave an object, not null."),
    *(
        rule
        for name, section in (("redacted", "4.1.8.1"), ("amended", "4.1.9.1"))
        for rule in (
            Rule(f"{name}.empty", section, RULED, f"An empty `{name}` should be left out."),
            Rule(f"{name}.uuid.syntax", section, "warning", f"`{name}.uuid` should be a UUID, the prior version's."),
            Rule(f"{name}.uuid.self", section, RULED, f"`{name}.uuid` should differ from the vCon's own `uuid`."),
            Rule(f"{name}.content_hash.required", section, "error", f"`{name}.url` must come with a `content_hash`."),
        )
    ),
)

_ATTACHMENT = tuple(
    Rule(
        f"attachment.dialog.{check}",
        "4.4.4",
        "error",
        f"`attachment.dialog` must {demand}.",
        excuses=(Excuse(Circumstance.NO_DIALOGS),),
    )
    for check, demand in (("required", "be present"), ("range", "point at an existing element of dialog"))
)

_PARTY = (
    Rule("party.tel.syntax", "4.2.1", "warning", "`tel` should be a tel URL, with or without the `tel:` prefix."),
    Rule("party.sip.syntax", "4.2.2", RULED, "`sip` should be an addr-spec: a URI with its scheme and nothing else."),
    Rule("party.stir.syntax", "4.2.3", "warning", "`stir` should be a PASSporT in compact form."),
    Rule("party.mailto.syntax", "4.2.4", "warning", "`mailto` should hold an email address, in any usual form."),
    Rule("party.did.syntax", "4.2.6", "error", "`did` must be a DID."),
    Rule(
        "party.gmlpos.syntax",
        "4.2.8",
        RULED,
        "`gmlpos` should be latitude and longitude in degrees, separated by white space.",
    ),
    Rule("party.validation.recommended", "4.2.7", "warning", "A party with a `name` should have `validation`."),
)

_DIALOG = (
    Rule("dialog.parties.null", "4.3.4", RULED, "A null in `parties` is an unused channel, so it suits a recording."),
    Rule("dialog.originator.redundant", "4.3.5", "note", "`originator` is only for when the first party is not it."),
    Rule("dialog.recordings.empty", "4.3.6", RULED, "A recording set should list at least one recording."),
    Rule("dialog.recordings.repeated", "4.3.6", RULED, "A recording set should list each recording once."),
    Rule(
        "dialog.recordings.interval", "4.3.3", "warning", "A set's `start` and `duration` should span its recordings."
    ),
    Rule("dialog.recordings.parties", "4.3.4", "warning", "A set's `parties` should include those of its recordings."),
    Rule("dialog.recording_set.member", "4.3.6", "error", "A set must list each recording that points at it."),
    Rule("dialog.recording_set.recommended", "4.3.7", "warning", "A recording in a set should have `recording_set`."),
    Rule("dialog.transfer.distinct", "4.3.14", "warning", "The calls of one transfer should be different dialogs."),
    Rule(
        "dialog.consultation.placeholder",
        "4.3",
        "error",
        "The placeholder for a consultative call must have the type recording or incomplete.",
    ),
    Rule("party_history.button.required", "4.3.13.1", "error", "A keydown or keyup event must have a `button`."),
)

_SESSION_ID = (
    Rule("session_id.uuid.syntax", "2.2", "error", "`local` and `remote` must be UUIDs."),
    Rule(
        "session_id.uuid.spelling",
        "2.2",
        RULED,
        "`local` and `remote` should be 32 lower-case hex digits, as in RFC 7989.",
    ),
    Rule("session_id.end.missing", "4.3.12", "warning", "An end without a UUID should get the nil UUID."),
    Rule("session_id.nil", "4.3.12", "error", "A party without a session ID must get `{}`, not two nil UUIDs."),
    Rule("dialog.session_id.shape", "4.3.12", RULED, "An array in `session_id` must be as long as `parties`."),
    Rule(
        "dialog.session_id.correlation",
        "4.3.12",
        RULED,
        "Each entry of a `session_id` array should mirror the entry of `parties` at the same place.",
    ),
)

RULES = (
    *_JSON,
    *_NAMES,
    *_TYPES,
    *_CONTENT,
    *_TOP_LEVEL,
    *_PRIOR_VERSIONS,
    *_PARTY,
    *_DIALOG,
    *_ATTACHMENT,
    *_SESSION_ID,
)
