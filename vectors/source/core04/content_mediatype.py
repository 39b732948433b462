"""The `mediatype` of a dialog, an attachment and an analysis."""

from vectors.source.core04.bases import EXTERNAL, RECORDING, TEXT, base64url, content_hash, wav
from vectors.source.core04.content_holders import HOLDERS, IN_ATTACHMENT, IN_DIALOG

for holder in HOLDERS:
    name, inline = holder.name, holder.inline
    holder.external.valid(
        f"{name}.mediatype.left-to-server", "External content without a media type", holder.drop("mediatype")
    )
    charset = inline.valid(
        f"{name}.mediatype.charset", "A charset parameter", holder.put("mediatype", "text/plain; charset=utf-8")
    )
    charset.ruled(
        f"{name}.mediatype.folded",
        "mediatype.folding",
        "The line folding of a mail header",
        holder.put("mediatype", "text/plain;\r\n\tcharset=utf-8"),
    )
    inline.invalid(
        f"{name}.mediatype.array", f"{name}.mediatype.type", "A list", holder.put("mediatype", ["text/plain"])
    )
    inline.invalid(f"{name}.mediatype.no-slash", "mediatype.syntax", "A type alone", holder.put("mediatype", "text"))

    (RECORDING if holder is IN_DIALOG else inline).warning(
        f"{name}.mediatype.other-format",
        f"{name}.mediatype.mismatch",
        "A WAV file that is said to be MP3",
        holder.put("mediatype", "audio/x-mp3"),
        holder.put("encoding", "base64url"),
        holder.put("body", base64url(wav())),
    )
RECORDING.warning(
    "dialog.encoding.none.base64-audio",
    "content.encoding.mismatch",
    "A WAV file in base64url that is said to be plain text",
    IN_DIALOG.put("encoding", "none"),
)

for holder in (IN_DIALOG, IN_ATTACHMENT):
    stem = f"{holder.name}.mediatype"
    holder.inline.invalid(f"{stem}.missing", f"{stem}.required", "Inline text without one", holder.drop("mediatype"))
    holder.inline.warning(
        f"{stem}.missing.empty-body",
        f"{stem}.required",
        "An empty body without a media type",
        holder.drop("mediatype"),
        holder.put("body", ""),
    )
RECORDING.invalid(
    "dialog.mediatype.missing.recording",
    "dialog.mediatype.required",
    "An inline recording without a media type",
    IN_DIALOG.drop("mediatype"),
)

# These are external, so that no body has to be real media of its type.
for mediatype, extension, listed in (
    ("audio/x-mp3", "mp3", True),
    ("audio/x-mp4", "m4a", True),
    ("audio/ogg", "oga", True),
    ("video/x-mp4", "mp4", True),
    ("video/ogg", "ogv", True),
    ("audio/wav", "wav", False),
    ("audio/mpeg", "mp3", False),
    ("audio/basic", "au", False),
    ("video/mp4", "mp4", False),
):
    id = f"dialog.mediatype.{mediatype.replace('/', '-')}"
    edits = (IN_DIALOG.put("mediatype", mediatype), IN_DIALOG.put("url", f"https://media.invalid/call.{extension}"))
    if listed:
        EXTERNAL.valid(id, f"A recording in {mediatype}", *edits)
    else:
        EXTERNAL.warning(id, "dialog.mediatype.enum", f"{mediatype}, which is off the list", *edits, expect="accept")

MULTIPART = "--=_Part17\r\nContent-Type: text/plain\r\n\r\nHello\r\n--=_Part17--\r\n"
multipart = TEXT.valid(
    "dialog.mediatype.multipart-mixed.boundary",
    "A multipart message with a quoted boundary",
    IN_DIALOG.put("mediatype", 'multipart/mixed; boundary="=_Part17"'),
    IN_DIALOG.put("body", MULTIPART),
)
multipart.warning(
    "dialog.mediatype.multipart-alternative",
    "dialog.mediatype.enum",
    "multipart/alternative, which is off the list",
    IN_DIALOG.put("mediatype", 'multipart/alternative; boundary="=_Part17"'),
    expect="accept",
)
external_text = TEXT.valid(
    "dialog.url.text",
    "An external text message",
    IN_DIALOG.put("url", "https://media.invalid/message"),
    IN_DIALOG.put("content_hash", content_hash(MULTIPART.encode())),
    IN_DIALOG.drop("body"),
    IN_DIALOG.drop("encoding"),
)
external_text.valid(
    "dialog.mediatype.multipart-mixed",
    "multipart/mixed without a boundary",
    IN_DIALOG.put("mediatype", "multipart/mixed"),
)
TEXT.valid(
    "dialog.mediatype.mixed-case",
    "A listed media type with capitals",
    IN_DIALOG.put("mediatype", "Text/Plain"),
)

for slug, summary, mediatype in (
    ("image", "A media type that no dialog lists", "image/png"),
    ("vendor-tree", "A subtype with dots, a digit and a suffix", "application/vnd.example.order-v2+xml"),
):
    IN_ATTACHMENT.external.valid(f"attachment.mediatype.{slug}", summary, IN_ATTACHMENT.put("mediatype", mediatype))
for slug, summary, mediatype in (
    ("empty", "An empty string", ""),
    ("no-subtype", "Nothing after the slash", "text/"),
    ("no-type", "Nothing before the slash", "/plain"),
    ("two-slashes", "Three parts", "text/plain/utf-8"),
    ("space", "A space within the subtype", "text/plain text"),
):
    IN_ATTACHMENT.inline.invalid(
        f"attachment.mediatype.{slug}", "mediatype.syntax", summary, IN_ATTACHMENT.put("mediatype", mediatype)
    )
