"""Which features get through which implementations, and so which are safe to send. docs/reports.md gives the rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from conformance.drafts.draft import Draft
from conformance.extensions.discovery import extension_drafts, is_defined_for, judging_drafts
from conformance.judge.faults import Fault
from conformance.operations import OPENING, OPERATIONS
from conformance.results.contents import UNDEFINED, Contents, contents_of, sorted_out
from conformance.results.features import FORM_OF, DraftFeature, damaged_places, features, without_indices
from conformance.results.gaps import Gap
from conformance.results.log import Result
from conformance.results.view import View

PassageStatus = Literal["kept", "accepted", "partly", "altered", "refused", "not tested"]
PASSAGE_STATUSES: tuple[PassageStatus, ...] = get_args(PassageStatus)
Safety = Literal["safe", "not safe", "not known"]
SAFETIES: tuple[Safety, ...] = get_args(Safety)

# Takes the gaps on valid documents that are against none of the features, so that none is out of sight.
ANYTHING_ELSE = DraftFeature("other", "whatever else the valid vectors have")
# The operations in which an implementation is the receiver of a vCon.
_RECEIVING = (*(name for name, each in OPERATIONS.items() if each.takes_any_form), *OPENING)
_LOSSES = ("data-lost", "data-changed")
_KINDS = ("form", "extension", "encoding", "parameter", "value", "other")


class Passage(NamedTuple):
    """What becomes of one feature in one implementation."""

    status: PassageStatus
    # The ids of the gaps that keep it from getting through.
    gaps: tuple[str, ...] = ()


class FeaturePassages(NamedTuple):
    feature: DraftFeature
    section: str
    # One for each view.
    passages: list[Passage]

    @property
    def through(self) -> int:
        return sum(each.status in ("kept", "accepted") for each in self.passages)

    @property
    def safety(self) -> Safety:
        if self.through == len(self.passages):
            return "safe"
        is_stopped = any(each.status in ("partly", "altered", "refused") for each in self.passages)
        return "not safe" if is_stopped else "not known"


def passages(draft: Draft, views: Sequence[View]) -> list[FeaturePassages]:
    """Each feature of a revision, kind by kind. An extension is one feature of the revision that it extends."""
    receivers = [_Receiver(view, draft) for view in views]
    sections = {sorted_out(feature): section for feature, section in features(draft) if feature.kind != "operation"}
    for extension in extension_drafts():
        feature = DraftFeature("extension", extension.name)
        # An extension without rules has no data in a vCon.
        is_current = extension in judging_drafts(draft) and is_defined_for(extension, draft)
        if (is_current and extension.rules) or any(each.sent_in(feature) for each in receivers):
            sections[feature] = ""
    sections |= {UNDEFINED: draft.extending_section, ANYTHING_ELSE: ""}
    ordered = sorted(sections, key=lambda feature: _KINDS.index(feature.kind))
    return [FeaturePassages(each, sections[each], [one.passage(each) for one in receivers]) for each in ordered]


class _Receiver:
    """What one implementation did with the clearly valid documents of a revision and of its extensions."""

    def __init__(self, view: View, draft: Draft) -> None:
        self._view, self._draft = view, draft
        # For each operation, the features that were sent, were accepted, and came through unharmed.
        self._sent: dict[str, set[DraftFeature]] = defaultdict(set)
        self._accepted: dict[str, set[DraftFeature]] = defaultdict(set)
        self._unharmed: dict[str, set[DraftFeature]] = defaultdict(set)
        self._unanswered: set[DraftFeature] = set()
        # The ids of the gaps that are against a feature, and of those for which a document with it was refused.
        self._against: dict[DraftFeature, set[str]] = defaultdict(set)
        self._refusals: dict[tuple[DraftFeature, str], set[str]] = defaultdict(set)
        # For each gap, the forms that all of its documents have.
        self._common_forms: dict[str, set[str]] = {}
        extensions = {each.name for each in extension_drafts() if is_defined_for(each, draft)}
        for result in view.results:
            is_relevant = result.draft == draft.name or result.draft in extensions
            if is_relevant and result.operation in _RECEIVING and result.status not in ("not-claimed", "unscored"):
                self._take(result)
        for gap, forms in self._common_forms.items():
            # The outermost form is blamed, as each wraps those that follow it here.
            if form := next((each for each in ("gzip", "encrypted", "signed") if each in forms), None):
                self._against[DraftFeature("form", form)].add(gap)
        self._against[ANYTHING_ELSE] = set(self._common_forms).difference(*self._against.values())

    def sent_in(self, feature: DraftFeature) -> list[str]:
        return [operation for operation, sent in self._sent.items() if feature in sent]

    def passage(self, feature: DraftFeature) -> Passage:
        against, sent = self._against[feature], self.sent_in(feature)
        if refusing := [on for on in sent if feature not in self._accepted[on]]:
            return Passage("refused", _ids(against.union(*(self._refusals[feature, on] for on in refusing))))
        if any(feature not in self._unharmed[on] for on in sent):
            return Passage("altered", _ids(against))
        if against:
            return Passage("partly", _ids(against))
        # What a filtered run left out, or what was not sent after a hang, could have shown a gap.
        if not sent or self._view.is_partial or feature in self._unanswered:
            return Passage("not tested")
        return Passage("kept" if "roundtrip" in sent else "accepted")

    def _take(self, result: Result) -> None:
        sent = self._view.run.input_of(result)
        if sent.vector.expect != "accept" or sent.vector.is_own:
            return
        forms = set(sent.vector.forms)
        if result.operation in OPENING:
            forms = {FORM_OF[result.operation], *forms & {"gzip"}}
        contents = Contents()
        if result.draft != self._draft.name:
            contents = Contents(extensions=frozenset({DraftFeature("extension", result.draft)}))
        elif forms == {"unsigned"}:
            contents = contents_of(self._draft, sent.data)
        present = {ANYTHING_ELSE, *contents.extensions, *[each.feature for each in contents.placed]}
        present.update(DraftFeature("form", form) for form in forms)
        if not result.outcome:
            self._unanswered |= present
            return
        shown = [(gap, fault) for gap, fault in self._view.shown.get(result.test, ()) if fault.severity != "note"]
        for gap, fault in shown:
            self._common_forms.setdefault(gap.id, set(forms)).intersection_update(forms)
            for feature in self._blamed(gap, fault, contents):
                self._against[feature].add(gap.id)
        self._sent[result.operation] |= present
        if result.outcome != "ok":
            for feature in present:
                self._refusals[feature, result.operation].update(gap.id for gap, _ in shown)
            return
        self._accepted[result.operation] |= present
        if result.operation == "roundtrip" and (damaged := damaged_places(result)):
            present -= {each.feature for each in contents.placed if each.place.startswith(damaged)}
        self._unharmed[result.operation] |= present

    def _blamed(self, gap: Gap, fault: Fault, contents: Contents) -> Iterator[DraftFeature]:
        """The features of a document that one of its faults is against."""
        place, is_loss = without_indices(fault.pointer), fault.kind in _LOSSES
        if fault.kind in ("data-added", "writes-invalid"):
            return
        is_undefined = bool(fault.pointer) and self._draft.locate(fault.pointer).parameter is None
        for feature in contents.extensions:
            if is_undefined or (feature != UNDEFINED and (is_loss or gap.draft == feature.name)):
                yield feature
        # A refusal at a place where the document lacks something can be for that lack.
        if not fault.pointer or (not is_loss and place in contents.absent):
            return
        value = fault.difference.sent if fault.difference else fault.details.get("refused")
        for feature, own, listed in contents.placed:
            is_of_body = feature.kind == "encoding" and place == f"{own.removesuffix('encoding/')}body/"
            if is_of_body or (listed in ("", value) if own == place else is_loss and own.startswith(place)):
                yield feature


def _ids(gaps: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(gaps))
