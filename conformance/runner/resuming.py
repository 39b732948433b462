"""Whether the results of an interrupted run still hold for the implementation as it is now."""

from collections.abc import Sequence

from conformance.results.log import Result
from conformance.runner.examiner import Examiner
from conformance.util.errors import SetupError
from conformance.vectors.manifest import Vector


def confirm(examiner: Examiner, logged: Sequence[Result], vectors: Sequence[Vector]) -> None:
    """Ask again for one result of each section and each fault, since changed code need not change its version."""
    by_id = {vector.id: vector for vector in vectors}
    answered = [r for r in logged if r.outcome in ("ok", "refused") and r.vector in by_id and not r.control]
    samples = {(by_id[result.vector].section, _gist(result)): result for result in answered}
    earlier = {result.vector: result for result in samples.values()}
    for result in examiner.results([by_id[name] for name in earlier]):
        if result.vector in earlier and _gist(result) != _gist(earlier[result.vector]):
            raise SetupError(
                f"{result.implementation} has changed since the run was interrupted: it now answers"
                f" {result.vector} otherwise in {result.operation}; start a new run"
            )


def _gist(result: Result) -> object:
    return result.outcome, frozenset((fault.kind, fault.cause) for fault in result.faults)
