"""Telling whether a document with findings was written for another revision."""

from functools import cache, lru_cache

from conformance.documents.findings import Finding, Report
from conformance.documents.inspection import Inspection
from conformance.drafts import get_revision
from conformance.drafts.model import JsonObject
from conformance.drafts.registry import all_revisions, description, labelled, objects_of
from conformance.drafts.revision import Revision
from conformance.validator.compiler import compile_checks

_ARRAYS = {"parties": "party", "dialog": "dialog", "attachments": "attachment", "analysis": "analysis"}
_NAME_RULES = ("parameter.legacy", "parameter.unknown")


class _Invalid(Exception):
    pass


class _UpToAnError(list[Finding]):
    """The findings of a trial, which stops at the first error."""

    def append(self, finding: Finding) -> None:
        if finding.severity == "error":
            raise _Invalid


def compare_revisions(report: Report, judged: Revision, document: JsonObject) -> None:
    """Fill in `resembles` and `valid_under` on a report by the revision `judged`."""
    if report.valid is not False and not any(finding.rule in _NAME_RULES for finding in report.findings):
        return
    label = document.get("vcon")
    sharing = labelled(label)
    own = judged if judged in sharing or not sharing else sharing[0]
    candidates = _candidates(all_revisions(), *later_revisions_shown_by(document))
    top_level = frozenset(name for name, value in document.items() if value)
    best, has_all = _best_fit(own, candidates, top_level, *(_member_names(document.get(array)) for array in _ARRAYS))
    if has_all and best is not own:
        report.resembles = best.name
    # No revision mends an extension's error, since its rules hold under each alike.
    if report.valid is False and all(finding.draft == report.draft for finding in report.errors):
        # Without a label, only the revisions that know the document's names are tried.
        tried = sharing if label is not None else labelled(best.syntax)
        report.valid_under = tuple(each.name for each in tried if each is not judged and _is_valid(each, document))


@cache
def _candidates(known: tuple[Revision, ...], *shown: Revision) -> tuple[Revision, ...]:
    """The revisions that a document can resemble. One after the default needs evidence of its own."""
    return tuple(each for each in known if each in shown or not get_revision().revision.is_older_than(each))


def _member_names(elements: object) -> frozenset[str]:
    objects = [element for element in elements if type(element) is dict] if type(elements) is list else ()
    return frozenset().union(*objects)


def later_revisions_shown_by(document: JsonObject) -> list[Revision]:
    """Those after the default of which the document has a top-level parameter, filled with that revision's names."""
    if not (foreign := document.keys() - _default_names()):
        return []
    filled = [name for name in foreign if document[name] and type(document[name]) in (list, dict)]
    later = _later_revisions(all_revisions()) if filled else ()
    return [each for each in later if any(_is_filled_as(each, name, document[name]) for name in filled)]


@cache
def _later_revisions(known: tuple[Revision, ...]) -> list[Revision]:
    return list(filter(get_revision().revision.is_older_than, known))


@cache
def _default_names() -> frozenset[str]:
    return frozenset(get_revision().root.parameters)


def _is_filled_as(revision: Revision, name: str, value: object) -> bool:
    if name not in objects_of(revision)["vcon"].parameters:
        return False
    draft = description(revision)
    owner = draft.object_in(draft.root.parameters[name])
    names = _member_names(value if type(value) is list else [value])
    return owner is not None and 2 * len(names & owner.parameters.keys()) > len(names)


@lru_cache(maxsize=256)
def _best_fit(own: Revision, known: tuple[Revision, ...], *names: frozenset[str]) -> tuple[Revision, bool]:
    """The revision that defines most of the names in use, and whether it defines all of them.

    The document's own wins a tie, and then the newest.
    """
    used = {(owner, name) for owner, group in zip(("vcon", *_ARRAYS.values()), names, strict=True) for name in group}
    used &= _telling_names(known)
    best = max((own, *known), key=lambda revision: len(used & _defined_names(revision)))
    return best, used <= _defined_names(best)


@cache
def _telling_names(known: tuple[Revision, ...]) -> frozenset[tuple[str, str]]:
    """The names that show a revision: those that the default or a later one has, and those that it renamed.

    The rest moved into an extension, or are written by libraries whatever the revision.
    """
    default = get_revision()
    later = (revision for revision in known if default.revision in revision.lineage())
    renamed = frozenset((owner.name, name) for owner in default.objects.values() for name in owner.legacy_names)
    return renamed.union(*map(_defined_names, later))


@cache
def _defined_names(revision: Revision) -> frozenset[tuple[str, str]]:
    return frozenset((owner.name, name) for owner in objects_of(revision).values() for name in owner.parameters)


def _is_valid(revision: Revision, document: JsonObject) -> bool:
    draft = description(revision)
    trial = Inspection(draft, document, only_errors=True)
    trial.findings = _UpToAnError()
    try:
        compile_checks(draft)(trial, "", document)
    except _Invalid:
        return False
    return True
