"""The implementation report as Markdown. All that comes from a log is escaped."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from conformance.drafts.catalogue import NO_CATALOGUE
from conformance.drafts.draft import section_order
from conformance.editors.markup import with_code
from conformance.editors.report.rows import DraftReport, ImplementationReport, ImplementationRow, RequirementRow
from conformance.extensions.discovery import known_draft
from conformance.reports.markdown import code, table, text
from conformance.reports.matrix import SELF_ASSESSED, section_link
from conformance.reports.roles import roles_in_words
from conformance.results.independence import ENOUGH
from conformance.util.text import counted

_INTRODUCTION = (
    "This records the status of known implementations in the manner of RFC 7942. It is measured by vcon-conformance, "
    "and listing an implementation implies no endorsement. Each one's organisation, maturity, licence and contact are "
    "not in a run, and are left for the editors to add."
)
_INDEPENDENCE = (
    "Implementations with one code base count once as independent, and the suite's own do not count. "
    "A count is of what these runs show, so an implementation that was not run can raise it."
)
_READINGS = {True: "valid", False: "invalid", None: "no verdict"}


def as_markdown(report: ImplementationReport) -> Iterator[str]:
    yield from ("# vCon implementation report", "", f"{_INTRODUCTION} {SELF_ASSESSED}", "", "## Implementations", "")
    headings = ["Implementation", "Code base", "Roles", "Operations", "Forms", "Extensions", "Options", "Tested"]
    yield from (*table(headings, map(_implementation, report.implementations)), "", _INDEPENDENCE)
    if unknown := {name for row in report.implementations for name in row.verdicts if not known_draft(name)}:
        remedy = "For an extension of your own, give its file or folder to `--extension`."
        yield from ("", f"Left out below, since this release does not know them: {_names(sorted(unknown))}. {remedy}")
    for draft in report.drafts:
        yield from ("", f"## {draft.draft}", "", *_requirements(draft), "", *_features(draft), "", *_contested(draft))


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(text, names))


def _section(draft: DraftReport, section: str) -> str:
    link = section_link(draft.draft, section)
    return f"[{section}]({link})" if link else text(section)


def _implementation(row: ImplementationRow) -> list[str]:
    claims = row.claims
    tested = (draft for draft, verdict in row.verdicts.items() if verdict != "not claimed")
    verdicts = ". ".join(
        f"{text(draft)}: {roles_in_words(each for each in row.roles if each.draft == draft)}" for draft in tested
    )
    return [
        text(row.label),
        "this suite" if row.code_base is None else text(row.code_base),
        verdicts + " (on selected vectors)" * row.partial,
        *map(_names, (claims.operations, claims.forms, claims.extensions)),
        _names(f"{name}: {value}" for name, value in claims.options.items()),
        f"{text(row.tested)}, suite {text(row.suite_version)}",
    ]


def _grouped(by_label: Mapping[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for label, value in by_label.items():
        groups[value].append(label)
    return groups


def _having(row: RequirementRow, status: str) -> Iterator[str]:
    """Those that have this status in any of the requirement's roles."""
    for label, by_role in row.by_role.items():
        if roles := [role for role, own in by_role.items() if own == status]:
            yield label if len(roles) == len(by_role) else f"{label} (as {' and '.join(roles)})"


def _requirements(draft: DraftReport) -> Iterator[str]:
    yield from ("### Requirements", "")
    testable = [each for each in draft.requirements if not each.untestable]
    if testable:
        yield (
            f"Of {counted(len(testable), 'testable requirement')}, two or more independent implementations meet "
            f"{sum(each.independent >= ENOUGH for each in testable)}. "
            f"Another {len(draft.requirements) - len(testable)} cannot be tested. "
            "An implementation that a row leaves out does not claim it, or was not run on it. "
            "One that has a status in only some of a requirement's roles is named with those, and counts as "
            "independent only if it meets it in all."
        )
    elif draft.requirements:
        yield f"No operation can test any of its {counted(len(draft.requirements), 'requirement')}."
    else:
        yield NO_CATALOGUE.format(draft.draft)
    if draft.other_errors:
        yield from ("", "A row of the level `section` is an error in that section that fails no listed requirement.")
    rows = []
    for each in testable:
        who = (_names(_having(each, status)) for status in ("met", "failed", "inconclusive"))
        rows.append((each.section, [each.level, _names(each.roles), with_code(each.text), str(each.independent), *who]))
    for error in draft.other_errors:
        what = f"{code(error.operation)} {text(error.message)}"
        rows.append((error.section, ["section", "", what, "", "", _names(error.failed_by), ""]))
    if rows:
        rows.sort(key=lambda row: section_order(row[0]))
        headings = ["Section", "Level", "Binds", "Requirement", "Independent", "Met by", "Failed by", "Inconclusive"]
        yield from ("", *table(headings, ([_section(draft, section), *cells] for section, cells in rows)))


def _features(draft: DraftReport) -> Iterator[str]:
    rare = [each for each in draft.features if each.independent < ENOUGH]
    yield from ("### Features with fewer than two independent implementations", "")
    yield (
        f"{len(rare)} of {counted(len(draft.features), 'feature')}. A parameter or value counts if it is kept in a "
        "round trip, or accepted where there is none; that does not show that it is understood. One that is "
        "implemented with errors has an error gap against it, and does not count."
    )
    if rare:
        rows = (
            [
                _section(draft, each.section),
                each.kind,
                code(each.name),
                str(each.independent),
                _names(each.implemented_by),
                _names(each.with_errors),
            ]
            for each in rare
        )
        yield from ("", *table(["Section", "Kind", "Feature", "Independent", "Implemented by", "With errors"], rows))


def _contested(draft: DraftReport) -> Iterator[str]:
    yield from ("### Contested points", "")
    if not draft.contested:
        yield "No contested vector was run."
        return
    yield from ("The draft can be read either way on these, so nobody is scored on them.", "")
    rows = (
        [
            _section(draft, each.section),
            f"{text(each.summary)} ({code(each.vector)})",
            _READINGS[each.valid],
            operation,
            "; ".join(f"**{verb}**: {_names(labels)}" for verb, labels in sorted(_grouped(by_label).items())),
        ]
        for each in draft.contested
        for operation, by_label in each.behaviour.items()
    )
    yield from table(["Section", "Point", "Our reading", "Operation", "What each does"], rows)
