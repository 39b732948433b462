"""The schema of a small revision is built under the names that the checks know, and then given the real ones."""

from typing import Any

from conformance.drafts.draft import Draft
from conformance.drafts.former import real_name
from conformance.drafts.model import ObjectType
from conformance.editors.schema.conditions import only_lower_case


def under_real_names(draft: Draft, owner: ObjectType | None, schema: Any) -> Any:
    """`schema` is that of an object of the type `owner`, of arrays of such objects, or a list of such schemas."""
    if isinstance(schema, list):
        return [under_real_names(draft, owner, each) for each in schema]
    if owner is None or not isinstance(schema, dict):
        return schema
    assert draft.former

    def member(name: str, inner: Any) -> Any:
        parameter = owner.parameters.get(name)
        return under_real_names(draft, draft.object_in(parameter) if parameter else None, inner)

    real = {keyword: under_real_names(draft, owner, value) for keyword, value in schema.items()}
    if "required" in schema:
        real["required"] = [real_name(owner, name) for name in schema["required"]]
    if "properties" in schema:
        named = ((real_name(owner, name), inner) for name, inner in schema["properties"].items())
        real["properties"] = {name: member(name, inner) for name, inner in named}
    if "patternProperties" in schema:
        real |= only_lower_case(owner)
    if "$comment" in schema:
        real["$comment"] = draft.former.rules.get(schema["$comment"], schema["$comment"])
    return real
