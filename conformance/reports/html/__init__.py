"""One self-contained HTML page."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from conformance.reports import matrix
from conformance.reports.cases import diff_lines, elsewhere, line, scope_notes
from conformance.reports.html import outline
from conformance.reports.html.evidence import evidence_of
from conformance.reports.roles import role_lines, verdict_in_words
from conformance.results.coverage import REQUIREMENT_STATUSES
from conformance.results.view import View
from conformance.util.text import counted

# Colour is never the only sign of a state.
_GLYPHS = {
    "met": "✓",
    "conforms": "✓",
    "earned": "✓",
    "incomplete": "?",
    "failed": "✕",
    "does not conform": "✕",
    "warning": "!",
    "inconclusive": "?",
    "not claimed": "–",
    "not run": "○",
    "untestable": "∅",
}


def render(columns: Sequence[View]) -> str:
    environment = Environment(
        loader=PackageLoader(__name__, ""),
        autoescape=True,
        finalize=lambda value: line(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, diff_lines=diff_lines, css=lambda state: state.replace(" ", "-"))
    environment.globals.update(
        anchor=outline.anchor,
        evidence_of=evidence_of,
        glyphs=_GLYPHS,
        matrix=matrix,
        elsewhere=elsewhere,
        role_lines=role_lines,
        verdict_in_words=verdict_in_words,
        scope_notes=scope_notes,
        statuses=REQUIREMENT_STATUSES,
    )
    style, script = (files(__name__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    return environment.get_template("page.html").render(
        columns=columns,
        drafts=[outline.draft_tree(columns, draft) for draft in matrix.drafts_of(columns)],
        policy=f"{policy}; base-uri 'none'; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
