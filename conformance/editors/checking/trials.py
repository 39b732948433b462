"""Where a schema or a CDDL is looser or stricter than the prose, as the golden vectors show."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from conformance.documents.forms.layers import form_of
from conformance.drafts.draft import Draft
from conformance.editors.checking.findings import DraftFinding
from conformance.editors.checking.grammars import Grammar, Objection, section_of
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.util.text import counted
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

_OWN_RULES = {"signed": "jws.", "encrypted": "jwe."}
# No grammar is asked about these rules, because it takes decoding or a key to see that one is broken.
_OPAQUE_RULES = (
    *("jws.signature.invalid", "jws.payload.form", "jws.protected.", "jws.x5c.order", "jws.unsupported"),
    *("jwe.tag.invalid", "jwe.plaintext.", "jwe.protected.", "jws.header.conflict", "jws.key.size", "jwe.key.size"),
)
_CAVEATS = {
    "schema": ", unless the validator checks `format`",
    "cddl": " through its wildcard, unless the validator takes a cut to prevent that",
}


class _VectorTrial(NamedTuple):
    vector: Vector
    data: bytes
    document: Any
    objections: list[Objection]


def try_grammar(grammar: Grammar, draft: Draft) -> tuple[int, list[DraftFinding]]:
    """How many vectors could be put to the grammar, and what they showed."""
    smallest_first = sorted(_trials(grammar, draft), key=lambda trial: (len(trial.data), trial.vector.id))
    trials = {trial.vector.id: trial for trial in smallest_first}
    findings = [*_stricter(grammar, draft, trials), *_looser(grammar, draft, trials)]
    if uncovered := [form for form in _OWN_RULES if form not in grammar.forms]:
        message = f"{grammar.title} does not describe the {' or the '.join(uncovered)} form"
        findings.append(DraftFinding(kind=f"{grammar.name}.forms", severity="note", message=message))
    return len(trials), findings


def _trials(grammar: Grammar, draft: Draft) -> Iterator[_VectorTrial]:
    """The vectors whose verdict is beyond dispute and follows from the JSON alone."""
    golden = golden_set(draft.name)
    for vector in golden.vectors.values():
        if vector.valid is None or vector.expect == "contested" or "validate" not in vector.operations:
            continue
        if vector.prior or vector.with_content or not grammar.forms.issuperset(vector.forms):
            continue
        data = golden.data[vector.id]
        document = parse_plain(data)
        form, rule = form_of(document), vector.rule or ""
        is_opaque = not rule.startswith(_OWN_RULES.get(form, "")) or rule.startswith(_OPAQUE_RULES)
        if document is not None and form in grammar.forms and (vector.valid or not is_opaque):
            yield _VectorTrial(vector, data, document, grammar.objections(document))


def _stricter(grammar: Grammar, draft: Draft, trials: dict[str, _VectorTrial]) -> Iterator[DraftFinding]:
    """Find the valid vectors that the grammar refuses. Only one without a warning or an extension makes an error."""
    refused = [(trial, each) for trial in trials.values() if trial.vector.valid for each in trial.objections]
    plain = {_cause(objection, draft) for trial, objection in refused if _is_plain(trial)}
    causes = defaultdict[tuple[str, ...], list[tuple[_VectorTrial, Objection]]](list)
    for trial, objection in refused:
        if (cause := _cause(objection, draft)) not in plain:
            causes[(trial.vector.rule,) if trial.vector.rule else cause].append((trial, objection))
        elif _is_plain(trial):
            causes[cause].append((trial, objection))

    for key, cases in causes.items():
        trial, objection = cases[0]
        rule, pointer = trial.vector.rule or "", objection.pointer
        is_error = key in plain
        what = "the prose allows" if is_error else "the suite tolerates"
        yield DraftFinding(
            kind=f"{grammar.name}.stricter",
            severity="error" if is_error else "note",
            section=draft.rules[rule].section
            if rule in draft.rules
            else section_of(draft, form_of(trial.document), pointer),
            rule=rule,
            pointer=pointer,
            message=f"{grammar.title} refuses what {what}: {objection.message}",
            vectors=tuple(dict.fromkeys(each.vector.id for each, _ in cases)),
            excerpt=excerpt(trial.data, pointer),
        )


def _is_plain(trial: _VectorTrial) -> bool:
    return trial.vector.expect == "accept" and not trial.vector.findings and not trial.document.get("extensions")


def _cause(objection: Objection, draft: Draft) -> tuple[str, str]:
    return draft.locate(objection.pointer).section, objection.constraint


def _looser(grammar: Grammar, draft: Draft, trials: dict[str, _VectorTrial]) -> Iterator[DraftFinding]:
    """Find the invalid vectors that the grammar accepts, and count the rules with a warning that it does not see."""
    missed = defaultdict[tuple[str, str], list[_VectorTrial]](list)
    advised, enforced = set[str](), set[str]()
    for trial in trials.values():
        if not (rule := trial.vector.rule):
            continue
        twin = trials.get(trial.vector.twin or "")
        is_caught = _is_caught(trial, twin, grammar)
        if not trial.vector.valid and not is_caught:
            # A forbidden parameter passes in any validator: its variant does not name it, so it meets no cut.
            is_certain = rule.endswith(".forbidden") or grammar.passes_strictly(trial.document)
            missed["looser" if is_certain else "depends", rule].append(trial)
        elif trial.vector.valid and rule in draft.rules and draft.rules[rule].severity == "warning":
            (enforced if is_caught else advised).add(rule)

    for (kind, rule), cases in missed.items():
        vector = cases[0].vector
        caveat = _CAVEATS[grammar.name] if kind == "depends" else ""
        yield DraftFinding(
            kind=f"{grammar.name}.{kind}",
            severity="warning" if kind == "looser" else "note",
            section=draft.rules[rule].section,
            rule=rule,
            pointer=vector.findings[0].pointer,
            message=f"{grammar.title} accepts what the prose forbids{caveat}: {vector.summary}",
            vectors=tuple(each.vector.id for each in cases),
            excerpt=excerpt(cases[0].data, vector.findings[0].pointer),
        )
    if unseen := advised - enforced:
        rules = counted(len(advised | enforced), "rule")
        message = f"{grammar.title} sees no breach of {len(unseen)} of the {rules} that are SHOULDs or other warnings"
        yield DraftFinding(kind=f"{grammar.name}.should", severity="note", message=message)


def _is_caught(trial: _VectorTrial, twin: _VectorTrial | None, grammar: Grammar) -> bool:
    """Whether the grammar refuses the fault itself. An objection elsewhere that the twin shares does not count."""
    if twin is None or grammar.stops_early:
        return bool(trial.objections)
    fault = trial.vector.findings[0].pointer
    return any(
        each not in twin.objections or pointers.contains(each.pointer, fault) or pointers.contains(fault, each.pointer)
        for each in trial.objections
    )
