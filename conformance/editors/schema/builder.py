"""Our own JSON Schema for a revision. What it rejects, the validator calls invalid."""

from collections.abc import Iterator
from typing import NamedTuple

from conformance.drafts import model
from conformance.drafts.draft import Draft
from conformance.drafts.model import Array, Choice, Circumstance, Kind, Nested, ObjectType, Parameter, Presence
from conformance.editors.schema.conditions import FILLED_OBJECT, conditions, encrypted_form, signed_form
from conformance.editors.schema.former import under_real_names
from conformance.editors.schema.patterns import BASE64URL, or_masked, syntax_schema
from conformance.editors.schema.terms import NULL, Schema, SchemaRules, any_of, has, if_given, implies, members, ref
from conformance.extensions.discovery import supported_tokens, tokens_adding_types

DIALECT = "https://json-schema.org/draft/2020-12/schema"


class BuiltSchema(NamedTuple):
    schema: Schema
    # The ids of the error rules that it checks in part, and not at all.
    partly: list[str]
    unexpressed: list[str]


def build_schema(draft: Draft) -> BuiltSchema:
    builder = _SchemaBuilder(known := draft.former.draft if draft.former else draft)
    rules, definitions = builder.rules, builder.definitions
    for owner in known.objects.values():
        definitions[owner.name] = builder.object(owner)
    definitions |= {"unsigned": builder.unsigned(), "signed": signed_form(rules), "encrypted": encrypted_form(rules)}
    # The layout of the whole enforces these rules.
    rules.use("json.object", "jws.compact", "jws.flattened", "jwe.compact", "jwe.flattened")
    partly, unexpressed = sorted(rules.used & rules.partly), sorted(rules.errors - rules.used)
    if draft.former:
        partly, unexpressed = (sorted(draft.former.rules[rule] for rule in ids) for ids in (partly, unexpressed))
        for name, owner in {**draft.objects, "unsigned": draft.root}.items():
            definitions[name] = under_real_names(draft, owner, definitions[name])
    schema = {
        "$schema": DIALECT,
        "title": f"vCon {draft.name}, as vcon-conformance reads it",
        "description": _description(draft, partly, unexpressed),
        "type": "object",
        "if": _marked("ciphertext", "recipients", "encrypted_key"),
        "then": ref("encrypted"),
        "else": {"if": _marked("payload", "signatures", "signature"), "then": ref("signed"), "else": ref("unsigned")},
        "$defs": definitions,
    }
    return BuiltSchema(schema, partly, unexpressed)


def _marked(content: str, general: str, flattened: str) -> Schema:
    return {"required": [content], **any_of({"required": [general]}, {"required": [flattened]})}


def _description(draft: Draft, partly: list[str], unexpressed: list[str]) -> str:
    masking = "A string with a redaction marker is exempt from its syntax even if no entry lists the marker. "
    return (
        f"Not the working group's schema. It follows {draft.url} and rejects only errors, never warnings. "
        "It does not look inside a payload, a ciphertext or gzip data, nor at the data of extensions, and it passes an "
        "unsigned vCon that depends on an unknown extension, on which no verdict is possible. "
        f"{masking * ('redacted_strings' in draft.root.parameters)}"
        f"Rules that it checks only in part: {', '.join(partly)}. "
        f"Rules that it cannot express: {', '.join(unexpressed)}. "
        "`vcon-conformance explain RULE` describes each."
    )


