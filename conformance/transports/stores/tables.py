"""What the [http] and [mcp] tables have in common."""

import base64
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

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


def slots(arguments: Mapping[str, Any], document: bytes) -> dict[str, Any]:
    """The JSON value that each placeholder stands for when it is the whole of a member or of a tool's argument."""
    named = {f"{{{name}}}": value for name, value in arguments.items()}
    return named | {"{base64}": base64.b64encode(document).decode()}


def first_meaning(rules: Iterable[OutcomeRule], status: int | None, body: bytes) -> Meaning | None:
    return next((rule.outcome for rule in rules if rule.matches(status, body)), None)
