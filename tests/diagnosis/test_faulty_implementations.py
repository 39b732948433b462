"""Faulty implementations made from the format description: each is caught at its parameter's section and no other."""

import pytest

from conformance.drafts.model import Array, Choice, by_json_type, leaves
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from tests.miniatures import examine, objects_in, reader

ANY = object()


def drop(holder, name):
    del holder[name]


def alter(holder, name):
    value = holder[name]
    if isinstance(value, str):
        holder[name] = value[:-1] + ("y" if value.endswith("x") else "x")
    elif isinstance(value, int | float):
        holder[name] = value + 1
    else:
        holder[name] = "altered"


def reorder(holder, name):
    if isinstance(holder[name], list):
        holder[name].reverse()


def refuse(holder, name):
    raise ValueError("no")


def faults():
    for draft in map(get_draft, revision_names()):
        for owner in draft.objects.values():
            for parameter in owner.parameters.values():
                name = f"{draft.name}-{owner.name}.{parameter.name}"
                can_be_array = isinstance(by_json_type(parameter.kind).get(list), Array)
                # No clearly valid vector names a critical extension, so there is no order to keep.
                has_order = can_be_array and parameter.name != draft.critical
                for fault in (drop, alter, refuse, *([reorder] * has_order)):
                    yield pytest.param(draft, owner, parameter, ANY, fault, id=f"{name}-{fault.__name__}")
                listed = (value for leaf in leaves(parameter.kind) if isinstance(leaf, Choice) for value in leaf.values)
                for value in listed:
                    for fault in (drop, alter, refuse):
                        yield pytest.param(draft, owner, parameter, value, fault, id=f"{name}={value}-{fault.__name__}")


@pytest.mark.parametrize(("draft", "owner", "parameter", "value", "fault"), list(faults()))
def test_fault_is_caught_at_its_section_and_no_other(draft, owner, parameter, value, fault):
    def change(document):
        for each, holder in list(objects_in(draft, document)):
            if each is owner and parameter.name in holder and value in (ANY, holder[parameter.name]):
                fault(holder, parameter.name)

    result = examine(draft.name, roundtrip=reader(change))

    assert not result.conforms
    assert {gap.section for gap in result.gaps} == {parameter.section}, [gap.message for gap in result.gaps]
    assert {row.section for row in result.sections if row.failed} == {parameter.section}
