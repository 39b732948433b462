"""Who takes part, and what each has answered."""

import hashlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import msgspec
from msgspec.structs import replace

from conformance.documents.forms.model import Keyring
from conformance.drafts.draft import Draft
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft, known_draft
from conformance.interop.likeness import is_alike
from conformance.interop.records import History, Presence, answers_after
from conformance.results.log import Implementation, Run
from conformance.runner.driver import Driver
from conformance.transports.interface import Adapter, Answer, Identity, Request
from conformance.util.errors import SetupError

UNANSWERED = Answer("unsupported", message="not answered")


def task_name(request: Request) -> str:
    """The same for the same call, and silent on what the answer should be.

    An answer is kept under this name, so it can never count for a document that has since been replaced.
    """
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
    # What it has handed in so far. `answers` can be ahead of that.
    history: History = ()
    presence: Presence = "present"
    # Makes what the implementation says about a document fit for others to see.
    scrub: Callable[[str, bytes], str] = lambda said, _: said
    # The tasks that it has been asked for.
    asked: set[str] = field(default_factory=set)
    # Equal for participants whose answers are sure to be equal.
    key: Hashable = field(default_factory=object)
    # Whether its history has all that there is to say.
    is_recorded: bool = False

    def __post_init__(self) -> None:
        self.concurrency = self.live.concurrency if self.live else 1

    @classmethod
    def recorded(cls, history: History, source: str = "") -> Self:
        last = history[-1]
        # A team can have another release, or an extension of its own.
        drafts = tuple(filter(known_draft, last.claims.drafts))
        upgrades = last.claims.migrates_on_load if last.claims.migrates_on_load in drafts else None
        claims, key = replace(last.claims, drafts=drafts, migrates_on_load=upgrades), (last.claims.name, last.id)
        return cls(claims, answers_after(history), None, source, history, last.presence, key=key, is_recorded=True)

    @property
    def name(self) -> str:
        return self.claims.name

    @cached_property
    def drafts(self) -> list[Draft]:
        """The revisions that it claims: the default one first, then from new to old."""
        names = sorted((name for name in revision_names() if name in self.claims.drafts), key=get_draft().name.__ne__)
        return [get_draft(name) for name in names]

    def upgrades(self, draft: Draft) -> bool:
        """Whether it makes a later syntax of every document of this revision."""
        target = known_draft(self.claims.migrates_on_load or "")
        return target is not None and draft.is_older_than(target)

    @property
    def written_drafts(self) -> list[Draft]:
        return [each for each in self.drafts if not self.upgrades(each)]

    @cached_property
    def _earlier(self) -> dict[str, Answer]:
        return answers_after(self.history)

    def start(self) -> Identity:
        return Identity(self.claims.operations, self.claims.version, self.claims.runtime)

    def call(self, request: Request, keyring: Keyring | None = None) -> Answer:
        """An earlier answer stands if the new one is like it. `keyring` opens the two for that comparison."""
        self.asked.add(task := task_name(request))
        if task not in self.answers and self.live:
            new, old = self.call_unrecorded(request), self._earlier.get(task)
            new = replace(new, message=self.scrub(new.message, request.document)) if new.message else new
            self.answers[task] = old if old and is_alike(request, old, new, keyring) else new
        return self.answers.get(task, UNANSWERED)

    def call_unrecorded(self, request: Request) -> Answer:
        with self._reachable():
            return self.live.call(request) if self.live else self.call(request)

    def confirm(self) -> None:
        if self.live:
            with self._reachable():
                self.live.confirm()

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except SetupError as error:
            raise Outage(self, str(error)) from None

    def driver(self, run: Run) -> Driver:
        driver = Driver(run, lambda _: (self, self.claims))
        driver.start()
        return driver

    def close(self) -> None:
        """Whoever started the implementation stops it."""


class Outage(Exception):
    """A live participant has stopped answering, so nothing that it has said in this round counts."""

    def __init__(self, participant: Participant, reason: str) -> None:
        self.participant, self.reason = participant, reason
