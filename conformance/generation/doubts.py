"""What a revision's description allows, but its golden vectors do not count as clearly valid."""

from conformance.documents.walking import sites
from conformance.drafts.draft import Draft
from conformance.drafts.model import Index, JsonObject, ObjectType, Parameter, Presence
from conformance.drafts.registry import all_revisions, description


def is_optional(draft: Draft, owner: ObjectType, parameter: Parameter, variant: str | None) -> bool:
    """Whether a parameter is clearly optional. Without a dialog table, it is not if the first such table bars it."""
    if owner.name == "dialog" and not draft.traits.dialog_table:
        first = next(each for each in reversed(all_revisions()) if each.traits.dialog_table)
        later = description(first).objects["dialog"].parameters.get(parameter.name)
        if later and later.presence_for(variant) in (Presence.FORBIDDEN, Presence.MEANINGLESS):
            return False
    return parameter.presence_for(variant) is Presence.OPTIONAL


def can_point_at(draft: Draft, kind: Index, element: JsonObject) -> bool:
    """Whether an index can clearly point at an element. Not every revision counts a recording set as a call."""
    if element.get("type") == "recording-set" and len(kind.types) > 1 and not draft.traits.sets_are_calls:
        return False
    return not kind.types or element.get("type") in kind.types


def is_doubtful(draft: Draft, document: JsonObject) -> bool:
    """Whether an edit has led to something that the builder never makes, though no rule objects to it."""
    roles: set[tuple[object, ...]] = set()
    for site in sites(draft, document):
        if site.parameter.name in ("alg", "signature") and "url" not in site.holder:
            return True
        if not isinstance(site.kind, Index):
            continue
        if site.kind.types and not can_point_at(draft, site.kind, document[site.kind.array][int(site.value)]):
            return True
        if "transferee" in site.holder:
            if (role := (id(site.holder), site.kind.array, site.value)) in roles:
                return True
            roles.add(role)
    return False
