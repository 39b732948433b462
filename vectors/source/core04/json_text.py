"""The JSON text itself: its encoding, its grammar, and the spellings that mean the same."""

import codecs
import json
from typing import Any

from vectors.source.core04.bases import ANALYSIS, MINIMAL, RECORDING, TEXT
from vectors.source.edits import Edit, Literal, put, rewrite, serialise


def swap(old: bytes, new: bytes) -> Edit:
    def change(data: bytes) -> bytes:
        if old not in data:
            raise ValueError(f"{old!r} is not in the document")
        return data.replace(old, new, 1)

    return rewrite(change)


def respell(newline: str = "\n", **options: Any) -> Edit:
    def change(data: bytes) -> bytes:
        return f"{json.dumps(json.loads(data), **options)}\n".replace("\n", newline).encode()

    return rewrite(change)


def recode(encoding: str, mark: bytes = b"") -> Edit:
    return rewrite(lambda data: mark + data.decode().encode(encoding))


def backwards(data: bytes) -> bytes:
    return serialise(json.loads(data, object_pairs_hook=lambda pairs: dict(reversed(pairs))))


def text(id: str, summary: str, value: object) -> None:
    TEXT.valid(f"json.string.{id}", summary, put("/dialog/0/body", value), at="", section="3")


pretty = TEXT.valid("json.layout.indented", "Indented over several lines", respell(indent=2), section="3")
pretty.valid("json.layout.crlf", "Lines that end in CRLF", respell("\r\n", indent=2), section="3")
pretty.valid("json.layout.tabs", "Indented with tabs", respell(indent="\t"), section="3")
for name, summary, edit in (
    ("layout.compact", "No white space between tokens", respell(separators=(",", ":"))),
    ("layout.no-final-newline", "No newline at the end", rewrite(bytes.rstrip)),
    ("layout.padded", "White space before and after the object", rewrite(lambda data: b"\n \t" + data + b" \r\n")),
    ("name.escaped", "A parameter name spelt with an escape", swap(b'"uuid"', b'"\\u0075uid"')),
    ("string.escaped-solidus", "An escaped slash in a media type", swap(b"text/plain", b"text\\/plain")),
    ("string.escaped-token", "A dialog type spelt with an escape", swap(b'"text"', b'"t\\u0065xt"')),
):
    TEXT.valid(f"json.{name}", summary, edit, section="3")
ANALYSIS.valid("json.order.reversed", "The members of every object in reverse order", rewrite(backwards), section="3")

text("utf-8", "Two- and three-byte UTF-8", "Grüße, 你好")
text("supplementary", "Four-byte UTF-8", "Thanks \U0001f600")
text("unicode-escapes", "Escapes with hex digits of either case", Literal(r'"caf\u00e9 CAF\u00C9"'))
text("surrogate-pair", "An escaped surrogate pair", Literal(r'"Thanks \ud83d\ude00"'))
text("short-escapes", "Escaped quotes, backslash and control characters", '"a"\\b\b\f\n\r\tc')
text("nul", "An escaped NUL inside a string", "before\x00after")
text("line-separators", "Unescaped U+0085, U+2028 and U+2029", "one\x85two\u2028three\u2029four")
text("unnormalised", "A letter in both composed and decomposed form", "\u00e9 e\u0301")
text("escaped-backslash", "A backslash before what looks like half a pair", "C:\\ud83d\\")
text("look-alike-syntax", "Comments, NaN and a trailing comma inside a string", "/* a */ // b [NaN,] c")

accented = TEXT.valid(
    "json.string.accented", "One accented letter", put("/dialog/0/body", "Café open"), at="", section="3"
)
for name, summary, edit in (
    ("latin-1", "ISO 8859-1 text", recode("latin-1")),
    ("utf-16", "UTF-16 with a byte order mark", recode("utf-16-le", codecs.BOM_UTF16_LE)),
    ("overlong", "An overlong UTF-8 sequence", swap("é".encode(), b"\xe0\x83\xa9")),
    ("cesu-8", "A surrogate pair encoded half by half", swap("é".encode(), b"\xed\xa0\xbd\xed\xb8\x80")),
):
    accented.invalid(f"json.encoding.{name}", "json.encoding", summary, edit)
MINIMAL.ruled("json.bom.utf-8", "json.bom", "A UTF-8 byte order mark", recode("utf-8", codecs.BOM_UTF8))

for name, summary, edit in (
    ("empty", "An empty file", rewrite(lambda _: b"")),
    ("truncated", "No closing brace", rewrite(lambda data: data.removesuffix(b"}\n"))),
    ("trailing-text", "Text after the object", rewrite(lambda data: data + b"OK\n")),
    ("trailing-comma-object", "A comma after the last member", swap(b"]}\n", b"],}\n")),
    ("trailing-comma-array", "A comma after the last element", swap(b"[0, 1]", b"[0, 1,]")),
    ("comment", "A comment between members", swap(b'"uuid"', b'/* id */ "uuid"')),
    ("single-quotes", "A string in single quotes", swap(b'"Hello"', b"'Hello'")),
    ("unquoted-name", "A name without quotes", swap(b'"uuid"', b"uuid")),
    ("raw-newline", "An unescaped newline inside a string", swap(b"Hello", b"Hel\nlo")),
    ("bad-escape", "An escape that JSON lacks", swap(b"Hello", b"Hell\\x6f")),
    ("leading-zero", "A number with a leading zero", swap(b"[0, 1]", b"[0, 01]")),
):
    TEXT.invalid(f"json.syntax.{name}", "json.syntax", summary, edit)

timed = RECORDING.valid(
    "json.number.exponent",
    "A number with a fraction and an upper-case exponent",
    put("/dialog/0/duration", Literal("1.0E-3")),
    section="3",
)
for word in ("NaN", "Infinity"):
    timed.invalid(
        f"json.syntax.{word.lower()}",
        "json.syntax",
        f"{word} for a number",
        put("/dialog/0/duration", Literal(word)),
        at="",
    )

for name, summary, edit in (
    ("string", "A string that holds a serialised vCon", rewrite(lambda data: serialise(data.decode().rstrip()))),
    ("number", "A number", rewrite(lambda _: b"4\n")),
    ("null", "The literal null", rewrite(lambda _: b"null\n")),
):
    MINIMAL.invalid(f"json.object.{name}", "json.object", summary, edit)
MINIMAL.invalid("json.object.array", "json.object", "An empty array", rewrite(lambda _: b"[]\n"))
MINIMAL.invalid(
    "json.object.no-vcon",
    "form.unknown",
    "A JSON object that has nothing of a vCon",
    rewrite(lambda _: b'{"name": "garden", "plants": 12}\n'),
)

for name, summary, edit in (
    ("equal", "A top-level name twice with one value", swap(b'"vcon": ', b'"vcon": "0.4.0", "vcon": ')),
    ("nested", "A name twice in a dialog with two values", swap(b'"body": ', b'"body": "Goodbye", "body": ')),
    ("escaped", "A name twice, once spelt with an escape", swap(b'"body": ', b'"b\\u006fdy": "Goodbye", "body": ')),
):
    TEXT.ruled(f"json.duplicate.{name}", "json.duplicate", summary, edit)

for name, summary, spelling in (
    ("high", "A string cut after the first half of a pair", r'"Thanks \ud83d"'),
    ("low", "The second half of a pair alone", r'"\uDE00 Thanks"'),
):
    TEXT.ruled(f"json.surrogate.{name}", "json.surrogate", summary, put("/dialog/0/body", Literal(spelling)), at="")
