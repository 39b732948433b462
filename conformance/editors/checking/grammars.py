"""A draft's JSON Schema and its CDDL, each run by an existing validator."""

import json
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from conformance.drafts.draft import Draft
from conformance.drafts.syntaxes import is_uuid
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.parsing import parse
from conformance.util.text import quote, shorten

# A grammar covers a protected form only if it names that form's main member.
_FORM_MEMBERS = {"signed": "payload", "encrypted": "ciphertext"}
_WILDCARD = re.compile(r"\* *(?:tstr|text) *=> *any\b")
_MESSAGE = 160
# Draft 7 of JSON Schema lacks this format, so it is checked as the later drafts define it.
_FORMATS = {"uuid": lambda text: bool(is_uuid(text))}


class Objection(NamedTuple):
    """One reason why a grammar refuses a document."""

    pointer: str
    # The same for every document that one constraint refuses.
    constraint: str
    message: str


class Grammar(NamedTuple):
    # "schema" or "cddl", and the words for it in a message.
    name: str
    title: str
    forms: frozenset[str]
    objections: Callable[[Any], list[Objection]]
    # Whether the strictest reading finds nothing more: with `format` asserted, or without a wildcard.
    passes_strictly: Callable[[Any], bool]
    # Whether an objection leaves the rest of the document unchecked.
    stops_early: bool = False


def load_schema(text: str, where: object) -> Grammar:
    import jsonschema_rs

    def refuse(uri: str) -> Any:
        raise ValueError("a reference to another document is never fetched")

    try:
        schema, _ = parse(text.encode())
        if not isinstance(schema, dict):
            raise ValueError("it is not an object")
        plain, formats = (
            jsonschema_rs.validator_for(schema, validate_formats=asserted, formats=_FORMATS, retriever=refuse)
            for asserted in (False, True)
        )
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise SetupError(f"{where}: not a usable JSON Schema: {str(error).splitlines()[0]}") from None

    def objections(document: Any) -> list[Objection]:
        found = []
        for error in plain.iter_errors(document):
            missing = getattr(error.kind, "property", None)
            pointer = pointers.join([*error.instance_path, *([missing] if isinstance(missing, str) else [])])
            constraint = pointers.join(error.schema_path)
            found.append(Objection(pointer, constraint, f"{_briefly(error.message, error.instance)} (#{constraint})"))
        return found

    def passes_strictly(document: Any) -> bool:
        return len(list(formats.iter_errors(document))) == len(list(plain.iter_errors(document)))

    return Grammar("schema", "the schema", _forms(json.dumps(schema), '"{}": '), objections, passes_strictly)


def _briefly(message: str, instance: Any) -> str:
    """Shorten the validator's message, which quotes the whole value."""
    whole = json.dumps(instance, separators=(",", ":"), ensure_ascii=False)
    return shorten(message.replace(whole, quote(instance, 40), 1), _MESSAGE)


def load_cddl(text: str, where: object) -> Grammar:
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
        return [_cddl_objection(each) for each in _causes(validator.validate(document).diagnostics, document)]

    forms = _forms(re.sub(r";.*", "", text), r'\b{}"? *(\^? *=>|:)')
    return Grammar("cddl", "the CDDL", forms, objections, lambda value: closed.validate(value).valid, stops_early=True)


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
        best = max(causes, key=lambda cause: (len(cause.path), _missing(cause) not in lacking))
        yield best if len(best.path) > len(diagnostic.path) or _missing(best) else diagnostic


def _missing(diagnostic: Any) -> str | None:
    return diagnostic.schema_path[-1] if diagnostic.category == "missing" and diagnostic.schema_path else None


def _cddl_objection(diagnostic: Any) -> Objection:
    # Blame the whole object when none of its variants fits. The validator would blame the `type` of the first.
    if diagnostic.path[-1:] == ("type",) and str(diagnostic.expected).startswith('"'):
        return Objection(pointers.join(diagnostic.path[:-1]), diagnostic.rule, f"no variant of {diagnostic.rule} fits")
    missing = _missing(diagnostic)
    pointer = pointers.join([*diagnostic.path, *([missing] if missing else [])])
    return Objection(pointer, f"{diagnostic.rule} {diagnostic.category}", shorten(diagnostic.message, _MESSAGE))


def _forms(text: str, pattern: str) -> frozenset[str]:
    return frozenset(
        {"unsigned"} | {form for form, name in _FORM_MEMBERS.items() if re.search(pattern.format(name), text)}
    )


def section_of(draft: Draft, form: str, pointer: str) -> str:
    """The section of the parameter at the pointer, or that of the form where the document is a protected one."""
    if form == "unsigned":
        return draft.locate(pointer).section
    return draft.rules["jws.compact" if form == "signed" else "jwe.compact"].section


LOADERS: dict[str, Callable[[str, object], Grammar]] = {"schema": load_schema, "cddl": load_cddl}
