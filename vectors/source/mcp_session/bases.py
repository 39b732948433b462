"""The plainest session. It follows a text dialog, so that a change that hits both is core's business."""

import json
from dataclasses import dataclass
from typing import Any

from conformance.drafts.model import Severity
from conformance.util import pointers
from vectors.source.case import Case
from vectors.source.core04.bases import START
from vectors.source.edits import Edit, drop, put
from vectors.source.extension_parts import JSON_ANALYSIS, JSON_ATTACHMENT, Members, declare, finding, mistyped, scaffold

TOKEN = "mcp_session"
DIALOG = "/dialog/1"


def message(number: int, party: int, to: int, role: str, *content: Members) -> Members:
    return {"id": f"m{number}", "party": party, "to": to, "role": role, "timestamp": START, "content": list(content)}


SESSION: Members = {
    "session_id": "s-17",
    "protocol_version": "2025-06-18",
    "client": {"name": "Example", "version": "2.0"},
    "messages": [message(0, 0, 1, "user", {"type": "text", "text": "Where is order 17?"})],
}
SESSION_DIALOG: Members = {
    "type": TOKEN,
    "start": START,
    "parties": [0, 1],
    "mediatype": "application/vnd.mcp-session+json",
    "encoding": "json",
    "body": json.dumps(SESSION),
}

ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "mcp.plain", attachments=[JSON_ATTACHMENT], analysis=[JSON_ANALYSIS])
BASE = PLAIN.valid("mcp.base", "A session of one message", put(DIALOG, SESSION_DIALOG), declare(TOKEN))


@dataclass(frozen=True)
class Inner:
    """An object inside a body, which section 6.3 puts in a string. Each method makes vectors that change a member."""

    case: Case
    element: str
    # From the top of the body.
    pointer: str
    owner: str
    severity: Severity = "error"

    def inside(self, path: str, owner: str, severity: Severity | None = None) -> "Inner":
        return Inner(self.case, self.element, f"{self.pointer}/{path}", owner, severity or self.severity)

    def valid(self, name: str, slug: str, summary: str, value: object) -> "Inner":
        edit = self._edit(put(f"{self.pointer}/{name}", value))
        case = self.case.valid(f"{self.owner}.{name.lower()}.{slug}", summary, edit)
        return Inner(case, self.element, self.pointer, self.owner, self.severity)

    def fault(
        self, name: str, slug: str, check: str, summary: str, value: object, severity: Severity | None = None
    ) -> None:
        self._finding(name, slug, check, summary, put(f"{self.pointer}/{name}", value), severity)

    def typed(self, *names: str) -> None:
        for name in names:
            kind, value = mistyped(pointers.resolve(self._body(), f"{self.pointer}/{name}"))
            self.fault(name, "mistyped", "type", f"{kind} for {name}", value)

    def absent(self, *names: str, severity: Severity | None = None) -> None:
        check = "required" if (severity or self.severity) == "error" else "recommended"
        for name in names:
            self._finding(name, "absent", check, f"No {name}", drop(f"{self.pointer}/{name}"), severity)

    def required(self, *names: str) -> None:
        self.absent(*names)
        self.typed(*names)

    def _finding(self, name: str, slug: str, check: str, summary: str, edit: Edit, severity: Severity | None) -> None:
        start = f"{self.owner}.{name.lower()}"
        finding(self.case, severity or self.severity, f"{start}.{slug}", f"{start}.{check}", summary, self._edit(edit))

    def _body(self) -> Any:
        return json.loads(pointers.resolve(self.case.document, f"{self.element}/body"))

    def _edit(self, inner: Edit) -> Edit:
        assert inner.on_document
        outer = put(f"{self.element}/body", json.dumps(inner.on_document(self._body())))
        return Edit(outer.pointer + inner.pointer, outer.on_document)
