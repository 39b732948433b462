"""Adding to a document's findings what to write instead, in words and as a fix.

This runs after the checks, and only where somebody reads the messages. A fix is tried before it is offered.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import Struct

from conformance.advice.model import OtherName, OtherSpelling, Suggestion
from conformance.advice.suggesting import homes_of, suggest
from conformance.advice.usages import AS_AN_EXTENSION, HINTS
from conformance.documents.findings import Finding, Fix, worded
from conformance.documents.inspection import Inspection
from conformance.drafts.derived_rules import listing
from conformance.drafts.draft import Draft
from conformance.drafts.model import Index, JsonObject, Nested, ObjectType, leaves
from conformance.extensions.discovery import has_unknown_token, known_tokens_in
from conformance.extensions.locating import ExtensionData, find_data, may_hold_data
from conformance.util import pointers
from conformance.util.text import quote
from conformance.validator.compiler import compile_checks
from conformance.validator.extensions import check_element
from conformance.validator.relations import relations_of

_AS_JSON = Fix(put={"encoding": "json"})


class _Member(Struct, gc=False):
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
        # The names of unknown members, by the pointers that they may have been meant for.
        self._meant: dict[str, str] = {}
        self._trials: dict[Draft, Inspection] = {}
        self._tokens: list[str] | None = None

    def advise(self) -> None:
        draft, findings = self._draft, self._doc.findings
        at, owner, holder = "", draft.root, self._doc.root
        for finding in findings:
            if (method := _method_for(finding.rule)) and finding.draft == draft.name:
                above, _, name = finding.pointer.rpartition("/")
                # The findings on one object mostly stand together.
                if above != at:
                    if not (found := self._object_at(above)):
                        continue
                    at, (owner, holder) = above, found
                name = pointers.split(finding.pointer)[-1] if "~" in name else name
                method(self, finding, _Member(at, owner, holder, name))
        meant = self._meant
        for finding in findings:
            if finding.pointer in meant and finding.rule.endswith((".required", ".recommended")):
                finding.message += f"; it replaces {quote(meant[finding.pointer])}"
            elif finding.rule in HINTS:
                finding.message += f"; {HINTS[finding.rule]}"

    def _object_at(self, at: str) -> tuple[ObjectType, JsonObject] | None:
        """The object at a pointer with its type, if the draft has an object there."""
        owner, inner = self._draft.root, _inner_objects(self._draft)
        value: Any = self._doc.root
        for step in pointers.split(at):
            if type(value) is list:
                value = value[int(step)]
            elif step in inner[owner.name]:
                owner, value = inner[owner.name][step], value[step]
            else:
                return None
        return (owner, value) if type(value) is dict else None

    def _on_name(self, finding: Finding, member: _Member) -> None:
        at, owner, holder, name = member.at, member.owner, member.holder, member.name
        for home in homes_of(self._draft, owner, name):
            self._meant.setdefault(f"{at}/{home}", name)
        if self._is_extended and finding.rule == "parameter.unknown":
            finding.message += "; it may come from an extension that is not known here"
            return
        suggestion = suggest(self._draft, owner, holder, name)
        assert suggestion
        if suggestion.home and not (isinstance(suggestion.usage, OtherName) and suggestion.usage.joins):
            if (home := f"{at}/{suggestion.home}") in self._taken:
                suggestion = Suggestion(f"another member belongs in {suggestion.home} too; {AS_AN_EXTENSION}")
            self._taken.add(home)
        finding.message += f"; {self._offer(finding, member, suggestion) or AS_AN_EXTENSION}"

    def _on_value(self, finding: Finding, member: _Member) -> None:
        owner, holder, name = member.owner, member.holder, member.name
        is_listed = finding.rule.endswith(".enum")
        if name not in owner.parameters or (is_listed and self._is_extended):
            return
        suggestion = suggest(self._draft, owner, holder, name)
        if not suggestion or not (words := self._offer(finding, member, suggestion)):
            return
        if isinstance(suggestion.usage, OtherSpelling) and words.startswith(suggestion.words or " "):
            finding.message = words
        elif isinstance(suggestion.usage, OtherSpelling) or finding.rule.endswith(".type"):
            finding.message += f"; {words}"
        else:
            problem = "on the list" if is_listed else f"a valid {name}"
            finding.message = f"{quote(holder[name])} is not {problem}; {words}"

    def _on_json_body(self, finding: Finding, member: _Member) -> None:
        # Core never objects to "json" for a body that is no string. An extension has its own rules on that.
        if type(member.holder.get("body")) is not str and not self._data_in(member.at, member.holder):
            finding.fix = _AS_JSON

    def _on_encoded_body(self, finding: Finding, member: _Member) -> None:
        if then := self._offer(finding, member, Suggestion("", Fix(put={"encoding": "base64url"}), home="encoding")):
            finding.message += f"; {then}"

    def _on_nothing(self, finding: Finding, member: _Member) -> None:
        finding.fix = Fix((member.name,))

    def _offer(self, finding: Finding, member: _Member, suggestion: Suggestion) -> str:
        """The words of a suggestion. Its fix goes on the finding, unless that would bring a new error.

        The words then name that error, and a guess is dropped altogether.
        """
        fix, home = suggestion.fix, suggestion.home
        if fix and home and (error := self._new_error(member, fix, home)):
            place = error.pointer.removeprefix(member.at)[1:]
            then = f"after that, mend {place}: {worded(error.message, finding.severity)}"
            return "" if suggestion.is_guess else "; ".join(filter(None, (suggestion.words, then)))
        if fix and not (fix.put and any(map(_is_confidential, fix.put.items()))):
            finding.fix = fix
        return suggestion.words

    def _data_in(self, at: str, element: JsonObject) -> dict[Draft, list[ExtensionData]]:
        """The extensions' data in an object, if that is an element of a top-level array."""
        if self._tokens is None:
            self._tokens = known_tokens_in(self._doc.declared)
        array = at[1 : at.rfind("/")]
        if at and may_hold_data(array, element, self._draft, self._tokens):
            return find_data({array: [element], "extensions": self._tokens}, self._draft)
        return {}

    def _trial(self, draft: Draft) -> Inspection:
        """An inspection without findings. It keeps what earlier trials learnt of the whole document."""
        if draft not in self._trials:
            self._trials[draft] = Inspection(draft, self._doc.root, only_errors=True)
        trial = self._trials[draft]
        trial.findings = []
        return trial

    def _new_error(self, member: _Member, fix: Fix, home: str) -> Finding | None:
        doc, at, owner, holder = self._doc, member.at, member.owner, member.holder
        is_open = home in fix.remove or _affects_others(self._draft, owner.name, home)
        # An extension can ask anything of an attachment or an analysis.
        if not is_open and owner.name not in ("attachment", "analysis"):
            return None
        changed = fix.applied_to(holder)
        if not at:
            found = self._check(changed)
        else:
            found = check_element(self._draft, at, self._data_in(at, changed), self._trial)
            if is_open:
                trial = self._trial(self._draft)
                compile_checks(self._draft, owner.name)(trial, at, changed)
                found = trial.findings + found
            if (wanted := doc.memo.get(("wanted", at))) and fix.put.get("type", wanted[0]) not in wanted:
                return Finding("", "error", "", "", f"{at}/type", f"an index asks for a {listing(wanted)}")
        if not (found := [each for each in found if each.severity == "error"]):
            return None
        if self._errors is None:
            self._errors = {(each.rule, each.pointer) for each in doc.findings if each.severity == "error"}
        return next((each for each in found if (each.rule, each.pointer) not in self._errors), None)


