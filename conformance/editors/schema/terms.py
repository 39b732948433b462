"""The words in which our JSON Schema is written, and the rules that it has used."""

from typing import Any

from conformance.drafts.draft import Draft

Schema = dict[str, Any]

NULL: Schema = {"type": "null"}
# The rules of which a constraint checks only a part.
_PARTLY_CHECKED = (
    *("redacted.body.encrypted", "jwe.encrypted_key.required", "jwe.protected.syntax"),
    *("jws.x5c.syntax", "jws.x5u.https", "jws.protected.syntax", "jws.protected.empty"),
)
_HASH = ("hash.separator", "hash.algorithm", "hash.digest")
# The constraint of each of these rules also enforces the others named, so it holds only where those are errors too.
_IMPLYING = {**dict.fromkeys((*_HASH, "hash.sha512"), _HASH), "content.body.base64url": ("content.body.string",)}


class SchemaRules:
    """Hands out a constraint only where the revision makes its rule an error, and remembers which were."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.errors = {rule.id for rule in draft.rules.values() if rule.severity == "error"} - draft.withholding_rules
        self.used: set[str] = set()
        self.partly = set(_PARTLY_CHECKED)

    def use(self, *rules: str) -> bool:
        found = {rule for rule in self.errors.intersection(rules) if self.errors.issuperset(_IMPLYING.get(rule, ()))}
        self.used |= found
        return bool(found)

    def constraints(self, by_rule: dict[str, Schema]) -> list[Schema]:
        return [{"$comment": rule, **each} for rule, each in by_rule.items() if self.use(rule)]


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def members(**properties: Schema) -> Schema:
    """Each of the members is there, and is as given."""
    return {"required": list(properties), "properties": properties}


def if_given(**properties: Schema) -> Schema:
    """Each of the members is as given, if it is there."""
    return {"properties": properties}


def has(*names: str) -> Schema:
    """Each of the members is there and is not null, which the validator also takes for absent."""
    return members(**{name: {"not": NULL} for name in names})


def any_of(*options: Schema) -> Schema:
    return {"anyOf": list(options)} if len(options) > 1 else options[0]


def implies(condition: Schema, consequence: Schema) -> Schema:
    return {"if": condition, "then": consequence}


def each(array: str, item: Schema) -> Schema:
    return if_given(**{array: {"items": item}})
