"""The tables of section 6.1.1, and the definitions that follow them."""

from dataclasses import replace

from vectors.source.case import Also, Case
from vectors.source.core04.bases import HASH
from vectors.source.edits import drop, put
from vectors.source.extension_keeping import keeping_tasks
from vectors.source.extension_parts import Part, critical_vector, declare, externalise
from vectors.source.tool_invocation.bases import (
    BASE,
    CALL,
    EVENT,
    ONCE,
    ORIGINS,
    PLAIN,
    RULING,
    STANDING,
    TOKEN,
    carrying,
    event,
)

OF_DECISIONS = {"decision": "allowed", "policy_life": "once", "reason": "Read only", "operation": "tool-invocation"}


def forbid(part: Part, **members: object) -> None:
    for name, value in members.items():
        part.fault(name, "present", "forbidden", f"With {name}, which this event must not have", value)


def instead(name: str, summary: str, element: object, section: str = "6.1") -> Case:
    return BASE.valid(f"tool.{name}", summary, put(EVENT, element), section=section)


# Section 3. Without the token, core has its own objection to a type that it does not list.
PLAIN.valid("tool.token.unused", "The token without any data", declare(TOKEN))
BASE.valid("tool.token.among-others", "The token between two others", declare("example_z", TOKEN, "example_a"))
unlisted: Also = [("event.type.enum", "note", f"{EVENT}/type")]
BASE.warning(
    "tool.token.other", "tool.token.listed", "Only another extension is named", declare("example"), also=unlisted
)
PLAIN.note(
    "tool.token.misspelt", "tool.token.spelling", "An underscore", declare("tool_invocation"), at="/extensions/0"
)
critical_vector(BASE, "tool", TOKEN)

# What every event has.
common = Part(BASE, EVENT, "tool.event")
common.required("sessions", "party")
common.typed("operation_id", "attempt", "server", "tool", "mediatype")
common.valid("sessions", "array", "The session in an array", [0])
common.fault("sessions", "dangling", "range", "A session that does not exist", 1)
common.fault("party", "dangling", "range", "A party that does not exist", 2)
common.valid("attempt", "second", "A second attempt whose first was not seen", 2)
common.fault("attempt", "zero", "range", "Attempts that are counted from 0", 0)
common.fault("attempt", "fraction", "type", "An attempt with a fraction", 1.5)
common.valid("server", "name", "The name of a server without a URL", "orders")
common.valid("server", "host", "A tool of the host", "!host")
# Another extension can define such a value, which a document does not show.
common.fault("server", "reserved", "form", "A name that starts with the reserved mark", "!orders", "warning")
attached = common.optional("attachment", 0)
attached.valid("attachment", "array", "The attachment in an array", [0])
attached.fault("attachment", "dangling", "range", "An attachment that does not exist", [0, 1], below="/1")

# Section 6.1.10.
content = replace(common, owner="tool.content")
content.absent("mediatype", "encoding")
common.fault("mediatype", "words", "syntax", "A word for the media type", "json")
common.fault("encoding", "other", "enum", "An encoding that core does not list", "hex", "warning")
text = put(f"{EVENT}/mediatype", "text/plain"), put(f"{EVENT}/encoding", "none"), put(f"{EVENT}/body", "Order 17")
plain = Part(
    BASE.valid("tool.content.text", "Arguments as plain text", *text, at=f"{EVENT}/body"), EVENT, "tool.content"
)
plain.typed("body")
encoded = plain.case.valid(
    "tool.content.base64url",
    "Encoded arguments",
    put(f"{EVENT}/body", "T3JkZXI"),
    put(f"{EVENT}/encoding", "base64url"),
)
replace(plain, case=encoded).fault("body", "base64", "syntax", "The other alphabet of base64", "T3Jk+/8")
external = Part(BASE.valid("tool.content.external", "Arguments at a URL", *externalise(EVENT)), EVENT, "tool.event")
external.typed("url", "content_hash")
external.fault("url", "http", "syntax", "A URL without TLS", "http://media.invalid/chat.txt")
external.fault("content_hash", "hex", "syntax", "A hash in another form", "sha512:00ff")
external.valid("content_hash", "array", "The hash in an array", [external.value("content_hash")])
replace(external, owner="tool.content").absent("content_hash")
both = put(f"{EVENT}/url", "https://media.invalid/call.wav"), put(f"{EVENT}/content_hash", HASH)
BASE.invalid("tool.content.both", "tool.content.url.forbidden", "Both a body and a URL", *both)
BASE.valid("tool.content.redacted", "A body removed by redaction", drop(f"{EVENT}/body"), expect="either")
emptied = [drop(f"{EVENT}/{name}") for name in ("body", "encoding", "mediatype")]
BASE.warning("tool.content.absent", "tool.payload.body.recommended", "A request without its arguments", *emptied)

