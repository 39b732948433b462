"""Findings about one parameter: what is wrong, and what to write instead."""

from functools import lru_cache

from conformance.documents.inspection import Inspection
from conformance.drafts.derived_rules import describe, listing
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    MAX_INTEGER,
    UNWANTED,
    Choice,
    Circumstance,
    Index,
    JsonObject,
    Kind,
    Nested,
    ObjectType,
    Parameter,
    Presence,
    Text,
    by_json_type,
    is_null_body,
)
from conformance.drafts.registry import labelled
from conformance.drafts.syntaxes import SYNTAXES
from conformance.extensions.discovery import has_unknown_token
from conformance.util import pointers
from conformance.util.mediatypes import essence
from conformance.util.text import quote

# Kept under plain names, because looking up a member of an enumeration is slow enough to show.
_RECOMMENDED, _NO_DIALOGS = Presence.RECOMMENDED, Circumstance.NO_DIALOGS
_STRING_SESSION_ID = '; write {"local": ..., "remote": ...}, as the string form belongs to syntax 0.3.0'
_JSON_TYPES: dict[type, str] = {str: "a string", list: "an array", dict: "an object"}


def is_placeholder(owner: ObjectType, value: JsonObject) -> bool:
    """Whether a dialog only says that something took place."""
    if not owner.variants:
        return False
    bare = ("type", "disposition") if value.get("type") == "incomplete" else ("type",)
    return all(name in bare or member is None for name, member in value.items())


def points_at_placeholder(doc: Inspection, index: object) -> bool:
    """Whether the dialog at an index is a placeholder. The answer is kept, as many objects can point at one."""
    key = "placeholder", index if type(index) is int else None
    if key not in doc.memo:
        doc.memo[key] = is_placeholder(doc.draft.objects["dialog"], doc.element("dialog", index))
    return bool(doc.memo[key])


def _lists_placeholders(doc: Inspection, value: JsonObject) -> bool:
    """Whether a session only stands for a call of which nothing is known."""
    indices = value.get("dialog")
    if len(value) != 1 or type(indices) is not list or not indices:
        return False
    return all(points_at_placeholder(doc, index) for index in indices)


class ParameterReporter:
    """Reports the findings on one parameter of one object type. The compiled checks call it for a bad value."""

    def __init__(self, owner: ObjectType, parameter: Parameter) -> None:
        self.owner = owner
        self.name = parameter.name
        self.parameter = parameter
        self.rule = f"{owner.name}.{parameter.name}"
        self._absences = {
            presence: (f"{self.rule}.{presence}", f"{self.name} {verb} be present")
            for presence, verb in ((Presence.REQUIRED, "must"), (Presence.RECOMMENDED, "should"))
        }

    def missing(self, doc: Inspection, at: str, value: JsonObject, presence: Presence) -> None:
        rule, message = self._absences[presence]
        noticed = None if doc.sizes["dialog"] else _NO_DIALOGS
        if doc.only_errors and doc.severity_of(rule, noticed) != "error":
            return
        if presence is _RECOMMENDED and (is_placeholder(self.owner, value) or _lists_placeholders(doc, value)):
            return
        if self.name in value and self.parameter.takes_null:
            return
        if self.name in value:
            message += " and not null"
        doc.report(rule, f"{at}/{self.name}", message, noticed)

    def unwanted(self, doc: Inspection, at: str, value: object, variant: str, presence: Presence) -> None:
        """Reports a parameter that has no use on this type of object. It is called after the checks of its value."""
        at, presence_for = f"{at}/{self.name}", self.parameter.presence_for
        useful = [each for each in self.owner.variants if presence_for(each) not in UNWANTED]
        problem = f"is for the type {listing(useful)}, not {variant}" if useful else "has no use any more"
        message = f"{self.name} {problem}; remove it, or keep it under a name of your own"
        if doc.findings and (last := doc.findings[-1]).pointer == at:
            # Join this to the finding on the value, which would otherwise ask for a better value of what has to go.
            last.message = f"{quote(value) if type(value) is str else 'the value'} is not valid, and {message}"
        else:
            doc.report(f"{self.rule}.{presence}", at, message)

    def wrong_type(self, doc: Inspection, at: str, value: object, kind: Kind) -> None:
        if value is None and self._holds_placeholders(doc, kind):
            doc.report("redacted.placeholder.null", at, "write an object in place of the removed element, not null")
            return
        found = _JSON_TYPES.get(type(value)) or quote(value)
        hint = _STRING_SESSION_ID if self.name == "session_id" and type(value) is str else ""
        # The advice on a whole parameter comes later, but that on an entry of an array has to be given here.
        if type(value) is str and at[-1].isdecimal() and value.isdecimal() and int in by_json_type(kind):
            hint = "; drop the quotes"
        doc.report(f"{self.rule}.type", at, _wrong_type_message(kind, found) + hint)

    def bad_syntax(self, doc: Inspection, at: str, value: str, syntax: str) -> None:
        if (problem := SYNTAXES[syntax].diagnose(value)) and not doc.is_masked(value):
            if doc.draft.extension is None:
                doc.report(problem[0], at, problem[1])
            # For an extension, report only core's errors and not its advice on spelling.
            elif (rule := doc.draft.core.rules.get(problem[0])) and rule.severity == "error":
                doc.report(f"{self.rule}.syntax", at, problem[1])

    def off_pattern(self, doc: Inspection, at: str, value: str, missed: tuple[str, str]) -> None:
        doc.report(f"{self.rule}.{missed[0]}", at, f"write {missed[1]}")

    def off_list(self, doc: Inspection, at: str, value: str, kind: Choice) -> None:
        if kind.syntax:
            if not SYNTAXES[kind.syntax].accepts(value):
                self.bad_syntax(doc, at, value, kind.syntax)
                return
            if essence(value) in kind.values:
                return
        if kind.extensible and "extended" not in doc.memo:
            doc.memo["extended"] = has_unknown_token(doc.draft.core, doc.declared)
        noticed = Circumstance.UNKNOWN_EXTENSION if doc.memo.get("extended") else None
        if not doc.is_masked(value):
            is_label = self.rule == "vcon.vcon"
            message = _label_message(value[:100], doc.draft) if is_label else _off_list_message(value[:100], kind)
            doc.report(f"{self.rule}.enum", at, message, noticed)

    def bad_index(self, doc: Inspection, at: str, value: float, kind: Index) -> None:
        if not 0 <= value <= MAX_INTEGER or value != int(value):
            self.wrong_type(doc, at, value, kind)
            return
        if type(value) is float:
            doc.report("index.float", at, f"write the index as {int(value)}")
        if value >= (size := doc.sizes[kind.array]):
            extent = f"its last index is {size - 1}" if size else "it is empty or absent"
            noticed = None if value or doc.sizes["dialog"] else _NO_DIALOGS
            doc.report(f"{self.rule}.range", at, f"{kind.array} has no element {int(value)}: {extent}", noticed)
        elif kind.types:
            self.check_target(doc, at, int(value), kind)

    def check_target(self, doc: Inspection, at: str, index: int, kind: Index) -> None:
        target = doc.draft.object_in(doc.draft.root.parameters[kind.array])
        variant = target and target.variant_of(doc.element(kind.array, index))
        if variant and variant not in kind.types:
            message = f"{kind.array} {index} has the type {variant}; point at a {listing(kind.types)}"
            doc.report(f"{self.rule}.target", at, message)
        elif not variant:
            # Keep the types that this index allows, for the advice on an element whose type is not known.
            key = "wanted", f"/{kind.array}/{index}"
            doc.memo[key] = tuple(each for each in doc.memo.get(key, kind.types) if each in kind.types)

    def empty_object(self, doc: Inspection, at: str, kind: Nested) -> bool:
        """Deal with `{}` where it stands for nothing. False means that it is checked like any object."""
        if f"{kind.name}.empty" in doc.draft.rules:
            doc.report(f"{kind.name}.empty", at, f"leave the empty {self.name} out")
            return True
        if doc.draft.objects[kind.name].may_be_empty:
            return True
        if self._holds_placeholders(doc, kind):
            doc.report("redacted.placeholder.empty", at, f"this keeps the place of a removed {kind.name}")
            return True
        return False

    def _holds_placeholders(self, doc: Inspection, kind: Kind) -> bool:
        return doc.redacted and self.owner is doc.draft.root and isinstance(kind, Nested)


