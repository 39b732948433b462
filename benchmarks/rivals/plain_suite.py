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
VECTORS = {vector["id"]: vector for vector in json.loads((FOLDER / "manifest.json").read_bytes())["vectors"]}
# Pairs of an operation and a vector's id. They come from a file, or else they are those of the small unsigned vectors.
if "SENT" in os.environ:
    SENT = json.loads(Path(os.environ["SENT"]).read_bytes())
else:
    small = [each for each in VECTORS.values() if each.keys().isdisjoint(("operations", "forms", "recipe"))]
    SENT = [("validate", each["id"]) for each in small] + [("roundtrip", each["id"]) for each in small if each["valid"]]


def each_vector(operation: str) -> pytest.MarkDecorator:
    names = [name for sent_to, name in SENT if sent_to == operation]
    return pytest.mark.parametrize("vector", [VECTORS[name] for name in names], ids=names)


@each_vector("validate")
def test_validate(vector: dict[str, Any]) -> None:
    try:
        shim.validate((FOLDER / vector["file"]).read_bytes())
    except ValueError:
        assert vector["expect"] != "accept"
    else:
        assert vector["expect"] not in ("reject", "refuse")


@each_vector("roundtrip")
def test_roundtrip(vector: dict[str, Any]) -> None:
    sent = (FOLDER / vector["file"]).read_bytes()
    returned = json.loads(shim.roundtrip(sent))
    assert not DeepDiff(json.loads(sent), returned)
    assert SCHEMA.is_valid(returned) or vector["expect"] != "accept"
