import hashlib
import json
import random
from operator import attrgetter
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, Phase, find, given, settings

import conformance
from conformance.documents.walking import sites
from conformance.drafts.model import Array, Choice, Either
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts, get_draft
from conformance.generation.choices import Seeded
from conformance.generation.extensions import origin
from conformance.generation.recipes import recipe_for, usable_sites
from conformance.generation.sets import numbered
from conformance.generation.specimens import built, spoilt, with_fault
from conformance.strategies import invalid_vcons, vcons
from conformance.util import base64url
from conformance.validator.document import Validator
from conformance.vectors.sets import load_set

QUICK = settings(
    max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
SCORE = {"type": "object", "properties": {"score": {"type": "integer", "minimum": 1}}, "required": ["score"]}


def findings(specimen):
    validator = Validator(specimen.draft)
    return {(f.rule, f.severity, f.pointer) for f in validator.judge(validator.open(specimen.data)).findings}


def label(specimen):
    return {(f.rule, f.severity, f.pointer) for f in specimen.vector("a.b", "").findings}


def everything_in(draft):
    """Each parameter with each shape and listed value that it can have."""

    def shapes(kind, depth):
        if isinstance(kind, Either):
            for option in kind.options:
                yield from shapes(option, depth)
            return
        yield from ((depth, value) for value in (kind.values if isinstance(kind, Choice) else [type(kind)]))
        if isinstance(kind, Array):
            yield from shapes(kind.item, depth + 1)

    return {
        (owner.name, name, *shape)
        for owner in draft.objects.values()
        for name, parameter in owner.parameters.items()
        for shape in shapes(parameter.kind, 0)
    }


def occurring_in(specimen):
    for site in sites(specimen.draft, specimen.document):
        depth = next(n for n, step in enumerate(reversed(site.steps)) if isinstance(step, str))
        shape = site.value if isinstance(site.kind, Choice) else type(site.kind)
        yield site.owner.name, site.parameter.name, depth, shape


@pytest.mark.parametrize("draft", revision_names())
def test_labels_hold_without_being_sifted(draft):
    for number in range(120):
        recipe, choices = recipe_for(draft, "signed" if number < 4 else "unsigned"), Seeded(0, number)
        specimen = with_fault(built(recipe, choices), choices)
        assert findings(specimen.twin) == label(specimen.twin), specimen.twin
        assert findings(specimen) == label(specimen), specimen
        assert (specimen.rule, "error", specimen.pointer) in label(specimen)


# Drawing from schemas is slow, so one data file stands for all.
GENERATED = [each for each in extension_drafts() if each.extension.schemas is None or each.name == "tool-invocation-00"]


@pytest.mark.parametrize("draft", list(filter(usable_sites, GENERATED)), ids=attrgetter("name"))
def test_extension_data_is_valid_without_being_sifted(draft):
    for number in range(30):
        specimen = built(recipe_for(draft.name, "unsigned"), Seeded(number))
        assert not findings(specimen) and specimen.document != origin(draft), specimen
        if invalid := spoilt(specimen, Seeded(number)):
            assert invalid.rule in draft.rules and findings(invalid) == label(invalid)


def test_documents_are_rich():
    specimens = [numbered(recipe_for("core-04", "unsigned"), 0, number) for number in range(600)]

    assert sum(bool(each.document.get("dialog")) for each in specimens) > 0.7 * len(specimens)
    occurring = {feature for each in specimens for feature in occurring_in(each)}
    # A clearly valid document of core names no critical extension.
    missing = {each[:3] for each in everything_in(get_draft("core-04")) - occurring}
    assert missing == {("vcon", "critical", 1)}


def test_a_seed_gives_the_same_bytes_everywhere():
    specimens = (numbered(recipe_for(draft, "unsigned"), 7, 1) for draft in revision_names())
    assert hashlib.sha256(b"".join(each.data for each in specimens)).hexdigest()[:16] == "9a5451d7684f1061"


@QUICK
@given(invalid_vcons("core-05"))
def test_strategies_keep_their_labels(specimen):
    assert findings(specimen) == label(specimen) and findings(specimen.twin) == label(specimen.twin)


def test_the_strategy_shrinks():
    options = settings(QUICK, max_examples=200, phases=[Phase.generate, Phase.shrink])
    found = find(vcons(), lambda each: b'"did":' in each.data, settings=options, random=random.Random(0))
    assert found.document["parties"] == [{"did": "did:example:123"}] and len(found.document) == 4


@QUICK
@given(vcons(form="signed", bodies=SCORE, parameters={"party": SCORE}))
def test_schemas_describe_bodies_and_parameters(specimen):
    document = json.loads(base64url.decode(json.loads(specimen.data)["payload"]))
    holders = (*document.get("attachments", ()), *document.get("analysis", ()))
    for value in (*(each["body"] for each in holders if "body" in each), *document.get("parties", ())):
        jsonschema.validate(value, SCORE)
    assert findings(specimen) == label(specimen)


def test_generate_writes_a_set_that_run_takes(cli, shim, tmp_path):
    assert cli("generate", "--count", 5, "--seed", 3, "--out", "bad", "--invalid").returncode == 0

    files = sorted((tmp_path / "bad").rglob("*.vcon"))
    assert [conformance.validate(file.read_bytes()).valid for file in files] == [False] * 5
    assert len(load_set(tmp_path / "bad").vectors) == 10
    lax = shim("def validate(data): pass", claims='roles = ["validator"]')
    assert cli("run", lax, "--vectors", "bad", "--vector", "generated.*", "--out", "out").returncode == 1
    (operation,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]["operations"][:1]
    assert (operation["passed"], operation["failed"]) == (5, 5)

    other = cli("generate", "--count", 5, "--seed", 4, "--out", "bad", "--invalid")
    assert other.returncode == 2 and sorted((tmp_path / "bad").rglob("*.vcon")) == files


def test_generate_repeats_itself_with_a_schema_and_leaves_nothing_else(cli, write, tmp_path):
    write("score.json", b"\xef\xbb\xbf" + json.dumps(SCORE).encode())
    for _ in range(2):
        # A second set is written over the first only if each byte is the same.
        assert cli("generate", "--count", 9, "--out", "set", "--parameters", "party=score.json").returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {"score.json", "set"}
    assert any(b'"score"' in path.read_bytes() for path in (tmp_path / "set").glob("*.vcon"))


@pytest.mark.parametrize(
    ("schema", "option", "message"),
    [
        ({"type": "integer", "minimum": 2, "maximum": 1}, "--bodies=s.json", "no value can be made"),
        ({"$ref": "other.json"}, "--bodies=s.json", "no value can be made"),
        ({"properties": {"tel": {}}}, "--parameters=party=s.json", "a name of the draft's own"),
    ],
)
def test_a_bad_schema_gets_a_message(cli, write, schema, option, message):
    write("s.json", json.dumps(schema))
    done = cli("generate", "--out", "set", option)
    assert done.returncode == 2 and message in done.stderr


def test_a_further_parameter_never_makes_a_valid_document_invalid(cli, write):
    write("s.json", json.dumps({"properties": {"sip_call_id": {"type": "string"}}, "required": ["sip_call_id"]}))
    done = cli("generate", "--draft", "core-05", "--count", 20, "--out", "set", "--parameters", "dialog=s.json")
    assert (done.returncode, cli("validate", "--format", "summary", "set").returncode) == (0, 0)


@pytest.mark.shared
def test_the_working_groups_schema_accepts_core_03_documents():
    schema = json.loads((Path(__file__).parents[3] / "shared/drafts/core-03/schema.json").read_bytes())
    checker = jsonschema.validators.validator_for(schema)(schema)
    for number in range(500):
        checker.validate(numbered(recipe_for("core-03", "unsigned"), 0, number).document)
