"""The vectors and the validator check each other."""

import json
from dataclasses import replace
from functools import cache

import pytest
from msgspec import structs

from conformance.drafts.model import SEVERITIES, Choice, Presence, by_json_type, leaves
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.util import bundled
from conformance.validator import compiler
from conformance.validator.document import Validator
from conformance.validator.external import folder_source
from conformance.vectors.identities import keyring_of
from conformance.vectors.sets import golden_set, with_large_vectors
from tests.miniatures import objects_in
from vectors.source.build import build
from vectors.source.content import FILES
from vectors.source.folders import PACKAGES

drafts = pytest.mark.parametrize("draft", PACKAGES)


def documents(draft):
    """The vectors whose findings the manifest lists."""
    return [v for v in golden_set(draft).vectors.values() if not v.file.startswith(("tasks/", "legacy/"))]


def check(draft, vector):
    data = with_large_vectors(draft.name).data
    keyring = keyring_of(vector.identity)._replace(certificates=()) if vector.identity else None
    content = folder_source(bundled.CONTENT) if vector.with_content else None
    validator = Validator(draft, keyring=keyring, prior=vector.prior and data[vector.prior], content=content)
    report = validator.judge(validator.open(data[vector.id]))
    return report.valid, {(finding.rule, finding.severity, finding.pointer) for finding in report.findings}


def expected(vector):
    return vector.valid, {(finding.rule, finding.severity, finding.pointer) for finding in vector.findings}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@drafts
def test_committed_files_are_what_the_sources_build(draft):
    built, committed = build(draft), files_in(bundled.VECTORS / draft)
    assert [name for name in built.keys() | committed.keys() if built.get(name) != committed.get(name)] == []


def test_every_revision_has_vectors():
    assert PACKAGES.keys() >= set(revision_names())


def test_committed_content_is_what_the_sources_build():
    assert files_in(bundled.CONTENT) == FILES


@drafts
def test_validator_finds_exactly_what_the_draft_calls_for(draft):
    assert {v.id: check(get_draft(draft), v) for v in documents(draft)} == {v.id: expected(v) for v in documents(draft)}


@pytest.mark.parametrize("draft", revision_names())
def test_the_large_vectors_are_valid_and_not_committed(draft):
    large = [each for each in with_large_vectors(draft).vectors.values() if each.recipe]
    assert max(each.recipe.size for each in large) > 13_000_000
    for vector in large:
        assert not (bundled.VECTORS / draft / vector.file).exists()
        assert vector.operations == ("hash",) or check(get_draft(draft), vector) == (True, set()), vector.id


@pytest.fixture
def many_drafts(monkeypatch):
    """Drafts that differ in one rule have nearly all of their source in common, and are of no use afterwards."""
    monkeypatch.setattr(compiler, "compile", cache(compile), raising=False)
    yield
    compiler.compile_checks.cache_clear()
    compiler._compiler.cache_clear()


@drafts
def test_switching_off_any_one_rule_makes_a_vector_fail(draft, many_drafts):
    whole = get_draft(draft)
    witnesses = {finding.rule: vector for vector in documents(draft) for finding in vector.findings}
    witnesses |= {vector.rule: vector for vector in documents(draft)}
    assert whole.rules.keys() - witnesses.keys() == set()
    for rule in whole.rules:
        without = replace(whole, rules={name: each for name, each in whole.rules.items() if name != rule})
        assert check(without, witnesses[rule]) != expected(witnesses[rule]), rule


def test_falsifying_the_severity_of_any_one_rule_of_core05_makes_a_vector_fail(many_drafts):
    whole = get_draft("core-05")
    witnesses = {(finding.rule, finding.severity): v for v in documents("core-05") for finding in v.findings}
    unnoticed = []
    for rule in whole.rules.values():
        witness = witnesses[rule.id, rule.severity]
        for severity in set(SEVERITIES) - {rule.severity}:
            falsified = replace(whole, rules={**whole.rules, rule.id: structs.replace(rule, severity=severity)})
            if check(falsified, witness) == expected(witness):
                unnoticed.append((rule.id, severity))
    assert unnoticed == []


