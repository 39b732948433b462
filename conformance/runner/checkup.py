"""Telling a broken adapter from a faulty library, on a few plain vectors for each operation."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from conformance.judge.grading import is_scored
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.log import Implementation, Result
from conformance.runner.calls import requests_for
from conformance.runner.driver import claims_of
from conformance.runner.examiner import Examiner
from conformance.transports.discovery import Target
from conformance.transports.interface import IN_SHIM, NO_REPLY, NO_VERDICT, Adapter, Identity
from conformance.util.errors import SetupError
from conformance.util.text import counted, quote
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set

_SAMPLE = 4

# By transport.
_TO_START = {
    "import": "import the shim by hand, and name an interpreter or packages that have the library under [python]",
    "process": "run the command in the manifest's folder; it has to answer the start line with one line of JSON",
    "cli": "run the command in the manifest's folder",
}
_TO_REFUSE = {
    "import": "raise ValueError when the library refuses a document",
    "process": 'answer with the outcome "refused" when the library refuses a document',
    "cli": "if the command exits with 0 whatever its verdict, set accept_pattern and refuse_pattern",
}
_TO_ANSWER = {
    "process": "write each reply as one line and flush it; `adapter schema` prints the form",
    "cli": "see that the command waits for no other input, or raise --timeout",
}


class Diagnosis(NamedTuple):
    step: str
    # Who is at fault.
    culprit: Literal["adapter", "library"] | None
    finding: str
    remedy: str = ""
    is_tried: bool = True


def check_up(target: Target, timeout: float) -> Iterator[Diagnosis]:
    step, remedy = "set-up", "supply what the message names, or correct the manifest"
    try:
        adapter = target.adapter(timeout)
        step, remedy = (
            "start",
            _TO_START.get(adapter.transport, "check the server's address and the key's header"),
        )
        with adapter:
            claims = claims_of(target, adapter)
            yield Diagnosis(step, None, ", ".join(filter(None, (claims.transport, claims.version, claims.runtime))))
            remedy = "correct the adapter where the message says"
            yield from _misspelt(adapter.identity)
            for step in claims.operations:
                yield _try(adapter, claims, step)
    except SetupError as error:
        yield Diagnosis(step, "adapter", str(error), remedy)


def _misspelt(identity: Identity) -> Iterator[Diagnosis]:
    for name in identity.others:
        if (meant := re.sub("[-_]", "", name.lower())) in OPERATIONS and meant not in identity.operations:
            yield Diagnosis(meant, None, f"it offers {quote(name)}; if that is {meant}, spell it so", is_tried=False)


def _try(adapter: Adapter, claims: Implementation, operation: str) -> Diagnosis:
    """On the first draft that has a sample which it answers."""
    finding = "no sample falls within its claims"
    for vector_set in map(golden_set, claims.drafts):
        samples = _sample(vector_set, operation, claims.forms)
        results = list(Examiner(adapter, claims, vector_set, operation).results(samples))
        if answered := [each for each in results if each.outcome not in (None, "unsupported")]:
            return _diagnose(adapter, vector_set, answered)
        if declined := next((each for each in results if each.outcome), None):
            finding = f"it declines every sample, such as {declined.vector}: {declined.message or 'no reason given'}"
    return Diagnosis(operation, None, finding, is_tried=False)


def _sample(vector_set: VectorSet, operation: str, forms: tuple[str, ...]) -> list[Vector]:
    """The plainest valid vectors, and the invalid ones that are hardest to miss."""
    scored = [
        vector
        for vector in vector_set.vectors.values()
        if is_scored(operation, vector) and (operation not in GENERAL or set(vector.forms) <= set(forms))
    ]
    scored.sort(key=lambda vector: (vector.twin is not None, len(vector_set.data[vector.id]), vector.id))
    valid = [vector for vector in scored if vector.expect == "accept"]
    return valid[:_SAMPLE] + [vector for vector in scored if vector.expect in ("reject", "refuse")][:_SAMPLE]


def _diagnose(adapter: Adapter, vector_set: VectorSet, results: list[Result]) -> Diagnosis:
    operation, transport = results[0].operation, adapter.transport
    gives = OPERATIONS[operation].gives
    valid = [result for result in results if vector_set.vectors[result.vector].expect == "accept"]
    accepted = [result for result in valid if result.outcome == "ok"]

    def broken(finding: str, remedy: str) -> Diagnosis:
        return Diagnosis(operation, "adapter", finding, remedy)

    if valid and not accepted and (remedy := _remedy_for_failure(adapter, vector_set, valid[0])):
        return broken(f"no valid document got through: {valid[0].outcome}: {valid[0].message}", remedy)
    is_validator = gives == "verdict" and operation in GENERAL
    if is_validator and len(results) > len(valid) and all(result.outcome == "ok" for result in results):
        remedy = _TO_REFUSE.get(transport, "declare how the server refuses a document")
        return broken("it refuses nothing, not even text that is no vCon", remedy)
    judged = [result for result in accepted if not result.control]
    outputs = [result.output for result in judged]
    if gives == "vcon" and outputs and all(map(_is_no_document, outputs)):
        remedy = "hand back the document alone; for a command that prints other text, use {output}"
        return broken("what it hands back is not a JSON object", remedy)
    if judged and all(any(fault.code == "read.no-json" for fault in each.faults) for each in judged):
        return broken("its answers are not JSON", "write each answer as JSON text, so that a string has its quotes")
    if failed := [result for result in results if result.status == "failed"]:
        first = failed[0]
        said = f": {first.message}" if first.message else ""
        finding = f"fails {len(failed)} of {counted(len(results), 'sample')}, such as {first.vector}"
        return Diagnosis(operation, "library", f"{finding} ({first.faults[0].kind}{said})")
    return Diagnosis(operation, None, f"{counted(len(results), 'sample')} answered")


def _is_no_document(output: bytes | None) -> bool:
    """Whether it is no JSON object. None stands for an output that the judge had nothing against."""
    return output is not None and not (output.lstrip()[:1] == b"{" and output.rstrip()[-1:] == b"}")


def _remedy_for_failure(adapter: Adapter, vector_set: VectorSet, result: Result) -> str | None:
    """For the plainest valid vector, when all failed. None if the library itself is the likely cause."""
    reason = ""
    if result.outcome == "crash":
        with requests_for(result.operation, vector_set.draft.core.name) as make_request:
            request = make_request(vector_set.vectors[result.vector], vector_set.data[result.vector])
            reason = adapter.call(request).reason
    if result.outcome == "timeout" or reason == NO_REPLY:
        return _TO_ANSWER.get(adapter.transport, "see what the call waits for, or raise --timeout")
    if reason == NO_VERDICT:
        return "run the command by hand, and match its arguments, exit statuses and patterns in the manifest"
    if reason == IN_SHIM:
        return "the exception comes from the shim and not from the library: correct that line"
    if result.operation in GENERAL:
        return f"see that the library is called rightly and reads {result.draft}, which the manifest claims"
    return None
