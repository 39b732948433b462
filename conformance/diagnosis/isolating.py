"""The one loop that asks an implementation more: it shrinks each failure that no small document explains yet."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, Protocol, TypeVar

from msgspec.structs import replace

from conformance.diagnosis.causes import label_of
from conformance.diagnosis.edits import completions
from conformance.diagnosis.evidence import Evidence, Observation, Signature
from conformance.diagnosis.features import features_of, has_features, listed_features
from conformance.diagnosis.ranking import explain, scope
from conformance.diagnosis.shrinking import Exhausted, edited, is_bulky, is_large, shrink
from conformance.generation.specimens import Specimen, findings_of
from conformance.transports.interface import Answer
from conformance.vectors.manifest import Vector

# Puts a document to the implementation. It raises Exhausted when the time is up.
Ask = Callable[[Specimen], Answer]

# Shrinking can end at another fault than the one that it began with. It then starts again, avoiding that one.
_ATTEMPTS = 3
# The most calls that shrinking one document makes, and the most time-outs that it waits for.
_MOST_CALLS, _MOST_TIMEOUTS = 400, 25


class _Answered(Protocol):
    @property
    def outcome(self) -> str | None: ...


A = TypeVar("A", bound=_Answered)


class Trial(NamedTuple):
    """A document that shrinking made, and the answer to it."""

    vector: Vector
    specimen: Specimen
    answer: Answer


class Isolated(NamedTuple):
    smallest: Trial
    # The closest document that was accepted, if any was.
    twin: Trial | None
    # The other documents that are about one change away from the smallest, and so show what matters in it.
    neighbours: list[Trial]


def fingerprint(*specimens: Specimen | None) -> str:
    return hashlib.sha256(b"".join(each.data for each in specimens if each)).hexdigest()[:10]


def matches(signature: Signature, specimen: Specimen) -> bool:
    return has_features(specimen.draft, specimen.unsigned_data, signature)


def limited(ask: Callable[[Specimen], A]) -> Callable[[Specimen], A]:
    """Make `ask` raise Exhausted once it has been used as much as shrinking one document may."""
    left: float = _MOST_CALLS

    def counted(specimen: Specimen) -> A:
        nonlocal left
        if left <= 0:
            raise Exhausted
        answer = ask(specimen)
        left -= _MOST_CALLS / _MOST_TIMEOUTS if answer.outcome == "timeout" else 1
        return answer

    return counted


def unexplained(
    evidence: Evidence, failures: Iterable[Observation], counts: Callable[[Observation], bool] = bool
) -> Iterator[Observation]:
    """The failures that no small document explains, leaving out those whose twin failed as well.

    An explanation is enough only if `counts` holds for one of the failures that it explains.
    """
    explained: dict[str, set[str]] = {}
    known = -1
    for failure in filter(evidence.is_first, failures):
        # The caller can add to the evidence between two of them.
        if known != len(evidence.observations):
            explained, known = {}, len(evidence.observations)
        if failure.outcome not in explained:
            explanations = explain(evidence, failure.outcome, only_shown=True)
            explained[failure.outcome] = {
                each.vector.id for _, group, _ in explanations if any(map(counts, group)) for each in group
            }
        if failure.vector.id not in explained[failure.outcome]:
            yield failure


def known_failures(evidence: Evidence, outcomes: Iterable[str] = ("refused", "crash", "timeout")) -> list[Signature]:
    """The signatures that small documents have shown to fail."""
    found = (each.signature for outcome in outcomes for each in explain(evidence, outcome, only_shown=True))
    return [signature for signature in dict.fromkeys(found) if signature]


def isolate(evidence: Evidence, failure: Observation, specimen: Specimen, ask: Ask, prefix: str) -> Iterator[Isolated]:
    """Shrink a failure until the evidence, to which this adds, explains it. Each new id starts with `prefix`."""
    with suppress(Exhausted):
        # If the same vCon is taken in another spelling, the fault is not in any of its parameters.
        if specimen.unsigned_data != failure.data and ask(specimen).outcome != failure.outcome:
            return
        for _ in range(_ATTEMPTS):
            avoided = [each for each in map(scope, known_failures(evidence)) if not matches(each, specimen)]
            smallest, trials = _shrunk(specimen, failure.outcome, limited(ask), avoided)
            # Half shrunk when the time ran out, it would be put down to features that merely happen to be left.
            trials[smallest.unsigned_data] = smallest, ask(smallest)
            name = prefix + fingerprint(smallest, *(each for each, _ in trials.values()))
            if trials[smallest.unsigned_data][1].outcome != failure.outcome or name in evidence.numbers:
                return
            yield _recorded(evidence, failure, smallest, trials, name)
            # One that stays large fails for its size, which another attempt would only put down to something else.
            if is_large(smallest) or not any(unexplained(evidence, [failure])):
                return


_Trials = dict[bytes, tuple[Specimen, Answer]]


def _shrunk(specimen: Specimen, outcome: str, ask: Ask, avoided: list[Signature]) -> tuple[Specimen, _Trials]:
    """The smallest document that fails in the same way without a known signature, and the answers around it."""
    trials: _Trials = {}

    def is_avoided(candidate: Specimen) -> bool:
        return any(matches(signature, candidate) for signature in avoided)

    def answer_to(candidate: Specimen) -> Answer | None:
        return None if is_avoided(candidate) else ask(candidate)

    def still_fails(candidate: Specimen) -> bool:
        if is_large(candidate):
            # Asking is quicker than listing its features. Hundreds of its like would be too much to keep as evidence.
            return ask(candidate).outcome == outcome and not is_avoided(candidate)
        answer = answer_to(candidate)
        if answer and answer.outcome == "ok":
            trials[candidate.unsigned_data] = candidate, answer
        if not answer or answer.outcome != outcome:
            return False
        # Larger ones differ from it in more than one thing.
        for data in [data for data in trials if len(data) > len(candidate.unsigned_data)]:
            del trials[data]
        return True

    smallest = shrink(specimen, still_fails)
    if is_bulky(smallest):
        # It fails for its size, and would be put down to features that merely happen to be left.
        raise Exhausted
    if is_large(smallest):
        # A feature has only the start of a long value, so a part of that value would seem to clear the whole.
        cut = {each for each in listed_features(smallest.draft, smallest.unsigned_data) if each.is_cut_short}
        return smallest, {data: t for data, t in trials.items() if cut.isdisjoint(listed_features(t[0].draft, data))}
    with suppress(Exhausted):
        # Nearly all of these fail as well, which takes too long to find out by time-outs.
        for edit in completions(smallest.draft, smallest.document) if outcome != "timeout" else ():
            if (
                (completed := edited(smallest, edit))
                and (answer := answer_to(completed))
                and answer.outcome in ("ok", outcome)
            ):
                trials[completed.unsigned_data] = completed, answer
    return smallest, trials


def _recorded(
    evidence: Evidence,
    failure: Observation,
    smallest: Specimen,
    answers: Mapping[bytes, tuple[Specimen, Answer]],
    name: str,
) -> Isolated:
    """Add the answers to the evidence, and describe the smallest document by the cause that they then show."""
    trials = [
        Trial(
            each.vector(name if each is smallest else f"{name}.near.{number}", "A document that shrinking tried"),
            each,
            answer,
        )
        for number, (each, answer) in enumerate(answers.values())
    ]
    for vector, each, answer in trials:
        evidence.add(Observation(vector, each.unsigned_data, answer.outcome, answer.message, near=name))
    explanations = explain(evidence, failure.outcome, only_shown=True)
    signature = next((each.signature for each in explanations if any(f.vector.id == name for f in each.failures)), ())
    own = features_of(smallest.draft, smallest.unsigned_data)

    def distance(trial: Trial) -> tuple[bool, int, bytes]:
        data = trial.specimen.unsigned_data
        features = set(listed_features(smallest.draft, data))
        return features.issuperset(signature[:1]), len(features.symmetric_difference(own)), data

    closest = min((each for each in trials if each.answer.outcome == "ok"), key=distance, default=None)
    twin = closest and closest._replace(
        vector=closest.specimen.vector(f"{name}.twin", "The closest document that was accepted")
    )
    # The label could hold a value from the user's own document.
    about = f" with {label_of(signature)}" if signature and not failure.vector.is_own else ""
    pointer = own[signature[0]][0] if signature and signature[0] in own else ""
    vector = smallest.vector(name, f"The smallest document found{about}", twin and twin.vector.id, pointer)
    if any(finding.severity != "note" for finding in findings_of(smallest)):
        # It still has a warning of the original's, so refusing it weighs no more than refusing that.
        vector = replace(vector, severity=failure.vector.severity)
    neighbours = [each for each in trials if each is not closest and each.specimen is not smallest]
    return Isolated(Trial(vector, smallest, answers[smallest.unsigned_data][1]), twin, neighbours)