@drafts
def test_each_invalid_vector_has_a_clearly_valid_twin(draft):
    vectors = golden_set(draft).vectors
    invalid = [vector for vector in vectors.values() if vector.expect in ("reject", "refuse")]
    assert invalid or not any(rule.severity == "error" for rule in get_draft(draft).rules.values())
    assert [v.id for v in invalid if not (vectors[v.twin].valid and vectors[v.twin].expect == "accept")] == []


@drafts
def test_each_section_that_is_cited_is_in_the_outline(draft):
    described = get_draft(draft)
    parameters = [parameter for owner in described.objects.values() for parameter in owner.parameters.values()]
    parameters = [] if described.extension else parameters
    cited = {each.section for each in (*parameters, *described.rules.values(), *golden_set(draft).vectors.values())}
    assert cited - described.outline.keys() == set()


def sightings(draft, keep):
    vectors = golden_set(draft.name)
    for vector in documents(draft.name):
        if keep(vector) and vector.forms == ("unsigned",) and not (vector.rule or "").startswith(("json.", "gzip.")):
            yield from objects_in(draft, json.loads(vectors.data[vector.id]))


@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_every_cell_of_the_tables_appears(draft):
    draft = get_draft(draft)
    seen = {
        (owner.name, owner.variant_of(value), name, name in value)
        for owner, value in sightings(draft, lambda _: True)
        for name in owner.parameters
    }
    cells = {
        (owner.name, variant, name, present)
        for owner in draft.objects.values()
        for variant in owner.variants
        for name, parameter in owner.parameters.items()
        for present in (True, False)
        if name != "type" and (present or parameter.presence_for(variant) is not Presence.FORBIDDEN)
    }
    assert cells - seen == set()


@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_every_listed_value_and_every_shape_appears_in_a_clearly_valid_vector(draft):
    draft = get_draft(draft)
    seen = set()
    for owner, value in sightings(draft, lambda vector: vector.expect == "accept"):
        for name, member in value.items():
            if parameter := owner.parameters.get(name):
                seen.add((owner.name, name, by_json_type(parameter.kind).get(type(member))))
                seen.add((owner.name, name, member if isinstance(member, str) else None))
    wanted = set()
    for owner in draft.objects.values():
        for name, parameter in owner.parameters.items():
            wanted |= {(owner.name, name, shape) for shape in by_json_type(parameter.kind).values()}
            listed = (leaf for leaf in leaves(parameter.kind) if isinstance(leaf, Choice))
            wanted |= {(owner.name, name, value) for leaf in listed for value in leaf.values}
    assert wanted - seen == set()


def test_export_writes_a_set_that_stands_alone(cli, tmp_path):
    assert cli("vectors", "export", "out", "--draft", "CORE-04").returncode == 0
    manifest = json.loads((tmp_path / "out/core-04/manifest.json").read_text())
    assert len(manifest["vectors"]) >= 600
    golden = with_large_vectors("core-04")
    for entry in manifest["vectors"]:
        assert (tmp_path / "out/core-04" / entry["file"]).read_bytes() == golden.data[entry["id"]]
    texts = json.loads((tmp_path / "out/core-04/layouts/repeated.json").read_bytes())["vectors"]
    assert texts.keys() >= {"jws.text", "jwe.plaintext.large"}
    assert all(text.encode("latin-1") == golden.varied[name, "repeated"] for name, text in texts.items())
    assert (tmp_path / "out/pki/root.pem").exists()
    assert (tmp_path / "out/README.md").exists()


def test_export_overwrites_nothing(cli, write, tmp_path):
    mine = write("out/core-04/manifest.json", "mine")
    done = cli("vectors", "export", "out", "--draft", "core-04")
    assert (done.returncode, mine.read_text()) == (2, "mine")
    assert "exists and differs" in done.stderr
    assert files_in(tmp_path / "out").keys() == {"core-04/manifest.json"}
