"""What the [http] and [mcp] tables have in common."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from conformance.transports.tables import Table, check_pattern

Meaning = Literal["accepted", "refused", "duplicate", "unsupported", "absent", "unauthorised", "error"]
Pointer = Annotated[str, Meta(pattern=r"^(/|$)")]


class StoreTable(Table, frozen=True, kw_only=True):
    # A file to send as the control document, in place of the suite's own.
    control: str | None = None
    # The rules that it claims to check, as patterns. None of them: it does not claim `validate`.
    checks: tuple[str, ...] = ("*",)


class OutcomeRule(Table, frozen=True):
    outcome: Meaning
    # An HTTP status or a JSON-RPC error code. None matches any.
    status: int | tuple[int, ...] | None = None
    # A regular expression that is searched for in the answer.
    body: str | None = None

    def __post_init__(self) -> None:
        check_pattern(self.body)
        if self.status is None and self.body is None:
            raise ValueError("a rule has a status, a body or both")

    @property
    def statuses(self) -> tuple[int, ...]:
        return (self.status,) if isinstance(self.status, int) else self.status or ()

    def matches(self, status: int | None, body: bytes) -> bool:
        if self.status is not None and status not in self.statuses:
            return False
        return self.body is None or re.search(self.body, body.decode(errors="replace")) is not None


def first_meaning(rules: Iterable[OutcomeRule], status: int | None, body: bytes) -> Meaning | None:
    return next((rule.outcome for rule in rules if rule.matches(status, body)), None)
