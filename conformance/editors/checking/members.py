"""The names that a JSON Schema or a CDDL gives to each object. The model only tells which object is which."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.editors.reading.manuscript import Line, Position
from conformance.util import pointers

# By the model's name for an object, each of its members and where that is given.
Members = dict[str, dict[str, Position]]

_ONE_SCHEMA = ("items", "then", "else")
_MANY_SCHEMAS = ("allOf", "anyOf", "oneOf", "prefixItems")
_RULE = re.compile(r" *([\w$.@-]+) *(?:<[^<>]*>)? */{0,2}=(?!>)(.*)")
_CDDL_TOKEN = re.compile(r';.*|(?P<key>(?:"[^"]*"|[\w$.@-]+) *(?::|\^? *=>))|"[^"]*"|[\w$.@-]+|//|[\[\]{}(),]')


def _held(draft: Draft, owner: str, name: str) -> str | None:
    """The object in a parameter, by its present or its former name."""
    holder = draft.objects[owner]
    parameter = holder.parameters.get(name) or holder.parameters.get(holder.legacy_names.get(name, ""))
    inner = parameter and draft.object_in(parameter)
    return inner.name if inner else None


def add_schema_members(
    members: Members, schema: JsonObject, position_of: Callable[[str], Position], owner: str, draft: Draft
) -> None:
    waiting = [("", owner)]
    seen = set(waiting)
    for at, owner in waiting:
        if type(node := pointers.resolve(schema, at)) is not dict:
            continue
        inner = [(each, owner) for each in _same_object(node, at)]
        for name, member in node["properties"].items() if type(node.get("properties")) is dict else ():
            pointer = f"{at}/properties/{pointers.escape(name)}"
            # A member that nothing satisfies is forbidden, not defined.
            if member is not False:
                members.setdefault(owner, {}).setdefault(name, position_of(pointer))
            inner += [(pointer, held)] if (held := _held(draft, owner, name)) else []
        waiting += [each for each in inner if each not in seen]
        seen.update(inner)


def _same_object(node: dict[str, Any], at: str) -> Iterator[str]:
    """The pointers of the subschemas that describe the same object, or the elements of an array of such."""
    if type(target := node.get("$ref")) is str and target.startswith("#"):
        yield unquote(target[1:])
    yield from (f"{at}/{keyword}" for keyword in _ONE_SCHEMA if keyword in node)
    for keyword in (each for each in _MANY_SCHEMAS if type(node.get(each)) is list):
        yield from (f"{at}/{keyword}/{index}" for index in range(len(node[keyword])))


class CddlRule(NamedTuple):
    position: Position
    # A member's name ends in a colon.
    tokens: list[Line]


def cddl_rules(lines: Sequence[Line]) -> dict[str, CddlRule]:
    """By name, in their order. The first is the root."""
    rules, tokens = dict[str, CddlRule](), list[Line]()
    for text, position in lines:
        if rule := _RULE.fullmatch(text):
            tokens, text = rules.setdefault(rule[1], CddlRule(position, [])).tokens, rule[2]
        for token in (each for each in _CDDL_TOKEN.finditer(text) if each[0][0] != ";"):
            is_named = token["key"] and (token[0].endswith(":") or token[0].startswith('"'))
            name = token[0].rstrip(":^=> ").strip('"') if is_named else "*"
            tokens.append(Line(f"{name}:" if token["key"] else token[0], position))
    return rules


def cddl_members(rules: dict[str, CddlRule], draft: Draft) -> Members:
    members: Members = {}
    waiting = [(name, draft.root.name) for name in list(rules)[:1]]
    for rule, outermost in waiting:
        # For each open bracket, the object whose members it lists, and the object that the present member holds.
        stack: list[list[str | None]] = [[outermost, outermost]]
        for token, position in rules[rule].tokens:
            owner, held = stack[-1]
            if token.endswith(":"):
                if owner and token != "*:":
                    members.setdefault(owner, {}).setdefault(token[:-1], position)
                stack[-1][1] = owner and _held(draft, owner, token[:-1])
            elif token in ("{", "[", "("):
                stack.append([held, held])
            elif token in ("}", "]", ")"):
                stack = stack[:-1] or stack
            elif token in (",", "//"):
                stack[-1][1] = owner
            elif held and token in rules and (token, held) not in waiting:
                waiting.append((token, held))
    return members
