"""What a writer makes, as vectors for the readers."""

from typing import NamedTuple

from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.drafts.draft import Draft
from conformance.interop.participants import Participant
from conformance.judge.output import open_output
from conformance.operations import OPERATIONS
from conformance.runner.calls import requests_for
from conformance.transports.interface import Answer
from conformance.validator.document import Validator
from conformance.vectors.identities import keyring_of
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

# Each operation that writes, and those that read what it wrote.
EXCHANGES = {name: operation.read_by for name, operation in OPERATIONS.items() if operation.read_by}


class Written(NamedTuple):
    # The task, as a vector for a reader.
    vector: Vector
    answer: Answer
    # What the output breaks under the writer's own draft.
    findings: list[Finding]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


def write(writer: Participant, draft: Draft, operation: str) -> list[Written]:
    """The writer's answer to each task that it has the means for."""
    vectors, written = golden_set(draft.name), []
    tasks = [task for task in vectors.vectors.values() if operation in task.operations and task.expect == "accept"]
    with requests_for(operation, draft.name) as make_request:
        # A shim may not know the words of the scenarios that have a probe.
        for task in (each for each in tasks if not each.words_probe):
            answer = writer.call(make_request(task, vectors.data[task.id]))
            if answer.outcome != "unsupported":
                findings = _findings(draft, task, answer)
                vector = replace(task, operations=EXCHANGES[operation], arguments={}, facts=(), findings=())
                # A form without a finding is in the draft's header layout, which may be what a reader fails on.
                probe = None if findings else vectors.probe_of(vector.operations[0])
                vector = replace(vector, layout=probe.layout if probe else None, other_layouts=())
                written.append(Written(vector, answer, findings))
    return written


def _findings(draft: Draft, task: Vector, answer: Answer) -> list[Finding]:
    if answer.outcome != "ok":
        return []
    validator = Validator(draft, keyring=keyring_of(task.identity) if task.identity else None)
    return [
        each
        for each in validator.judge(open_output(validator, answer.document or b"")).findings
        if each.severity != "note"
    ]
