"""A draft's JSON Schema and its CDDL, each run by an existing validator."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from conformance.documents.forms.layers import form_of
from conformance.drafts.draft import Draft, Place
from conformance.drafts.model import JsonObject
from conformance.drafts.syntaxes import is_uuid
from conformance.editors.checking.members import Members, add_schema_members, cddl_members, cddl_rules
from conformance.editors.checking.placing import Slot
from conformance.editors.reading.manuscript import Line, Position, text_of
from conformance.editors.reading.printed import Misprint, read_printed, unfold
from conformance.extensions.locating import locate_in_extension
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.parsing import parse
from conformance.util.text import quote, shorten

# A grammar covers a protected form only if it names that form's main member.
_FORM_MEMBERS = {"signed": "payload", "encrypted": "ciphertext"}
_WILDCARD = re.compile(r"\* *(?:tstr|text) *=> *any\b")
_SOCKET_CHOICE = re.compile(r"//\s*(\$\$[\w.-]+)")
_MESSAGE = 160
# Draft 7 of JSON Schema lacks this format, so it is checked as the later drafts define it.
_FORMATS = {"uuid": lambda text: bool(is_uuid(text))}


class Objection(NamedTuple):
    """One reason why a grammar refuses a document."""

    pointer: str
    # The same for every document that one constraint refuses.
    constraint: str
    message: str
    # Where the grammar has that constraint.
    position: Position


class Grammar(NamedTuple):
    # "schema", "core-schema" or "cddl", and the words for it in a message.
    name: str
    title: str
    # A file, or the section that prints it.
    source: str
    position: Position
    forms: frozenset[str]
    objections: Callable[[Any], list[Objection]]
    # Whether the strictest reading finds nothing more: with `format` asserted, or without a wildcard.
    passes_strictly: Callable[[Any], bool]
    # The names that it gives to each object, with where it gives them.
    members: Members
    # What only `format` refuses.
    format_objections: Callable[[Any], list[Objection]] = lambda document: []
    # Whether an objection leaves the rest of the document unchecked.
    stops_early: bool = False


class SchemaPart(NamedTuple):
    """A schema, for the whole vCon or for the objects at one place in it."""

    schema: JsonObject
    position_of: Callable[[str], Position]
    slot: Slot


def read_schema(lines: Sequence[Line], slot: Slot) -> SchemaPart:
    try:
        printed = read_printed(unfold(lines))
    except Misprint as error:
        raise SetupError(f"{error.position}: not a usable JSON Schema: {error}") from None
    if type(printed.value) is not dict or not printed.exact:
        raise SetupError(f"{lines[0].position.file}: not a usable JSON Schema: it is not a plain JSON object")
    return SchemaPart(parse(printed.exact)[0], printed.position_of, slot)


def load_schema(parts: Sequence[SchemaPart], source: str, draft: Draft, core: JsonObject | None = None) -> Grammar:
    """The parts as one grammar. A reference can lead to `core`, and to no other document."""
    plain, formats = ([_compiled(part, asserted, core) for part in parts] for asserted in (False, True))

    def objections(document: Any, validators: Sequence[Any] = plain) -> list[Objection]:
        found = []
        for part, validator in zip(parts, validators, strict=True):
            for at, value in part.slot.objects_in(document) if part.slot.steps else [("", document)]:
                for error in validator.iter_errors(value):
                    missing = getattr(error.kind, "property", None)
                    pointer = at + pointers.join([*error.instance_path, *([missing] if type(missing) is str else [])])
                    constraint = pointers.join(error.schema_path)
                    message = f"{_briefly(error.message, error.instance)} (#{constraint})"
                    found.append(Objection(pointer, constraint, message, part.position_of(constraint)))
        return found

    def of_formats(document: Any) -> list[Objection]:
        strict = objections(document, formats)
        anyway = {each.constraint for each in objections(document)} if strict else ()
        return [each for each in strict if each.constraint not in anyway]

    members: Members = {}
    for part in parts:
        add_schema_members(members, part.schema, part.position_of, part.slot.owners[0].name, draft)
    forms, start = _forms(json.dumps([part.schema for part in parts]), '"{}": '), parts[0].position_of("")
    return Grammar(
        "schema", "the schema", source, start, forms, objections, lambda each: not of_formats(each), members, of_formats
    )


def _compiled(part: SchemaPart, asserts_formats: bool, core: JsonObject | None) -> Any:
    import jsonschema_rs

    def retrieve(uri: str) -> Any:
        if core is None or uri != core.get("$id"):
            raise ValueError("a reference to another document is never fetched")
        return core

    try:
        return jsonschema_rs.validator_for(
            part.schema, validate_formats=asserts_formats, formats=_FORMATS, retriever=retrieve
        )
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise SetupError(f"{part.position_of('')}: not a usable JSON Schema: {str(error).splitlines()[0]}") from None


def _briefly(message: str, instance: Any) -> str:
    """Shorten the validator's message, which quotes the whole value."""
    whole = json.dumps(instance, separators=(",", ":"), ensure_ascii=False)
    return shorten(message.replace(whole, quote(instance, 40), 1), _MESSAGE)


