"""Where a schema or a CDDL is looser or stricter than the prose, as the golden vectors show."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from conformance.documents.forms.layers import form_of
from conformance.drafts.derived_rules import derive_rules
from conformance.drafts.draft import Draft
from conformance.drafts.model import Presence, Severity
from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.checking.grammars import Grammar, Objection, place_in, section_at
from conformance.editors.schema.builder import build_schema
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.util.text import counted
from conformance.validator.document import Validator
from conformance.vectors.changed.making import VectorMaker
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

_OWN_RULES = {"signed": "jws.", "encrypted": "jwe."}
# No grammar is asked about these rules, because it takes decoding or a key to see that one is broken.
_OPAQUE_RULES = (
    *("jws.signature.invalid", "jws.payload.form", "jws.protected.", "jws.x5c.order", "jws.unsupported"),
    *("jwe.tag.invalid", "jwe.plaintext.", "jwe.protected.", "jws.header.conflict", "jws.key.size", "jwe.key.size"),
)
_FAMILIES = {
    "forbidden": "a parameter on a type that must not have it",
    "required": "the lack of a parameter that is needed in some cases",
    "syntax": "a string of the wrong form",
}
_OF_STRINGS = ("date.", "hash.", "url.", "content.body.")
_OTHERS = "parameters that do not go together"
_CAVEATS = {
    "schema": ", unless the validator checks `format`",
    "cddl": " through its wildcard, unless the validator takes a cut to prevent that",
}


class _VectorTrial(NamedTuple):
    vector: Vector
    data: bytes
    document: Any
    objections: list[Objection]


def try_grammar(grammar: Grammar, draft: Draft) -> tuple[int, list[PlacedFinding]]:
    """How many vectors could be put to the grammar, and what they showed."""
    smallest_first = sorted(_trials(grammar, draft), key=lambda trial: (len(trial.data), trial.vector.id))
    trials = {trial.vector.id: trial for trial in smallest_first}
    found = [*_stricter(grammar, draft, trials), *_formats(grammar, draft, trials), *_looser(grammar, draft, trials)]
    if not draft.extension and (uncovered := [form for form in _OWN_RULES if form not in grammar.forms]):
        message = f"{grammar.title} does not describe the {' or the '.join(uncovered)} form"
        found.append(occurrence(f"{grammar.name}.forms", "note", message, grammar.position, ""))
    return len(trials), found


def _vectors_of(draft: Draft) -> Iterator[tuple[Vector, Callable[[Vector], bytes | None]]]:
    """Each vector with a way to its bytes. An edit has its own, and those of its base that can keep their result."""
    own = golden_set(draft.name)
    yield from ((vector, lambda each: own.data[each.id]) for vector in own.vectors.values())
    if draft.extension or not draft.revision.is_proposed:
        return
    base = golden_set(draft.revision.described.name)
    before, after = Validator(base.draft, advises=False), Validator(draft, advises=False)
    maker = VectorMaker(draft, base.vectors, base.data, {})

    def result(validator: Validator, data: bytes) -> list[tuple[str, Severity]]:
        # A grammar sees nothing inside a payload.
        return [(each.rule, each.severity) for each in validator.validate(data).findings if not each.within]

    def versions(vector: Vector) -> Iterator[bytes]:
        """The vector with the new label, and then also with the new names and with what has become mandatory."""
        yield base.data[vector.id].replace(f'"{base.draft.syntax}"'.encode(), f'"{draft.syntax}"'.encode())
        if carried := maker.carried(vector.id):
            yield maker.as_bytes(carried)

    def unless_flipped(vector: Vector) -> bytes | None:
        expected = result(before, base.data[vector.id])
        return next((data for data in versions(vector) if result(after, data) == expected), None)

    yield from ((vector, unless_flipped) for vector in base.vectors.values())


def _trials(grammar: Grammar, draft: Draft) -> Iterator[_VectorTrial]:
    """The vectors whose verdict is beyond dispute and follows from the JSON alone."""
    for vector, read in _vectors_of(draft):
        if vector.valid is None or vector.expect == "contested" or "validate" not in vector.operations:
            continue
        if vector.prior or vector.with_content or not grammar.forms.issuperset(vector.forms):
            continue
        if (data := read(vector)) is None:
            continue
        document = parse_plain(data)
        form, rule = form_of(document), vector.rule or ""
        is_opaque = not rule.startswith(_OWN_RULES.get(form, "")) or rule.startswith(_OPAQUE_RULES)
        if document is not None and form in grammar.forms and (vector.valid or not is_opaque):
            yield _VectorTrial(vector, data, document, grammar.objections(document))


def _stricter(grammar: Grammar, draft: Draft, trials: dict[str, _VectorTrial]) -> Iterator[PlacedFinding]:
    """Find the valid vectors that the grammar refuses. Only a plain one makes an error."""
    # An extension's errors are excused where its token is missing, which is nothing that its grammar has to do.
    errors = {rule.id for rule in draft.rules.values() if rule.severity == "error"} if draft.extension else ()
    valid = (trial for trial in trials.values() if trial.vector.valid and trial.vector.rule not in errors)
    refused = [(trial, each) for trial in valid for each in trial.objections]
    plain = {_cause(trial, objection, draft) for trial, objection in refused if _is_plain(trial, draft)}
    causes = defaultdict[str, list[tuple[_VectorTrial, Objection]]](list)
    for trial, objection in refused:
        if (cause := _cause(trial, objection, draft)) not in plain:
            causes[trial.vector.rule or cause].append((trial, objection))
        elif _is_plain(trial, draft):
            causes[cause].append((trial, objection))
    for cause, cases in causes.items():
        what = "the prose allows" if cause in plain else "the suite tolerates"
        message = f"{grammar.title} refuses what {what}"
        yield _refusal(f"{grammar.name}.stricter", "error" if cause in plain else "note", message, cause, cases, draft)


def _formats(grammar: Grammar, draft: Draft, trials: dict[str, _VectorTrial]) -> Iterator[PlacedFinding]:
    """Find the valid vectors that only a `format` refuses, unless the value has a warning of its own."""
    causes = defaultdict[str, list[tuple[_VectorTrial, Objection]]](list)
    for trial in (each for each in trials.values() if each.vector.valid and each.vector.expect == "accept"):
        for objection in grammar.format_objections(trial.document):
            if not any(pointers.contains(objection.pointer, each.pointer) for each in trial.vector.findings):
                causes[_cause(trial, objection, draft)].append((trial, objection))
    for cause, cases in causes.items():
        message = "a `format` is stricter than the prose"
        yield _refusal("schema.format", "warning", message, cause, cases, draft)


def _refusal(
    kind: str, severity: Severity, message: str, cause: str, cases: list[tuple[_VectorTrial, Objection]], draft: Draft
) -> PlacedFinding:
    trial, objection = cases[0]
    rule, place = trial.vector.rule or "", section_at(draft, trial.document, objection.pointer)
    return occurrence(
        kind,
        severity,
        f"{message}: {objection.message}",
        objection.position,
        cause,
        rule=rule,
        pointer=objection.pointer,
        vectors=tuple(dict.fromkeys(each.vector.id for each, _ in cases)),
        excerpt=excerpt(trial.data, objection.pointer),
        **({"draft": draft.name, "section": draft.rules[rule].section} if rule in draft.rules else place),
    )


def _is_plain(trial: _VectorTrial, draft: Draft) -> bool:
    """Whether it is clearly valid and has no warning. One of core's also has to do without extensions."""
    is_in_scope = draft.extension or not trial.document.get("extensions")
    return trial.vector.expect == "accept" and not trial.vector.findings and bool(is_in_scope)


