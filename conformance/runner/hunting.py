"""What fuzzing has learnt about one operation of one implementation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from conformance.generation.sets import vectors_of
from conformance.generation.shrinking import Exhausted, shrink
from conformance.generation.specimens import Specimen
from conformance.judge.faults import Fault
from conformance.results.attribution import EVERYTHING, Cause
from conformance.results.features import Feature
from conformance.results.log import Result
from conformance.runner.culprits import Acceptances, Refusal, Signature, features, isolate, joint_cause, matches
from conformance.runner.probing import Entry, Prober, fingerprint, is_clear, specimen_of
from conformance.vectors.sets import golden_set

# Shrinking can end at another fault than the one that it began with. It then starts again, avoiding that one.
_ATTEMPTS = 3
_NOT_SHRUNK = "a generated document that was not shrunk in time"


class Hunt:
    def __init__(self, prober: Prober) -> None:
        self.prober = prober
        self.refusals: list[Refusal] = []
        self.answers: list[tuple[Result, Specimen]] = []
        self._accepted = Acceptances()
        self._is_calibrated = False
        self._refused: Counter[Feature] = Counter()
        self._shrunk: set[tuple[object, ...]] = set()
        # By the bytes of a document that was shrunk, or that shrinking ended at.
        self._explained: dict[bytes, Refusal] = {}

    @property
    def is_hopeless(self) -> bool:
        """Whether it has hung on everything so far, or has said that it cannot be asked."""
        return bool(self.answers) and all(r.outcome in ("timeout", "unsupported", None) for r, _ in self.answers)

    def examine(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        """Put the entries to the implementation. Yields a small reproduction of each fault that is new."""
        specimens, start = {vector.id: specimen for vector, specimen in entries}, len(self.answers)
        for result in self.prober.results(entries):
            self.answers.append((result, specimen := specimens[result.vector]))
            if result.outcome == "ok" and not specimen.rule:
                self._accepted.add(specimen)
            elif _is_refusal(result):
                self._refused.update(features(specimen).keys())
            if self.prober.is_late:
                return
        if self.is_hopeless:
            return
        self._reconsider()
        for result, specimen in sorted(self.answers[start:], key=lambda answer: len(answer[1].unsigned_data)):
            if _is_refusal(result):
                yield from self._isolated(result, specimen)
            else:
                for fault in result.faults:
                    yield from self._reproduced(fault, specimen)

    def results(self) -> Iterator[Result]:
        """Every result so far, with each refusal put down to its cause."""
        self._settle_causes()
        for result, specimen in self.answers:
            if _is_refusal(result):
                explanation = self._explanation(result, specimen)
                draft = self.prober.draft
                unshrunk = Cause("not shrunk", (draft.extension or draft.root).section, "", _NOT_SHRUNK)
                cause = explanation.cause if explanation else EVERYTHING if self.is_hopeless else unshrunk
                result = replace(result, faults=(cause.place(result.faults[0]),))
            yield result

    def _settle_causes(self) -> None:
        """One fault can be shrunk to several documents, and is still one gap."""
        inferred: dict[tuple[str, Signature], set[Signature]] = defaultdict(set)
        for refusal in self.refusals:
            refusal.blame(self._accepted, self._refused)
            inferred[refusal.outcome, refusal.core].add(refusal.signature)
        for refusal in self.refusals:
            if refusal.core and len({joint_cause(each).key for each in inferred[refusal.outcome, refusal.core]}) > 1:
                refusal.cause = joint_cause(refusal.core)
        held = [each for each in self.refusals if not self._accepted.include(each.signature)]
        held.sort(key=lambda each: len(each.signature))
        for refusal in self.refusals:
            alike = (r for r in held if r.outcome == refusal.outcome and matches(r.signature, refusal.small))
            refusal.cause = next(alike, refusal).cause

    def _reconsider(self) -> None:
        """An acceptance can show that a feature was blamed too early."""
        for refusal in self.refusals:
            if self._accepted.include(refusal.signature):
                refusal.blame(self._accepted, self._refused)

    def _explanation(self, result: Result, specimen: Specimen) -> Refusal | None:
        own = self._explained.get(specimen.unsigned_data)
        if own and own.outcome == result.outcome:
            return own
        # The smallest document of a gap is its evidence, and only one that was shrunk for it has the right twin.
        smaller = (each for each in self.refusals if len(each.small.unsigned_data) < len(specimen.unsigned_data))
        return next((r for r in smaller if r.outcome == result.outcome and matches(r.signature, specimen)), None)

    def _isolated(self, result: Result, specimen: Specimen) -> Iterator[Entry]:
        for attempt in range(1, _ATTEMPTS + 1):
            if self._explanation(result, specimen) or self.prober.is_late:
                return
            if result.outcome != "timeout":
                self._calibrate(specimen.signed)
            known = [refusal.signature for refusal in self.refusals]
            refusal = isolate(specimen, result.outcome or "", self.prober.asker(), self._accepted, known)
            if self.prober.is_late:
                # Half shrunk, it would be put down to features that merely happen to be left.
                return
            refusal.blame(self._accepted, self._refused)
            self.refusals.append(refusal)
            self._explained[refusal.small.unsigned_data] = refusal
            if attempt == _ATTEMPTS:
                self._explained[specimen.unsigned_data] = refusal
            yield from refusal.entries(f"found.{fingerprint(refusal.small, *refusal.near)}")

    def _calibrate(self, signed: bool) -> None:
        """Each clearly valid golden vector isolates one feature, so they clear the innocent ones fastest."""
        if self._is_calibrated or self.prober.draft.extension:
            return
        self._is_calibrated, golden = True, golden_set(self.prober.draft.name)
        ask = self.prober.asker(len(golden.vectors))
        with suppress(Exhausted):
            for vector in filter(is_clear, golden.vectors.values()):
                specimen = specimen_of(golden, vector.id)
                if specimen and ask(replace_fields(specimen, signed=signed)).outcome == "ok":
                    self._accepted.add(specimen)

    def _reproduced(self, fault: Fault, specimen: Specimen) -> Iterator[Entry]:
        if _identity(fault) in self._shrunk:
            return
        self._shrunk.add(_identity(fault))
        ask = self.prober.asker()
        small = shrink(specimen, lambda candidate: _identity(fault) in map(_identity, ask(candidate).faults))
        yield from vectors_of(small, f"found.{fingerprint(small, small.twin)}")


def _is_refusal(result: Result) -> bool:
    return any(fault.cause is None for fault in result.faults)


def _identity(fault: Fault) -> tuple[object, ...]:
    return fault.kind, fault.cause, fault.severity
