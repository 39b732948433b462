"""Telling an outage from a fault, by asking calls with a known answer again."""

import re
import time
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from conformance.operations import OPERATIONS
from conformance.transports.interface import Answer, Outcome, Request
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set

_PLAIN_DOCUMENTS = 4
# The seconds before each try of a control. One that fails every try ends the run; a flaky one gets through.
_PAUSES = (0, 0, 0, 0, 0, 0.05, 0.05, 0.1, 0.2, 0.4)
# There are fewer tries after a hang, and after a row of like failures, which an outage explains better than chance.
_FEW_TRIES = 3
# After this many short outages the implementation counts as flaky, and its failures stand.
_SHORT_OUTAGES = 3
# A familiar failure is doubted again when it has come this many times in a row.
_STREAK = 8
# A word that is no part of a path, a name or a quotation, which vary with the document.
_WORD = re.compile(r"(?<![\w./\\'-])[^\W\d_]+(?![\w/\\-]|\.\w)")
# Refusals are many and varied, so only their first words are compared.
_WORDS_OF_A_REFUSAL = 5
# What Python, Node, Java, Ruby, Perl, PHP, a shell or an argument parser says when the program never got to work.
_NEVER_RAN = re.compile(
    r"no module named|ImportError|cannot find (?:module|package)|could not find or load|unable to access jarfile|"
    r"LoadError|can't (?:open|locate)|(?:cannot|could not) open|no such file or directory|^usage:",
    re.IGNORECASE | re.MULTILINE,
)
_DEEDS = {"ok": "accepts", "refused": "refuses", "unsupported": "declines", "crash": "fails on", "timeout": "hangs on"}


def plain_documents(draft: str) -> list[bytes]:
    """The simplest valid vectors."""
    vectors = golden_set(draft)
    plain = [v.id for v in vectors.vectors.values() if v.expect == "accept" and v.forms == ("unsigned",)]
    plain.sort(key=lambda id: (not id.startswith("base."), len(vectors.data[id])))
    return [vectors.data[id] for id in plain[:_PLAIN_DOCUMENTS]]


def is_web_page(content: bytes | None) -> bool:
    return (content or b"")[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def _character(answer: Answer) -> tuple[Outcome, str]:
    """What the answers with one cause have in common."""
    if answer.outcome == "ok":
        return "ok", "web page" if is_web_page(answer.document) else ""
    words = _WORD.findall(answer.message)
    return answer.outcome, " ".join(words[:_WORDS_OF_A_REFUSAL] if answer.outcome == "refused" else words)


class _Control(NamedTuple):
    request: Request
    character: tuple[Outcome, str]

    def holds(self, answer: Answer) -> bool:
        if self.character[0] == "ok":
            return _character(answer) == self.character
        # A store that has seen the uuid before may decline the document in place of refusing it.
        return answer.outcome in ("refused", "unsupported")


class Controls:
    """Passes calls on, and keeps each operation's first accepted and first refused call as its controls."""

    def __init__(self, name: str, draft: str, ask: Callable[[Request], Answer], accepted: dict[str, Request]) -> None:
        """`accepted` has the controls that the transport has tried already, by operation."""
        self._name, self._draft, self._ask = name, draft, ask
        self._controls: dict[Outcome, dict[str, _Control]] = {"ok": {}, "refused": {}}
        self._controls["ok"] |= {operation: _Control(request, ("ok", "")) for operation, request in accepted.items()}
        self._familiar: set[object] = set()
        self._unconfirmed: set[str] = set()
        self._last: tuple[str, tuple[Outcome, str]] | None = None
        self._streak = 0
        # How often a control has failed and then held again.
        self._wobbles = 0
        self._failure = ""
        self._lock = Lock()

    def call(self, request: Request) -> Answer:
        wobbles = self._wobbles
        answer = self._ask(request)
        operation, character = request.operation, _character(answer)
        with self._lock:
            self._raise_failure()
            self._unconfirmed.add(operation)
            key = operation, character
            self._last, self._streak = key, self._streak + 1 if key == self._last else 1
            if key not in self._familiar or (self._streak == _STREAK and answer.outcome != "ok"):
                self._check(operation, "ok")
                if answer.outcome == "ok":
                    self._check(operation, "refused")
                elif operation not in self._controls["ok"]:
                    self._check_that_it_runs(request, answer)
            if wobbles == self._wobbles or self._wobbles > _SHORT_OUTAGES:
                self._familiar.add(key)
                self.keep(request, character)
                return answer
        # The answer came during a short outage that has passed.
        return self._ask(request)

    def keep(self, request: Request, character: tuple[Outcome, str]) -> None:
        """Make a call the control for its operation and outcome, unless there is one."""
        controls, operation = self._controls.get(character[0]), request.operation
        # A call that needs the suite's server cannot be repeated once that has stopped.
        if controls is not None and operation not in controls and not OPERATIONS[operation].needs_server:
            controls[operation] = _Control(request, character)

    def confirm(self) -> None:
        with self._lock:
            self._raise_failure()
            while self._unconfirmed:
                operation = self._unconfirmed.pop()
                for outcome in self._controls:
                    self._check(operation, outcome)

    def _check(self, operation: str, outcome: Outcome) -> None:
        """Ask the operation's control, or the latest of another operation if it has none yet."""
        controls = self._controls[outcome]
        if not (control := controls.get(operation) or next(reversed(controls.values()), None)):
            return
        is_failing = self._streak >= _STREAK and self._last is not None and self._last[1][0] != "ok"
        for tries, pause in enumerate(_PAUSES, 1):
            if pause:
                time.sleep(pause)
            if control.holds(answer := self._ask(control.request)):
                if tries > 1:
                    self._wobbles, self._streak = self._wobbles + 1, 0
                return
            if tries >= _FEW_TRIES and (is_failing or answer.outcome == "timeout"):
                break
        asked = control.request
        now = "answers with a web page for" if is_web_page(answer.document) else _DEEDS[answer.outcome]
        self._failure = (
            f"{self._name} has stopped answering as it did, so no verdict would count: in {asked.operation} it now"
            f" {now} a control document that it {'accepted' if outcome == 'ok' else outcome} before"
        )
        # The control can be a user's own vCon, so the words that are quoted are about one of the suite's.
        if OPERATIONS[asked.operation].general and (said := self._ask_plainly(asked).message):
            self._failure += f". To a plain valid vCon it says: {said}"
        self._raise_failure()

    def _check_that_it_runs(self, request: Request, answer: Answer) -> None:
        """A missing script or module shows as the same complaint, whatever the document."""
        if _NEVER_RAN.search(answer.message):
            plain, empty = self._ask_plainly(request), self._ask(Request(request.operation, b"", request.arguments))
            if _NEVER_RAN.search(plain.message) and _character(plain) == _character(empty) == _character(answer):
                self._failure = f"{self._name} could not be run for {request.operation}: {plain.message}"
                self._raise_failure()

    def _ask_plainly(self, request: Request) -> Answer:
        return self._ask(Request(request.operation, plain_documents(self._draft)[0], request.arguments))

    def _raise_failure(self) -> None:
        if self._failure:
            raise SetupError(self._failure)
