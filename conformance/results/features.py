"""The features of a draft that an implementation can have or lack."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from conformance.drafts.draft import Draft
from conformance.drafts.model import Choice, leaves
from conformance.operations import OPERATIONS
from conformance.results.log import Result
from conformance.util.text import quote
from conformance.vectors.sets import golden_set

FeatureKind = Literal["parameter", "value", "form", "operation", "encoding", "extension", "other"]
# The form that an operation makes or opens.
FORM_OF = {"sign": "signed", "verify": "signed", "encrypt": "encrypted", "decrypt": "encrypted"}


class DraftFeature(NamedTuple):
    kind: FeatureKind
    name: str


def features(draft: Draft) -> Iterator[tuple[DraftFeature, str]]:
    """Yield each feature with its section. An extension has only its operations."""
    vectors = golden_set(draft.name).vectors.values()
    if not draft.extension:
        for owner in draft.objects.values():
            for parameter in owner.parameters.values():
                values = (value for leaf in leaves(parameter.kind) if isinstance(leaf, Choice) for value in leaf.values)
                for value in ("", *map(quote, values)):
                    yield of_parameter(f"{owner.name}.{parameter.name}", value), parameter.section
        used = {form for vector in vectors for form in vector.forms}
        rules = {"signed": "jws.compact", "encrypted": "jwe.compact", "gzip": "gzip.corrupt"}
        forms = {"unsigned": draft.root.section} | {form: draft.rules[rule].section for form, rule in rules.items()}
        yield from ((DraftFeature("form", form), section) for form, section in forms.items() if form in used)
    offered = {operation for vector in vectors for operation in vector.operations}
    yield from ((DraftFeature("operation", operation), "") for operation in OPERATIONS if operation in offered)


def of_parameter(name: str, value: str = "") -> DraftFeature:
    """A parameter such as "party.type", or else one of its values, given as JSON."""
    name = name.removeprefix("vcon.")
    return DraftFeature("value", f"{name} {value}") if value else DraftFeature("parameter", name)


def without_indices(pattern: str) -> str:
    """The pattern without its indices, so that an array and its entries are one place."""
    return f"{pattern.replace('/*', '')}/"


def damaged_places(result: Result) -> tuple[str, ...]:
    """Where something was lost or changed. A parameter is damaged if its own place starts with one of these."""
    return tuple(without_indices(each.pointer) for each in result.faults if each.kind in ("data-lost", "data-changed"))


def is_damaged(result: Result, pattern: str) -> bool:
    """Whether the parameter, or something that holds it, was lost or changed."""
    return without_indices(pattern).startswith(damaged_places(result))