def load_cddl(lines: Sequence[Line], where: str, draft: Draft) -> Grammar:
    start, rules = lines[0].position, cddl_rules(lines)
    # The validator refuses every map that has a socket without a plug among its choices, so such a choice is taken out.
    text = _SOCKET_CHOICE.sub(lambda choice: choice[0] if choice[1] in rules else "", text_of(lines))
    try:
        library = import_module("cddl_verifier")
    except ImportError:
        raise SetupError(f'{where}: CDDL needs a validator: pip install "vcon-conformance[cddl]"') from None
    try:
        # The grammar is passed as text, so that it has no folder from which to import a file.
        validator = library.Validator(text, strict_modules=True)
        validator.validate({})
        closed = library.Validator(_WILDCARD.sub('? "" => any', text), strict_modules=True)
    except library.SchemaError as error:
        raise SetupError(f"{where}: cddl-verifier cannot read the grammar: {error}") from None

    def objections(document: Any) -> list[Objection]:
        causes = _causes(validator.validate(document).diagnostics, document)
        return [
            Objection(*_explained(each), rules[each.rule].position if each.rule in rules else start) for each in causes
        ]

    forms = _forms(re.sub(r";.*", "", text), r'\b{}"? *(\^? *=>|:)')
    members = cddl_members(rules, draft)
    return Grammar(
        "cddl",
        "the CDDL",
        where,
        start,
        forms,
        objections,
        lambda each: closed.validate(each).valid,
        members,
        stops_early=True,
    )


def _causes(diagnostics: Any, document: Any) -> Iterator[Any]:
    """Yield each diagnostic. Where all alternatives of a choice failed, yield the one that got furthest."""
    for diagnostic in diagnostics:
        if not diagnostic.alternatives:
            yield diagnostic
            continue
        causes = list(_causes(diagnostic.alternatives, document))
        # Among forms, that is the first unless the document has the main member of a later one.
        members = [name for name in _FORM_MEMBERS.values() if isinstance(document, dict) and name in document]
        lacking = {"uuid", *_FORM_MEMBERS.values()} if members else set(_FORM_MEMBERS.values())
        best = max(causes, key=lambda cause: (_depth(cause), _missing(cause) not in lacking, bool(_missing(cause))))
        yield best if len(best.path) > len(diagnostic.path) or _missing(best) else diagnostic


def _depth(diagnostic: Any) -> int:
    return len(diagnostic.path) + bool(_missing(diagnostic))


def _missing(diagnostic: Any) -> str | None:
    return diagnostic.schema_path[-1] if diagnostic.category == "missing" and diagnostic.schema_path else None


def _explained(diagnostic: Any) -> tuple[str, str, str]:
    """The pointer, the constraint and the message."""
    # Blame the whole object when none of its variants fits. The validator would blame the `type` of the first.
    if diagnostic.path[-1:] == ("type",) and str(diagnostic.expected).startswith('"'):
        return pointers.join(diagnostic.path[:-1]), diagnostic.rule, f"no variant of {diagnostic.rule} fits"
    missing = _missing(diagnostic)
    pointer = pointers.join([*diagnostic.path, *([missing] if missing else [])])
    return pointer, f"{diagnostic.rule} {diagnostic.category}", shorten(diagnostic.message, _MESSAGE)


def _forms(text: str, pattern: str) -> frozenset[str]:
    return frozenset(
        {"unsigned"} | {form for form, name in _FORM_MEMBERS.items() if re.search(pattern.format(name), text)}
    )


def place_in(draft: Draft, document: Any, pointer: str) -> tuple[Draft, Place]:
    """The parameter at the pointer, with the draft that defines it: the extension, or else core."""
    place = locate_in_extension(draft, document, pointer)
    return (draft, place) if place else (draft.core, draft.core.locate(pointer))


def section_at(draft: Draft, document: Any, pointer: str) -> dict[str, str]:
    """A finding's `draft` and `section`: those of the parameter, or of the form if the document is a protected one."""
    if (form := form_of(document)) != "unsigned":
        rule = draft.core.rules["jws.compact" if form == "signed" else "jwe.compact"]
        return {"draft": draft.core.name, "section": rule.section}
    defining, place = place_in(draft, document, pointer)
    return {"draft": defining.name, "section": place.section}
