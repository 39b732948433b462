"""Describing a small revision, which is only a list of changes: its parent's rules follow those changes."""

import re
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from conformance.drafts import dependents
from conformance.drafts.changes import (
    AddObject,
    AddParameter,
    Delta,
    ParameterDelta,
    RenameParameter,
    RenumberSection,
    RetypeParameter,
    SetPresence,
    SetSeverity,
)
from conformance.drafts.deltas import ObjectEditor, each_change, look_up, objects_in, renumbering
from conformance.drafts.derived_rules import derive_rules
from conformance.drafts.draft import Draft, assemble, document_url, renumber, section_order, within
from conformance.drafts.former import in_former_names, with_former, with_real_names
from conformance.drafts.model import (
    ADDED,
    Choice,
    Index,
    Kind,
    ObjectType,
    Parameter,
    Presence,
    Severity,
    Text,
    leaves,
)
from conformance.drafts.revision import Revision
from conformance.util.errors import SetupError

_DEMANDS = (Presence.REQUIRED, Presence.RECOMMENDED)
_ESSENTIAL = ("json.encoding", "json.syntax", "json.object", "form.unknown")
_ON_RENAMING, _ON_HASHES = ("parameter.legacy",), ("hash.separator", "hash.algorithm", "hash.digest")


def describe_small(parent: Draft, revision: Revision, lender: Draft) -> Draft:
    """Raises SetupError, with a message that names the change, if one does not fit.

    `lender` has the rules that a change can call for and the oldest syntax lacks.
    """
    follower = _RuleFollower(parent, revision, lender)
    each_change(revision.changes, follower.make)
    each_change(revision.changes, follower.check_use)
    return follower.draft()


