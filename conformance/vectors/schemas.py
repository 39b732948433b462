"""Values that a JSON Schema describes. This is the only module that uses hypothesis-jsonschema."""

import tempfile
import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st
from hypothesis.errors import HypothesisWarning

from conformance.drafts.model import MAX_INTEGER, JsonObject, ObjectType
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import quote, shorten

_SAMPLES = 200
# We supply two formats: hypothesis-jsonschema does not know `uuid`, and for `uri` it would name real hosts.
_FORMATS = {"uuid": st.uuids(version=4).map(str), "uri": st.integers(0, 99).map("https://media.invalid/{}".format)}


class Schema:
    def __init__(self, schema: Mapping[str, Any], source: str = "the schema", count: int = _SAMPLES) -> None:
        self.schema, self.source, self._count = dict(schema), source, count

    @classmethod
    def load(cls, path: Path) -> "Schema":
        return cls(stored.decode(stored.read_bytes(path), JsonObject, path), str(path))

    def for_parameters_of(self, owner: ObjectType) -> "Schema":
        """The schema of an object whose members are further parameters. Only those that it lists are made."""
        listed = self.schema.get("properties")
        if not isinstance(listed, dict) or not listed:
            raise SetupError(f'{self.source}: list the parameters under "properties"')
        for name in (*listed, *self.schema.get("required", ())):
            if name not in listed:
                raise SetupError(f'{self.source}: {quote(name)} is required, but not under "properties"')
            if name.lower() in owner.parameters or name in owner.legacy_names or name == "group":
                raise SetupError(f"{self.source}: {quote(name)} is a name of the draft's own in {owner.name}")
        return Schema(self.schema | {"type": "object", "additionalProperties": False}, self.source)

    @cached_property
    def strategy(self) -> st.SearchStrategy[Any]:
        # Imported late, because the import writes to hypothesis's cache, which `samples` moves first.
        from hypothesis_jsonschema import from_schema

        with warnings.catch_warnings(action="ignore", category=HypothesisWarning):
            return from_schema(self.schema, custom_formats=_FORMATS, allow_x00=False).filter(_is_uncontested)

    @cached_property
    def samples(self) -> list[Any]:
        """Values of the schema. They are the same each time, for one release of hypothesis."""
        found: list[Any] = []
        options = hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=self._count,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )

        def collect(value: Any) -> None:
            found.append(value)

        # hypothesis gets a temporary home, so that it leaves no cache in the user's folder.
        with tempfile.TemporaryDirectory() as home:
            configuration.set_hypothesis_home_dir(home)
            try:
                hypothesis.seed(0)(options(hypothesis.given(self.strategy)(collect)))()
            except Exception as error:
                # Any exception is caught, as a bad schema raises the errors of several libraries, some private.
                reason = shorten(str(error).partition("\n")[0], 200)
                raise SetupError(f"{self.source}: no value can be made from this schema: {reason}") from None
            finally:
                configuration.set_hypothesis_home_dir(None)
        return found


def _is_uncontested(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_uncontested, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, int) or abs(value) <= MAX_INTEGER