_Method = Callable[[Adviser, Finding, _Member], None]
# By a rule's id, or else by the last word of that.
_METHODS: dict[str, _Method] = {
    **dict.fromkeys(("parameter.unknown", "parameter.legacy", "reserved", "civicaddress.name.case"), Adviser._on_name),
    **dict.fromkeys(("enum", "type", "syntax", "spelling", "folding"), Adviser._on_value),
    **dict.fromkeys(("date.case", "date.zero-fraction"), Adviser._on_value),
    **dict.fromkeys(("hash.separator", "hash.algorithm", "hash.digest"), Adviser._on_value),
    **dict.fromkeys(("parameter.null", "redacted.empty", "amended.empty"), Adviser._on_nothing),
    **dict.fromkeys(("content.body.string", "content.encoding.required"), Adviser._on_json_body),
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
def _inner_objects(draft: Draft) -> dict[str, dict[str, ObjectType]]:
    """For each type of object, the types that its parameters hold."""
    return {
        owner.name: {name: inner for name, each in owner.parameters.items() if (inner := draft.object_in(each))}
        for owner in draft.objects.values()
    }


@cache
def _affects_others(draft: Draft, owner_name: str, name: str) -> bool:
    """Whether a good value of this parameter can still lead to an error, so that a fix has to be tried."""
    owner = draft.objects[owner_name]
    relations = (relation for variant in (None, *owner.variants) for relation in relations_of(owner, variant))
    return (
        name in ("type", "extensions")
        or any(name in relation.has for relation in relations)
        or any(isinstance(leaf, Index | Nested) for leaf in leaves(owner.parameters[name].kind))
    )
