"""Inline content: `body` and `encoding`, with text and binary payloads."""

from vectors.source.case import Case
from vectors.source.core04.bases import RECORDING, base64url
from vectors.source.core04.content_holders import HOLDERS, IN_ANALYSIS, IN_ATTACHMENT, IN_DIALOG

encoded: dict[str, Case] = {}
for holder in HOLDERS:
    name, inline = holder.name, holder.inline

    inline.valid(f"{name}.body.edge-space", "Text with white space at both ends", holder.put("body", " \tHello \n"))
    inline.valid(f"{name}.body.non-ascii", "Text in several scripts", holder.put("body", "Grüße, привет, 你好, مرحبا"))
    inline.valid(f"{name}.body.json-like", "Text that would parse as JSON", holder.put("body", '{"b":1,  "a":2}'))
    empty = inline.valid(f"{name}.body.empty", "An empty body", holder.put("body", ""))
    empty.valid(f"{name}.encoding.absent", "An empty body without an encoding", holder.drop("encoding"))

    inline.invalid(f"{name}.encoding.missing", "content.encoding.required", "No encoding", holder.drop("encoding"))
    inline.invalid(f"{name}.encoding.boolean", f"{name}.encoding.type", "False for none", holder.put("encoding", False))
    inline.invalid(
        f"{name}.encoding.charset", f"{name}.encoding.enum", "A character set", holder.put("encoding", "utf-8")
    )
    inline.invalid(
        f"{name}.body.object-as-text", "content.body.string", "An object under none", holder.put("body", {"text": "Hi"})
    )

    # Twelve bytes need no padding, so both alphabets and both padding habits spell them alike.
    encoded[name] = inline.valid(
        f"{name}.encoding.base64url",
        "Text in base64url",
        holder.put("encoding", "base64url"),
        holder.put("body", base64url(b"Hello again.")),
    )
    encoded[name].invalid(
        f"{name}.encoding.base64", f"{name}.encoding.enum", "The name base64", holder.put("encoding", "base64")
    )
    encoded[name].invalid(
        f"{name}.body.base64url.padded", "content.body.base64url", "Padding", holder.put("body", "SGVsbG8=")
    )

    inline.warning(
        f"{name}.content.missing",
        f"{name}.content.recommended",
        "Neither a body nor a URL",
        holder.drop("body"),
        holder.drop("encoding"),
    )
    holder.external.valid(
        f"{name}.encoding.beside-url",
        "An encoding on external content",
        holder.put("encoding", "none"),
        expect="either",
    )

IN_DIALOG.inline.warning(
    "dialog.body.missing",
    "content.encoding.orphan",
    "An encoding whose body is gone",
    IN_DIALOG.drop("body"),
    at=IN_DIALOG.at("encoding"),
    also=[("dialog.content.recommended", "warning", IN_DIALOG.at("body"))],
)
RECORDING.warning(
    "dialog.content.missing.recording",
    "dialog.content.recommended",
    "A recording with a start and parties but no media",
    IN_DIALOG.drop("body"),
    IN_DIALOG.drop("encoding"),
    IN_DIALOG.drop("mediatype"),
)
for slug, summary, text in (("upper-case", "An encoding in capitals", "NONE"), ("empty", "An empty encoding", "")):
    IN_DIALOG.inline.invalid(
        f"dialog.encoding.{slug}", "dialog.encoding.enum", summary, IN_DIALOG.put("encoding", text)
    )

for slug, summary, text in (
    ("astral", "Emoji beyond the Basic Multilingual Plane", "Hello \U0001f44b\U0001f3fd \U0001f9d1\u200d\U0001f4bb"),
    ("combining", "Text that every Unicode normal form alters", "Caf\u00e9 Cafe\u0301 \ufb01 \u212b"),
    ("line-ends", "Three kinds of line end", "One\r\nTwo\nThree\rFour"),
    ("line-separators", "Unicode's own line separators", "One\u2028Two\u2029Three\u0085Four"),
    ("control", "Control characters", "One\u0001\b\f\u001b[0m\u007fTwo"),
    ("nul", "The character U+0000", "One\u0000Two"),
    ("byte-order-mark", "Text that starts with U+FEFF", "\ufeffHello"),
    ("backslashes", "Quotes, and backslashes that look like escapes", 'Open "C:\\new\\u0041"\\'),
    ("blank", "Nothing but a space", " "),
    ("number-like", "Text that looks like a number", "1.50"),
    ("date-like", "Text that looks like a date", "2025-03-04T10:00:00.000+00:00"),
):
    IN_DIALOG.inline.valid(f"dialog.body.{slug}", summary, IN_DIALOG.put("body", text))
IN_DIALOG.inline.valid(
    "dialog.body.long", "Text longer than 64 KiB", IN_DIALOG.put("body", "Hello again. " * 5100 + "Goodbye.")
)
IN_DIALOG.inline.invalid("dialog.body.zero-as-text", "content.body.string", "0 under none", IN_DIALOG.put("body", 0))

for holder in (IN_ATTACHMENT, IN_ANALYSIS):
    for slug, mediatype, text in (
        ("csv", "text/csv", 'item,note\r\n17,"red, ""large"""\r\n'),
        ("xml", "application/xml", '<?xml version="1.0"?>\n<order id="17">Nuts &amp; bolts</order>\n'),
        ("json-text", "application/json", '{"order": 17}\n'),
    ):
        holder.inline.valid(
            f"{holder.name}.body.{slug}",
            f"A file of {mediatype} under none",
            holder.put("body", text),
            holder.put("mediatype", mediatype),
        )

text_file = encoded["attachment"]
for slug, summary, data in (
    ("remainder-2", "A length of 2 modulo 4", b"Order 1"),
    ("remainder-3", "A length of 3 modulo 4", b"Order 17"),
    ("alphabet", "Both characters that differ from base64", b"???>>>"),
    ("empty", "No bytes", b""),
):
    text_file.valid(f"attachment.body.base64url.{slug}", summary, IN_ATTACHMENT.put("body", base64url(data)))
text_file.valid(
    "attachment.body.base64url.binary",
    "Every byte value",
    IN_ATTACHMENT.put("body", base64url(bytes(range(256)) + b"\0\0")),
    IN_ATTACHMENT.put("mediatype", "application/octet-stream"),
)
for slug, summary, text in (
    ("remainder-1", "A length of 1 modulo 4", "SGVsb"),
    ("standard-alphabet", "The + and / of base64", "Pz8/Pj4+"),
    ("wrapped", "Lines wrapped as in MIME", "SGVs\r\nbG8g\r\nYWdh"),
    ("final-newline", "A newline at the end", "SGVsbG8\n"),
    ("non-ascii", "A letter outside ASCII", "SGVsbG8é"),
    ("data-url", "A data URL", "data:text/plain;base64,SGVsbG8h"),
):
    text_file.invalid(
        f"attachment.body.base64url.{slug}", "content.body.base64url", summary, IN_ATTACHMENT.put("body", text)
    )
text_file.invalid(
    "attachment.body.base64url.byte-array",
    "content.body.string",
    "A list of bytes under base64url",
    IN_ATTACHMENT.put("body", [72, 105]),
)
