"""Which changes to a user's own vCon can be the mending of one of its findings, and so are only warnings.

An implementation that takes a vCon has to keep each value that no finding is about, as it has to in a golden vector.
"""

from typing import Any

from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.drafts.model import Index, leaves
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault
from conformance.judge.keeping import NEW_TYPES
from conformance.util import pointers
from conformance.validator.document import Validator

# The further parameters of its object that a finding is about.
_ALSO_ABOUT = {"content.both": ("body", "encoding", "content_hash"), "content.encoding.mismatch": ("body",)}


def with_mending_allowed(exchange: Exchange, faults: list[Fault]) -> list[Fault]:
    if all(fault.severity != "error" for fault in faults):
        return faults
    doubts = _Doubts(exchange, faults)
    return [
        replace(fault, severity="warning") if fault.severity == "error" and doubts.excuse(fault) else fault
        for fault in faults
    ]


class _Doubts:
    """The places in one document that its findings put in doubt."""

    def __init__(self, exchange: Exchange, faults: list[Fault]) -> None:
        self._draft, validator = exchange.draft, Validator(exchange.draft)
        opened = validator.open(exchange.sent)
        findings, self._document = validator.judge(opened).findings, opened.document
        if opened.forms[0] in ("signed", "encrypted"):
            # Nothing inside such a form can be mended, and it can be kept without its key.
            findings = [f for f in findings if not f.within and f.rule not in self._draft.withholding_rules]
            self._document = None
        findings = [each for each in findings if each.severity != "note" or each.rule in NEW_TYPES]
        self._places = {place for each in findings for place in self._places_of(each)}
        self._patterns = set(map(pointers.generalise, self._places))
        self._holders = {pointers.holder(each.pointer) for each in findings if each.pointer}
        self._is_invalid = any(each.severity == "error" for each in findings)
        self._has_surrogate = any(each.rule == "json.surrogate" for each in findings)
        lost = (each.difference.pointer for each in faults if each.kind == "data-lost" and each.difference)
        self._has_skipped = any(each in self._places and each == _element(each) for each in lost)

    def _places_of(self, finding: Finding) -> list[str]:
        # A repeated name has no place, and a critical extension or an unknown syntax can alter what anything means.
        if finding.rule == "json.duplicate" or finding.rule in self._draft.withholding_rules:
            return [""]
        # A reader can skip or rework an element that is invalid or of a new type.
        if finding.severity == "error" or finding.rule in NEW_TYPES:
            return [_element(finding.pointer)]
        # A warning on the whole document, such as that on a byte order mark, is about none of its values.
        if not finding.pointer:
            return []
        fix, names = finding.fix, _ALSO_ABOUT.get(finding.rule, ())
        names += fix.names if fix else ()
        return [finding.pointer, *(pointers.holder(finding.pointer) + pointers.join([name]) for name in names)]

    def excuse(self, fault: Fault) -> bool:
        if not fault.difference:
            # Invalid output is placed only by a pattern.
            return _is_within(fault.pointer, self._patterns)
        pointer = fault.difference.pointer
        if fault.kind == "data-added" and (self._is_invalid or pointers.holder(pointer) in self._holders):
            return True
        if fault.kind == "data-changed" and self._has_skipped and self._holds_indices(pointer):
            return True
        return self._covers(pointer, pointers.resolve(self._document, pointer))

    def _holds_indices(self, pointer: str) -> bool:
        parameter = self._draft.locate(pointer).parameter
        return bool(parameter and any(isinstance(leaf, Index) for leaf in leaves(parameter.kind)))

    def _covers(self, pointer: str, value: Any) -> bool:
        """Whether the value is in doubt. An object or an array that holds a sound value is not."""
        if _is_within(pointer, self._places):
            return True
        if isinstance(value, dict | list) and value:
            members = value.items() if isinstance(value, dict) else enumerate(value)
            return all(self._covers(pointer + pointers.join([step]), each) for step, each in members)
        # The parser has put this character in the place of half a surrogate pair.
        return self._has_surrogate and isinstance(value, str) and "\ufffd" in value


def _is_within(pointer: str, places: set[str]) -> bool:
    steps = pointer.split("/")
    return any("/".join(steps[:end]) in places for end in range(1, len(steps) + 1))


def _element(pointer: str) -> str:
    """The party, dialog or other element that the place is in, or else its parameter of the vCon."""
    steps = pointers.split(pointer)
    return pointers.join(steps[:2] if steps[1:] and steps[1].isdecimal() else steps[:1])
