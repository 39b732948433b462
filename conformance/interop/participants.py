"""Who takes part, and what each has answered."""

import hashlib
from dataclasses import dataclass, field

import msgspec

from conformance.drafts.draft import Draft
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.results.log import Implementation, Run
from conformance.runner.driver import Driver
from conformance.transports.interface import Adapter, Answer, Identity, Request

UNANSWERED = Answer("unsupported", message="not answered")


def task_name(request: Request) -> str:
    """The same for the same call, and silent on what the answer should be."""
    arguments = msgspec.json.encode(request.arguments, order="sorted")
    return f"{request.operation}-{hashlib.sha256(arguments + request.document).hexdigest()[:16]}"


@dataclass(eq=False)
class Participant(Adapter):
    """Answers from the record where there is one, and otherwise asks the implementation, if that is at hand."""

    claims: Implementation
    answers: dict[str, Answer] = field(default_factory=dict)
    live: Adapter | None = None
    # What the user named it by.
    source: str = ""
    # The tasks that it has been asked for.
    asked: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.concurrency = self.live.concurrency if self.live else 1

    @property
    def name(self) -> str:
        return self.claims.name

    @property
    def drafts(self) -> list[Draft]:
        """The revisions that it claims: the default one first, then from new to old."""
        names = sorted((name for name in revision_names() if name in self.claims.drafts), key=get_draft().name.__ne__)
        return [get_draft(name) for name in names]

    def start(self) -> Identity:
        return Identity(self.claims.operations, self.claims.version, self.claims.runtime)

    def call(self, request: Request) -> Answer:
        self.asked.add(task := task_name(request))
        if task not in self.answers and self.live:
            self.answers[task] = self.live.call(request)
        return self.answers.get(task, UNANSWERED)

    def confirm(self) -> None:
        if self.live:
            self.live.confirm()

    def driver(self, run: Run) -> Driver:
        driver = Driver(run, lambda _: (self, self.claims))
        driver.start()
        return driver

    def close(self) -> None:
        """Whoever started the implementation stops it."""
