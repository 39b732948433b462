"""Bodies under the `json` encoding, which can be any JSON value."""

from vectors.source.case import Case
from vectors.source.core04.bases import UUID
from vectors.source.core04.content_holders import IN_ANALYSIS, IN_ATTACHMENT, IN_DIALOG
from vectors.source.edits import Literal

SERIALISED = "A string that holds a serialised object"

# The media types listed for a dialog include none for JSON, so only a string is free of findings.
message = IN_DIALOG.inline.valid("dialog.encoding.json", "A string under json", IN_DIALOG.put("encoding", "json"))
message.ruled("dialog.body.json.serialised", "content.body.serialised", SERIALISED, IN_DIALOG.put("body", '{"a":1}'))
message.warning(
    "dialog.body.json.object",
    "dialog.mediatype.enum",
    "A structured message",
    IN_DIALOG.put("mediatype", "application/json"),
    IN_DIALOG.put("body", {"text": "Hello"}),
    expect="accept",
)

objects: dict[str, Case] = {}
for holder in (IN_ATTACHMENT, IN_ANALYSIS):
    name = holder.name
    twin = objects[name] = holder.inline.valid(
        f"{name}.encoding.json",
        "An object under json",
        holder.put("encoding", "json"),
        holder.put("mediatype", "application/json"),
        holder.put("body", {"topic": "greeting"}),
    )
    values: tuple[tuple[str, str, object], ...] = (
        ("array", "An array in no sorted order", ["b", "c", "a"]),
        ("string", "A string that is not itself JSON", "A greeting."),
        ("zero", "The number 0", 0),
        ("false", "The value false", False),
        ("null", "The value null", None),
        ("empty-string", "An empty string", ""),
        ("empty-array", "An empty array", []),
        ("empty-object", "An empty object", {}),
    )
    cases = {
        slug: twin.valid(f"{name}.body.json.{slug}", summary, holder.put("body", value))
        for slug, summary, value in values
    }
    twin.ruled(f"{name}.body.json.serialised", "content.body.serialised", SERIALISED, holder.put("body", '{"a":1}'))
    for case, slug, summary in ((twin, "object", "An object"), (cases["zero"], "zero", "The number 0")):
        case.invalid(
            f"{name}.encoding.missing.{slug}",
            "content.encoding.required",
            f"{summary} without an encoding",
            holder.drop("encoding"),
        )

nested: object = "deep"
for _ in range(12):
    nested = {"in": [nested]}

bodies: tuple[tuple[str, str, object], ...] = (
    ("true", "The value true", True),
    ("fraction", "A negative fraction", -0.25),
    ("number-like", "A string that would parse as a number", "17"),
    ("nulls", "Nulls as members and as elements", {"speaker": None, "words": [None, "Hello", None]}),
    ("empty-members", "Empty strings and containers within", {"text": "", "words": [], "tags": {}, "rows": [[], {}]}),
    ("mixed", "Values that are equal only when compared loosely", [1, True, "1", 0, False, "0", 1]),
    ("doubles", "Numbers that need all of double precision", [0.30000000000000004, 1e-7, 1.7976931348623157e308]),
    ("safe-integers", "The largest integers that a double holds safely", [2**53 - 1, 1 - 2**53]),
    ("beyond-53-bits", "An integer that a double cannot hold", {"id": 2**53 + 1}),
    ("date-like", "Strings that look like dates", {"start": "2025-03-04T10:00:00.000+00:00", "day": "2025-03-04"}),
    ("proto-key", "A member named __proto__", {"__proto__": {"topic": "greeting"}}),
    ("built-in-keys", "Members named like built-ins", {"constructor": {"prototype": 1}, "toJSON": 2, "__class__": 3}),
    ("dotted-keys", "Names with dots and slashes", {"a.b": 1, "a": {"b": 2}, "a/b": 3, "a~1b": 4}),
    ("database-keys", "Names that document stores reserve", {"_id": 1, "$ref": "#/a", "$date": "today"}),
    ("empty-key", "A member with an empty name", {"": 1}),
    ("index-keys", "An object whose names count from 0", {"0": "a", "1": "b"}),
    ("similar-keys", "Names that differ only in case or style", {"wordCount": 1, "word_count": 2, "WordCount": 3}),
    ("unicode-keys", "Names that differ only in normal form", {"caf\u00e9": 1, "cafe\u0301": 2}),
    (
        "vcon-keys",
        "Members named like current and older vCon parameters",
        {"vcon": "0.0.1", "uuid": UUID, "mimetype": "text", "dialog": 9, "url": "none", "critical": ["x"]},
    ),
    ("nested", "Containers 24 deep", nested),
)
result = objects["analysis"]
for slug, summary, value in bodies:
    result.valid(f"analysis.body.json.{slug}", summary, IN_ANALYSIS.put("body", value))

for slug, summary, number in (
    ("beyond-64-bits", "An integer that no machine word holds", str(2**64 + 1)),
    ("beyond-double", "A fraction finer than a double", "0.12345678901234567890123"),
):
    result.valid(f"analysis.body.json.{slug}", summary, IN_ANALYSIS.put("body", {"value": Literal(number)}))
result.ruled(
    "analysis.body.json.serialised-array",
    "content.body.serialised",
    "A string that holds a serialised array",
    IN_ANALYSIS.put("body", '["a", "b"]'),
)
