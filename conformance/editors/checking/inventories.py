"""The prose's parameters against those of the IANA tables, the schema and the CDDL: what is missing where."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from conformance.drafts.draft import Draft
from conformance.drafts.model import Parameter, Presence, Severity, by_json_type
from conformance.drafts.notation import parse_type
from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.checking.grammars import Grammar
from conformance.editors.checking.members import Members
from conformance.editors.checking.placing import slots_of
from conformance.editors.reading.manuscript import Manuscript, Position, PrintedTable
from conformance.editors.reading.parameters import ParameterLine, object_named, object_of
from conformance.util.errors import SetupError

# The heading of a registry of values, such as "Dialog Type Name": an object, and one of its parameters.
_VALUE_REGISTRY = re.compile(r"(\w+) (\w+) Name")


def compare_registries(manuscript: Manuscript, lines: Sequence[ParameterLine], draft: Draft) -> Iterator[PlacedFinding]:
    """An object for which the draft has no table is only noted, as it may be meant to have no registry."""
    registries: Members = {}
    for table in manuscript.tables:
        heading = table.rows[0].cells[0]
        if not any("IANA" in title for title in manuscript.titles_around(table.section)):
            continue
        if heading.lower() == "parameter name":
            registries.setdefault(object_of(manuscript, table.section, draft), {}).update(_entries(table))
        elif line := _registered_by(heading, lines, draft):
            listed = {line.id: dict.fromkeys(line.values, line.position)}
            yield from _compare("iana", "the IANA tables", "error", listed, {line.id: _entries(table)})
    prose = _by_owner(lines)
    yield from _compare("iana", "the IANA tables", "error", prose, registries)
    for owner in (each for each in prose if registries and each in draft.objects and each not in registries):
        position = next(iter(prose[owner].values()))
        yield occurrence("iana.none", "note", "no IANA table is for", position, "", owner, names=(owner,))


def compare_grammar(grammar: Grammar, lines: Sequence[ParameterLine], draft: Draft) -> Iterator[PlacedFinding]:
    prose, members = _by_owner(lines), dict(grammar.members)
    # The protected forms are alternatives at the top, so their members are among those of the vCon.
    of_forms = {*prose.get("signed", ()), *prose.get("encrypted", ())} - prose.get("vcon", {}).keys()
    members["vcon"] = {name: at for name, at in members.get("vcon", {}).items() if name not in of_forms}
    # A whole grammar lacks the objects that it does not describe, but a supplement's core may have them.
    members = {owner: {} for owner in prose if owner in draft.objects} | members
    return _compare(grammar.name, grammar.title, "warning", prose, members)


def compare_model(lines: Sequence[ParameterLine], draft: Draft) -> Iterator[PlacedFinding]:
    """Where a line and the model differ. Core's other sections or our rulings can qualify a line, so that is a note."""
    slots = [slot for slot in slots_of(draft) if slot.owners[0].name in draft.core.objects]
    for line in (each for each in lines if each.owner in draft.core.objects):
        alike = (slot.parameters for slot in slots if slot.owners[0].name == line.owner)
        parameter = next((each[line.name] for each in alike if line.name in each), None)
        if difference := _difference(line, parameter, draft):
            severity: Severity = "warning" if draft.extension else "note"
            message = f"the suite takes these {difference}"
            yield occurrence("text.model", severity, message, line.position, difference, line.id, names=(line.id,))


def _difference(line: ParameterLine, parameter: Parameter | None, draft: Draft) -> str:
    if parameter is None:
        return "for unknown"
    if line.presence is Presence.OPTIONAL and parameter.presence is Presence.REQUIRED:
        return "as required, though they are marked optional"
    # Whether content needs its body or its URL is said once, for all objects.
    is_content = line.name in ("body", "encoding", "url", "content_hash")
    if line.presence is Presence.REQUIRED and parameter.presence is Presence.OPTIONAL and not is_content:
        return "as optional, though their lines do not say so"
    with suppress(SetupError):
        if by_json_type(parse_type(line.type, draft.core.objects)).keys() - by_json_type(parameter.kind).keys():
            return "to have another type"
    return ""


def _by_owner(lines: Sequence[ParameterLine]) -> Members:
    members: Members = {}
    for line in lines:
        members.setdefault(line.owner, {}).setdefault(line.name, line.position)
    return members


def _entries(table: PrintedTable) -> dict[str, Position]:
    """Text breaks a long name over lines, so spaces are dropped. A reserved name needs no definition."""
    rows = (row for row in table.rows[1:] if row.cells and not " ".join(row.cells[1:2]).lower().startswith("reserved"))
    return {row.cells[0].replace(" ", "").strip('"'): row.position for row in rows if row.cells[0]}


def _registered_by(heading: str, lines: Sequence[ParameterLine], draft: Draft) -> ParameterLine | None:
    """The parameter whose values a table with this heading registers. The object's name can be a loose one."""
    if not (words := _VALUE_REGISTRY.fullmatch(heading)):
        return None
    alike = [line for line in lines if line.values and line.name == words[2].lower()]
    own = [line for line in alike if line.owner == object_named(words[1], draft)]
    return next(iter(own or (alike if len(alike) == 1 else ())), None)


def _compare(name: str, title: str, severity: Severity, prose: Members, other: Members) -> Iterator[PlacedFinding]:
    """Compares the objects that both have."""
    for owner in (each for each in prose if each in other):
        for kind, message, names in (
            ("missing", f"in the prose, but not in {title}", _without(prose[owner], other[owner])),
            ("extra", f"in {title}, but not in the prose", _without(other[owner], prose[owner])),
        ):
            for each, position in names.items():
                path = f"{owner}.{each}"
                yield occurrence(f"{name}.{kind}", severity, message, position, "", path, names=(path,))


def _without(names: Mapping[str, Position], others: Mapping[str, Position]) -> dict[str, Position]:
    return {name: position for name, position in names.items() if name not in others}
