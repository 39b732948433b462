"""The vectors that every extension needs: for the members of its objects, for its token and for its JSON bodies."""

import json
from dataclasses import dataclass, replace
from typing import Any

from conformance.drafts.model import Severity
from conformance.util import pointers
from conformance.vectors.manifest import Expectation
from vectors.source.case import Also, Case, origin
from vectors.source.content import reference
from vectors.source.core04.bases import ANALYSIS_OBJECT, ATTACHMENT_OBJECT, PRIOR_UUID, START, TEXT
from vectors.source.core04.conversations import CALL, structured
from vectors.source.edits import Edit, drop, put

Members = dict[str, Any]

JSON_CONTENT = structured({"order": {"lines": [2, 0, 1], "total": 9.75, "paid": False, "coupon": None}})
JSON_ATTACHMENT: Members = ATTACHMENT_OBJECT | JSON_CONTENT
JSON_ANALYSIS: Members = ANALYSIS_OBJECT | JSON_CONTENT
# An extension's element follows an ordinary one. A change that hits both is core's business.
ATTACHED, ANALYSED = "/attachments/1", "/analysis/1"
REDACT = put("/redacted", {"uuid": PRIOR_UUID, "type": "PII"})


def scaffold(origins: list[Case], id: str, twin: Case = TEXT, **members: object) -> Case:
    """The control for a family: whoever refuses this has a quarrel with core, not with the extension."""
    return origin(origins, id, "Core alone, without the extension's data or token", twin.document | members)


def conversation(origins: list[Case], prefix: str, summary: str, *edits: Edit, **appended: list[Members]) -> Case:
    """A realistic call, with elements appended to its arrays."""
    plain = scaffold(origins, f"{prefix}.plain.conversation", CALL)
    additions = [put(f"/{array}", [*CALL.document[array], *elements]) for array, elements in appended.items()]
    return plain.valid(f"{prefix}.conversation", summary, *additions, *edits, at="")


def declare(*tokens: str) -> Edit:
    return put("/extensions", list(tokens))


def externalise(element: str) -> list[Edit]:
    added = [put(f"{element}/{name}", value) for name, value in reference("chat.txt").items()]
    return [*added, drop(f"{element}/body"), drop(f"{element}/encoding")]


def finding(
    twin: Case,
    severity: Severity,
    id: str,
    rule: str,
    summary: str,
    *edits: Edit,
    at: str | None = None,
    also: Also = (),
) -> Case:
    make = {"error": twin.invalid, "warning": twin.warning, "note": twin.note}[severity]
    return make(id, rule, summary, *edits, at=at, also=also)


def mistyped(value: object) -> tuple[str, object]:
    """The mistake that a writer is likeliest to make for a value of this type."""
    match value:
        case str():
            return "A number", 17
        case bool() | int() | float():
            return "A string", json.dumps(value)
        case list():
            return "An object", {"0": value[0]}
    return "An array", [value]


@dataclass(frozen=True)
class Part:
    """An object in a clearly valid vector. Each method makes vectors that change one of its members."""

    case: Case
    pointer: str
    # Starts the ids of the object's rules, and of the vectors.
    owner: str
    # The weight of a fault, unless another is given.
    severity: Severity = "error"

    def inside(self, path: str, owner: str) -> "Part":
        return replace(self, pointer=f"{self.pointer}/{path}", owner=owner)

    def value(self, name: str) -> Any:
        return pointers.resolve(self.case.document, f"{self.pointer}/{name}")

    def valid(self, name: str, slug: str, summary: str, value: object, expect: Expectation = "accept") -> "Part":
        edit = put(f"{self.pointer}/{name}", value)
        return replace(self, case=self.case.valid(self._id(name, slug), summary, edit, expect=expect))

    def fault(
        self,
        name: str,
        slug: str,
        check: str,
        summary: str,
        value: object,
        severity: Severity | None = None,
        below: str = "",
    ) -> Case:
        at, rule = f"{self.pointer}/{name}", f"{self.owner}.{name}.{check}"
        weight = severity or self.severity
        return finding(self.case, weight, self._id(name, slug), rule, summary, put(at, value), at=at + below)

    def typed(self, *names: str) -> None:
        for name in names:
            kind, value = mistyped(self.value(name))
            self.fault(name, "mistyped", "type", f"{kind} for {name}", value)

    def absent(self, *names: str, check: str = "required", severity: Severity | None = None) -> None:
        for name in names:
            rule, edit = f"{self.owner}.{name}.{check}", drop(f"{self.pointer}/{name}")
            finding(self.case, severity or self.severity, self._id(name, "absent"), rule, f"No {name}", edit)

    def required(self, *names: str) -> None:
        self.absent(*names)
        self.typed(*names)

    def optional(self, name: str, value: object) -> "Part":
        """Add a member, and then give it a wrong type. Returns the object with the member in it."""
        part = self.valid(name, "present", f"With {name}", value)
        part.typed(name)
        return part

    def listed(self, name: str, *values: str) -> None:
        for value in values:
            self.valid(name, value.lower(), f"{value} as the {name}", value)

    def iso_timestamp(self, name: str) -> None:
        """For the drafts that say ISO 8601, of which RFC 3339 is the safe part."""
        self.valid(name, "offset", "An offset and a fraction", "2025-03-04T05:00:00.25-05:00")
        self.fault(name, "no-offset", "form", "A local time", START.removesuffix("Z"), "warning")
        self.fault(name, "words", "syntax", "A date in words", "4 March 2025")

    def _id(self, name: str, slug: str) -> str:
        return f"{self.owner}.{name}.{slug}"


