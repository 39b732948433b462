"""Sharpening a golden run: shrinking the refused documents that hold too much for any one feature to be blamed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from conformance.generation.shrinking import Exhausted
from conformance.generation.specimens import Specimen
from conformance.results.attribution import NARROWED, Attribution, is_broad
from conformance.results.log import Input, Result
from conformance.runner.culprits import Acceptances, Signature, isolate, matches
from conformance.runner.examiner import Examiner
from conformance.runner.probing import Prober, fingerprint, is_clear, specimen_of
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet

# For each implementation, draft and operation.
_MOST_NARROWED = 10
_ATTEMPTS = 3


def narrow(
    prober: Prober, vector_set: VectorSet, results: Sequence[Result], selected: Sequence[Vector] | None = None
) -> Iterator[Input | Result]:
    """Further records for the `results` of one operation: a small refused document and its accepted twin for each.

    `selected` is given for a shard, and has the vectors of all shards. It then decides as the whole run would.
    """

    def input_of(result: Result) -> Input:
        return Input(result.draft, vector_set.vectors[result.vector], vector_set.data[result.vector])

    def failures(among: Sequence[Result]) -> list[Result]:
        return [
            result for result in among if result.outcome in ("refused", "crash") and is_clear(input_of(result).vector)
        ]

    def vague(among: Sequence[Result]) -> list[str]:
        found = Attribution(list(among), input_of).vague(failures(among))
        return sorted(result.vector for result in found)[:_MOST_NARROWED]

    own = {result.vector: result for result in results if is_clear(input_of(result).vector)}
    if not any(is_broad(input_of(result)) for result in failures(results)):
        return
    chosen = vague(list(own.values())) if selected is None else []
    if selected is None and not chosen:
        return
    known = _completed(prober, vector_set, own)
    if selected is not None:
        chosen = vague([known[v.id] for v in selected if v.id in known])
    accepted = [each for r in known.values() if r.outcome == "ok" and (each := specimen_of(vector_set, r.vector))]
    suspects = Attribution(list(known.values()), input_of).witnessed(failures(list(known.values())))
    acceptances = Acceptances(accepted)
    for name in chosen:
        if name in own and not own[name].control and accepted and (specimen := specimen_of(vector_set, name)):
            with suppress(Exhausted):
                yield from _narrowed(prober, own[name], specimen, acceptances.copy(), [(f,) for f in suspects])


def _completed(prober: Prober, vector_set: VectorSet, own: dict[str, Result]) -> dict[str, Result]:
    """Shrinking has to know what else is refused, so a run of some vectors asks the other clearly valid ones too."""
    examiner = Examiner(prober.adapter, prober.claims, vector_set, prober.operation)
    for result in own.values():
        examiner.remember(result)
    lacking = [vector for vector in vector_set.vectors.values() if is_clear(vector) and vector.id not in own]
    known = {result.vector: result for result in examiner.results(lacking)} | own
    return {name: known[name] for name in sorted(known) if is_clear(vector_set.vectors[name])}


def _narrowed(
    prober: Prober, failure: Result, specimen: Specimen, accepted: Acceptances, known: list[Signature]
) -> Iterator[Input | Result]:
    ask = prober.asker()
    # If the same vCon is taken in another spelling, the fault is not in any of its parameters.
    if ask(specimen).outcome != failure.outcome:
        return
    for _ in range(_ATTEMPTS):
        refusal = isolate(specimen, failure.outcome or "", ask, accepted, known)
        refusal.blame(accepted)
        if matches(refusal.signature, specimen):
            break
        known.append(refusal.signature)
    else:
        return
    entries = refusal.entries(f"{failure.vector}{NARROWED}{fingerprint(refusal.small, *refusal.near)}")
    results = list(prober.results(entries))
    if [result.outcome for result in results] == ["ok", failure.outcome]:
        yield from (Input(failure.draft, vector, each.data) for vector, each in entries)
        yield replace(results[0], status="unscored", faults=(), output=None, control=True)
        yield replace(results[1], faults=(refusal.cause.place(results[1].faults[0]),), control=True)
