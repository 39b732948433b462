"""Reading an author's schema into one that stands alone.

Each `$ref` is written out here, from files alone, so that no library ever sees an address that it could fetch.
"""

import os
from collections.abc import Collection, Iterator
from pathlib import Path as File
from typing import Any, NamedTuple
from urllib.parse import quote as escape
from urllib.parse import unquote, urljoin

from conformance.drafts.model import SEVERITIES, JsonObject
from conformance.extensions.schemas.keywords import (
    FORMATS,
    IN_PLACE,
    INDEX,
    NAME,
    OF_ANY_MEMBER,
    OF_ENTRIES,
    SECTION,
    SEVERITY,
    TESTS,
    Path,
    rebuilt,
    subschemas,
)
from conformance.extensions.schemas.names import name_of
from conformance.util import limits, pointers, stored
from conformance.util.errors import LimitError, SetupError
from conformance.util.text import did_you_mean, printable, quote, shorten

_LATEST = "https://json-schema.org/draft/2020-12/schema"
# In these dialects the keywords beside a `$ref` count for nothing.
_OLD = tuple(f"http://json-schema.org/draft-0{number}/schema" for number in (4, 6, 7))
_DIALECTS = (_LATEST, "https://json-schema.org/draft/2019-09/schema", *_OLD)
_DEFINITIONS = ("$defs", "definitions")
_LEFT_OUT = ("$schema", "$id", "id", "$anchor", "$ref", *_DEFINITIONS)
_CHECKING = (
    *("$ref", INDEX, *IN_PLACE, *OF_ENTRIES, *OF_ANY_MEMBER, *TESTS),
    *("type", "enum", "const", "format", "pattern", "properties", "required", "dependentRequired", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *(end + what for end in ("min", "max") for what in ("Length", "Items", "Contains", "Properties")),
)
_KEYWORDS = (
    *(*_CHECKING, SECTION, SEVERITY, *_LEFT_OUT, "contentEncoding", "contentMediaType", "contentSchema"),
    *("$comment", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"),
)
_TYPES = ("object", "array", "string", "integer", "number", "boolean", "null")
_STANDARD_FORMATS = (
    *("date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6"),
    *("uri", "uri-reference", "iri", "iri-reference", "uri-template", "uuid", "json-pointer", "regex"),
)
_MISSING = object()


class Location(NamedTuple):
    file: File
    pointer: str

    def __str__(self) -> str:
        return printable(f"{self.file}#{self.pointer}" if self.pointer else str(self.file))

    def below(self, steps: Path) -> "Location":
        return Location(self.file, self.pointer + pointers.join(steps))


class SchemaReader:
    """Reads the schemas of one extension. `arrays` are those that an index can point into."""

    def __init__(self, arrays: Collection[str]) -> None:
        self._arrays = arrays
        self._files: dict[File, JsonObject] = {}
        self._count = 0

    def read(self, folder: File, reference: str) -> JsonObject:
        """`reference` is a file's name. A `#` and a pointer follow it if the schema is only a part of the file."""
        self._count = 0
        start = self._target(folder, None, reference, f"the schema {quote(reference, 200)}")
        written = self._written_out(start, self._at(start), (), {start: ()})
        if type(written) is bool:
            raise SetupError(f"{start}: true or false describes no data; write a schema")
        own = self._at(start)
        if own.keys().isdisjoint(_CHECKING) and (word := next(filter(own.get, _DEFINITIONS), None)):
            example = f"{reference.partition('#')[0]}#{start.pointer}/{word}/{next(iter(own[word]))}"
            raise SetupError(f"{start}: it has only definitions; name one, as in {quote(example, 200)}")
        return {**written, "$schema": self._dialect(start.file)}

    def _file(self, file: File) -> JsonObject:
        if file not in self._files:
            import jsonschema_rs

            data = stored.read_bytes(file)
            if len(data) > limits.SCHEMA_BYTES:
                raise LimitError(f"{file}: a schema has at most {limits.SCHEMA_BYTES:,} bytes")
            self._files[file] = schema = stored.decode(data, JsonObject, file)
            dialects = {self._dialect(each) for each in self._files}
            if not dialects <= {*_DIALECTS}:
                raise SetupError(f"{file}: $schema names no dialect from draft-04 to 2020-12; write {_LATEST}")
            if len(dialects) > 1:
                raise SetupError(f"{file}: its $schema is not that of the extension's other schemas")
            try:
                jsonschema_rs.meta.validate(schema | {"$schema": self._dialect(file)})
            except jsonschema_rs.ValidationError as error:
                where = Location(file, pointers.join(error.instance_path))
                is_type = error.instance_path[-1:] == ["type"] and error.instance_path[-2:-1] != ["properties"]
                cause = f"type takes {', '.join(_TYPES)} or a list of them" if is_type else error.message
                raise SetupError(f"{where}: this is not JSON Schema: {printable(shorten(cause, 200))}") from None
            except ValueError as error:
                raise SetupError(f"{file}: this is not JSON Schema: {error}") from None
        return self._files[file]

    def _dialect(self, file: File) -> str:
        return str(self._files[file].get("$schema", _LATEST)).removesuffix("#")

    def _at(self, location: Location) -> Any:
        return pointers.resolve(self._file(location.file), location.pointer, _MISSING)

    def _target(self, folder: File, own: File | None, reference: str, subject: str) -> Location:
        address, _, fragment = reference.partition("#")
        base = str(self._file(own).get("$id", "")).partition("#")[0] if own else ""
        if base and (whole := urljoin(base, address)).startswith(beside := urljoin(base, ".")):
            # An address beside the file's own `$id` stands for the file of that name beside it.
            address = "" if whole == base else whole.removeprefix(beside) if beside else address
        if ":" in address or address.startswith(("//", "\\\\")):
            raise SetupError(f"{subject} is an address, and nothing is ever fetched; save it as a file and name that")
        file = own if own and not address else File(os.path.normpath(folder / unquote(address)))
        if not os.path.isfile(file):
            raise SetupError(f"{subject} names no file: there is no {printable(str(file))}")
        pointer = unquote(fragment)
        if pointer and not pointer.startswith("/"):
            pointer = next(_anchored(self._file(file), pointer, ()), pointer)
        if pointer[:1] not in ("", "/") or type(self._at(Location(file, pointer))) not in (dict, bool):
            holder, _, name = pointer.rpartition("/")
            siblings = self._at(Location(file, holder))
            hint = did_you_mean(name, siblings) if type(siblings) is dict else ""
            raise SetupError(f"{subject} points at no schema in {file.name}{printable(hint)}")
        return Location(file, pointer)

    def _written_out(self, where: Location, schema: Any, path: Path, entered: dict[Location, Path]) -> Any:
        """`path` leads to it in the result. `entered` has the path of each schema that it is within."""
        self._count += 1
        if self._count > limits.SUBSCHEMAS or len(path) > limits.SCHEMA_NESTING:
            most = f"{limits.SUBSCHEMAS:,} subschemas, nested {limits.SCHEMA_NESTING} deep"
            raise LimitError(f"{where.file}: with each $ref written out, a schema has at most {most}")
        if type(schema) is not dict:
            return schema
        if mistake := next(self._mistakes(schema), None):
            raise SetupError(f"{where}: {printable(mistake)}")
        is_alone = "$ref" in schema and self._dialect(where.file) in _OLD
        kept = {k: v for k, v in schema.items() if k not in _LEFT_OUT and (not is_alone or k.startswith("x-"))}
        result = rebuilt(kept, lambda steps, inner: self._written_out(where.below(steps), inner, path + steps, entered))
        if "$ref" in schema:
            parts = result.setdefault("allOf", [])
            parts.append(self._followed(where, schema["$ref"], (*path, "allOf", str(len(parts))), entered))
        if INDEX in result:
            # The greatest index depends on the document, and is filled in here when one is checked.
            result.setdefault("allOf", []).append({INDEX: result.pop(INDEX), "minimum": 0, "maximum": 0})
        return result

    def _followed(self, where: Location, reference: str, path: Path, entered: dict[Location, Path]) -> Any:
        subject = f"{where}: the $ref {quote(reference, 200)}"
        target = self._target(where.file.parent, where.file, reference, subject)
        if target in entered:
            start = entered[target]
            if all(step in (*IN_PLACE, "if", "not") or step.isdecimal() for step in path[len(start) :]):
                raise SetupError(f"{subject} leads back to itself without passing a member or an entry")
            return {"$ref": f"#{escape(pointers.join(start))}"}
        written = self._written_out(target, self._at(target), path, entered | {target: path})
        return written | {NAME: name_of(f"{target.file.name}#{target.pointer}")} if type(written) is dict else written

    def _mistakes(self, schema: JsonObject) -> Iterator[str]:
        """A validator passes over a word that it does not know, so that a misspelt one would switch its check off."""
        for keyword, held in schema.items():
            if keyword in ("$dynamicRef", "$recursiveRef"):
                yield f"{keyword} is not supported; write $ref"
            elif keyword not in _KEYWORDS and (meant := _misspelt(keyword, _KEYWORDS)):
                yield f"{quote(keyword)} is no keyword; did you mean {meant}?"
            elif keyword not in (*_KEYWORDS, "example") and not keyword.startswith("x-") and _is_schema(held):
                yield f'{quote(keyword)} is no keyword; a member belongs under "properties"'
        formats = (*_STANDARD_FORMATS, *FORMATS)
        if (name := str(schema.get("format", "date"))) not in formats and (meant := _misspelt(name, formats)):
            yield f"{quote(name)} is no format; did you mean {meant}?"
        if type(schema.get("$ref", "")) is not str:
            yield "$ref takes a string"
        if type(schema.get(SECTION, "1")) is not str or not schema.get(SECTION, "1"):
            yield f'{SECTION} takes a string, such as "4.2"'
        if schema.get(SEVERITY, "error") not in SEVERITIES:
            yield f'{SEVERITY} takes "error" for a MUST, "warning" for a SHOULD, or "note"'
        if INDEX in schema and schema[INDEX] not in tuple(self._arrays):
            yield f"{INDEX} takes one of {', '.join(self._arrays)}"


def _is_schema(value: Any) -> bool:
    return type(value) is dict and ("$ref" in value or value.get("type") in _TYPES)


def _misspelt(word: str, known: Collection[str]) -> str | None:
    """Other tools have words of their own, such as `example`, so only a near miss of a word that checks counts."""
    from difflib import get_close_matches

    checking = {each.lower(): each for each in known if each not in ("examples", "id", "$id", "$comment")}
    near = get_close_matches(word[:100].lower(), checking, n=1, cutoff=0.85)
    return checking[near[0]] if near and word.startswith("x-") == near[0].startswith("x-") else None


def _anchored(schema: Any, anchor: str, path: Path) -> Iterator[str]:
    if type(schema) is dict:
        if schema.get("$anchor") == anchor or schema.get("$id") == f"#{anchor}":
            yield pointers.join(path)
        defined = (((word, name), each) for word in _DEFINITIONS for name, each in schema.get(word, {}).items())
        for steps, inner in (*subschemas(schema), *defined):
            yield from _anchored(inner, anchor, path + steps)
