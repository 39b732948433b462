"""Questions on what a body stands for (2.3.2), and on whether a file matches its hash (2.4.2)."""

from vectors.source.case import Case
from vectors.source.content import FILES, url
from vectors.source.core04.bases import (
    ANALYSIS,
    ANALYSIS_OBJECT,
    ATTACHMENT,
    ATTACHMENT_OBJECT,
    EXTERNAL,
    EXTERNAL_DIALOG,
    HASH,
    RECORDING,
    TEXT,
    TEXT_DIALOG,
    base64url,
    content_hash,
    wav,
)
from vectors.source.edits import Edit, Literal, put
from vectors.source.questions import ask

HOLDERS = {
    "dialog": (TEXT, "/dialog/0"),
    "attachment": (ATTACHMENT, "/attachments/0"),
    "analysis": (ANALYSIS, "/analysis/0"),
}


def _ask_body(
    holder: str, id: str, summary: str, encoding: str, body: object, answer: object, mediatype: str = "text/plain"
) -> Case:
    twin, at = HOLDERS[holder]
    arguments = {"question": "json-body" if encoding == "json" else "body", "at": at}
    edits = put(f"{at}/body", body), put(f"{at}/encoding", encoding), put(f"{at}/mediatype", mediatype)
    name = f"body.{encoding}.{holder}.{id}"
    return ask(twin, name, summary, arguments, answer, *edits, about=f"{at}/body", section="2.3.2")


for holder in HOLDERS:
    for name, summary, encoding, text, octets in (
        ("plain", "Text as it stands", "none", "Hello", "48656c6c6f"),
        ("base64-like", "Text that could be decoded and must not be", "none", "SGVsbG8", "53475673624738"),
        ("non-ascii", "Text beyond ASCII", "none", "é€", "c3a9e282ac"),
        ("whole-groups", "A length that needs no padding", "base64url", "SGVsbG8h", "48656c6c6f21"),
        ("one-short", "A length that base64 would pad with one sign", "base64url", "SGVsbG8", "48656c6c6f"),
        ("two-short", "A length that base64 would pad with two signs", "base64url", "SGVsbA", "48656c6c"),
        ("url-alphabet", "Both - and _", "base64url", "Pj4-Pz8_", "3e3e3e3f3f3f"),
    ):
        _ask_body(holder, name, summary, encoding, text, octets)

for name, summary, encoding, body, octets in (
    ("empty", "An empty string", "none", "", ""),
    ("edge-space", "White space at both ends", "none", " a\t\n", "2061090a"),
    ("line-ends", "CR LF and a lone CR", "none", "a\r\nb\r", "610d0a620d"),
    ("astral", "A character beyond 16 bits", "none", "\U0001f4de", "f09f939e"),
    ("surrogate-pair", "A character written as two escapes", "none", Literal(r'"\ud83d\udcde"'), "f09f939e"),
    ("combining", "An accent that normalisation would merge", "none", "e\u0301", "65cc81"),
    ("backslash", "A backslash before an n", "none", "a\\n", "615c6e"),
    ("percent", "What looks like URL encoding", "none", "a%20b+", "61253230622b"),
    ("json-like", "Text that looks like JSON", "none", '{ "a":1 }', "7b202261223a31207d"),
    ("one-byte", "A single byte", "base64url", "QQ", "41"),
    ("utf-8", "UTF-8 beyond ASCII", "base64url", "w6nigqw", "c3a9e282ac"),
    ("line-ends", "Text that ends in CR LF", "base64url", "YQ0K", "610d0a"),
    ("twice", "Bytes that are base64url themselves", "base64url", "U0dWc2JHOA", "53475673624738"),
):
    _ask_body("dialog", name, summary, encoding, body, octets)

for name, summary, text, octets in (
    ("zeros", "Zero bytes at both ends", "AAEA", "000100"),
    ("not-utf-8", "Bytes that are no UTF-8", "__79", "fffefd"),
    ("leading-hyphen", "A body that starts with -", "----", "fbefbe"),
    ("long", "More than one line of MIME base64", base64url(bytes(range(160, 256))), bytes(range(160, 256)).hex()),
):
    _ask_body("attachment", name, summary, "base64url", text, octets, "application/octet-stream")
_ask_body("analysis", "json-file", "A JSON file", "base64url", "eyJhIjoxfQ", "7b2261223a317d", "application/json")

ask(
    RECORDING,
    "body.base64url.dialog.recording",
    "A WAV file",
    {"question": "body", "at": "/dialog/0"},
    wav().hex(),
    about="/dialog/0/body",
    section="2.3.2",
)
ask(
    TEXT,
    "body.base64url.dialog.second",
    "The second of two dialogs, which differ in their encoding",
    {"question": "body", "at": "/dialog/1"},
    "427965",
    put("/dialog/1", TEXT_DIALOG | {"encoding": "base64url", "body": "Qnll"}),
    about="/dialog/1/body",
    section="2.3.2",
)