@lru_cache(maxsize=1024)
def _wrong_type_message(kind: Kind, found: str) -> str:
    example = '; write a Date like "2025-03-04T10:30:00Z"' if isinstance(kind, Text) and kind.syntax == "date" else ""
    return f"expected {describe(kind)}, found {found}{example}"


@lru_cache(maxsize=1024)
def _off_list_message(value: str, kind: Choice) -> str:
    return f"{quote(value)} is not on the list: {listing(kind.values)}"


@lru_cache(maxsize=64)
def _label_message(label: str, draft: Draft) -> str:
    start = f"{quote(label)} is not this draft's syntax"
    if later := next((each for each in labelled(label) if draft.revision.is_older_than(each)), None):
        return f"{start} but that of {later.name}, which --draft {later.name} judges by"
    return f'{start}; upgrade it to "{draft.syntax}" with the migrate command'


def check_other_members(
    doc: Inspection, at: str, value: JsonObject, owner: ObjectType, variant: str | None, checked: frozenset[str]
) -> None:
    """Report the members that the compiled checks pass over: null, forbidden and unknown ones."""
    for name, member in value.items():
        if name in checked and member is not None:
            continue
        parameter = owner.parameters.get(name)
        if parameter is None:
            rule, step, message = _describe_unknown(doc.draft, owner.name, name)
            if member is None and rule != "parameter.unknown":
                rule, message = "parameter.null", f"leave {quote(name)} out"
            doc.report(rule, at + step, message)
        elif member is None:
            has_meaning = is_null_body(value, name) or parameter.takes_null
            if parameter.presence_for(variant) is not Presence.REQUIRED and not has_meaning:
                doc.report("parameter.null", f"{at}/{name}", f"leave {name} out instead of writing null")
        elif variant:
            message = f"the type {variant} must not have {name}; correct the type, or move the data elsewhere"
            doc.report(f"{owner.name}.{name}.forbidden", f"{at}/{name}", message)


@lru_cache(maxsize=4096)
def _describe_unknown(draft: Draft, owner_name: str, name: str) -> tuple[str, str, str]:
    """The rule, the pointer step and the message for a name that the object does not define."""
    owner = draft.objects[owner_name]
    step = f"/{pointers.escape(name)}"
    if name in owner.legacy_names:
        return "parameter.legacy", step, f"{name} is not a name of {draft.name}"
    if (reserved := f"{owner_name}.{name}.reserved") in draft.rules:
        return reserved, step, f"{name} is reserved for a future extension"
    if name.lower() in owner.parameters and (wrong_case := f"{owner_name}.name.case") in draft.rules:
        return wrong_case, step, f"{quote(name)} is not in lower case"
    return "parameter.unknown", step, f"{quote(name)} is not a core parameter"
