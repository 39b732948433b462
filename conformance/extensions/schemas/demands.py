"""The rules and the objects that a schema holds.

A rule's id is the object, the member and the kind of check. It has no position in the schema, so it stays the same when
the schema is rearranged.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from conformance.drafts.derived_rules import listing
from conformance.drafts.model import (
    SEVERITIES,
    Anything,
    Array,
    JsonObject,
    Kind,
    Map,
    Nested,
    ObjectType,
    Parameter,
    Presence,
    Rule,
    Severity,
)
from conformance.extensions.schemas.keywords import (
    INDEX,
    NAME,
    OF_ANY_MEMBER,
    OF_ENTRIES,
    SECTION,
    SEVERITY,
    TESTS,
    Path,
    in_place,
    subschemas,
)
from conformance.extensions.schemas.names import id_step
from conformance.util.text import quote, shorten

# For each keyword: the kind of check, and what it demands, given the keyword's value.
_CHECKS = {
    "const": ("enum", "be {}"),
    "pattern": ("syntax", "match {}"),
    "format": ("syntax", "have the format {}"),
    "minimum": ("range", "be at least {}"),
    "maximum": ("range", "be at most {}"),
    "exclusiveMinimum": ("range", "be more than {}"),
    "exclusiveMaximum": ("range", "be less than {}"),
    "multipleOf": ("range", "be a multiple of {}"),
    "minLength": ("length", "have a length of at least {}"),
    "maxLength": ("length", "have a length of at most {}"),
    "minItems": ("length", "have a length of at least {}"),
    "maxItems": ("length", "have a length of at most {}"),
    "minProperties": ("length", "have at least {} members"),
    "maxProperties": ("length", "have at most {} members"),
    "uniqueItems": ("unique", "have no entry twice"),
    "anyOf": ("shape", "have one of the forms that the schema lists"),
    "oneOf": ("shape", "have exactly one of the forms that the schema lists"),
    "not": ("shape", "not match {}"),
    "unevaluatedProperties": ("closed", "have only further members that match {}"),
    "unevaluatedItems": ("closed", "have only further entries that match {}"),
    "propertyNames": ("names", "have only members whose names match {}"),
    "contains": ("contains", "have an entry that matches {}"),
    "minContains": ("contains", "have at least {} entries of the form that the schema asks for"),
    "maxContains": ("contains", "have at most {} entries of the form that the schema asks for"),
    "contentEncoding": ("syntax", "be in the encoding {}"),
    "contentMediaType": ("syntax", "be of the media type {}"),
}
_TYPES = {"integer": "a whole number", "boolean": "true or false", "null": "null", "object": "an object"}
_TYPES |= {"array": "an array", "string": "a string", "number": "a number"}
# What these checks are called where they are no MUST, as in core.
_ADVISED = {"required": "recommended", "forbidden": "discouraged", "syntax": "form"}


class Demand(NamedTuple):
    """One keyword of a schema, or one name in it."""

    # The object and the member, such as "survey.body.score".
    subject: str
    check: str
    section: str
    severity: Severity
    # What follows "must".
    words: str

    @property
    def rule(self) -> str:
        return f"{self.subject}.{self.check if self.severity == 'error' else _ADVISED.get(self.check, self.check)}"


class _Context(NamedTuple):
    subject: str
    # Starts the subject of each member.
    owner: str
    section: str
    severity: Severity


class Description:
    """What the schemas of one extension hold. Objects of the same name are joined."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._demands: list[Demand] = []
        self._names: dict[int, str] = {}
        self._sections: dict[int, str] = {}
        self.objects: dict[str, ObjectType] = {}

    def add(self, schema: JsonObject, name: str, section: str) -> dict[Path, Demand]:
        """Takes in the schema of the object `name`. Returns its demands, by the path of their keywords."""
        self._names, self._sections = {}, {}
        demands = dict(self._within(schema, (), _Context(name, name, section, "error")))
        # That an element or a body is an object is checked before the schema is applied.
        demands = {
            path: each for path, each in demands.items() if each[:2] != (name, "type") or each.words != "be an object"
        }
        self._demands += demands.values()
        self._kind([schema], schema, name, set())
        self.objects.setdefault(name, ObjectType(name, self._sections[id(schema)], {}))
        return demands

    def rules(self) -> tuple[list[Rule], dict[Demand, str]]:
        """The rules, and the id of the rule that each demand is a part of."""
        mildest_first = sorted(self._demands, key=lambda each: -SEVERITIES.index(each.severity))
        worst = {each.rule: each.severity for each in mildest_first}
        # Where one check has two weights, the milder has its severity at the end of its id.
        ids = {each: each.rule + f".{each.severity}" * (each.severity != worst[each.rule]) for each in self._demands}
        parts: dict[str, list[Demand]] = {}
        for demand, rule in ids.items():
            parts.setdefault(rule, []).append(demand)
        rules = []
        for rule, (first, *others) in parts.items():
            words = listing(dict.fromkeys(each.words for each in (first, *others)), "and")
            verb = "must" if first.severity == "error" else "should"
            rules.append(Rule(rule, first.section, first.severity, f"`{first.subject}` {verb} {words}."))
        return rules, ids

    def _within(self, schema: Any, path: Path, outer: _Context) -> Iterator[tuple[Path, Demand]]:
        if type(schema) is not dict:
            if schema is False:
                is_member = path[-2:-1] == ("properties",)
                check, words = ("forbidden", "not be present") if is_member else ("closed", "have nothing else")
                yield path, Demand(outer.subject, check, outer.section, outer.severity, words)
            return
        owner = f"{self._prefix}.{schema[NAME]}" if NAME in schema else outer.owner
        own = _Context(outer.subject, owner, schema.get(SECTION, outer.section), schema.get(SEVERITY, outer.severity))
        self._names[id(schema)], self._sections[id(schema)] = owner, own.section
        for keyword, check, words in _asked_by(schema):
            yield (*path, keyword), Demand(own.subject, check, own.section, own.severity, words)
        for keyword, name in _required_by(schema):
            member = schema.get("properties", {}).get(name)
            section = member.get(SECTION, own.section) if type(member) is dict else own.section
            demand = Demand(f"{owner}.{id_step(name)}", "required", section, own.severity, "be present")
            yield (*path, keyword, name), demand
        for steps, inner in subschemas(schema):
            if steps[0] == "properties":
                subject = f"{owner}.{id_step(steps[1])}"
                yield from self._within(inner, path + steps, own._replace(subject=subject, owner=subject))
            elif steps[0] not in TESTS:
                yield from self._within(inner, path + steps, own)

    def _kind(self, schemas: list[Any], root: JsonObject, name: str | None, seen: set[int]) -> Kind:
        """Only the shape: the objects and arrays that lead to a member. The schema itself checks the values."""
        parts = [part for schema in schemas for part in in_place(schema, root)]
        if holders := [part for part in parts if part.get("properties") or any(_required_by(part))]:
            name = name or self._names[id(holders[0])]
            if fresh := [part for part in holders if id(part) not in seen]:
                self._add_object(name, schemas, fresh, root, seen | set(map(id, holders)))
            return Nested(name)
        fresh = [part for part in parts if id(part) not in seen]
        for keywords, holding in ((OF_ENTRIES, Array), (OF_ANY_MEMBER, Map)):
            if inner := [each for part in fresh for _, each in subschemas(part, keywords) if type(each) is dict]:
                return holding(self._kind(inner, root, None, seen | set(map(id, parts))))
        return Anything()

    def _add_object(
        self, name: str, schemas: list[Any], parts: list[JsonObject], root: JsonObject, seen: set[int]
    ) -> None:
        section = self._sections[id(parts[0])]
        members: dict[str, list[Any]] = {member: [] for part in parts for _, member in _required_by(part)}
        for part in parts:
            for (_, member), inner in subschemas(part, ("properties",)):
                members.setdefault(member, []).append(inner)
        always = {member for schema in schemas for member in _always_required(schema)}
        parameters = {
            member: Parameter(
                member,
                next((self._sections[id(each)] for each in inner if type(each) is dict), section),
                self._kind(inner, root, None, seen),
                Presence.REQUIRED if member in always else Presence.OPTIONAL,
            )
            for member, inner in members.items()
        }
        known = self.objects.get(name, ObjectType(name, section, {}))
        self.objects[name] = ObjectType(name, known.section, {**parameters, **known.parameters})


