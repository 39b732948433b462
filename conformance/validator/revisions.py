"""Telling whether a document with findings was written for another revision."""

from functools import cache, lru_cache

from conformance.documents.findings import Report
from conformance.documents.inspection import Inspection
from conformance.drafts import get_revision
from conformance.drafts.model import Circumstance, JsonObject
from conformance.drafts.registry import all_revisions, description, labelled, objects_of
from conformance.drafts.revision import Revision
from conformance.validator.compiler import compile_checks

_ARRAYS = {"parties": "party", "dialog": "dialog", "attachments": "attachment", "analysis": "analysis"}
_NAME_RULES = ("parameter.legacy", "parameter.unknown")


class _Invalid(Exception):
    pass


class _Trial(Inspection):
    """Stops at the first error."""

    def report(self, rule_id: str, pointer: str, message: str, noticed: Circumstance | None = None) -> None:
        if (rule := self.draft.rules.get(rule_id)) and self.severity(rule, noticed) == "error":
            raise _Invalid


def compare_revisions(report: Report, judged: Revision, document: JsonObject) -> None:
    """Fill in `resembles` and `valid_under` on a report by the revision `judged`."""
    if report.valid is not False and not any(finding.rule in _NAME_RULES for finding in report.findings):
        return
    label = document.get("vcon")
    sharing = labelled(label)
    own = judged if judged in sharing or not sharing else sharing[0]
    names = frozenset(document), *(_member_names(document.get(array)) for array in _ARRAYS)
    best = _best_fit(own, all_revisions(), *names)
    if best is not own or (best is not judged and not sharing):
        report.resembles = best.name
    # No revision mends an extension's error, since its rules hold under each alike.
    if report.valid is False and all(finding.draft == report.draft for finding in report.errors):
        # Without a label, only the revisions that know the document's names are tried.
        candidates = sharing if label is not None else labelled(best.syntax)
        report.valid_under = tuple(each.name for each in candidates if each is not judged and _is_valid(each, document))


def _member_names(elements: object) -> frozenset[str]:
    objects = [element for element in elements if type(element) is dict] if type(elements) is list else ()
    return frozenset().union(*objects)


@lru_cache(maxsize=256)
def _best_fit(own: Revision, known: tuple[Revision, ...], *names: frozenset[str]) -> Revision:
    """The revision that defines most of the names in use. Its own wins a tie, and then the newest."""
    used = {(owner, name) for owner, group in zip(("vcon", *_ARRAYS.values()), names, strict=True) for name in group}
    used &= _telling_names(known)
    return max((own, *known), key=lambda revision: len(used & _defined_names(revision)))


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
    try:
        compile_checks(draft)(_Trial(draft, document), "", document)
    except _Invalid:
        return False
    return True