def _cause(trial: _VectorTrial, objection: Objection, draft: Draft) -> str:
    _, place = place_in(draft, trial.document, objection.pointer)
    return f"{place.owner.name}.{place.parameter.name if place.parameter else '*'} {objection.constraint}"


def _looser(grammar: Grammar, draft: Draft, trials: dict[str, _VectorTrial]) -> Iterator[PlacedFinding]:
    """Find the invalid vectors that the grammar accepts, and count the rules with a warning that it does not see."""
    missed = defaultdict[tuple[str, str], list[_VectorTrial]](list)
    advised, enforced, beyond = set[str](), set[str](), set[str]()
    is_expressible = _expressible(grammar, draft)
    for trial in trials.values():
        if (rule := trial.vector.rule or "") not in draft.rules:
            continue
        is_caught = _is_caught(trial, trials.get(trial.vector.twin or ""), grammar)
        if trial.vector.valid and draft.rules[rule].severity == "warning":
            (enforced if is_caught else advised).add(rule)
        elif trial.vector.valid or is_caught:
            continue
        elif is_expressible(trial):
            # A forbidden parameter passes in any validator: its variant does not name it, so it meets no cut.
            is_certain = rule.endswith(".forbidden") or grammar.passes_strictly(trial.document)
            missed["looser" if is_certain else "depends", rule].append(trial)
        else:
            beyond.add(rule)

    for (kind, rule), cases in missed.items():
        vector, family = cases[0].vector, "" if kind == "depends" else _family(rule, draft)
        pointer = vector.findings[0].pointer
        owner, _, name = rule.rpartition(".")[0].rpartition(".")
        if kind == "depends":
            message = f"{grammar.title} accepts what the prose forbids{_CAVEATS[grammar.name]}"
        else:
            message = f"{grammar.title} accepts {family or f'what the prose forbids: {vector.summary}'}"
        is_folded = bool(family) or kind == "depends"
        yield occurrence(
            f"{grammar.name}.{kind}",
            "warning" if kind == "looser" else "note",
            message,
            grammar.position if is_folded else grammar.members.get(owner, {}).get(name, grammar.position),
            family if is_folded else rule,
            rule,
            draft=draft.name,
            section=draft.rules[rule].section,
            rule=rule,
            pointer=pointer,
            names=(rule,) * is_folded,
            vectors=tuple(each.vector.id for each in cases),
            excerpt=excerpt(cases[0].data, pointer),
        )
    if unseen := advised - enforced:
        rules = counted(len(advised | enforced), "rule")
        message = f"{grammar.title} sees no breach of {len(unseen)} of the {rules} that are SHOULDs or other warnings"
        yield occurrence(f"{grammar.name}.should", "note", message, grammar.position, "")
    if not draft.extension and (beyond := beyond - {rule for _, rule in missed}):
        message = (
            f"{counted(len(beyond), 'rule')} that {grammar.title} misses, such as {min(beyond)}, cannot be said in it"
        )
        yield occurrence(f"{grammar.name}.beyond", "note", message, grammar.position, "")


