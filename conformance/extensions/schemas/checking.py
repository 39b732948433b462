"""Applying a schema to a value, and naming the rule that each objection belongs to."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from conformance.drafts.model import SEVERITIES, JsonObject
from conformance.extensions.schemas.demands import Demand
from conformance.extensions.schemas.keywords import FORMATS, INDEX, Path, in_place, rebuilt, subschemas
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.text import printable, shorten

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError


class AppliedSchema:
    """A schema that stands alone, with its demands and the ids of their rules."""

    def __init__(
        self,
        schema: JsonObject,
        demands: Mapping[Path, Demand],
        rules: Mapping[Demand, str],
        where: str,
        of_core: Collection[str] = (),
    ) -> None:
        """`of_core` are the members that core gives the object, which pass even where the schema allows no others.

        Raises SetupError for what only compiling shows, such as a faulty pattern.
        """
        self.schema, self._of_core = schema, dict.fromkeys(of_core, True)
        self._demands, self._rules = demands, rules
        self._arrays = sorted(set(_indexed_by(schema)))
        self._validator = lru_cache(maxsize=256)(self._compiled)
        try:
            self._validator((1,) * len(self._arrays))
        except ValueError as error:
            cause = shorten(str(error).partition("\n")[0], 200)
            raise SetupError(printable(f"{where}: this schema cannot be used: {cause}")) from None

    def objections(self, value: Any, sizes: Mapping[str, int]) -> Iterable[tuple[str, str, str]]:
        """The rule, the pointer within the value and the message of the weightiest objection at each place."""
        validator = self._validator(tuple(sizes.get(array, 0) for array in self._arrays))
        try:
            found = [each for error in validator.iter_errors(value) for each in self._demands_in(error)]
        except ValueError:
            # The value has what no schema can judge, such as half a surrogate pair. Core has findings on that.
            found = [each for error in validator.iter_errors(_judgeable(value)) for each in self._demands_in(error)]
        found.sort(key=lambda each: (SEVERITIES.index(each[1].severity), each[1].check != "type"))
        worst: dict[Path, Demand] = {}
        for steps, demand in found:
            worst.setdefault(steps, demand)
        return [(self._rules[demand], pointers.join(steps), _message(steps, demand)) for steps, demand in worst.items()]

    def _compiled(self, sizes: tuple[int, ...]) -> Any:
        import jsonschema_rs

        def sized(_: Path, schema: Any) -> Any:
            if type(schema) is dict and INDEX in schema:
                return schema | {"maximum": sizes[self._arrays.index(schema[INDEX])] - 1}
            return rebuilt(schema, sized) if type(schema) is dict else schema

        schema = sized((), self.schema)
        for part in in_place(schema, schema):
            if part.keys() & {"additionalProperties", "unevaluatedProperties"}:
                part["properties"] = self._of_core | part.get("properties", {})
        return jsonschema_rs.validator_for(schema, validate_formats=True, formats=FORMATS)

    def _direct(self, steps: Iterable[str | int]) -> Path:
        """The path of a keyword in the schema. Some releases of the library give the way through each `$ref`."""
        path: Path = ()
        for step in map(str, steps):
            target = pointers.resolve(self.schema, pointers.join((*path, step))) if step == "$ref" else None
            path = tuple(pointers.split(unquote(target[1:]))) if type(target) is str else (*path, step)
        return path

    def _demands_in(self, error: "ValidationError") -> Iterator[tuple[Path, Demand]]:
        steps, path = tuple(map(str, error.instance_path)), self._direct(error.schema_path)
        meant = [
            branch for branch in getattr(error.kind, "context", ()) if not any(_rules_out(e, error) for e in branch)
        ]
        if len(meant) == 1 and meant[0]:
            # Only one of the alternatives is for a value of this kind, and that one knows the cause.
            yield from (each for inner in meant[0] for each in self._demands_in(inner))
            return
        if (missing := getattr(error.kind, "property", None)) is not None:
            steps, path = (*steps, missing), (*path, missing)
        known = (path[:length] for length in range(len(path), 0, -1))
        if demand := next((self._demands[each] for each in known if each in self._demands), None):
            unexpected = getattr(error.kind, "unexpected", None) if type(error.instance) is dict else None
            yield from (((*steps, name), demand) for name in unexpected) if unexpected else [(steps, demand)]


def _rules_out(inner: "ValidationError", outer: "ValidationError") -> bool:
    """Whether an alternative is for another type of value, or for objects with another fixed member."""
    depth, keyword = len(inner.instance_path) - len(outer.instance_path), inner.schema_path[-1:]
    return (depth == 0 and keyword == ["type"]) or (depth <= 1 and keyword in (["const"], ["enum"]))


def _message(steps: Path, demand: Demand) -> str:
    if demand.check == "closed":
        return "the schema does not allow this here"
    is_member = steps and not steps[-1].isdecimal()
    return f"{printable(shorten(steps[-1], 60)) if is_member else 'this'} must {demand.words}"


def _indexed_by(schema: Any) -> Iterator[str]:
    if type(schema) is dict and INDEX in schema:
        yield schema[INDEX]
    for _, inner in subschemas(schema):
        yield from _indexed_by(inner)


def _judgeable(value: Any) -> Any:
    if type(value) is dict:
        return {_judgeable(name): _judgeable(member) for name, member in value.items()}
    if type(value) is list:
        return list(map(_judgeable, value))
    return value.encode(errors="replace").decode() if type(value) is str else value
