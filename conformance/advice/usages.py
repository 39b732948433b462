"""What public producers write, and where it belongs. The first entry that fits is taken.

The entries come from the files of the survey in docs/strength.md and from their producers' code, with near synonyms.
The names that the drafts themselves have changed are in each revision's `legacy_names`.
"""

from conformance.advice.conversions import (
    as_text,
    from_mail_date,
    from_milliseconds,
    has_base64url_body,
    has_no_media,
    has_no_text,
    has_sound_or_video,
    has_text,
    if_did,
    is_incomplete,
    joined_hash,
    percent_encoded,
    respelt_date,
    respelt_hash,
    seconds_since_start,
    unfolded,
    with_hyphens,
    without_hyphens,
    without_spaces,
    without_zero_fraction,
)
from conformance.advice.model import NoHome, OtherName, OtherSpelling, OtherValue, Usage

_CONTENT = "dialog attachment analysis"
_HASHED = f"{_CONTENT} redacted amended"
_MESSAGES = "email mail chat sms mms message"
_CALLS = "call phone voice voicemail conference meeting"
_LISTED = "the draft's name for the same media type"

# How to keep a member that has no home.
AS_AN_EXTENSION = "to keep it, define it in an extension and name that in extensions"
_OR_ATTACHED = f"{AS_AN_EXTENSION}, or move it into a JSON attachment"

_NAMES = (
    OtherName("vcon", "created creation_date", "created_at", certain=True),
    OtherName("vcon", "updated modified modified_at", "updated_at", certain=True),
    OtherName("vcon", "id vcon_id vcon_uuid", "uuid"),
    OtherName("vcon", "title topic", "subject"),
    OtherName("vcon", "participants party", "parties"),
    OtherName("vcon", "dialogs dialogue", "dialog"),
    OtherName("vcon", "analyses", "analysis"),
    OtherName("party", "id", "did", convert=if_did),
    OtherName("party", "id party_id", "uuid", "which takes any string that identifies the party", as_text),
    OtherName("party", "email email_address mail", "mailto", certain=True),
    OtherName("party", "phone phone_number telephone", "tel", certain=True),
    OtherName("party", "display_name full_name", "name"),
    OtherName("party", "organization organisation company", "org"),
    OtherName("party", "department", "dept"),
    OtherName("dialog attachment", "start_time started_at", "start", certain=True),
    OtherName("dialog attachment", "timestamp", "start"),
    OtherName("dialog", "duration_ms", "duration", "in seconds: divide by 1,000", from_milliseconds, certain=True),
    OtherName("dialog", "duration_seconds duration_sec", "duration", "which is in seconds", certain=True),
    OtherName("dialog", "end end_time ended_at", "duration", "the seconds from start to it", seconds_since_start),
    OtherName(_CONTENT, "mime_type content_type", "mediatype", certain=True),
    OtherName(_CONTENT, "content text", "body"),
    OtherName(_HASHED, "signature alg", "content_hash", "which joins alg and signature", joined_hash, True, joins=True),
    OtherName("analysis", "schema_version", "schema", convert=as_text, certain=True),
    OtherName("analysis", "spec vendor_schema", "schema"),
    OtherName("analysis", "vendor_product model", "product"),
    OtherName("analysis", "transcript", "body"),
)

