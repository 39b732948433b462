"""Giving each fault on a valid document the cause that the ranking finds for it."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from conformance.diagnosis.evidence import Evidence, Observation, Signature
from conformance.diagnosis.features import WITHHELD, Feature, Rank
from conformance.diagnosis.ranking import Explanation
from conformance.drafts.derived_rules import listing
from conformance.judge.faults import Fault
from conformance.judge.wording import say
from conformance.util import pointers
from conformance.util.text import quote, shorten

# How much of an implementation's message goes into a title.
_SAID = 100


def with_causes(
    evidence: Evidence, outcome: str, faults: Mapping[str, Fault], explanations: Iterable[Explanation]
) -> Iterator[tuple[str, Fault]]:
    """Place the open faults of one outcome, which are given by the ids of their vectors."""
    left = {each.vector.id: each for each in evidence.members(evidence.clear_with(outcome))}
    for explanation in _with_variants_joined(list(explanations)):
        for each in explanation.failures:
            if left.pop(each.vector.id, None) and (fault := faults.get(each.vector.id)):
                yield each.vector.id, _by_signature(evidence, fault, explanation)
    for name, each in left.items():
        if name in faults:
            yield name, _by_vector(evidence, faults[name], each, left)


def _with_variants_joined(explanations: list[Explanation]) -> Iterator[Explanation]:
    """A feature that fails on several types of dialog is one cause, which names them all."""
    leads = [each.signature[0] for each in explanations if len(each.signature) == 1 and each.signature[0].variant]
    for each in explanations:
        if each.signature and (lead := each.signature[0]) in leads:
            variants = sorted({other.variant for other in leads if other._replace(variant=lead.variant) == lead})
            each = each._replace(signature=(lead._replace(variant=listing(variants)), *each.signature[1:]))
        yield each


def label_of(signature: Signature) -> str:
    lead, *others = signature
    rest = listing((f"{each.label} (§{each.section})" for each in others), "and") if others else ""
    return say("what.together", lead=lead.label, others=rest) if others else lead.label


def _by_signature(evidence: Evidence, fault: Fault, explanation: Explanation) -> Fault:
    draft, fault = evidence.draft, replace(fault, rule=None, about_vector=False)
    signature, _, wanted = explanation
    assert draft
    if not signature:
        section, details = (draft.extension or draft.root).section, {"what": say("what.everything")}
        return replace(fault, section=section, pointer="", cause=("everything",), details=details)
    if wanted:
        holder, _, name = wanted.rpartition("/")
        place, owner = draft.locate(holder), draft.locate(wanted).owner
        details = {"what": say("what.without-foreign", owner=owner.name, name=quote(name))}
        pattern = place.pattern.removesuffix("/*")
        return replace(fault, section=place.section, pointer=pattern, cause=(pattern, "wants", name), details=details)
    lead, details = signature[0], {"what": label_of(signature)}
    cause = tuple(sorted(" ".join(filter(None, _key(each))) for each in signature))
    if len(signature) == 1 and lead.form in ("value", "unlisted"):
        # The refused values of one parameter are one gap.
        cause = "values", "of", lead.pattern
        if lead.form == "value":
            details["refused"] = "" if lead.detail.startswith(WITHHELD) else lead.detail
    return replace(fault, section=lead.section, pointer=lead.pattern, cause=cause, details=details)


def _key(feature: Feature) -> tuple[str, ...]:
    """An exact value is left out, since another run can meet another one."""
    return feature.pattern, feature.form, "" if feature.rank is Rank.EXACT_VALUE else feature.detail


def _by_vector(evidence: Evidence, fault: Fault, failure: Observation, left: Mapping[str, Observation]) -> Fault:
    """With no feature to blame, the cause is what the first failing vector in the line of twins was made to show."""
    while (twin := evidence.twin(failure)) and twin.vector.id in left:
        failure = twin
    vector = failure.vector
    pattern = evidence.draft.pattern(vector.pointer) if evidence.draft else pointers.generalise(vector.pointer)
    what = say("what.vector", summary=vector.summary)
    # The implementation's own words often name what no feature does. Of several lines, any could be the telling one.
    said = "" if vector.is_own or "\n" in failure.message else shorten(failure.message, _SAID)
    details = {"what": say("what.said", what=what, said=said) if said else what}
    cause = vector.section, pattern
    return replace(
        fault, section=vector.section, pointer=pattern, cause=cause, details=details, rule=None, about_vector=False
    )
