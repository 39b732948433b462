"""The validator's string syntaxes as JSON Schema, with patterns that mean the same in ECMA-262 and in Python."""

import re
from collections.abc import Callable
from typing import Any, cast

from conformance.documents import markers
from conformance.drafts import syntaxes
from conformance.drafts.draft import Draft
from conformance.editors.schema.terms import Schema, SchemaRules, any_of, implies
from conformance.util import uris
from conformance.util.mediatypes import MEDIATYPE

_SHORTHANDS = {"d": "0-9", "w": "A-Za-z0-9_", "s": r" \t-\r"}
_PIECES = re.compile(
    r"\(\?i:(?P<caseless>[\w:-]+)\)|\[(?P<members>(?:\\.|[^\]\\])+)\]|\\(?P<escaped>.)|(?P<greedy>[*+?}])\+|\."
)
_GROUPS_OF_FOUR = "(?:[A-Za-z0-9_-]{4})*"


def portable(pattern: str) -> str:
    """Rewrite what ECMA-262 lacks (possessive repeats, inline flags) or reads otherwise (shorthands, the dot)."""

    def rewrite(piece: re.Match[str]) -> str:
        if piece["caseless"]:
            return f"(?:{caseless(piece['caseless'])})"
        if piece["members"]:
            return "[" + re.sub(r"\\(.)", lambda short: _SHORTHANDS.get(short[1], short[0]), piece["members"]) + "]"
        if letter := piece["escaped"]:
            characters = _SHORTHANDS.get(letter.lower())
            return f"[{'^' * letter.isupper()}{characters}]" if characters else piece[0]
        return piece["greedy"] or r"[^\n]"

    return _PIECES.sub(rewrite, pattern)


def caseless(word: str) -> str:
    return "".join(f"[{letter.upper()}{letter.lower()}]" if letter.isalpha() else letter for letter in word)


def whole(pattern: str) -> Schema:
    # The look-ahead refuses a final line feed, which `$` alone lets through in Python and PCRE.
    return {"pattern": rf"^(?:{pattern})$(?!\n)"}


def _source(matcher: Callable[[str], object]) -> str:
    """The expression behind the `fullmatch` of a compiled pattern."""
    return cast(re.Pattern[str], cast(Any, matcher).__self__).pattern


_URIS = {"url": uris.HTTPS, "sip": uris.ADDR_SPEC, "tel": uris.TEL, "did": uris.DID}
MARKER: Schema = {"type": "string", "pattern": portable(markers.MARKER.pattern)}
# The length is counted in strides of 1,024, so that a backtracking engine holds few states for a large body.
BASE64URL: Schema = {
    "type": "string",
    "not": any_of({"pattern": "[^A-Za-z0-9_-]"}, {"pattern": "^(?:.{1024})*(?:.{4}){0,255}.$"}),
}


def _date(rules: SchemaRules) -> str:
    # No pattern of a sensible size can take an offset from a time, so some false leap seconds get through.
    rules.partly.add("date.syntax")
    pattern = portable(syntaxes.DATE)
    return pattern if rules.use("date.case") else re.sub("[TZ]", lambda letter: caseless(letter[0]), pattern)


def _hash() -> str:
    sizes = syntaxes.DIGEST_BYTES
    known = (f"{name}-[A-Za-z0-9_-]{{{-(-size * 4 // 3)}}}" for name, size in sizes.items())
    bits = "|".join(name.removeprefix("sha") for name in sizes)
    # Allow any other algorithm, except in a string of 86 characters, which is a digest that has lost its algorithm.
    other = f"(?!sha-?(?:{bits})|.{{86}}$)[a-z0-9]{{1,16}}-(?=.){_GROUPS_OF_FOUR}(?:[A-Za-z0-9_-]{{2,3}})?"
    return "|".join((*known, other))


def syntax_schema(syntax: str, rules: SchemaRules) -> Schema | None:
    """All that the syntax's error rules let through. None where a string that misses the syntax is still valid."""
    match syntax:
        case "date" if rules.use("date.syntax"):
            return whole(_date(rules))
        case "uuid" | "session-uuid" if rules.use("uuid.syntax" if syntax == "uuid" else "session_id.uuid.syntax"):
            return whole(portable(_source(syntaxes.UUID_LIKE)))
        case "mediatype" if rules.use("mediatype.syntax"):
            return whole(portable(MEDIATYPE))
        case "hash" if rules.use("hash.separator", "hash.algorithm", "hash.digest"):
            return whole(_hash())
        case "url" | "sip" | "tel" | "did" if rules.use("url.https" if syntax == "url" else f"party.{syntax}.syntax"):
            return whole(portable(_URIS[syntax]))
    return None


def or_masked(schema: Schema, draft: Draft) -> Schema:
    """Exempt a string with a redaction marker from `schema`, in a revision where strings can be redacted."""
    return implies({"not": MARKER}, schema) if "redacted_strings" in draft.root.parameters else schema