_VALUES = (
    OtherValue("dialog", "type", "audio video", "recording", "the type for audio and video", has_no_text, True),
    OtherValue("dialog", "type", _MESSAGES, "text", "the type for any written message", has_text, True),
    OtherValue("dialog", "type", _CALLS, "recording", "as its content is audio or video", has_sound_or_video, True),
    OtherValue("dialog", "type", "", "recording", "as its content is audio or video", has_sound_or_video),
    OtherValue("dialog", "type", "", "text", "as its content is text", has_text),
    OtherValue("dialog", "type", _MESSAGES, "text", "the type for any written message", has_no_media),
    OtherValue("dialog", "type", _CALLS, "recording", "the type for a call that was set up", has_no_media),
    OtherValue("dialog", "disposition", "unanswered missed", "no-answer", when=is_incomplete),
    OtherValue("dialog", "disposition", "hangup canceled cancelled", "hung-up", when=is_incomplete),
    OtherValue("party_history", "event", "dtmfdown", "keydown", certain=True),
    OtherValue("party_history", "event", "dtmfup", "keyup", certain=True),
    OtherValue("party", "type", "human", "person"),
    OtherValue("analysis", "type", "transcription", "transcript"),
    OtherValue("analysis", "type", "diarized", "transcript", "and say in schema that it tells the speakers apart"),
    OtherValue(_CONTENT, "encoding", "base64", "base64url", "which the body already is", has_base64url_body, True),
    OtherValue(_CONTENT, "encoding", "base64", "base64url"),
    OtherValue(_CONTENT, "encoding", "utf-8 text plain", "none", "the encoding for text as it is", has_text, True),
    OtherValue(_CONTENT, "encoding", "utf-8 text plain", "none", "the encoding for text as it is"),
    OtherValue(_CONTENT, "mediatype", "wav", "audio/x-wav", certain=True),
    OtherValue(_CONTENT, "mediatype", "mp3", "audio/x-mp3", certain=True),
    OtherValue("dialog", "mediatype", "audio/wav audio/wave audio/vnd.wave application/wav", "audio/x-wav", _LISTED),
    OtherValue("dialog", "mediatype", "audio/mp3 audio/mpeg", "audio/x-mp3", _LISTED),
    OtherValue("dialog", "mediatype", "audio/mp4 audio/x-m4a", "audio/x-mp4", _LISTED),
    OtherValue("dialog", "mediatype", "video/mp4", "video/x-mp4", _LISTED),
)

_SPELLINGS = (
    OtherSpelling("date", without_zero_fraction),
    OtherSpelling("date", respelt_date, certain=True),
    OtherSpelling("date", from_mail_date, "is the date of a mail header", certain=True),
    OtherSpelling("hash", respelt_hash, certain=True),
    OtherSpelling("url", percent_encoded, certain=True),
    OtherSpelling("uuid", with_hyphens),
    OtherSpelling("session-uuid", without_hyphens),
    OtherSpelling("mediatype", unfolded),
    OtherSpelling("tel", without_spaces, "has spaces, which a tel URL cannot have"),
)

_HOMELESS = (
    NoHome(f"vcon party {_CONTENT}", "meta metadata extra", f"core has no place for private data; {_OR_ATTACHED}"),
    NoHome("vcon", "tags", 'by convention, tags are an attachment with the purpose "tags"'),
    NoHome("vcon", "signing encryption", "a vCon is signed or encrypted as a whole, as a JWS or a JWE around it"),
    NoHome("vcon", "group", "to keep the group, rename it, and name the extension that defines it in extensions"),
    NoHome("party", "jcard timezone", f"core has no place for it any more; {_OR_ATTACHED}"),
    NoHome(_CONTENT, "uuid id", f"core refers to such an object by its index; {AS_AN_EXTENSION}"),
    NoHome("dialog", "end end_time ended_at", f"start and duration, in seconds, say the same; {AS_AN_EXTENSION}"),
    NoHome("attachment", "size", f"core does not state the size of content; {AS_AN_EXTENSION}"),
    NoHome("analysis", "vendor_schema", f"product and schema each take one string of it; {AS_AN_EXTENSION}"),
    NoHome(_HASHED, "alg signature key", "content_hash takes their place, as a SHA-512 digest of the content"),
    NoHome("dialog", "disposition", "a call that was answered has the type recording", "answered"),
)

USAGES: tuple[Usage, ...] = (*_NAMES, *_VALUES, *_SPELLINGS, *_HOMELESS)

_ADD_A_HASH = 'add "sha512-" and the base64url digest'
# By rule, the way out of a finding that no replacement clears.
HINTS = {
    "content.hash.required": (
        f"{_ADD_A_HASH}. Content without stable bytes, such as a video page, is an open issue of the working group"
        " (https://github.com/ietf-wg-vcon/draft-ietf-vcon-vcon-core/issues/40),"
        " and --waive content.hash.required sets the error aside"
    ),
    "redacted.content_hash.required": _ADD_A_HASH,
    "amended.content_hash.required": _ADD_A_HASH,
    "wtf.segment.words.type": "the words themselves go in the body's own words array, and a segment lists their ids",
}
