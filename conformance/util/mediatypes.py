"""The grammar of a media type: RFC 2045, section 5.1, with the names of RFC 6838, section 4.2."""

_TOKEN = r"[!#$%&'*+.^_`{|}~0-9A-Za-z-]++"
_NAME = rf"(?:[Xx]-(?:{_TOKEN})?|(?![Xx]-)[A-Za-z0-9][\w!#$&^.+-]{{0,126}})"
_LINE_BREAK = r"\r?\n(?=[ \t])"
_ESCAPED = rf"\\[^\r\n]|\\?{_LINE_BREAK}"
_COMMENT_DEPTH = 3


def _comment(depth: int) -> str:
    inner = f"|{_comment(depth - 1)}" if depth > 1 else ""
    return rf"\([^()\\\r\n]*+(?:(?:{_ESCAPED}{inner})[^()\\\r\n]*+)*\)"


_GAP = rf"[ \t]*+(?:(?:{_LINE_BREAK}|{_comment(_COMMENT_DEPTH)})[ \t]*+)*"
_QUOTED = rf'"[^"\\\r\n]*+(?:(?:{_ESCAPED})[^"\\\r\n]*+)*"'
# White space and comments can stand between the parts that follow the subtype. The value does not end in white space.
MEDIATYPE = rf"{_NAME}/{_NAME}{_GAP}(?:;{_GAP}{_TOKEN}{_GAP}={_GAP}(?:{_TOKEN}|{_QUOTED}){_GAP})*(?<![ \t])"


def essence(mediatype: str) -> str:
    """The type and subtype in lower case, without parameters and comments."""
    return mediatype.partition(";")[0].partition("(")[0].strip().lower()