def _expressible(grammar: Grammar, draft: Draft) -> Callable[[_VectorTrial], bool]:
    """A test of whether a grammar could refuse a vector. For core it could if our own JSON Schema does."""
    if draft.extension:
        # A supplement answers only for the objects that it describes, and for what their parameters imply.
        implied = {rule.id for rule in derive_rules(draft.objects.values(), draft.traits)}
        return lambda trial: trial.vector.rule in implied and _is_described(trial, grammar)
    import jsonschema_rs

    ours = jsonschema_rs.validator_for(build_schema(draft).schema)
    return lambda trial: not ours.is_valid(trial.document)


def _is_described(trial: _VectorTrial, grammar: Grammar) -> bool:
    owner, _, check = (trial.vector.rule or "").rpartition(".")
    # A body that is a string of JSON is closed to a grammar.
    holder = pointers.resolve(trial.document, pointers.holder(trial.vector.findings[0].pointer))
    return (
        type(holder) in (dict, list)
        and check not in ("range", "target")
        and owner.rpartition(".")[0] in grammar.members
    )


def _family(rule: str, draft: Draft) -> str:
    """The words for the rules that are folded with this one. None are with a plain parameter's presence or type."""
    path, _, check = rule.rpartition(".")
    owner, _, name = path.rpartition(".")
    parameter = draft.objects[owner].parameters.get(name) if owner in draft.objects else None
    if parameter and (check in ("type", "enum") or (check == "required" and parameter.presence is Presence.REQUIRED)):
        return ""
    return _FAMILIES.get(check, _FAMILIES["syntax"] if rule.startswith(_OF_STRINGS) else _OTHERS)


def _is_caught(trial: _VectorTrial, twin: _VectorTrial | None, grammar: Grammar) -> bool:
    """Whether the grammar refuses the fault itself. An objection elsewhere that the twin shares does not count."""
    if twin is None or grammar.stops_early:
        return bool(trial.objections)
    fault = trial.vector.findings[0].pointer
    return any(
        each not in twin.objections or pointers.contains(each.pointer, fault) or pointers.contains(fault, each.pointer)
        for each in trial.objections
    )
