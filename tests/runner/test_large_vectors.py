"""Real sizes: refusing is a warning, damaging is an error, and the bytes stay out of the log."""

import hashlib
import json

import pytest
from msgspec.structs import replace

from conformance.documents.opaque import is_rearranged
from conformance.results import folder
from conformance.results.reading import read_run
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.util.errors import SetupError
from conformance.vectors import recipes
from conformance.vectors.recipes import BytesRecipe, Wrapping
from conformance.vectors.selection import Selection
from conformance.vectors.sets import with_large_vectors
from tests.miniatures import driven, reader, target
from tests.runner.test_header_layouts import LAYOUTS, only_in, reference

VECTORS = with_large_vectors("core-04").vectors


def run_of(*vectors, large=True, **operations):
    return driven(Plan([target(**operations)], ["core-04"], Selection(vectors=vectors)), large)


def gaps_of(run):
    return views_of([run])[0].gaps


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_limit_on_decrypting_is_a_warning_that_names_the_size_and_has_its_input(layout, tmp_path):
    def decrypt(data, key):
        if len(data) > 256_000:
            raise ValueError("too long")
        return reference.decrypt(data, key)

    folder.save(tmp_path, run_of("jwe.plaintext.large", decrypt=only_in(layout, decrypt)))

    (gap,) = gaps_of(read_run(tmp_path))
    recipe = VECTORS["jwe.plaintext.large"].recipe_in(layout)
    assert (gap.severity, gap.harm) == ("warning", "refusal")
    assert f"{recipe.size:,} bytes" in gap.message
    assert hashlib.sha256((tmp_path / gap.input).read_bytes()).hexdigest() == recipe.sha256


@pytest.mark.parametrize(
    ("vector", "change"),
    [
        ("dialog.body.large", lambda vcon: [each.update(body=each["body"][: 1 << 20]) for each in vcon["dialog"]]),
        ("vcon.dialog.thousand", lambda vcon: vcon.update(dialog=vcon["dialog"][:100])),
    ],
)
def test_cutting_is_an_error_and_swells_no_log(vector, change, tmp_path):
    run = run_of(vector, roundtrip=reader(lambda vcon: "dialog" in vcon and change(vcon)))
    folder.save(tmp_path, run)

    assert {(gap.severity, gap.harm, gap.vectors) for gap in gaps_of(run)} == {("error", "data-loss", (vector,))}
    assert (tmp_path / "results.jsonl").stat().st_size < 20_000


def test_misreading_a_large_vector_is_an_error():
    def read(data):
        return json.dumps(json.loads(data)["uuid"] if len(data) < 100_000 else "")

    assert [gap.severity for gap in gaps_of(run_of("vcon.dialog.thousand", read=read))] == ["error"]


def test_a_refusal_for_size_is_not_shrunk_and_one_of_the_twin_too_is_not_put_down_to_size():
    def at_most(count, sent):
        def validate(data):
            sent.append(data)
            if len(json.loads(data).get("dialog", ())) > count:
                raise ValueError("too many")

        return validate

    sent = []
    assert [gap.vectors for gap in gaps_of(run_of("vcon.dialog.thousand", validate=at_most(999, sent)))] == [
        ("vcon.dialog.thousand",)
    ]
    assert len(sent) < 10
    assert gaps_of(run_of("vcon.dialog.thousand", validate=at_most(1, []))) == []


def test_no_bytes_are_made_for_one_that_does_not_claim_the_vector():
    recipes.made.cache_clear()
    run_of("jwe.plaintext.large", "base.minimal", validate=lambda data: None)
    assert recipes.made.cache_info().misses == 0


@pytest.mark.parametrize(
    "recipe",
    [
        replace(VECTORS["hash.large"].recipe, seed="other"),
        BytesRecipe("x" * 1000, copies=200_000_000, size=1000),
        BytesRecipe("x", noise=8, wrappings=(Wrapping(key="no hex"),), size=16),
        BytesRecipe("你", noise=8, size=8),
    ],
)
def test_a_damaged_recipe_is_a_set_up_fault(recipe):
    with pytest.raises(SetupError, match="recipe"):
        recipes.made(recipe)


@pytest.mark.parametrize(("returned", "is_same"), [(1, True), (True, False), (1.0, False), (2, False)])
def test_a_large_answer_is_compared_as_strictly_as_a_small_one(returned, is_same):
    pair = {"a": [{"b": 1}], "c": "d"}, {"c": "d", "a": [{"b": returned}]}
    assert is_rearranged(*pair, is_large=True) == is_rearranged(*pair) == is_same
