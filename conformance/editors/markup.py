"""The words of rules and requirements in Markdown."""

import re

from conformance.util.text import printable

# A name in backticks, or a character that could start other markup. An underscore inside a word starts none.
_MARKUP = re.compile(r"(`[^`]+`)|[\\`*<&~$]|\](?=\()|(?<![^\W_])_")


def with_code(text: str) -> str:
    """Keep what is in backticks as code, and all the rest as plain text."""
    return _MARKUP.sub(lambda match: match[1] or f"\\{match[0]}", printable(text))
