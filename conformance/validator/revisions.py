"""What a document's findings owe to its being of another revision."""

from functools import cache, lru_cache

from conformance.documents.findings import Report
from conformance.documents.inspection import Inspection
from conformance.drafts import DRAFT_NAMES
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, Severity
from conformance.extensions.discovery import get_draft
from conformance.validator.compiler import compile_checks

_ARRAYS = {"parties": "party", "dialog": "dialog", "attachments": "attachment", "analysis": "analysis"}
_NAME_RULES = ("parameter.legacy", "parameter.unknown")


class _Invalid(Exception):
    pass


class _Trial(Inspection):
    """Stops at the first error."""

    def report(self, rule_id: str, pointer: str, message: str, severity: Severity | None = None) -> None:
        if (rule := self.draft.rules.get(rule_id)) and (severity or rule.severity) == "error":
            raise _Invalid


def compare_revisions(report: Report, document: JsonObject) -> None:
    """Fill in `resembles` and `valid_under`."""
    if report.valid is not False and not any(finding.rule in _NAME_RULES for finding in report.findings):
        return
    label = document.get("vcon")
    labelled = _labelled(label) if type(label) is str else ()
    own = report.draft if report.draft in labelled or not labelled else labelled[0]
    best = _best_fit(own, frozenset(document), *(_member_names(document.get(array)) for array in _ARRAYS))
    if best != own or (best != report.draft and not labelled):
        report.resembles = best
    # An extension's rules hold under each revision alike.
    if report.valid is False and all(finding.draft == report.draft for finding in report.errors):
        # Without a label, only the revisions that know the document's names are worth a try.
        candidates = labelled if label is not None else _labelled(get_draft(best).syntax)
        report.valid_under = tuple(name for name in candidates if name != report.draft and _is_valid(name, document))


@lru_cache(maxsize=64)
def _labelled(label: str) -> tuple[str, ...]:
    return tuple(name for name in DRAFT_NAMES if get_draft(name).syntax == label)


def _member_names(elements: object) -> frozenset[str]:
    objects = [element for element in elements if type(element) is dict] if type(elements) is list else ()
    return frozenset().union(*objects)


@lru_cache(maxsize=256)
def _best_fit(own: str, *names: frozenset[str]) -> str:
    """The revision that defines most of the names in use. Its own wins a tie, and then the newest."""
    used = {(owner, name) for owner, group in zip(("vcon", *_ARRAYS.values()), names, strict=True) for name in group}
    return max((own, *DRAFT_NAMES), key=lambda name: len(used & _telling_names(get_draft(name))))


@cache
def _telling_names(draft: Draft) -> frozenset[tuple[str, str]]:
    """A revision's names, less those that moved into an extension or that libraries write whatever the revision."""
    current = get_draft()
    renamed = {(owner.name, name) for owner in current.objects.values() for name in owner.legacy_names}
    defined = {(owner.name, name) for owner in draft.objects.values() for name in owner.parameters}
    lasting = {
        (owner.name, name)
        for each in DRAFT_NAMES[:2]
        for owner in get_draft(each).objects.values()
        for name in owner.parameters
    }
    return frozenset(defined & (renamed | lasting))


def _is_valid(name: str, document: JsonObject) -> bool:
    draft = get_draft(name)
    try:
        compile_checks(draft)(_Trial(draft, document), "", document)
    except _Invalid:
        return False
    return True
