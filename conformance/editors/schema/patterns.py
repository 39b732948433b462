"""The validator's string syntaxes as JSON Schema, with patterns that mean the same in ECMA-262 and in Python."""

import re
from collections.abc import Callable
from typing import Any, cast

from conformance.documents import markers
from conformance.drafts import syntaxes
from conformance.editors.schema.terms import Rules, Schema, any_of, implies

_SHORTHANDS = {"d": "0-9", "w": "A-Za-z0-9_", "s": r" \t-\r"}
_PIECES = re.compile(
    r"\(\?i:(?P<caseless>[\w:-]+)\)|\[(?P<members>(?:\\.|[^\]\\])+)\]|\\(?P<escaped>.)|(?P<greedy>[*+?}])\+|\."
)
_GROUPS_OF_FOUR = "(?:[A-Za-z0-9_-]{4})*"


def portable(pattern: str) -> str:
    """Without what ECMA-262 lacks (possessive repeats, inline flags) or reads otherwise (shorthands, the dot)."""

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
    # In Python and PCRE, `$` alone lets a final line feed through.
    return {"pattern": rf"^(?:{pattern})$(?!\n)"}


def _source(matcher: Callable[[str], object]) -> str:
    """The expression behind the `fullmatch` of a compiled pattern."""
    return cast(re.Pattern[str], cast(Any, matcher).__self__).pattern


def _accepted(syntax: str) -> str:
    return portable(_source(syntaxes.SYNTAXES[syntax].accepts))


MARKER: Schema = {"type": "string", "pattern": portable(markers.MARKER.pattern)}
# The long stride keeps a backtracking engine from holding a state for each group of a large body.
BASE64URL: Schema = {
    "type": "string",
    "not": any_of({"pattern": "[^A-Za-z0-9_-]"}, {"pattern": "^(?:.{1024})*(?:.{4}){0,255}.$"}),
}


def _date(rules: Rules) -> Schema:
    # A fraction of zero is only a warning.
    pattern = portable(_source(syntaxes.is_date).replace(r"0*+\d++", r"\d+"))
    return whole(pattern if rules.use("date.case") else re.sub("[TZ]", lambda letter: caseless(letter[0]), pattern))


def _hash(rules: Rules) -> Schema:
    sizes = syntaxes.DIGEST_BYTES
    known = (f"{name}-[A-Za-z0-9_-]{{{-(-size * 4 // 3)}}}" for name, size in sizes.items())
    bits = "|".join(name.removeprefix("sha") for name in sizes)
    # Of 86 characters in all, it is a digest that has lost its algorithm.
    other = f"(?!sha-?(?:{bits})|.{{86}}$)[a-z0-9]{{1,16}}-(?=.){_GROUPS_OF_FOUR}(?:[A-Za-z0-9_-]{{2,3}})?"
    return whole("|".join((*known, other)))


def _mediatype(rules: Rules) -> Schema:
    # Folding is only a warning, so a fold can stand wherever a space can.
    fold = syntaxes.FOLD.pattern.removesuffix("+")
    folded = _accepted("mediatype").replace(r"[ \t]", rf"(?:[ \t]|{fold})")
    return whole(folded.replace(r"|\\[^\n])", rf"|\\[^\n]|\\?{fold})"))


def _uuid(rules: Rules) -> Schema:
    return whole(portable(_source(syntaxes.UUID_LIKE)))


# For each syntax that can be an error: its rules, and all that they let through.
_SYNTAXES: dict[str, tuple[tuple[str, ...], Callable[[Rules], Schema]]] = {
    "date": (("date.syntax",), _date),
    "uuid": (("uuid.syntax",), _uuid),
    "session-uuid": (("session_id.uuid.syntax",), _uuid),
    "mediatype": (("mediatype.syntax",), _mediatype),
    "hash": (("hash.separator", "hash.algorithm", "hash.digest"), _hash),
    "url": (("url.https",), lambda _: whole(_accepted("url"))),
    "sip": (("party.sip.syntax",), lambda _: whole(_accepted("sip"))),
    "did": (("party.did.syntax",), lambda _: whole(_accepted("did"))),
}


def syntax_schema(syntax: str, rules: Rules) -> Schema | None:
    """None where a string that misses the syntax is still valid."""
    own, schema = _SYNTAXES.get(syntax, ((), None))
    return schema(rules) if schema and rules.use(*own) else None


def or_masked(schema: Schema, rules: Rules) -> Schema:
    """Where strings can be redacted, no syntax or list can be asked of one that holds a marker."""
    return implies({"not": MARKER}, schema) if "redacted_strings" in rules.draft.root.parameters else schema