class _SchemaBuilder:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.rules = SchemaRules(draft)
        self.definitions: dict[str, Schema] = {
            "base64url": BASE64URL,
            "index": {"type": "integer", "minimum": 0, "maximum": model.MAX_INTEGER},
        }
        # The type of the objects in each top-level array.
        self._arrays = {
            name: parameter.kind.item.name
            for name, parameter in draft.root.parameters.items()
            if isinstance(parameter.kind, Array) and isinstance(parameter.kind.item, Nested)
        }

    def unsigned(self) -> Schema:
        """The root, with what depends on the whole document: placeholders, and lists that extensions can add to."""
        draft, root = self.draft, self.draft.root
        in_full = {name: {"items": self._nested(item)} for name, item in self._arrays.items()}
        filled: Schema = {"not": {"enum": [{}, None]}}
        with_placeholders = {name: {"items": implies(filled, ref(item))} for name, item in self._arrays.items()}
        is_redacted = members(**{draft.references["redacted"]: FILLED_OBJECT})
        parts: list[Schema] = [
            ref(root.name),
            {"if": is_redacted, "then": if_given(**with_placeholders), "else": if_given(**in_full)},
            {"if": self._names_unknown("extensions"), "else": self._extensible_lists(root)},
        ]
        if draft.critical not in root.parameters:
            return {"allOf": parts}
        names = {"properties": {draft.critical: self._kind(root.parameters[draft.critical].kind, "")}}
        return {"if": self._names_unknown(draft.critical), "then": names, "else": {"allOf": parts}}

    def _names_unknown(self, parameter: str) -> Schema:
        # The schema does not describe extensions, so one that adds a type opens the lists as an unknown one does.
        opening = tokens_adding_types(self.draft) if parameter == "extensions" else set()
        known = supported_tokens(self.draft) - opening
        unknown = {"type": "string", "not": {"enum": sorted(known)}}
        return members(**{parameter: {"type": "array", "contains": unknown}})

    def _extensible_lists(self, owner: ObjectType) -> Schema:
        properties: dict[str, Schema] = {}
        for name, parameter in owner.parameters.items():
            kind = parameter.kind
            if isinstance(kind, Choice) and kind.extensible and self.rules.use(f"{owner.name}.{name}.enum"):
                properties[name] = or_masked({"enum": [*kind.values, None]}, self.draft)
            elif (inner := self.draft.object_in(parameter)) and (lists := self._extensible_lists(inner)):
                properties[name] = {"items": lists} if isinstance(kind, Array) else lists
        return {"properties": properties} if properties else {}

    def object(self, owner: ObjectType) -> Schema:
        properties = {name: self._parameter(owner, parameter) for name, parameter in owner.parameters.items()}
        constraints = [*self._table(owner), *conditions(owner, self.rules)]
        if owner.open_variants:
            by_type = [name for name, each in owner.parameters.items() if not isinstance(each.presence, Presence)]
            known = {"properties": {name: properties.pop(name) for name in by_type}}
            constraints.append(implies(members(type={"enum": list(owner.variants)}), known))
        required = self._with(owner, None, Presence.REQUIRED)
        return {
            "description": f"Section {owner.section}.",
            "type": "object",
            **({"required": required} if required else {}),
            "properties": properties,
            **({"allOf": constraints} if constraints else {}),
        }

    def _with(self, owner: ObjectType, variant: str | None, presence: Presence) -> list[str]:
        """The parameters that have this presence on every type, or else on this type in particular."""
        return [
            name
            for name, parameter in owner.parameters.items()
            if parameter.presence_for(variant) is presence
            and isinstance(parameter.presence, Presence) == (variant is None)
            and self._always_holds(f"{owner.name}.{name}.{presence}")
        ]

    def _always_holds(self, rule: str) -> bool:
        """Whether a rule is an error in any vCon. One that is excused without dialogs is among the conditions."""
        excuses = self.draft.rules[rule].excuses if rule in self.draft.rules else ()
        return all(each.when is not Circumstance.NO_DIALOGS for each in excuses) and self.rules.use(rule)

    def _table(self, owner: ObjectType) -> Iterator[Schema]:
        for variant in owner.variants:
            row = has(*self._with(owner, variant, Presence.REQUIRED))
            row["properties"] |= dict.fromkeys(self._with(owner, variant, Presence.FORBIDDEN), NULL)
            yield implies(members(type={"const": variant}), row)

    def _parameter(self, owner: ObjectType, parameter: Parameter) -> Schema:
        rule, kind = f"{owner.name}.{parameter.name}", parameter.kind
        description = {"description": f"Section {parameter.section}."}
        if not self.rules.use(f"{rule}.type"):
            return description
        # The items of a top-level array are left to `unsigned`, as they depend on whether the vCon is redacted.
        is_top = owner is self.draft.root and parameter.name in self._arrays
        schema = {"type": "array"} if is_top else self._kind(kind, rule)
        is_mandatory = parameter.name in self._with(owner, None, Presence.REQUIRED)
        if not (is_mandatory or parameter.takes_null):
            is_plain = schema.keys() == {"type"}
            schema = {"type": [schema["type"], "null"]} if is_plain else any_of(*schema.get("anyOf", [schema]), NULL)
        return description | schema

    def _kind(self, kind: Kind, rule: str) -> Schema:
        match kind:
            case Choice(values, extensible=False, syntax=None) if self.rules.use(f"{rule}.enum"):
                return or_masked({"enum": list(values)}, self.draft)
            case model.Text(syntax=syntax) | Choice(syntax=syntax):
                if syntax and (schema := syntax_schema(syntax, self.rules)):
                    self.definitions[syntax] = {"type": "string", **or_masked(schema, self.draft)}
                    return ref(syntax)
                return {"type": "string"}
            case model.Number((least, most)):
                return {"type": "integer", "minimum": least, "maximum": most}
            case model.Number():
                return {"type": "number", "minimum": 0}
            case model.Boolean():
                return {"type": "boolean"}
            case model.Map():
                return {"type": "object"}
            case model.Index():
                return ref("index")
            case model.Null():
                return NULL
            case Nested(name):
                return self._nested(name)
            case Array(item):
                return {"type": "array", "items": self._kind(item, rule)}
            case model.Either(options):
                return any_of(*(self._kind(option, rule) for option in options))
        return {}

    def _nested(self, name: str) -> Schema:
        if self.draft.objects[name].may_be_empty or f"{name}.empty" in self.draft.rules:
            return implies({"not": {"const": {}}}, ref(name))
        return ref(name)
