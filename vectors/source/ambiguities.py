"""Writes the two files that follow from the rulings alone: the page of ambiguities, and decisions.json."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from conformance.drafts.decisions import DECISIONS
from conformance.drafts.revisions import DESCRIBED
from conformance.drafts.rulings import Ruling
from vectors.source.rulings import decisions_for

_PAGE = Path(__file__).parents[2] / "docs/ambiguities.md"
# The page's prose. A comment that names a topic stands for the table of its rulings.
_TEMPLATE = Path(__file__).with_suffix(".md")
_TOPIC = re.compile(r"<!-- (.+) -->")
_NOTICE = "<!-- `python -m vectors.source` writes this page from conformance/drafts/rulings.toml. -->\n"
_COLUMNS = ("Revisions", "Sections", "The readings", "Our ruling", "Evidence", "Suggested fix", "Rules", "Vectors")
_REVISIONS = [revision.name for revision in reversed(DESCRIBED)]


def files_from(rulings: Mapping[str, Ruling]) -> dict[Path, bytes]:
    template = _TEMPLATE.read_text("utf-8")
    for name, ruling in rulings.items():
        if ruling.topic not in _TOPIC.findall(template):
            raise SystemExit(f"{name}: {_TEMPLATE.name} has no topic {ruling.topic!r}")
        if unknown := set(ruling.revisions) - set(_REVISIONS):
            raise SystemExit(f"{name}: there is no revision {', '.join(sorted(unknown))} with a full description")
    page = _TOPIC.sub(lambda topic: _table(each for each in rulings.values() if each.topic == topic[1]), template)
    return {_PAGE: (_NOTICE + page).encode(), DECISIONS: _decisions(rulings).encode()}


def _decisions(rulings: Mapping[str, Ruling]) -> str:
    decisions = {name: decisions_for(name, rulings) for name in _REVISIONS}
    table = {name: {"severities": each.severities, "contested": each.contested} for name, each in decisions.items()}
    return json.dumps(table, indent=1) + "\n"


def _table(rulings: Iterable[Ruling]) -> str:
    rows = (_COLUMNS, ["---"] * len(_COLUMNS), *map(_cells, rulings))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _cells(ruling: Ruling) -> tuple[str, ...]:
    rules = (
        _with_remarks(rule, ruling.severities.get(rule), "contested" if rule in ruling.contested else None)
        for rule in ruling.all_rules
    )
    vectors = (_with_remarks(id, ruling.expectations.get(id)) for id in (*ruling.examples, *ruling.expectations))
    prose = (ruling.question, ruling.reading, ruling.evidence, ruling.fix)
    return (", ".join(ruling.revisions), ", ".join(ruling.sections), *prose, " ".join(rules), " ".join(vectors))


def _with_remarks(id: str, *remarks: str | None) -> str:
    return f"`{id}` ({', '.join(filter(None, remarks))})" if any(remarks) else f"`{id}`"
