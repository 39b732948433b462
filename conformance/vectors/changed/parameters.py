"""The vectors of a changed parameter, of a new label, and of an object that may now be empty or no longer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from conformance.documents.opaque import ABSENT
from conformance.documents.renaming import real_place
from conformance.documents.walking import put
from conformance.drafts.changes import AddParameter, AddValue, Delta, RemoveValue, RenameParameter, SetPresence
from conformance.drafts.former import STALE
from conformance.drafts.model import Choice, Kind, ObjectType, Presence, Severity
from conformance.drafts.notation import shapes
from conformance.util import pointers
from conformance.util.text import quote
from conformance.vectors.carrying import NEEDED, WANTED
from conformance.vectors.changed.making import ChangeVector, StartingPoint, VectorMaker, vector_of
from conformance.vectors.manifest import ExpectedFinding
from conformance.vectors.samples import Sample, Sampler, nested

# How many of the base's vectors are tried in search of one in which no edit is vetoed.
_ATTEMPTS = 30
_MILD: dict[Presence, Severity] = {
    Presence.RECOMMENDED: "warning",
    Presence.DISCOURAGED: "warning",
    Presence.MEANINGLESS: "note",
}


class _Edit(NamedTuple):
    name: str
    summary: str
    # The members to set, by their former names. ABSENT takes one out.
    members: Mapping[str, Any]
    # With real ids, and pointers that start at the object.
    broken: Sequence[ExpectedFinding] = ()


def of_label(maker: VectorMaker) -> list[ChangeVector]:
    draft = maker.draft
    label, former = draft.root.parameters["vcon"], draft.revision.described.syntax
    edits = [_Edit("plainest", "The plainest vCon", {"vcon": draft.syntax})]
    if former != draft.syntax:
        broken = ExpectedFinding("vcon.vcon.enum", maker.severity_in_base("vcon.vcon.enum", "error"), "/vcon")
        edits.append(_Edit("former-label", f"The label {former}", {"vcon": former}, [broken]))
    presence = label.presence_for(None)
    if presence in NEEDED:
        edits.append(_Edit("no-label", "No label", {"vcon": ABSENT}, _lacking("vcon.vcon", presence)))
    elif presence not in WANTED:
        labelled = _Edit("label", "A label", {"vcon": draft.syntax}, [_against("vcon.vcon", presence)])
        edits = [edits[0]._replace(members={"vcon": ABSENT}), labelled]
    return _best(maker, "change", "vcon.vcon", label.section, maker.starts("vcon", [None]), lambda _: edits)


def of_emptiness(maker: VectorMaker, owner: ObjectType) -> list[ChangeVector]:
    # An empty dialog or event is a placeholder, of which nothing is recommended.
    demands = () if owner.may_be_empty else (Presence.REQUIRED,) if owner.variants else NEEDED
    presences = {f"{owner.name}.{name}": each.presence_for(None) for name, each in owner.parameters.items()}
    broken = [each for name, presence in presences.items() if presence in demands for each in _lacking(name, presence)]

    def edits(start: StartingPoint) -> Iterator[_Edit]:
        yield _Edit("filled", f"A {owner.name}", {})
        yield _Edit("empty", f"An empty {owner.name}", dict.fromkeys(start.holder, ABSENT), broken)

    starts = (each for each in maker.starts(owner.name, [None, *owner.variants]) if each.holder)
    return _best(maker, f"change.{owner.name}", owner.name, owner.section, starts, edits)


def of_parameter(maker: VectorMaker, owner: ObjectType, name: str, changes: list[Delta]) -> Iterator[ChangeVector]:
    """`changes` are all that were made to the parameter, which now has this name or is gone."""
    subject = f"{owner.name}.{name}"
    if not (parameter := owner.parameters.get(name)):
        yield from _of_removal(maker, owner, name)
        return
    # Each presence is shown on one of the types that have it.
    named = [variant for each in changes if isinstance(each, AddParameter | SetPresence) for variant in each.on]
    by_presence: dict[Presence, list[str | None]] = {}
    for variant in owner.variants or (None,):
        by_presence.setdefault(parameter.presence_for(variant), []).append(variant)
    for presence, variants in by_presence.items():
        variants = [each for each in variants if each in named] or variants
        prefix = f"change.{subject}" + f".{presence}" * (len(by_presence) > 1)
        # A vector that has the parameter already comes first, as it has all that goes with that.
        starts = chain(
            maker.starts(owner.name, variants, parameter.known_as or name), maker.starts(owner.name, variants)
        )
        yield from _best(
            maker, prefix, subject, parameter.section, starts, lambda at: _edits(maker, owner, name, changes, at)
        )


def _of_removal(maker: VectorMaker, owner: ObjectType, name: str) -> list[ChangeVector]:
    subject = f"{owner.name}.{name}"
    unknown = ExpectedFinding("parameter.unknown", maker.severity_in_base("parameter.unknown", "warning"), f"/{name}")

    def edits(start: StartingPoint) -> Iterator[_Edit]:
        yield _Edit("absent", f"Without {subject}", {})
        yield _Edit("present", f"With {subject}", {STALE + name: maker.original(start, name)}, [unknown])

    starts = maker.starts(owner.name, [None, *owner.variants], name)
    return _best(maker, f"change.{subject}", subject, owner.section, starts, edits)


def _edits(
    maker: VectorMaker, owner: ObjectType, name: str, changes: list[Delta], start: StartingPoint
) -> Iterator[_Edit]:
    subject, holder, key = f"{owner.name}.{name}", start.holder, owner.parameters[name].known_as or name
    known, sampler = maker.known.objects[owner.name].parameters[key], Sampler(maker.known.objects, start.document)
    presence, right = known.presence_for(owner.variant_of(holder)), list(sampler.right(known.kind))
    if not right and key not in holder:
        return
    value, lacking = holder[key] if key in holder else right[0].value, _lacking(subject, presence)
    present, absent = (
        _Edit("present", f"With {subject}", {key: value}),
        _Edit("absent", f"Without {subject}", {key: ABSENT}, lacking),
    )
    if presence not in WANTED:
        yield from (absent, present._replace(broken=[_against(subject, presence)]))
        return
    yield present
    # Taking the parameter out can leave a placeholder: `{}`, or for a recommended one an object with only its type.
    if not lacking or holder.keys() - {key, *["type"] * (presence is Presence.RECOMMENDED)}:
        yield absent
    for former in (each.parameter.partition(".")[2] for each in changes if isinstance(each, RenameParameter)):
        if former not in owner.parameters:
            broken = [*lacking, ExpectedFinding("parameter.legacy", "warning", f"/{former}")]
            yield _Edit(f"as-{former}", f"{subject} as {former}", {key: ABSENT, STALE + former: value}, broken)
    others = [each for each in right if len(right) > 1 and each.value != value]
    for sample in (*others, *sampler.wrong(known.kind), *_listed(known.kind, changes)):
        rule = subject + sample.rule if sample.rule.startswith(".") else sample.rule
        finding = ExpectedFinding(rule, _severity_of(maker, known.kind, sample), f"/{name}{'/0' * sample.depth}")
        summary = f"{subject} is {'an object' if isinstance(sample.value, dict) else quote(sample.value)}"
        yield _Edit(sample.name, summary, {key: sample.value}, [finding] if rule else [])


def _against(subject: str, presence: Presence) -> ExpectedFinding:
    """The finding on a parameter that is there, or is not, against its presence."""
    return ExpectedFinding(f"{subject}.{presence}", _MILD.get(presence, "error"), f"/{subject.partition('.')[2]}")


def _lacking(subject: str, presence: Presence) -> list[ExpectedFinding]:
    return [_against(subject, presence)] if presence in NEEDED else []


def _listed(kind: Kind, changes: list[Delta]) -> Iterator[Sample]:
    """A sample of each value that a change adds to the list or takes off it."""
    values = dict.fromkeys(each.value for each in changes if isinstance(each, AddValue | RemoveValue))
    for depth, leaf in [(depth, leaf) for depth, leaf in shapes(kind) if isinstance(leaf, Choice)][:1]:
        for number, value in enumerate(values, 1):
            yield Sample(f"value-{number}", nested(value, depth), "" if value in leaf.values else ".enum", depth)


def _severity_of(maker: VectorMaker, kind: Kind, sample: Sample) -> Severity:
    if sample.rule == ".enum":
        return "error" if all(leaf.closed for _, leaf in shapes(kind) if isinstance(leaf, Choice)) else "warning"
    return "error" if sample.rule[:1] in ("", ".") else maker.severity_in_base(sample.rule, "error")


def _best(
    maker: VectorMaker,
    prefix: str,
    subject: str,
    section: str,
    starts: Iterable[StartingPoint],
    edits_of: Callable[[StartingPoint], Iterable[_Edit]],
) -> list[ChangeVector]:
    """The vectors from the start at which fewest edits are vetoed. The first is clearly valid, and the others' twin."""
    best: list[ChangeVector] = []
    for start in islice(starts, _ATTEMPTS):
        edits, made = list(edits_of(start)), list[ChangeVector]()
        at = real_place(maker.draft, pointers.join(start.steps))[0]
        for edit in edits:
            holder = {name: each for name, each in {**start.holder, **edit.members}.items() if each is not ABSENT}
            data, findings = maker.as_bytes(put(start.document, start.steps, holder)), maker.reweighed(edit.broken, at)
            if not maker.is_vetoed(data, findings, subject):
                pointer = findings[0].pointer if findings else "/".join((at, *subject.split(".")[1:]))
                name, twin = f"{prefix}.{edit.name}".lower(), made[0].vector.id if made else None
                made.append(
                    ChangeVector(vector_of(name, edit.summary, section, pointer, twin, findings), data, start.origin)
                )
            elif not made:
                break
        best = max(best, made, key=len)
        # A start that leaves no room for an edit, such as taking out its only member, is not the last to be tried.
        if len(made) == len(edits) and any(edit.name in ("absent", "empty", "plainest") for edit in edits):
            break
    return best
