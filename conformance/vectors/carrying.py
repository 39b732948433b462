"""Carrying a valid document of a fully described revision over to a small revision of it."""

from collections.abc import Callable
from typing import Any

from conformance.documents.walking import objects
from conformance.drafts.draft import Draft
from conformance.drafts.model import Choice, JsonObject, Kind, Parameter, Presence
from conformance.drafts.registry import description

NEEDED = (Presence.REQUIRED, Presence.RECOMMENDED)
WANTED = (*NEEDED, Presence.OPTIONAL)


def carry(
    draft: Draft, document: JsonObject, make: Callable[[Kind, str], Any], wants: Callable[[Parameter], bool]
) -> None:
    """Changes the document in place. It keeps the former names, which `documents.renaming` makes the real ones.

    `make` gives a value of a kind. `wants` is asked whether to give a new value to a changed parameter that needs none.
    """
    assert draft.former
    before = description(draft.revision.described).objects
    # The walk reads each object's members only after they have been changed here.
    for steps, owner, value in objects(draft.former.draft, document):
        was = before[owner.name].parameters if owner.name in before else {}
        if not value and (owner.may_be_empty or (len(steps) == 2 and owner.name in before)):
            continue
        for name in (was.keys() - owner.parameters.keys()) & value.keys():
            del value[name]
        # The type comes first, since the presence of the others can depend on it.
        for name, parameter in sorted(owner.parameters.items(), key=lambda each: each[0] != "type"):
            old, variant = was.get(name), owner.variant_of(value)
            presence, is_remade = parameter.presence_for(variant), not old or old.kind != parameter.kind
            if old and old.presence_for(variant) is presence and not is_remade:
                continue
            if presence not in WANTED:
                value.pop(name, None)
            elif name in value:
                is_listed = isinstance(parameter.kind, Choice) and value[name] in parameter.kind.values
                if is_remade and not (name == "type" and owner.variants) and (not is_listed or wants(parameter)):
                    value[name] = make(parameter.kind, name)
            elif presence in NEEDED or (not old and wants(parameter)):
                value[name] = make(parameter.kind, name)
