"""What a user would write instead of `run`: a pytest test for each vector, with jsonschema and DeepDiff."""

import json
import os
from pathlib import Path
from typing import Any

import jsonschema
import pytest
import shim
from deepdiff.diff import DeepDiff

FOLDER = Path(os.environ["VECTORS"])
SCHEMA = jsonschema.Draft7Validator(json.loads(Path(os.environ["SCHEMA"]).read_bytes()))
VECTORS = [
    vector
    for vector in json.loads((FOLDER / "manifest.json").read_bytes())["vectors"]
    if vector.keys().isdisjoint(("operations", "forms", "recipe"))
]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_validate(vector: dict[str, Any]) -> None:
    try:
        shim.validate((FOLDER / vector["file"]).read_bytes())
    except ValueError:
        assert vector["expect"] != "accept"
    else:
        assert vector["expect"] not in ("reject", "refuse")


@pytest.mark.parametrize("vector", [each for each in VECTORS if each["valid"]], ids=lambda vector: vector["id"])
def test_roundtrip(vector: dict[str, Any]) -> None:
    sent = (FOLDER / vector["file"]).read_bytes()
    returned = json.loads(shim.roundtrip(sent))
    assert not DeepDiff(json.loads(sent), returned)
    assert SCHEMA.is_valid(returned) or vector["expect"] != "accept"
