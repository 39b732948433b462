"""What a revision's description allows, but its golden vectors do not count as clearly valid."""

from conformance.documents.walking import sites
from conformance.drafts.draft import Draft
from conformance.drafts.model import Index, JsonObject, ObjectType, Parameter, Presence
from conformance.extensions.discovery import get_draft


def is_optional(owner: ObjectType, parameter: Parameter, variant: str | None) -> bool:
    """Older revisions are silent on some dialog parameters that core-04 rules out for a type."""
    later = get_draft().objects["dialog"].parameters.get(parameter.name) if owner.name == "dialog" else None
    is_ruled_out = later and later.presence_for(variant) in (Presence.FORBIDDEN, Presence.MEANINGLESS)
    return parameter.presence_for(variant) is Presence.OPTIONAL and not is_ruled_out


def can_point_at(draft: Draft, kind: Index, element: JsonObject) -> bool:
    """core-03 leaves open whether a recording set can stand for a call of a transfer."""
    if draft.name == "core-03" and len(kind.types) > 1 and element.get("type") == "recording-set":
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


def is_newest(draft: Draft) -> bool:
    """From core-05 on `{}` is clearly a dialog, and a media type has no parameters."""
    return "sessions" in draft.root.parameters