# The request.
Part(BASE, EVENT, "tool.invocation").absent("server", "tool")
step = Part(BASE, EVENT, "tool.step")
step.absent("operation_id", "attempt")
forbid(step, **OF_DECISIONS)

# What follows the request. A document records what was seen, so none of these needs an earlier event.
for name in ("progress", "input", "input-response", "result", "failure", "error", "denied"):
    later = instead(f"type.{name}", f"The type tool-{name}", carrying(f"tool-{name}", {"state": name}))
    later.warning(f"tool.type.{name}.empty", "tool.payload.body.recommended", "No content", *emptied)
    later.invalid(f"tool.type.{name}.tool", "tool.follower.tool.forbidden", "With tool", put(f"{EVENT}/tool", "a"))
for name in ("pending", "timeout", "cancel"):
    later = instead(f"type.{name}", f"The type tool-{name}, without content", event(f"tool-{name}"))
    later.valid(f"tool.type.{name}.content", "With content", put(EVENT, carrying(f"tool-{name}", {"waited": 30})))
    later.invalid(
        f"tool.type.{name}.server", "tool.follower.server.forbidden", "With server", put(f"{EVENT}/server", "a")
    )
    later.invalid(f"tool.type.{name}.attempt", "tool.step.attempt.required", "No attempt", drop(f"{EVENT}/attempt"))

# Policy decisions.
once = Part(instead("decision.once", "A decision on one operation", ONCE, "4.1"), EVENT, "tool.decision")
once.absent("decision", "policy_life", "operation", "operation_id", "attempt", "server", "tool")
once.typed("operation")
once.optional("reason", "Read only")
once.listed("decision", "permission-required", "disallowed")
once.fault("decision", "other", "enum", "A decision off the list", "denied")
once.fault("policy_life", "other", "enum", "A life off the list", "session")
forbid(once, body="Order 17", encoding="none", mediatype="text/plain", attachment=0)
forbid(once, url="https://media.invalid/call.wav", content_hash=HASH)
other = event("policy-decision", **{name: RULING[name] for name in ("decision", "policy_life")}, operation="delegation")
# The draft defines one operation, and leaves the others to be defined.
instead("decision.operation.other", "Another kind of operation, and no tool", other, "6.1.7").expect = "either"
standing = instead("decision.standing", "A decision on every later use of a tool", STANDING, "4.1")
standing.valid("tool.decision.standing.server", "A decision on all tools of a server", drop(f"{EVENT}/tool"))
forbid(Part(standing, EVENT, "tool.decision"), operation_id="op-17", attempt=1)

# Section 5.1.
retried = [
    ONCE,
    CALL,
    carrying("tool-denied", {"scope": "orders.read"}),
    CALL | {"attempt": 2},
    event("tool-timeout", attempt=2),
    carrying("tool-result", {"status": "shipped", "parcels": [2, 0, 1]}, attempt=2, attachment=0),
]
whole = BASE.valid(
    "tool.conversation",
    "A denied attempt, and a second one whose result comes after the time-out",
    put("/events", [*PLAIN.document["events"], *retried]),
    at=EVENT,
    section="5.1",
)
keeping_tasks(ORIGINS, "core-05", "tool", PLAIN, base=BASE, conversation=whole)
