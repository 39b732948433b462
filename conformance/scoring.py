"""What an export needs beside the manifests to be scored without the runner. vectors/README.md is its reference."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from conformance.documents.forms.layers import JOSE_MEMBERS
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Anything,
    Choice,
    Index,
    JsonObject,
    ObjectType,
    Parameter,
    Presence,
    Text,
    by_json_type,
    leaves,
)
from conformance.drafts.registry import revision_names
from conformance.editors.schema.builder import build_schema
from conformance.extensions.discovery import get_draft
from conformance.extensions.locating import find_data, locate_in_extension
from conformance.judge.extensions import bare_token_vectors, depends_on_token, is_cores_fault, origin_of
from conformance.judge.grading import is_scored
from conformance.operations import OPERATIONS, Operation
from conformance.results.roles import required_vectors, role_operations
from conformance.runner.calls import draft_arguments
from conformance.util import bundled, pointers, stored
from conformance.validator.document import Validator
from conformance.vectors import identities
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, with_large_vectors

FORMAT = "vcon-conformance-scoring"
VERSION = 1
# The pages of the manual that say what the operations ask for.
_PAGES = ("operations", "extensions", "grading", "roles", "terms")
# The syntaxes in which one value has several spellings.
_RESPELT = ("date", "hash", "uuid", "mediatype")


def scoring_files(drafts: Iterable[str]) -> dict[str, bytes]:
    """The pages on the operations, and the files for each draft that has vectors, by their path in the export."""
    files = {f"docs/{name}.md": (bundled.DOCS / f"{name}.md").read_bytes() for name in _PAGES}
    for vectors in (each for each in map(with_large_vectors, drafts) if each.vectors):
        files[f"{vectors.draft.name}/scoring.json"] = stored.encode(_scoring(vectors))
        files[f"{vectors.draft.name}/schema.json"] = stored.encode(build_schema(vectors.draft.core).schema)
    return files


def _scoring(vectors: VectorSet) -> JsonObject:
    draft = vectors.draft
    required = {role: sorted(required_vectors(draft.name, name)) for role, name in role_operations().items()}
    operations = {name: _operation(vectors, operation) for name, operation in OPERATIONS.items()}
    named = sorted({each.identity for each in vectors.vectors.values() if each.identity})
    return {
        "format": FORMAT,
        "version": VERSION,
        "draft": draft.name,
        "core": draft.core.name,
        "syntax": draft.syntax,
        "binding": not draft.extension or draft.extension.binding,
        "operations": {name: each for name, each in operations.items() if each["cases"]},
        "roles": {
            role: {"operation": role_operations()[role], "vectors": ids} for role, ids in required.items() if ids
        },
        "identities": {name: identities.arguments_of(name, "sign") for name in named},
        "jose_members": sorted(JOSE_MEMBERS),
        "objects": {name: _object(draft.core, owner) for name, owner in draft.core.objects.items()},
    }


def _operation(vectors: VectorSet, operation: Operation) -> JsonObject:
    probe = vectors.probe_of(operation.name)
    scored = (each for each in vectors.vectors.values() if is_scored(operation.name, each))
    fixed = {"anchor": identities.anchor()} if operation.needs_server else draft_arguments(vectors.draft.core.name)
    return {
        "arguments": {**fixed, **operation.default_arguments},
        "keys": operation.keys,
        "probe": probe and probe.id,
        "bare_tokens": [each.id for each in bare_token_vectors(vectors, operation.name)],
        "cases": {each.id: _said(_case(vectors, operation, each)) for each in scored},
    }


def _case(vectors: VectorSet, operation: Operation, vector: Vector) -> JsonObject:
    draft, twin = vectors.draft, vectors.twin_of(vector, operation.name)
    case: JsonObject = {"twin": twin and twin.id}
    if not operation.general:
        return case
    data = vectors.data[vector.id]
    if vector.expect == "reject":
        others = (name for name in revision_names() if name != draft.core.name)
        case["valid_in"] = [name for name in others if Validator(get_draft(name)).validate(data).valid]
    if draft.extension:
        document = Validator(draft).open(data).document or {}
        case["origin"] = origin_of(vectors, vector, operation.name).id
        case["needs_token"] = depends_on_token(draft, document)
        case["core_fault"] = is_cores_fault(draft, vector)
        if operation.gives == "vcon":
            case["own"] = [at for at in _places_in(draft, document) if locate_in_extension(draft, document, at)]
            case["arrays"] = sorted({each.site.array for each in find_data(document, draft).get(draft, ())} - {""})
    return case


def _places_in(draft: Draft, document: JsonObject) -> Iterator[str]:
    """The pointer of each element that can hold an extension's data, and of each member that it has or can get."""
    for site in draft.extension.sites if draft.extension else ():
        names = [*draft.objects[site.object].parameters, "body", *(site.marker or ())[:1]]
        elements = document.get(site.array)
        indices = range(len(elements)) if isinstance(elements, list) else ()
        for steps in [(site.array, index) for index in indices] if site.array else [()]:
            yield pointers.join(steps)
            yield from (pointers.join((*steps, str(name))) for name in dict.fromkeys(names))


def _object(draft: Draft, owner: ObjectType) -> JsonObject:
    described = {name: _said(_parameter(draft, owner, each)) for name, each in owner.parameters.items()}
    return {"parameters": described, "legacy": list(owner.legacy_names)}


def _parameter(draft: Draft, owner: ObjectType, parameter: Parameter) -> JsonObject:
    def when(presence: Presence) -> bool | list[str]:
        return parameter.presence is presence or [v for v in owner.variants if parameter.presence_for(v) is presence]

    kinds, types, inner = list(leaves(parameter.kind)), by_json_type(parameter.kind), draft.object_in(parameter)
    syntax = next((each.syntax for each in kinds if isinstance(each, Text | Choice) and each.syntax in _RESPELT), None)
    takes_empty = {"[]": list in types and syntax != "hash", "{}": dict in types and _can_be_empty(draft, inner)}
    return {
        "object": inner and inner.name,
        "syntax": syntax,
        "opaque": isinstance(parameter.kind, Anything),
        "index": any(isinstance(each, Index) for each in kinds),
        "nullable": parameter.takes_null,
        "empty": [text for text, is_taken in takes_empty.items() if is_taken],
        "required": when(Presence.REQUIRED),
        "forbidden": when(Presence.FORBIDDEN),
    }


def _can_be_empty(draft: Draft, owner: ObjectType | None) -> bool:
    if owner is None or owner.may_be_empty or f"{owner.name}.empty" in draft.rules:
        return True
    return all(each.presence is not Presence.REQUIRED for each in owner.parameters.values())


def _said(members: Mapping[str, Any]) -> JsonObject:
    """Without the members that are false or empty."""
    return {name: value for name, value in members.items() if value}