for holder in ("attachment", "analysis"):
    value = {"text": "Hello", "score": 0.5}
    _ask_body(holder, "object", "An object", "json", value, value, "application/json")
for name, summary, members in (
    ("object.falsy", "Members that are null, false, zero or empty", {"a": None, "b": False, "c": 0, "d": "", "e": []}),
    ("object.strings", "Strings that look like other values", {"a": "1", "b": "2025-03-04T10:00:00+01:00", "c": "{}"}),
    ("value.array", "An array", [2, "one", [True]]),
    ("value.string", "A string", "A greeting."),
    ("value.zero", "The number zero", 0),
    ("value.false", "The literal false", False),
):
    _ask_body("analysis", name, summary, "json", members, members, "application/json")
# Before core-03 such a string held JSON text, under the same value of `vcon`. So a reader that parses it has an excuse.
_ask_body("analysis", "value.number-like", "A string of digits", "json", "42", "42", "application/json").using(
    severity="warning"
)


def _ask_hash(twin: Case, id: str, summary: str, at: str, content: bytes, matches: bool, *edits: Edit) -> None:
    arguments = {"question": "hash", "at": at, "content": content.hex()}
    ask(twin, f"hash.{id}", summary, arguments, matches, *edits, about=f"{at}/content_hash")


CALL, ALTERED, CHAT = FILES["call.wav"], FILES["call-altered.wav"], FILES["chat.txt"]
SHA256 = content_hash(CALL, "sha256")

for name, summary, content, matches in (
    ("same", "The recording itself", CALL, True),
    ("last-byte", "A recording whose last byte was changed", ALTERED, False),
    ("truncated", "A recording that lacks its last byte", CALL[:-1], False),
    ("extended", "A recording with a zero byte added", CALL + b"\0", False),
    ("nothing", "No bytes in place of the recording", b"", False),
    ("encoded", "The base64url of the recording", base64url(CALL).encode(), False),
):
    _ask_hash(EXTERNAL, f"recording.{name}", summary, "/dialog/0", content, matches)

for name, summary, tokens in (
    ("one", "SHA-512 alone in an array", [HASH]),
    ("first", "SHA-512 before SHA-256", [HASH, SHA256]),
    ("second", "SHA-512 after SHA-256", [SHA256, HASH]),
):
    edit = put("/dialog/0/content_hash", tokens)
    _ask_hash(EXTERNAL, f"array.{name}.same", f"{summary}, and the recording", "/dialog/0", CALL, True, edit)
    _ask_hash(EXTERNAL, f"array.{name}.altered", f"{summary}, and a changed one", "/dialog/0", ALTERED, False, edit)

# The first of these recordings whose digest has a hyphen, which is also what ends the name of the algorithm.
OTHER = next(file for file in (wav(frames=n) for n in range(9, 99)) if content_hash(file).count("-") > 1)
edit = put("/dialog/1", EXTERNAL_DIALOG | {"url": url("other.wav"), "content_hash": content_hash(OTHER)})
_ask_hash(EXTERNAL, "second-dialog.same", "A second recording, with - in its digest", "/dialog/1", OTHER, True, edit)
_ask_hash(EXTERNAL, "second-dialog.other", "The other dialog's recording", "/dialog/1", CALL, False, edit)

for holder, inline in (("dialog", TEXT_DIALOG), ("attachment", ATTACHMENT_OBJECT), ("analysis", ANALYSIS_OBJECT)):
    twin, at = HOLDERS[holder]
    described = {name: member for name, member in inline.items() if name not in ("body", "encoding")}
    edit = put(at, described | {"url": url("chat.txt"), "content_hash": content_hash(CHAT)})
    _ask_hash(twin, f"text.{holder}.same", "Text with CR LF", at, CHAT, True, edit)
    changed = FILES["chat-altered.txt"]
    _ask_hash(twin, f"text.{holder}.line-ends", "Text whose line ends were changed", at, changed, False, edit)

# Each of these messages has a duration, without which some libraries give no text.
TYPED = TEXT_DIALOG | {"duration": 2.5}
_PARTS = (
    "--part\r\nContent-Type: text/html\r\n\r\n<p>Hi</p>\r\n"
    "--part\r\nContent-Type: text/plain\r\n\r\nWhere is\r\n\r\nmy order?\r\n--part--\r\n"
)
_MAIL = {"mediatype": "multipart/mixed; boundary=part", "body": _PARTS}
for name, summary, members, text in (
    ("plain", "A message in plain text", {}, "Hello"),
    ("base64url", "A message in base64url", {"encoding": "base64url", "body": "R3LDvMOfZQ"}, "Grüße"),
    ("multipart", "A mail whose plain text is its second part", _MAIL, "Where is\r\n\r\nmy order?"),
):
    arguments, edit = {"question": "text", "at": "/dialog/0"}, put("/dialog/0", TYPED | members)
    # No reader is bound to take a multipart body apart.
    ask(TEXT, f"text.{name}", summary, arguments, text, edit, about="/dialog/0/body").using(optional=True)