def token_vectors(plain: Case, base: Case, prefix: str, token: str, misspelt: str) -> Case:
    """`base` has the data and the token. Returns the vector with the data alone."""
    listed, at = f"{prefix}.token.listed", "/extensions"
    plain.valid(f"{prefix}.token.unused", "The token without any data", declare(token))
    base.valid(f"{prefix}.token.among-others", "The token between two others", declare("example_z", token, "example_a"))
    base.warning(f"{prefix}.token.other", listed, "Only another extension is named", declare("example"))
    base.warning(
        f"{prefix}.token.misspelt",
        listed,
        f"{misspelt} for the token",
        declare(misspelt),
        also=[(f"{prefix}.token.spelling", "note", f"{at}/0")],
    )
    plain.note(
        f"{prefix}.token.misspelt-unused",
        f"{prefix}.token.spelling",
        f"{misspelt} for the token, and no data",
        declare(misspelt),
        at=f"{at}/0",
    )
    return base.warning(f"{prefix}.token.absent", listed, "The data without its token", drop(at))


def critical_vector(base: Case, prefix: str, token: str) -> None:
    """For a token that may be critical."""
    base.valid(
        f"{prefix}.token.critical", "The token in critical, read by one who supports it", put("/critical", [token])
    )


def undeclared_fault(undeclared: Case, prefix: str, rule: str, edit: Edit) -> None:
    also: Also = [(f.rule, f.severity, f.pointer) for f in undeclared.findings]
    summary = "A fault in data that may be someone else's, as the token is missing"
    undeclared.warning(f"{prefix}.token.absent.faulty", rule, summary, edit, also=also)


def body_vectors(base: Case, element: str, owner: str, member: str | None, severity: Severity = "error") -> None:
    """The ways to carry a JSON object. `member` is one that it needs, whose absence weighs `severity`."""
    at = f"{element}/body"
    body = pointers.resolve(base.document, at)
    serialised = f"{owner}.serialised"
    base.warning(serialised, serialised, "The body as a string of JSON", put(at, json.dumps(body)))
    if member:
        finding(
            base,
            severity,
            f"{serialised}.faulty",
            f"{owner}.{member}.required",
            f"A string of JSON that lacks {member}",
            put(at, json.dumps({name: value for name, value in body.items() if name != member})),
            at=f"{at}/{member}",
            also=[(serialised, "warning", at)],
        )
    base.invalid(f"{owner}.array", f"{owner}.object", "The body inside an array", put(at, [body]))
    base.invalid(f"{owner}.words", f"{owner}.object", "A string that holds no JSON", put(at, "See the file"))
    base.valid(
        f"{owner}.redacted",
        "A body removed by redaction",
        drop(at),
        drop(f"{element}/encoding"),
        REDACT,
        expect="either",
    )
    base.valid(f"{owner}.further-member", "A member that the draft does not name", put(f"{at}/X-Example", "blue"))


def inline_json_vectors(base: Case, element: str, owner: str) -> None:
    """For the drafts that ask for `body` under the encoding `json`."""
    at = f"{element}/body"
    text = json.dumps(pointers.resolve(base.document, at))
    base.invalid(
        f"{owner}.encoding.none",
        f"{owner}.encoding",
        "JSON as plain text",
        put(f"{element}/encoding", "none"),
        put(at, text),
    )
    base.warning(f"{owner}.external", f"{owner}.external", "The content at a URL", *externalise(element))
    base.invalid(
        f"{owner}.absent",
        f"{owner}.object",
        "No content, though nothing is redacted",
        drop(at),
        drop(f"{element}/encoding"),
    )
