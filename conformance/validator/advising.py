"""Adding to a document's findings what to write instead, in words and as a fix.

This runs after the checks, and only where somebody reads the messages. A fix is tried before it is offered.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from conformance.advice.habits import AS_AN_EXTENSION, HINTS
from conformance.advice.model import OtherName, OtherSpelling, Suggestion
from conformance.advice.suggesting import homes_of, suggest
from conformance.documents.findings import Finding, Fix, worded
from conformance.documents.inspection import Inspection
from conformance.drafts.derived_rules import listing
from conformance.drafts.draft import Draft
from conformance.drafts.model import Index, JsonObject, Nested, ObjectType, leaves
from conformance.extensions.discovery import has_unknown_token
from conformance.util import pointers
from conformance.util.text import quote
from conformance.validator.compiler import compile_checks
from conformance.validator.extensions import check_element
from conformance.validator.relations import relations_of


class _Member(NamedTuple):
    """What a finding points at: the member `name` of `holder`, which is the object at the pointer `at`."""

    at: str
    owner: ObjectType
    holder: JsonObject
    name: str


class Adviser:
    """Advises on one document. `check` gives the findings of another version of it."""

    def __init__(self, doc: Inspection, check: Callable[[JsonObject], list[Finding]]) -> None:
        self._doc, self._draft, self._check = doc, doc.draft, check
        self._is_extended = "extensions" in doc.root and has_unknown_token(doc.draft, doc.declared)
        self._errors: set[tuple[str, str]] | None = None
        # The pointers that some member has been told to move to.
        self._taken: set[str] = set()

    def advise(self) -> None:
        draft, root = self._draft, self._doc.root
        for finding in self._doc.findings:
            if finding.draft != draft.name:
                finding.message += _hint_for(finding.rule)
            elif method := _method_for(finding.rule):
                at, _, step = finding.pointer.rpartition("/")
                if place := _place(draft, at):
                    holder: Any = root
                    for each in place[0]:
                        holder = holder[each]
                    if type(holder) is dict:
                        name = pointers.split(f"/{step}")[0] if "~" in step else step
                        method(self, finding, _Member(at, place[1], holder, name))

    def _on_name(self, finding: Finding, member: _Member) -> None:
        at, owner, holder, name = member
        if self._is_extended and finding.rule == "parameter.unknown":
            finding.message += "; it may come from an extension that is not known here"
            return
        suggestion = suggest(self._draft, owner, holder, name)
        assert suggestion
        if suggestion.home and not (isinstance(suggestion.habit, OtherName) and suggestion.habit.joins):
            if (home := f"{at}/{suggestion.home}") in self._taken:
                suggestion = Suggestion(f"another member belongs in {suggestion.home} too; {AS_AN_EXTENSION}")
            self._taken.add(home)
        finding.message += f"; {self._offer(finding, member, suggestion) or AS_AN_EXTENSION}"

    def _on_value(self, finding: Finding, member: _Member) -> None:
        _, owner, holder, name = member
        is_listed = finding.rule.endswith(".enum")
        if name not in owner.parameters or (is_listed and self._is_extended):
            return
        suggestion = suggest(self._draft, owner, holder, name)
        if not suggestion or not (words := self._offer(finding, member, suggestion)):
            return
        if isinstance(suggestion.habit, OtherSpelling) and words.startswith(suggestion.words or " "):
            finding.message = words
        elif isinstance(suggestion.habit, OtherSpelling) or finding.rule.endswith(".type"):
            finding.message += f"; {words}"
        else:
            problem = "on the list" if is_listed else f"a valid {name}"
            finding.message = f"{quote(holder[name])} is not {problem}; {words}"

    def _on_absence(self, finding: Finding, member: _Member) -> None:
        """Points out a member that was probably meant as the missing parameter."""
        _, owner, holder, name = member
        if name in holder:
            return
        if name == "encoding" and type(holder.get("body")) is not str:
            self._on_json_body(finding, member)
        elif other := _meant_as(self._draft, owner.name, tuple(holder)[:_MOST_NAMES], name):
            finding.message += f"; it replaces {other}"
        else:
            finding.message += _hint_for(finding.rule)

    def _on_json_body(self, finding: Finding, member: _Member) -> None:
        self._offer_encoding(finding, member, "json")

    def _on_encoded_body(self, finding: Finding, member: _Member) -> None:
        self._offer_encoding(finding, member, "base64url")

    def _offer_encoding(self, finding: Finding, member: _Member, encoding: str) -> None:
        if then := self._offer(finding, member, Suggestion("", Fix(put={"encoding": encoding}), home="encoding")):
            finding.message += f"; {then}"

    def _on_nothing(self, finding: Finding, member: _Member) -> None:
        finding.fix = Fix((member.name,))

    def _offer(self, finding: Finding, member: _Member, suggestion: Suggestion) -> str:
        """The words of a suggestion. Its fix goes on the finding, unless that would bring a new error.

        The words then name that error, and a guess is dropped altogether.
        """
        fix, home = suggestion.fix, suggestion.home
        is_tried = fix and home and (home in fix.remove or _affects_others(self._draft, member.owner.name, home))
        if fix and is_tried and (error := self._new_error(member, fix)):
            place = error.pointer.removeprefix(member.at)[1:]
            then = f"after that, mend {place}: {worded(error.message, finding.severity)}"
            return "" if suggestion.is_guess else "; ".join(filter(None, (suggestion.words, then)))
        finding.fix = fix if fix and not any(map(_is_confidential, fix.put.items())) else None
        return suggestion.words

    def _new_error(self, member: _Member, fix: Fix) -> Finding | None:
        doc, changed = self._doc, fix.applied_to(member.holder)
        if member.at:
            trial = Inspection(self._draft, doc.root)
            compile_checks(self._draft, member.owner.name)(trial, member.at, changed)
            found = trial.findings + check_element(doc, member.at, changed)
            if (wanted := doc.memo.get(("wanted", member.at))) and fix.put.get("type", wanted[0]) not in wanted:
                return Finding("", "error", "", "", f"{member.at}/type", f"an index asks for a {listing(wanted)}")
        else:
            found = self._check(changed)
        if self._errors is None:
            self._errors = {(each.rule, each.pointer) for each in doc.findings if each.severity == "error"}
        errors = (each for each in found if each.severity == "error")
        return next((each for each in errors if (each.rule, each.pointer) not in self._errors), None)


_Method = Callable[[Adviser, Finding, _Member], None]
_MOST_NAMES = 64
# By a rule's id, or else by the last word of that.
_METHODS: dict[str, _Method] = {
    **dict.fromkeys(("parameter.unknown", "parameter.legacy", "reserved", "civicaddress.name.case"), Adviser._on_name),
    **dict.fromkeys(("enum", "type", "syntax", "spelling", "folding"), Adviser._on_value),
    **dict.fromkeys(("date.case", "date.zero-fraction"), Adviser._on_value),
    **dict.fromkeys(("hash.separator", "hash.algorithm", "hash.digest"), Adviser._on_value),
    **dict.fromkeys(("required", "recommended"), Adviser._on_absence),
    **dict.fromkeys(("parameter.null", "redacted.empty", "amended.empty"), Adviser._on_nothing),
    "content.body.string": Adviser._on_json_body,
    "content.encoding.mismatch": Adviser._on_encoded_body,
}


@cache
def _method_for(rule: str) -> _Method | None:
    return _METHODS.get(rule) or _METHODS.get(rule.rpartition(".")[2])


def _is_confidential(member: tuple[str, Any]) -> bool:
    """Whether a new value has to stay out of reports: a URL can hold credentials, and an object a whole body."""
    name, value = member
    return name == "url" or dict in map(type, value if type(value) is list else [value])


@cache
def _hint_for(rule: str) -> str:
    return f"; {HINTS[rule]}" if rule in HINTS else ""


@lru_cache(maxsize=1024)
def _place(draft: Draft, pointer: str) -> tuple[pointers.Steps, ObjectType] | None:
    """The steps to the object at a pointer, and its type. None where the format has no object."""
    owner: ObjectType | None = draft.root
    steps = tuple(int(step) if step.isdecimal() else step for step in pointers.split(pointer))
    for name in (step for step in steps if isinstance(step, str)):
        parameter = owner.parameters.get(name) if owner else None
        owner = draft.object_in(parameter) if parameter else None
    return (steps, owner) if owner else None


@lru_cache(maxsize=1024)
def _meant_as(draft: Draft, owner_name: str, names: tuple[str, ...], missing: str) -> str | None:
    owner = draft.objects[owner_name]
    others = (name for name in names if name not in owner.parameters and missing in homes_of(draft, owner, name))
    return next(map(quote, others), None)


@cache
def _affects_others(draft: Draft, owner_name: str, name: str) -> bool:
    """Whether a good value of this parameter can still lead to an error, so that a fix has to be tried."""
    owner = draft.objects[owner_name]
    relations = (relation for variant in (None, *owner.variants) for relation in relations_of(owner, variant))
    return (
        # An extension can ask anything of an attachment or an analysis.
        owner_name in ("attachment", "analysis")
        or name in ("type", "extensions")
        or any(name in relation.has for relation in relations)
        or any(isinstance(leaf, Index | Nested) for leaf in leaves(owner.parameters[name].kind))
    )
