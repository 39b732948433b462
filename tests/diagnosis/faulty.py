"""Faulty implementations made from the format description, each with one fault on one parameter."""

from functools import cache

import pytest

from conformance.drafts.model import Array, Choice, by_json_type, leaves
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from tests.miniatures import objects_in, reader, target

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


@cache
def faults():
    return list(_faults())


def _faults():
    for draft in map(get_draft, revision_names()):
        for owner in draft.objects.values():
            for parameter in owner.parameters.values():
                # An inline member of a group is contested, so no reader has to take one.
                if owner.name == "group" and parameter.name in ("body", "encoding"):
                    continue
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


def roundtrip_with(draft, owner, parameter, value, fault):
    def change(document):
        for each, holder in list(objects_in(draft, document)):
            if each is owner and parameter.name in holder and value in (ANY, holder[parameter.name]):
                fault(holder, parameter.name)

    return reader(change)


def target_named(name, python=None):
    (values,) = (each.values for each in faults() if each.id == name)
    return target(values[0].name, name=name, roundtrip=roundtrip_with(*values))


def pytest_addoption():
    """As a plug-in (`-p tests.diagnosis.faulty`), this lets --vcon-adapter name one of these implementations."""
    from conformance.pytest_plugin import suite

    suite.find_target = target_named
