"""Asking an implementation again, to see whether its earlier answers still hold."""

from collections.abc import Iterable

from conformance.results.log import Result
from conformance.runner.driver import Driver
from conformance.runner.examiner import Examiner
from conformance.vectors.sets import VectorSet


def gist_of(result: Result) -> object:
    return result.outcome, frozenset((fault.kind, fault.cause) for fault in result.faults)


def first_changed(driver: Driver, vectors: VectorSet, operation: str, results: Iterable[Result]) -> Result | None:
    """The first of these results whose vector now gets another outcome or other faults. Nothing is logged."""
    earlier = {result.vector: result for result in results}
    again = Examiner(*driver.start(), vectors, operation).results([vectors.vectors[name] for name in earlier])
    return next((now for now in again if now.vector in earlier and gist_of(now) != gist_of(earlier[now.vector])), None)
