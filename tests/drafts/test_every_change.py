"""Every kind of change on every parameter gives a revision whose parts agree, or a refusal that names the change.

A seeded sample is tried. Set EVERY_CHANGE=1 to try them all.
"""

import json
import os
import random

import jsonschema_rs
import pytest

from conformance.documents.walking import objects
from conformance.drafts import get_revision
from conformance.drafts.changes import (
    AddParameter,
    AddValue,
    RemoveParameter,
    RemoveValue,
    RenameParameter,
    RetypeParameter,
    SetPresence,
    SetSeverity,
    subject_of,
    title_of,
)
from conformance.drafts.model import Choice, Presence
from conformance.drafts.notation import name_of
from conformance.editors.schema.builder import build_schema
from conformance.generation.recipes import recipe_for
from conformance.generation.sets import numbered
from conformance.migration.api import migrate
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set
from tests.drafts.toy import revised

TYPES = ("String[]", "Date | UnsignedInt", "Boolean", "(UnsignedInt | null)[]", "*", "Object", "Party", "ContentHash")


def changes_to(owner, parameter, choose):
    subject, written = f"{owner.name}.{parameter.name}", name_of(parameter.kind)
    yield RenameParameter(subject, "fresh")
    yield RemoveParameter(subject)
    yield from (RetypeParameter(subject, each) for each in (choose(TYPES), f"{written} | ({written})[]"))
    yield from (SetPresence(subject, each) for each in Presence if each is not Presence.MEANINGLESS)
    if owner.variants:
        yield SetPresence(subject, choose(list(Presence)), (choose(owner.variants),))
    if isinstance(parameter.kind, Choice):
        yield from (AddValue(subject, "text/new"), RemoveValue(subject, choose(parameter.kind.values)))


def every_change():
    """Each parameter and rule is tried on the first of these bases that has it."""
    choose, seen = random.Random(19).choice, set()
    for base in map(get_revision, ("core-04", "core-05", "0.0.1", "0.3.0")):
        for owner in base.objects.values():
            changes = [AddParameter(f"{owner.name}.fresh", choose(TYPES), optional) for optional in (True, False)]
            changes += (change for each in owner.parameters.values() for change in changes_to(owner, each, choose))
            yield from ((base.name, each) for each in changes if subject_of(each) not in seen)
            seen.update(map(subject_of, changes))
        for rule in (each for each in base.rules.values() if each.id not in seen and not each.id.endswith(".type")):
            yield base.name, SetSeverity(rule.id, choose(("warning", "off")) if rule.severity == "error" else "error")
        seen.update(base.rules)


CASES = list(every_change())
SAMPLE = CASES if os.environ.get("EVERY_CHANGE") else random.Random(6).sample(CASES, 16)


def found(draft, data):
    return sorted((each.rule, each.severity, each.pointer) for each in Validator(draft).validate(data).findings)


def assert_consistent(draft):
    """The vectors, the validator, the schema and the generator of a revision agree. Returns its vectors."""
    vectors, accepts = golden_set(draft), jsonschema_rs.validator_for(build_schema(draft).schema).is_valid
    for name, vector in vectors.vectors.items():
        if vector.forms == ("unsigned",):
            expected = sorted((each.rule, each.severity, each.pointer) for each in vector.findings)
            assert found(draft, vectors.data[name]) == expected, (name, vectors.data[name])
            assert vector.expect != "accept" or accepts(json.loads(vectors.data[name])), name
            assert (
                not (vector.rule or "").endswith(".type") or vector.valid or not accepts(json.loads(vectors.data[name]))
            ), name
    for number in range(2):
        try:
            specimen = numbered(recipe_for(draft.name, "unsigned"), 0, number, invalid=True)
        except SetupError as error:
            assert "no clearly valid document can be made" in str(error)
            break
        assert accepts(specimen.twin.document), specimen.twin
    return vectors


@pytest.mark.parametrize(("base", "change"), SAMPLE, ids=lambda each: each if type(each) is str else title_of(each))
def test_a_change_gives_right_results_or_a_refusal(base, change):
    try:
        draft = revised(base, change)
    except SetupError as error:
        assert str(error).startswith("trial: change 1 (") and subject_of(change) in str(error)
        return
    vectors = assert_consistent(draft)
    if isinstance(change, RenameParameter):
        assert_rename_changes_nothing_else(get_revision(base), draft, change)
    if os.environ.get("EVERY_CHANGE") and not any(name.count(".") > 1 for name in vectors.vectors):
        pytest.skip("no vectors")


def assert_rename_changes_nothing_else(base, draft, change):
    """Each vector of the base that has the parameter keeps its findings under the new name, and migrates to it."""
    owner_name, _, old = change.parameter.rpartition(".")
    golden, migrated = golden_set(base), 0
    for name, vector in golden.vectors.items():
        is_json = vector.forms == ("unsigned",) and vector.file.endswith(".vcon") and not name.startswith("json.")
        is_about_it = old in vector.pointer or any(old in each.pointer for each in vector.findings)
        if (
            not is_json
            or vector.rule == "civicaddress.name.case"
            or not (is_about_it or (vector.findings and vector.rule in CROSS_RULES))
        ):
            continue
        document = json.loads(golden.data[name])
        holders = [value for _, owner, value in objects(base, document) if owner.name == owner_name and old in value]
        for value in holders:
            value["fresh"] = value.pop(old)
        after = [
            (a.replace("fresh", old), b, c.replace("fresh", old))
            for a, b, c in found(draft, json.dumps(document).encode())
        ]
        assert sorted(after) == found(base, golden.data[name]), name
        if (
            holders
            and vector.expect == "accept"
            and not vector.findings
            and migrated < 3
            and document.get("vcon") == base.syntax
        ):
            migrated += 1
            assert json.loads(migrate(golden.data[name], draft.name).document) == document, name


CROSS_RULES = {
    rule.id
    for base in ("core-04", "core-05")
    for rule in get_revision(base).written_rules
    if not rule.id.startswith(("date.", "hash.", "parameter.", "mediatype."))
}
