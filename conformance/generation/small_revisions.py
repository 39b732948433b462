"""Documents of a small revision, which is its parent with some changes.

The relations know parameters by the names and kinds of a fully described revision. So a document is built in those
terms first, and the changes are made to it afterwards.
"""

import dataclasses
from functools import cache

from msgspec.structs import replace

from conformance.documents.walking import objects
from conformance.drafts.draft import Draft, amended
from conformance.drafts.model import JsonObject, ObjectType
from conformance.drafts.registry import description
from conformance.generation.values import ValueMaker


@cache
def in_former_terms(draft: Draft) -> Draft:
    """The draft with the parameters of its nearest fully described ancestor, each with the presence that it has now."""

    def former(old: ObjectType) -> ObjectType:
        new = draft.objects[old.name]
        now = {name: new.parameters[new.renamed.get(name, name)] for name in old.parameters}
        return amended(old, *(replace(each, presence=now[name].presence) for name, each in old.parameters.items()))

    ancestor = description(next(each for each in draft.revision.lineage() if each.module))
    return dataclasses.replace(draft, objects={name: former(old) for name, old in ancestor.objects.items()})


def make_changes(maker: ValueMaker, draft: Draft, document: JsonObject) -> None:
    """Renames, remakes and adds parameters, so that a document built in former terms becomes one of `draft`."""
    for _, old, value in list(objects(maker.draft, document)):
        new, members = draft.objects[old.name], dict(value)
        former_names = {new.renamed.get(name, name): name for name in old.parameters}
        value.clear()
        value.update({new.renamed.get(name, name): member for name, member in members.items()})
        # An empty placeholder stays empty.
        for name, parameter in new.parameters.items() if members or not old.may_be_empty else ():
            was = old.parameters.get(former_names.get(name, ""))
            if (name in value and parameter.kind != was.kind) if was else maker.wants(parameter):
                value[name] = maker.make(parameter.kind, name)
