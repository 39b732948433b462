"""Compiles the format description into plain Python checks.

A good value then costs a few inline comparisons and no call, which is several times quicker than walking the
description for each document. Only names from the description enter the source, never text from a document.
"""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from conformance.documents.findings import Finding
from conformance.documents.inspection import Inspection
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Anything,
    Array,
    Choice,
    Index,
    JsonObject,
    Kind,
    Map,
    Nested,
    Number,
    ObjectType,
    Parameter,
    Pattern,
    Presence,
    Text,
    by_json_type,
    is_null_body,
)
from conformance.drafts.syntaxes import SYNTAXES
from conformance.util import pointers
from conformance.validator.parameters import ParameterReporter, check_other_members
from conformance.validator.relations import relations_of

ObjectCheck = Callable[[Inspection, str, JsonObject], None]
_EXPECTED = (Presence.REQUIRED, Presence.RECOMMENDED)
# How many parameters are passed over together.
_GROUP = 3
# Python compares integers up to this size much more quickly.
_SMALL_INTEGER = 2**30 - 1


@cache
def compile_checks(draft: Draft, object_name: str = "vcon") -> ObjectCheck:
    """The check of a whole document, or of one type of object."""
    compiler, owner = _compiler(draft), draft.objects[object_name]
    if not owner.variants:
        return compiler.compile(owner, None)
    names = {variant: compiler.deferred(owner, variant) for variant in (None, *owner.variants)}
    return lambda doc, at, value: compiler.scope[names[owner.variant_of(value)]](doc, at, value)


@cache
def _compiler(draft: Draft) -> "_Compiler":
    return _Compiler(draft)


def _block(header: str, body: str) -> str:
    return f"{header}:\n{body or 'pass'}".replace("\n", "\n    ").rstrip() + "\n"


def _variable(holder: str, parameter: str) -> str:
    return _identifier(f"{holder}_member_{parameter}")


def _function_name(owner: ObjectType, variant: str | None) -> str:
    return _identifier(f"check_{owner.name} {variant or ''}")


def _identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", lambda other: f"_{ord(other[0])}_", name)


def _test_of(pattern: Pattern) -> Callable[[str], object]:
    test = pattern.expression
    return re.compile(test, re.ASCII).fullmatch if isinstance(test, str) else test


