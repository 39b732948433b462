"""The grammars of a draft: the user's files, which have to be usable, or else those that it prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from conformance.drafts.draft import Draft
from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.checking.grammars import Grammar, SchemaPart, load_cddl, load_schema, read_schema
from conformance.editors.checking.listings import Listing
from conformance.editors.checking.placing import find_slot, slots_of
from conformance.editors.reading.manuscript import Line, Position, lines_of, read_text
from conformance.editors.reading.printed import unfold
from conformance.util.errors import SetupError


def choose_grammars(
    listings: Sequence[Listing],
    files: Mapping[str, Path | None],
    draft: Draft,
    is_core: bool,
    found: list[PlacedFinding],
) -> list[Grammar]:
    """`files` are by the grammar's name. A printed grammar that cannot be used is added to `found`."""

    def pass_over(listing: Listing, reason: object) -> None:
        message = f"not checked: {reason}"
        found.append(occurrence(f"{listing.kind}.unread", "warning", message, listing.position, listing.title))

    grammars, core, root = list[Grammar](), None, slots_of(draft)[0]
    if file := files["core-schema"]:
        if is_core:
            raise SetupError("--core-schema is for the draft of an extension; give core's own schema with --schema")
        core = (part := read_schema(_lines_in(file), root)).schema
        grammars.append(load_schema([part], str(file), draft)._replace(name="core-schema", title="core's schema"))

    parts, places = list[SchemaPart](), list[str]()
    for number, listing in enumerate(each for each in listings if each.kind == "schema"):
        try:
            if is_core and number:
                raise SetupError(f"{listing.place}: only the draft's first schema is used")
            if not files["schema"]:
                load_schema([part := _placed(listing, draft, is_core)], listing.place, draft, core)
                parts.append(part)
                places.append(listing.section)
        except SetupError as error:
            pass_over(listing, error)
    if file := files["schema"]:
        parts, places = [read_schema(_lines_in(file), root)], [str(file)]
    grammars += [load_schema(parts, ", ".join(dict.fromkeys(places)), draft, core)] if parts else []

    printed = [each for each in listings if each.kind == "cddl"]
    if file := files["cddl"]:
        grammars.append(load_cddl(unfold(_lines_in(file)), str(file), draft))
    elif printed:
        try:
            if not is_core:
                raise SetupError("an extension's CDDL is used only if --cddl gives one for a whole vCon")
            grammars.append(load_cddl([line for each in printed for line in each.lines], printed[0].place, draft))
        except SetupError as error:
            pass_over(printed[0], error)
    return grammars


def _lines_in(file: Path) -> list[Line]:
    return lines_of(read_text(file), Position(str(file), 1))


def _placed(listing: Listing, draft: Draft, is_core: bool) -> SchemaPart:
    """An extension can print a schema for each object. Its properties and the words around it tell which."""
    part = read_schema(listing.lines, slots_of(draft)[0])
    names = part.schema.get("properties")
    if is_core or type(names) is not dict or names.keys() <= draft.root.parameters.keys():
        return part
    slot = find_slot(names, draft, listing.words, only_names=True)
    if isinstance(slot, str):
        raise SetupError(f"what the schema in {listing.place} describes is not clear: {slot}")
    return part._replace(slot=slot)
