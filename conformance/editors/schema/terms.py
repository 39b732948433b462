"""The words in which our JSON Schema is written, and the rules that it has used."""

from typing import Any

from conformance.drafts.draft import Draft

Schema = dict[str, Any]

NULL: Schema = {"type": "null"}


class Rules:
    """Hands out a constraint only where the revision makes its rule an error, and remembers which were."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.errors = {rule.id for rule in draft.rules.values() if rule.severity == "error"} - draft.withholding_rules
        self.expressed: set[str] = set()
        self.partly: set[str] = set()

    def use(self, *rules: str, partly: bool = False) -> bool:
        found = self.errors.intersection(rules)
        (self.partly if partly else self.expressed).update(found)
        return bool(found)

    def constraint(self, rule: str, schema: Schema, partly: bool = False) -> list[Schema]:
        return [{"$comment": rule, **schema}] if self.use(rule, partly=partly) else []


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def members(**properties: Schema) -> Schema:
    """Each of the members is there, and is as given."""
    return {"required": list(properties), "properties": properties}


def has(*names: str) -> Schema:
    """As in the validator, null counts as absent."""
    return members(**{name: {"not": NULL} for name in names})


def any_of(*options: Schema) -> Schema:
    return {"anyOf": list(options)} if len(options) > 1 else options[0]


def implies(condition: Schema, consequence: Schema) -> Schema:
    return {"if": condition, "then": consequence}


def each(array: str, item: Schema) -> Schema:
    return {"properties": {array: {"items": item}}}