class _Compiler:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        # Whether unknown members are reported. An extension describes only its own, and allows any others.
        self.is_closed = draft.extension is None
        self.scope: dict[str, Any] = {
            "check_other_members": check_other_members,
            "is_null_body": is_null_body,
            "escape": pointers.escape,
            "NoneType": type(None),
            "Finding": Finding,
        }

    def constant(self, value: object) -> str:
        name = f"constant_{len(self.scope)}"
        self.scope[name] = value
        return name

    def compile(self, owner: ObjectType, variant: str | None) -> ObjectCheck:
        name = _function_name(owner, variant)
        source = _block(f"def {name}(doc, at, value)", "".join(self._object(owner, variant, "value", "{at}")))
        exec(compile(source, f"<{self.draft.name} {name}>", "exec"), self.scope)
        check: ObjectCheck = self.scope[name]
        return check

    def deferred(self, owner: ObjectType, variant: str | None) -> str:
        """The name of a check that replaces itself by the compiled one when first called, to keep start-up short."""
        name = _function_name(owner, variant)
        self.scope.setdefault(name, lambda *arguments: self.compile(owner, variant)(*arguments))
        return name

    def _object(self, owner: ObjectType, variant: str | None, value: str, pointer: str) -> Iterator[str]:
        """Checks of the object in the variable `value`, whose `pointer` is as in `_value`."""
        at = f"f'{pointer}'"
        allowed = {
            name: parameter
            for name, parameter in owner.parameters.items()
            if parameter.presence_for(variant) is not Presence.FORBIDDEN
        }
        yield f"seen, size = 0, len({value})\n" if self.is_closed else ""
        parameters = list(allowed.values())
        for group in (parameters[start : start + _GROUP] for start in range(0, len(parameters), _GROUP)):
            checks = "".join(part for each in group for part in self._parameter(owner, each, variant, value, pointer))
            if self.is_closed and not any(each.presence_for(variant) in _EXPECTED for each in group):
                # Once every member has been seen, the optional parameters need not be looked for.
                absent = "".join(f"{_variable(value, each.name)} = " for each in group) + "None"
                checks = _block("if seen != size", checks) + _block("else", absent)
            yield checks
        if self.is_closed:
            arguments = f"doc, {at}, {value}, {self.constant(owner)}, {variant!r}, {self.constant(frozenset(allowed))}"
            yield _block("if seen != size", f"check_other_members({arguments})")
        for relation in relations_of(owner, variant):
            has, lacks = relation.has, relation.lacks
            if allowed.keys() >= set(has) and (relation.rule is None or relation.rule in self.draft.rules):
                conditions = [f"{_variable(value, name)} is not None" for name in has]
                conditions += [f"{_variable(value, name)} is None" for name in lacks if name in allowed]
                if relation.when:
                    conditions.append(f"({relation.when})".format_map({name: _variable(value, name) for name in has}))
                call = f"{self.constant(relation.check)}(doc, {at}, {value}, {self.constant(owner)})"
                yield _block(f"if {' and '.join(conditions) or True}", call)

    def _parameter(
        self, owner: ObjectType, parameter: Parameter, variant: str | None, value: str, pointer: str
    ) -> Iterator[str]:
        name, member, at = parameter.name, _variable(value, parameter.name), f"f'{pointer}'"
        reporter = self.constant(ParameterReporter(owner, parameter))
        presence = parameter.presence_for(variant)
        body = "seen += 1\n" if self.is_closed else ""
        if value == "value":
            yield f"{member} = {value}.get({name!r})\n"
        elif presence is Presence.REQUIRED:
            # In the thousands of objects that are checked in place, even the call of `get` shows.
            yield _block("try", f"{member} = {value}[{name!r}]") + _block("except KeyError", f"{member} = None")
        else:
            yield f"{member} = {value}[{name!r}] if {name!r} in {value} else None\n"
        if isinstance(parameter.kind, Anything):
            yield _block(f"if {member} is None and is_null_body({value}, {name!r})", f"{member} = True")
        elif variant or not owner.open_variants or isinstance(parameter.presence, Presence):
            body += self._value(parameter.kind, member, f"{pointer}/{name}", reporter)
        if presence in (Presence.DISCOURAGED, Presence.MEANINGLESS):
            body += f"{reporter}.unwanted(doc, {at}, {member}, {variant!r}, {self.constant(presence)})\n"
        yield _block(f"if {member} is not None", body)
        rule = self.draft.rules.get(f"{owner.name}.{name}.required") if presence is Presence.REQUIRED else None
        if rule and rule.severity == "error" and not rule.excuses:
            # Make the commonest finding of real files in place, which takes a third of the time.
            start = ", ".join(map(repr, (rule.id, rule.severity, self.draft.name, rule.section)))
            made = f"Finding({start}, f'{pointer}/{name}', {f'{name} must be present'!r})"
            yield _block(f"elif {name!r} not in {value}", f"doc.findings.append({made})")
        if presence in _EXPECTED:
            is_mild = presence is Presence.RECOMMENDED and not self._is_error(f"{owner.name}.{name}.{presence}")
            otherwise = "elif not doc.only_errors" if is_mild else "else"
            yield _block(otherwise, f"{reporter}.missing(doc, {at}, {value}, {self.constant(presence)})")

    def _is_error(self, rule: str) -> bool:
        return rule in self.draft.rules and self.draft.rules[rule].severity == "error"

    def _value(self, kind: Kind, item: str, pointer: str, reporter: str) -> str:
        """Checks of the variable `item`. `pointer` is the inside of an f-string, evaluated only for a finding."""
        source, options = "", by_json_type(kind).items()
        # A number that need not be whole is mostly a fraction, so that is tried first.
        for json_type, option in reversed(options) if isinstance(kind, Number) and not kind.bounds else options:
            test = f"{'elif' if source else 'if'} type({item}) is {json_type.__name__}"
            source += _block(test, self._typed_value(option, json_type, item, pointer, reporter))
        return source + _block("else", f"{reporter}.wrong_type(doc, f'{pointer}', {item}, {self.constant(kind)})")

    def _typed_value(self, kind: Kind, json_type: type, item: str, pointer: str, reporter: str) -> str:
        def finding(method: str, detail: object = kind) -> str:
            return f"{reporter}.{method}(doc, f'{pointer}', {item}, {self.constant(detail)})"

        match kind:
            case Text(syntax) if syntax:
                return _block(
                    f"if not {self.constant(SYNTAXES[syntax].is_usual)}({item})", finding("bad_syntax", syntax)
                )
            case Text(None, pattern, preferred):
                patterns = [(rule, each) for rule, each in (("syntax", pattern), ("form", preferred)) if each]
                return "el".join(
                    _block(
                        f"if not {self.constant(_test_of(each))}({item})",
                        finding("off_pattern", (rule, each.means)),
                    )
                    for rule, each in patterns
                )
            case Map(member) if not isinstance(member, Anything):
                entry, name = f"{item}_entry", f"{item}_name"
                checks = self._value(member, entry, f"{pointer}/{{escape({name})}}", reporter)
                return _block(f"for {name}, {entry} in {item}.items()", checks)
            case Number(None, (least, most)):
                # Give the bounds the value's type, since Python compares two numbers of one type much more quickly.
                low, high = (self.constant(float(end) if json_type is float else end) for end in (least, most))
                is_bounded = (least, most) != (-math.inf, math.inf)
                return _block(f"if not {low} <= {item} <= {high}", finding("wrong_type")) if is_bounded else ""
            case Choice(values):
                return _block(f"if {item} not in {self.constant(frozenset(values))}", finding("off_list"))
            case Number((least, most)):
                test = f"not {least} <= {item} <= {most}{f' or {item} % 1' if json_type is float else ''}"
                if json_type is int and least <= 0 and most > _SMALL_INTEGER:
                    test = f"({item} < 0 or {item} > {_SMALL_INTEGER}) and {test}"
                return _block(f"if {test}", finding("wrong_type"))
            case Number():
                return _block(f"if {item} < 0", finding("wrong_type"))
            case Index() if json_type is float:
                return finding("bad_index")
            case Index(array, types):
                source = _block(f"if not 0 <= {item} < doc.sizes[{array!r}]", finding("bad_index"))
                return source + (_block("else", finding("check_target")) if types else "")
            case Array(element):
                entry, index = f"{item}_entry", f"{item}_index"
                checks = self._value(element, entry, f"{pointer}/{{{index}}}", reporter)
                # Count by hand, which is quicker than enumerate on short arrays.
                return f"{index} = 0\n" + _block(f"for {entry} in {item}", f"{checks}{index} += 1")
            case Nested(name):
                return self._nested(self.draft.objects[name], kind, item, pointer, reporter)
        return ""

    def _nested(self, owner: ObjectType, kind: Nested, item: str, pointer: str, reporter: str) -> str:
        def call(variant: str | None) -> str:
            return f"{self.deferred(owner, variant)}(doc, f'{pointer}', {item})"

        source = f"variant = {item}.get('type')\n" if owner.variants else ""
        source += _block(f"if not {item} and {reporter}.empty_object(doc, f'{pointer}', {self.constant(kind)})", "")
        source += "".join(_block(f"elif variant == {variant!r}", call(variant)) for variant in owner.variants)
        # An extension's array can hold thousands of small objects, for which the call would be a fifth of the time.
        is_inline = item.endswith("_entry") and not self.is_closed and not owner.variants and self._is_flat(owner)
        return source + _block("else", "".join(self._object(owner, None, item, pointer)) if is_inline else call(None))

    def _is_flat(self, owner: ObjectType) -> bool:
        return not any(map(self.draft.object_in, owner.parameters.values()))
