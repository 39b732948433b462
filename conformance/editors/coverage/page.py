"""What `spec coverage` found, as text for a terminal."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from conformance.drafts.catalogue import NO_CATALOGUE
from conformance.editors.coverage.tested import COUNTED, SentenceCoverage
from conformance.reports.style import Style
from conformance.util.text import counted

_COLOURS = {"tested": "good", "untestable": "dim", "not covered": "warning"}
# When more sentences than this have gone with their sections, one message stands for them all.
_MOST_GONE = 20
_INDENT = " " * 14


def as_text(coverage: SentenceCoverage, known: object, titles: Mapping[str, str], style: Style) -> Iterator[str]:
    """`known` names the text that the draft was compared with."""
    yield style(f"{coverage.source}, compared with {known}", "bold")
    if coverage.requirements_of != coverage.draft:
        yield f"{NO_CATALOGUE.format(coverage.draft)} The requirements named here are {coverage.requirements_of}'s."
    listed = [each for each in coverage.sentences if each.change != "gone" or each.section in titles]
    if (lacking := len(coverage.sentences) - len(listed)) > _MOST_GONE:
        cause = f"the text is an excerpt or is cut short: it lacks the sections of {lacking} sentences"
        yield from style.wrap(f"error: {cause}, which only --format json lists", "error", indent=2)
    else:
        listed = coverage.sentences
    for section, group in groupby(listed, key=lambda each: each.section):
        yield from ("", style(f"§{section} {titles.get(section, '')}".rstrip(), "bold"))
        for each in group:
            before, after = ", ".join(each.known_keywords), ", ".join(each.keywords)
            text = each.text or f"(a sentence with {before})"
            yield f"  {style(f'{each.standing:<11}', _COLOURS[each.standing])} {style(text)}"
            if each.severity:
                how = f" from {before} to {after}" if each.change == "reworded" and before != after else ""
                yield _INDENT + style(f"{each.severity}: {each.change}{how}", each.severity)
            if each.requirements:
                tests = f"{counted(len(each.rules), 'rule')}, {counted(each.vectors, 'vector')}"
                detail = " ".join(each.untestable) if each.standing == "untestable" else tests
                yield _INDENT + style(f"{', '.join(each.requirements)}: {detail}", "dim")
    statuses, changes = (", ".join(f"{coverage.counts[name]} {name}" for name in names) for names in COUNTED)
    yield from ("", f"{counted(sum(coverage.counts[name] for name in _COLOURS), 'sentence')}: {statuses}; {changes}")
