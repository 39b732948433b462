"""What an export says of each operation is what the runner does."""

import json

import pytest

from conformance.documents.opaque import identical
from conformance.operations import OPERATIONS
from conformance.results.roles import role_operations
from conformance.runner.calls import requests_for
from conformance.scoring import scoring_files
from conformance.util.streams import inflated
from conformance.validator.document import Validator
from conformance.vectors.identities import keyring_of
from conformance.vectors.sets import golden_set
from tests.miniatures import examine


def scoring_of(draft):
    return json.loads(scoring_files([draft])[f"{draft}/scoring.json"])


def test_each_call_of_each_operation_can_be_made_from_the_export():
    seen = set()
    for draft in ("core-04", "lawful-basis-02"):
        scoring, vectors = scoring_of(draft), golden_set(draft).vectors
        for name, operation in scoring["operations"].items():
            seen.add(name)
            with requests_for(name, scoring["core"]) as make_request:
                for vector in (each for each in vectors.values() if each.id in operation["cases"]):
                    identity = scoring["identities"].get(vector.identity)
                    keys = {part: identity[part] for part in operation["keys"]} if identity else {}
                    assert operation["arguments"] | vector.arguments | keys == make_request(vector, b"").arguments
    assert seen == OPERATIONS.keys()


def test_each_role_lists_the_cases_that_a_run_requires():
    scoring = scoring_of("core-04")
    run = examine(hash=lambda data: "")

    assert {each.role: each.required for each in run.roles} == {
        name: len(role["vectors"]) for name, role in scoring["roles"].items()
    }
    for name, role in scoring["roles"].items():
        assert set(role["vectors"]) <= scoring["operations"][role_operations()[name]]["cases"].keys()


@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_inner_is_what_a_form_holds_in_each_layout(draft):
    vectors, wrong = golden_set(draft), []
    for vector in vectors.vectors.values():
        if {"verify", "decrypt"} & set(vector.operations) and vector.expect == "accept":
            validator = Validator(vectors.draft, keyring=keyring_of(vector.identity))
            for layout in (vector.layout, *vector.other_layouts):
                held = validator.open(vectors.in_layout(vector, layout)).texts[1]
                inner = vectors.vectors[vector.inner]
                spellings = (inflated(vectors.in_layout(inner, each)) for each in (None, *inner.other_layouts))
                if not any(identical(json.loads(held), json.loads(each)) for each in spellings):
                    wrong.append((vector.id, layout))
    assert wrong == []


def test_a_run_takes_an_export_of_release_0_1_0_and_scores_it_as_this_release_does(cli, write, tmp_path):
    """Such an export has no scoring.json, and a vector can have changed or been withdrawn since."""
    entry = {"section": "4", "pointer": "", "valid": True, "expect": "accept", "summary": "A text"}
    entries = [entry | {"id": name, "file": f"valid/{name}.vcon"} for name in ("base.text", "base.withdrawn")]
    manifest = {"format": "vcon-conformance-vectors", "version": 1, "draft": "core-04", "vectors": entries}
    write("old/core-04/manifest.json", json.dumps(manifest))
    write("old/core-04/valid/base.text.vcon", "{}")
    write("old/core-04/valid/base.withdrawn.vcon", golden_set("core-04").data["base.text"])

    done = cli("run", "--draft=core-04", "--vectors=old", "--vector=base.text", "--vector=base.withdrawn")

    assert done.returncode == 0, done.stderr


def test_a_run_takes_a_whole_export(cli):
    assert cli("vectors", "export", "new", "--draft=0.0.1").returncode == 0

    done = cli("run", "--draft=0.0.1", "--vectors=new", "--vector=base.text")

    assert done.returncode == 0, done.stderr
