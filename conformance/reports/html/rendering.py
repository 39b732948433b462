"""Making a template into one page that needs no network and no other file."""

import base64
import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from conformance.reports.cases import diff_lines, line
from conformance.util.text import counted, printable, quote

_STYLES = ("base.css",)
_SCRIPTS = ("address.js", "filters.js", "keys.js", "buttons.js")
# Colour is never the only sign of a state.
_GLYPHS = {
    "✓": ("met", "conforms", "earned", "passed", "kept", "safe"),
    "+": ("accepted",),
    "✕": ("failed", "does not conform", "refused", "not safe"),
    "≠": ("altered",),
    "!": ("warning", "partly"),
    "?": ("incomplete", "inconclusive", "not known"),
    "–": ("not claimed", "not tested"),
    "○": ("not run",),
    "∅": ("untestable",),
}


def render_page(
    template: str, package: str = __name__, styles: Sequence[str] = (), scripts: Sequence[str] = (), **context: object
) -> str:
    """Render a template that extends base.html. Files are looked for in `package`, and then beside this module."""
    loader = ChoiceLoader([PackageLoader(name, "") for name in (package, __name__)])
    environment = Environment(
        loader=loader,
        autoescape=True,
        finalize=lambda value: line(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, diff_lines=diff_lines, quote=quote)
    environment.filters.update(token=token, with_code=_with_code, whole=_whole)
    glyphs = {state: glyph for glyph, states in _GLYPHS.items() for state in states}
    environment.globals.update(context, anchor=anchor, facts=facts, glyphs=glyphs)
    style, script = (
        "\n".join(loader.get_source(environment, name)[0] for name in names)
        for names in ((*_STYLES, *styles), (*_SCRIPTS, *scripts))
    )
    sources = f"style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    policy = f"default-src 'none'; {sources}; base-uri 'none'; form-action 'none'"
    return environment.get_template(template).render(policy=policy, style=Markup(style), script=Markup(script))


@lru_cache(maxsize=4096)
def token(text: str) -> Markup:
    """The text as it stands in an address, an id or a class. Text that is not plain gives way to its digest."""
    is_plain = re.fullmatch(r"[A-Za-z0-9. -]{1,80}", text)
    return Markup(text.replace(" ", "~") if is_plain else "~~" + hashlib.sha256(text.encode()).hexdigest()[:12])


def anchor(*parts: str) -> Markup:
    """An id that is the same in every report."""
    return Markup("_".join(map(token, parts)))


def facts(**values: str | Iterable[str]) -> Markup:
    """Values by the names of filters, in the notation that filters.js reads."""
    lists = {name: [each] if isinstance(each, str) else each for name, each in values.items()}
    return Markup("&amp;".join(f"{name}={','.join(map(token, each))}" for name, each in lists.items()))


def _with_code(text: str) -> Markup:
    """Set what is in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(line(text)))))


def _whole(text: str) -> Markup:
    """The text with nothing cut off, however long it is."""
    return escape(printable(text))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
