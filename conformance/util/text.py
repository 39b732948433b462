"""Showing text that comes from documents and implementations."""

import json
import re
from collections.abc import Iterable
from json.encoder import encode_basestring

_as_json = json.JSONEncoder(ensure_ascii=False).encode
# GitHub and Azure obey "::name::" at the start of a line of a job's log, and "##[name]" or "##vso[name]" anywhere.
_LOG_COMMAND = re.compile(r"^ *:(?=:)|#(?=#(?:vso)?\[)", re.IGNORECASE)
# The share of their letters that two words have in common if one is a misspelling of the other.
_ALIKE = 0.8


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quote(value: object, limit: int = 60) -> str:
    """A value as short JSON."""
    if isinstance(value, str):
        return printable(shorten(encode_basestring(value[: limit + 1]), limit))
    return printable(shorten(_as_json(value), limit))


def printable(text: str) -> str:
    """The text as one harmless line. Control characters, direction overrides and lone surrogates become escapes."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
    return without_commands(text)


def without_commands(text: str) -> str:
    """Escape what a CI runner would take for a command in its log. JSON text keeps its value."""
    if "::" not in text and "##" not in text:
        return text
    return _LOG_COMMAND.sub(lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def squashed(word: str) -> str:
    """A name or a value without what writers vary: case, hyphens, underscores and spaces."""
    return word.lower().replace("_", "").replace("-", "").replace(" ", "")


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a misspelling of."""
    word, by_squashed = squashed(word[:100]), {squashed(candidate): candidate for candidate in candidates}
    # difflib is slow, so it sees only the candidates that have enough of the word's letters to be alike.
    letters = set(word)
    shared = {each: len(word) - len(letters.difference(each)) for each in by_squashed}
    near = [each for each, most in shared.items() if 2 * most + 1 >= _ALIKE * (len(word) + len(each))]
    if not near:
        return None
    from difflib import get_close_matches

    matches = get_close_matches(word, near, n=1, cutoff=_ALIKE)
    return by_squashed[matches[0]] if matches else None


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    match = closest(word, candidates)
    return f"; did you mean {match}?" if match else ""