def _asked_by(schema: JsonObject) -> Iterator[tuple[str, str, str]]:
    """Each keyword that makes a demand on the value itself, with its kind of check and its words."""
    for keyword, value in schema.items():
        if keyword == "type":
            yield keyword, "type", f"be {listing(_TYPES[each] for each in ([value] if type(value) is str else value))}"
        elif keyword == "enum":
            yield keyword, "enum", f"be {shorten(listing(map(quote, value or ['nothing'])), 300)}"
        elif keyword == "not" and value in ({}, True):
            yield keyword, "forbidden", "not be present"
        elif keyword in ("minimum", "maximum") and INDEX in schema:
            yield keyword, "range", f"point at an existing element of {schema[INDEX]}"
        elif keyword.startswith("exclusive") and value is True:
            # In draft-04 this only makes the bound beside it exclusive.
            yield keyword, "range", _CHECKS[keyword][1].format(schema.get(keyword.removeprefix("exclusive").lower()))
        elif keyword in _CHECKS and (value is not False or keyword in ("const", "contains", "propertyNames")):
            check, words = _CHECKS[keyword]
            yield keyword, check, words.format(shorten(json.dumps(value, ensure_ascii=False), 120))


def _required_by(schema: JsonObject) -> Iterator[tuple[str, str]]:
    yield from (("required", name) for name in schema.get("required", ()))
    for keyword in ("dependentRequired", "dependencies"):
        lists = (names for names in schema.get(keyword, {}).values() if type(names) is list)
        yield from ((keyword, name) for names in lists for name in names)


def _always_required(schema: Any) -> Iterable[str]:
    if type(schema) is not dict or schema.get(SEVERITY, "error") != "error":
        return ()
    return [*schema.get("required", ()), *(name for part in schema.get("allOf", ()) for name in _always_required(part))]