class _RuleFollower:
    """Keeps each rule under the id by which the checks report it. `draft` gives the rules their real ids."""

    def __init__(self, parent: Draft, revision: Revision, lender: Draft) -> None:
        self._parent, self._revision, self._lender = parent, revision, lender
        self._sections = renumbering(revision.changes)
        self._editor = ObjectEditor(parent.objects, revision, self._sections)
        known = parent.former.draft if parent.former else parent
        self._written = {
            rule.id: replace(rule, section=renumber(rule.section, self._sections)) for rule in known.written_rules
        }
        # The severity of each rule, and whether it is contested, as rulings and changes have left them.
        self._weights: dict[str, tuple[Severity, bool] | None] = {
            **{rule.id: None for rule in derive_rules(known.objects.values(), known.traits)},
            **{rule.id: (rule.severity, rule.contested) for rule in known.rules.values()},
        }
        # The rules that the file itself weighs. Such a weight outlasts later changes.
        self._reweighed: set[str] = set()
        self._unchecked: dict[str, str] = {}
        self._moved: set[str] = set()

    def make(self, change: Delta) -> None:
        if isinstance(change, SetSeverity):
            self._reweigh(change)
        elif isinstance(change, RenumberSection):
            look_up(self._parent.outline, change.section, f"{self._parent.name} has no section")
            if change.section in self._moved:
                raise SetupError("an earlier change moves this section too")
            self._moved.add(change.section)
        elif isinstance(change, AddObject) and any(within(each, change.object) for each in self._parent.rules):
            raise SetupError(f"the ids of other rules start with {change.object}; choose another name")
        if not isinstance(change, ParameterDelta):
            self._editor.make(change)
            return
        owner, name = self._editor.owner_of(change)
        before = None if isinstance(change, AddParameter) else self._editor.parameter_of(change)
        objects = self._editor.objects
        keeps_name = before and dependents.has_to_keep_its_name(objects, owner, before)
        has_to_stay = before and (keeps_name or dependents.has_to_stay(owner, before, self._parent.critical))
        self._editor.make(change)
        name = change.to if isinstance(change, RenameParameter) else name
        after = self._editor.objects[owner.name].parameters.get(name)
        is_retyped = bool(before and after and not dependents.fits_into(after.kind, before.kind))
        is_label = (owner.name, name) == ("vcon", "vcon") and not isinstance(change, SetPresence)
        if (
            is_label
            or (keeps_name and isinstance(change, RenameParameter))
            or (has_to_stay and (is_retyped or not after))
        ):
            hint = "`syntax` sets the label" if is_label else "this change takes a full description, in Python"
            raise SetupError(f"too many checks are built on this parameter; {hint}")
        if after:
            self._check_objects(before, after)
            self._borrow(_ON_RENAMING * isinstance(change, RenameParameter), after.section)
            self._borrow(_ON_HASHES * (Text("hash") in leaves(after.kind)), after.section)
        if before:
            written = len(self._written)
            self._follow(owner, before, after, change, is_retyped)
            if before == after and (len(self._written) == written or not isinstance(change, SetPresence)):
                raise SetupError("it is so already")
        # Only a name that some written rule has in its id can give two rules the same one.
        if after and after.known_as and any(within(rule, f"{owner.name}.{name}") for rule in self._written):
            self.draft()

    def _check_objects(self, before: Parameter | None, after: Parameter) -> None:
        """The checks of the base's top-level objects go by where each stands, so none can stand elsewhere too."""
        described = self._parent.former.draft if self._parent.former else self._parent
        placed = (objects_in(each.kind) for name, each in described.root.parameters.items() if name[0] != ADDED)
        fresh = objects_in(after.kind) - (objects_in(before.kind) if before else set()) - {"party"}
        if taken := fresh & set().union(*placed):
            raise SetupError(f"{min(taken)} has its one place in a vCon; point at it with an index, or add an object")

    def _borrow(self, rules: tuple[str, ...], section: str) -> None:
        for rule in (each for each in rules if each not in self._written):
            self._written[rule] = replace(self._lender.rules[rule], section=section)

    def _follow(
        self, owner: ObjectType, before: Parameter, after: Parameter | None, change: ParameterDelta, is_retyped: bool
    ) -> None:
        subject = f"{owner.name}.{before.known_as or before.name}"
        if after is None:
            self._forget(*(rule for rule in (*self._weights, *self._written) if within(rule, subject)))
            self._give_up(dependents.needing(subject), change)
        elif isinstance(change, SetPresence):
            self._follow_presence(owner, before, subject, change)
        elif isinstance(change, RetypeParameter):
            # The rules on a kind of value go with that kind, even those that the parent has put in words of its own.
            lost = set(leaves(before.kind)) - set(leaves(after.kind))
            checks = ["type", *(check for leaf in lost for check in _checks_of(leaf))]
            self._give_up(dependents.needing_type_of(subject) if is_retyped else [], change)
            self._forget(*(f"{subject}.{check}" for check in checks))

    def _follow_presence(self, owner: ObjectType, before: Parameter, subject: str, change: SetPresence) -> None:
        """What the parent says in words of its own on the parameter's presence gives way to the change."""
        was = {before.presence_for(variant) for variant in (*owner.variants, "")}
        objects = in_former_names(self._editor.objects).values()
        derived = {
            rule.id: rule
            for rule in derive_rules([each for each in objects if each.name == owner.name], self._revision.traits)
        }
        for presence in Presence:
            rule = f"{subject}.{presence}"
            # A condition such as "inline content needs it" still holds on the types that the change does not name.
            if change.on and presence not in was and (condition := self._written.get(rule)):
                if rule in derived:
                    self._written[rule] = replace(condition, text=f"{derived[rule].text} {condition.text}")
                elif Presence.OPTIONAL in map(before.presence_for, change.on):
                    self._give_up([rule], change)
            elif presence in ((change.presence, *map(before.presence_for, change.on)) if change.on else _DEMANDS):
                self._forget(rule)

    def _forget(self, *rules: str) -> None:
        """Leaves these rules to be derived afresh, if the objects still imply them."""
        for rule in rules:
            self._written.pop(rule, None)
            if rule not in self._reweighed:
                self._weights.pop(rule, None)

    def _give_up(self, rules: list[str], change: ParameterDelta) -> None:
        self._unchecked |= {
            rule: change.parameter for rule in rules if rule in self._written and self._weights.get(rule)
        }
        self._forget(*rules)

    def _reweigh(self, change: SetSeverity) -> None:
        draft = self.draft()
        rule = look_up(draft.rules, change.rule, "there is no rule")
        if (rule.severity, rule.contested) == (change.severity, False):
            raise SetupError("it is so already")
        if rule.withholds_verdict:
            raise SetupError("this rule says that no verdict is possible, so its severity has no effect")
        subject, _, check = rule.id.rpartition(".")
        holds_objects = any(
            subject == f"vcon.{name}" and draft.object_in(each) for name, each in draft.root.parameters.items()
        )
        if rule.id in _ESSENTIAL or (check == "type" and holds_objects):
            raise SetupError("what breaks this rule cannot be checked any further, so it stays an error")
        if change.severity == "off" and (rule.id == "parameter.unknown" or check == "forbidden"):
            raise SetupError("this rule cannot be turned off; add or allow the parameters that it should let through")
        assert draft.former
        known_as = next(known for known, real in draft.former.rules.items() if real == rule.id)
        self._reweighed.add(known_as)
        self._weights[known_as] = None if change.severity == "off" else (change.severity, False)

    def check_use(self, change: Delta) -> None:
        if isinstance(change, AddObject) and change.object not in self._editor.in_use():
            raise SetupError(f'no parameter holds this object; add one with type = "{change.object}"')

    def draft(self) -> Draft:
        objects = self._editor.in_use()
        gone = self._editor.objects.keys() - objects.keys()
        written = [rule for rule in self._written.values() if rule.id.partition(".")[0] not in gone]
        real, former = with_real_names(objects, written, self._revision.traits)
        draft = assemble(self._revision, self._url(), self._outline(objects), objects.values(), real)
        rules = {}
        for known_as, name in former.items():
            rule = draft.rules[name]
            if weight := self._weights.get(known_as, (rule.severity, False)):
                rule = rule if rule.severity == weight[0] else rule.with_severity(weight[0])
                rules[name] = replace(rule, contested=weight[1])
        unchecked = {rule: why for rule, why in self._unchecked.items() if rule.partition(".")[0] not in gone}
        return with_former(replace_fields(draft, rules=rules, unchecked=unchecked), former, written)

    def _url(self) -> str:
        """Only a name like that of a revision of core has a page to come. Any other links to its parent's."""
        is_core = re.fullmatch(r"core-\d\d", self._revision.name)
        return document_url(self._revision.name) if is_core else self._parent.url

    def _outline(self, objects: dict[str, ObjectType]) -> dict[str, str]:
        moved = {old: renumber(old, self._sections) for old in self._parent.outline}
        # Where one section takes the number of another, which a removed parameter has left, the moved one stands.
        order = sorted(moved, key=lambda old: moved[old] != old)
        titles = {moved[old]: self._parent.outline[old] for old in order}
        for owner in objects.values():
            titles.setdefault(owner.section, f"{owner.name} object")
            for parameter in owner.parameters.values():
                title, former = titles.get(parameter.section), parameter.known_as
                if title is None or (former and title == f"{owner.name} {former}"):
                    titles[parameter.section] = f"{owner.name} {parameter.name}"
        return {section: titles[section] for section in sorted(titles, key=section_order)}


def _checks_of(leaf: Kind) -> tuple[str, ...]:
    if isinstance(leaf, Text):
        return ("syntax",) if leaf.syntax else ()
    return ("range", "target") if isinstance(leaf, Index) else ("enum",) if isinstance(leaf, Choice) else ()
