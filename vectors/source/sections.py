"""Section numbers, which are all that the vectors take from the package's description of a draft."""

from collections.abc import Mapping

from conformance.drafts.draft import renumber
from conformance.drafts.revisions.core05.outline import SECTIONS
from conformance.extensions.discovery import get_draft
from conformance.extensions.locating import locate_in_extension
from vectors.source.case import Case


def section_of(case: Case, draft_name: str) -> str:
    """The section that the case names, or else that of its first rule, or of the parameter that it points at."""
    draft = get_draft(draft_name)
    if case.section:
        return case.section
    if case.findings and case.findings[0].rule in draft.rules:
        return draft.rules[case.findings[0].rule].section
    if draft.extension is None:
        return draft.locate(case.pointer).section
    place = locate_in_extension(draft, case.document, case.pointer)
    return place.section if place else draft.extension.section


def renumber_section(case: Case, sections: Mapping[str, str]) -> None:
    """Renumber the section that the case names, if any. A key of `sections` stands for its subsections too."""
    case.section = case.section and renumber(case.section, sections)


def renumber_for_core05(case: Case) -> None:
    renumber_section(case, SECTIONS)
