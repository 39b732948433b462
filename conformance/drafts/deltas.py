"""Describing a small revision: its parent's description with each declared change made."""

from dataclasses import replace as replace_fields

from msgspec.structs import replace

from conformance.drafts.derived_rules import derive_rules
from conformance.drafts.draft import Draft, amended, assemble, document_url, revise, section_order
from conformance.drafts.model import (
    MAX_INTEGER,
    SEVERITIES,
    Array,
    Boolean,
    Kind,
    Number,
    ObjectType,
    Parameter,
    Presence,
    Rule,
    Text,
    named,
    one_or_many,
)
from conformance.drafts.revision import (
    AddParameter,
    Delta,
    RenameParameter,
    RequireParameter,
    RetypeParameter,
    Revision,
    SetSeverity,
)
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

_TYPES: dict[str, Kind] = {
    "String": Text(),
    "Boolean": Boolean(),
    "Date": Text("date"),
    "Mediatype": Text("mediatype"),
    "ContentHash": one_or_many(Text("hash")),
    "UnsignedInt": Number((0, MAX_INTEGER)),
    "UnsignedFloat": Number(),
}
_ALLOWED = (Presence.OPTIONAL, Presence.RECOMMENDED)


def with_changes(parent: Draft, revision: Revision) -> Draft:
    # The rules are taken as the parent's rulings left them, so that a change can overrule those.
    written = {rule.id for rule in parent.written_rules}
    settled = [rule for rule in parent.rules.values() if rule.id in written or rule.contested]
    draft = revise(parent, revision, document_url(revision.name), parent.outline, {}, rules=settled)
    for change in revision.changes:
        try:
            draft = _changed(draft, change)
        except SetupError as error:
            raise SetupError(f"the revision {revision.name} cannot be described: {error}") from None
    return draft


def _changed(draft: Draft, change: Delta) -> Draft:
    if isinstance(change, SetSeverity):
        return _with_severity(draft, change)
    owner_name, _, name = change.parameter.rpartition(".")
    if (owner := draft.objects.get(owner_name)) is None:
        raise SetupError(f"{quote(change.parameter)} does not start with an object: {', '.join(draft.objects)}")
    if isinstance(change, AddParameter):
        return _with_parameter(draft, owner, name, change)
    if (parameter := owner.parameters.get(name)) is None:
        raise SetupError(f"{owner.name} has no parameter {quote(name)}{did_you_mean(name, owner.parameters)}")
    if isinstance(change, RequireParameter):
        required = amended(owner, _required(parameter))
        return _rebuilt(draft, required, gone=(f"{change.parameter}.recommended",))
    if _is_structural(draft, owner, name):
        raise SetupError(f"other rules are built on {change.parameter}, so changing it takes a full description")
    implied = [rule.id for rule in derive_rules([replace(owner, parameters=named(parameter))], draft.traits)]
    if isinstance(change, RetypeParameter):
        about_values = tuple(rule for rule in implied if rule.rpartition(".")[2] not in list(Presence))
        return _rebuilt(draft, amended(owner, replace(parameter, kind=_kind(change.type))), gone=about_values)
    return _with_new_name(draft, owner, name, change, implied)


def _is_structural(draft: Draft, owner: ObjectType, name: str) -> bool:
    if owner is draft.root:
        return name in ("vcon", "uuid", "extensions", draft.critical, *draft.references.values(), *draft.indexed_arrays)
    return name in ("body", "encoding") or (name == "type" and bool(owner.variants))


def _rebuilt(draft: Draft, owner: ObjectType, *rules: Rule, gone: tuple[str, ...] = ()) -> Draft:
    kept = (rule for rule in draft.written_rules if rule.id not in gone)
    return assemble(draft.revision, draft.url, draft.outline, (*draft.objects.values(), owner), (*kept, *rules))


def _with_severity(draft: Draft, change: SetSeverity) -> Draft:
    if (rule := draft.rules.get(change.rule)) is None:
        raise SetupError(f"there is no rule {quote(change.rule)}{did_you_mean(change.rule, draft.rules)}")
    if change.severity not in SEVERITIES:
        raise SetupError(f"{quote(change.severity)} is not one of {', '.join(SEVERITIES)}")
    return _rebuilt(draft, draft.root, rule.with_severity(change.severity))


def _with_parameter(draft: Draft, owner: ObjectType, name: str, change: AddParameter) -> Draft:
    section = change.section or owner.section
    titles = {section: f"{owner.name} {name}", **draft.outline}
    draft = replace_fields(draft, outline={number: titles[number] for number in sorted(titles, key=section_order)})
    added = Parameter(name, section, _kind(change.type), Presence.OPTIONAL if change.optional else Presence.REQUIRED)
    return _rebuilt(draft, amended(_making_room(owner, name), added))


def _with_new_name(draft: Draft, owner: ObjectType, old: str, change: RenameParameter, implied: list[str]) -> Draft:
    """Renames a parameter in its place. The rules that it implies take its new name, as their ids hold it."""
    new, owner = change.to, _making_room(owner, change.to)
    parameters = named(*(replace(each, name=new) if each.name == old else each for each in owner.parameters.values()))
    legacy_names = {former: new if now == old else now for former, now in owner.legacy_names.items()} | {old: new}
    renamed = {first: new if now == old else now for first, now in {old: old, **owner.renamed}.items()}
    before, after = change.parameter, f"{owner.name}.{new}"
    rules = (
        replace(rule, id=rule.id.replace(before, after), text=rule.text.replace(before, after))
        for rule in draft.written_rules
        if rule.id in implied
    )
    owner = replace(owner, parameters=parameters, legacy_names=legacy_names, renamed=renamed)
    return _rebuilt(draft, owner, *rules, gone=tuple(implied))


def _making_room(owner: ObjectType, name: str) -> ObjectType:
    """Frees a name for a new parameter, so that it no longer counts as an older spelling of another."""
    if name in owner.parameters:
        raise SetupError(f"{owner.name} has a parameter {name} already")
    if not (name.isascii() and name.replace("-", "_").isidentifier()):
        raise SetupError(f"{quote(name)} is no name for a parameter; use letters, digits, _ and -")
    return replace(owner, legacy_names={old: new for old, new in owner.legacy_names.items() if old != name})


def _required(parameter: Parameter) -> Parameter:
    """Where presence depends on the object's type, the parameter is demanded of the types that could have it."""
    if isinstance(parameter.presence, Presence):
        return replace(parameter, presence=Presence.REQUIRED)
    cells = {variant: Presence.REQUIRED if each in _ALLOWED else each for variant, each in parameter.presence.items()}
    return replace(parameter, presence=cells)


def _kind(name: str) -> Kind:
    if name.endswith("[]"):
        return Array(_kind(name.removesuffix("[]")))
    if name not in _TYPES:
        raise SetupError(f"there is no type {quote(name)}; the types are {', '.join(_TYPES)}, and arrays as String[]")
    return _TYPES[name]
