"""Reading an extension that is a data file. docs/extensions.md describes the keys."""

import os
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec

from conformance.drafts import get_revision
from conformance.drafts.draft import Draft
from conformance.drafts.extension import Extension, Site
from conformance.drafts.model import JsonObject, Severity
from conformance.drafts.registry import all_revisions, description, revision_names
from conformance.drafts.revision import Revision
from conformance.extensions.schemas.names import SiteSource, name_of
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.lazy import LazyMapping
from conformance.util.text import did_you_mean, printable, quote
from conformance.util.toml import check_key, check_version, parse_toml, wrong_values

if TYPE_CHECKING:
    from conformance.extensions.schemas.joining import Described

T = TypeVar("T", bound=msgspec.Struct)
FORMAT_VERSION = 1
# For each object that can hold data, the array that it is in and the parameters that can mark it.
_PLACES: dict[str, tuple[str, tuple[str, ...]]] = {
    "vcon": ("", ()),
    "party": ("parties", ()),
    "dialog": ("dialog", ("type",)),
    "attachment": ("attachments", ("purpose", "type")),
    "analysis": ("analysis", ("type",)),
    "session": ("sessions", ()),
    "event": ("events", ("type",)),
}
_SEVERITY = '"error" for a MUST, "warning" for a SHOULD or "note"'
# What each key takes, where that is not a string.
_TAKES = {
    **dict.fromkeys(("purpose", "type"), "a string, or a list of strings"),
    **dict.fromkeys(("inline", "in_string", "needs_token"), "true or false"),
    "format_version": "the number 1",
    "data": "tables, each headed [[data]]",
    "in_critical": '"error" for a MUST NOT, or "warning" for a SHOULD NOT',
    "sections": 'a table of titles, such as "4.1" = "token"',
    "milder": f"a table that gives patterns of rules, in quotes, {_SEVERITY}",
}


class DataEntry(msgspec.Struct, frozen=True):
    """One [[data]] of the file."""

    on: str
    purpose: str | tuple[str, ...] = ()
    type: str | tuple[str, ...] = ()
    parameters: str = ""
    body: str = ""
    section: str = ""
    inline: bool = True
    in_string: bool = False
    needs_token: bool = False


class ExtensionFile(msgspec.Struct, frozen=True):
    format_version: Literal[1]
    name: str
    token: str
    base: str
    data: tuple[dict[str, Any], ...]
    prefix: str = ""
    url: str = ""
    section: str = "1"
    in_critical: Literal["error", "warning"] | None = None
    vectors: str = ""
    sections: dict[str, str] = {}
    milder: dict[str, Severity] = {}


def read_extension(path: str | os.PathLike[str]) -> Draft:
    """The extension that a file describes. Raises SetupError for any mistake in it or in its schemas."""
    data = stored.read_bytes(path := Path(path))
    try:
        check_version(table := parse_toml(data, "an extension's file"), FORMAT_VERSION)
        file = _record(table, ExtensionFile)
        if mistake := next(_mistakes(file, path.parent), None):
            raise SetupError(mistake)
        draft = draft_of(file, path.parent)
        # Asking for the rules reads every schema.
        len(draft.rules)
    except SetupError as error:
        raise type(error)(printable(f"{path}: {error}")) from None
    return draft


def _mistakes(file: ExtensionFile, folder: Path) -> Iterator[str]:
    for key, value in (("name", file.name.lower()), ("prefix", _prefix_of(file))):
        if not re.fullmatch(r"[a-z0-9](?:[a-z0-9_-]{0,78}[a-z0-9])?", value):
            yield f'{quote(value)} is no {key}; use small letters, digits, "-" and "_"'
    if file.name.lower() in revision_names():
        yield f"{file.name} is the name of a revision of core"
    if not re.fullmatch(r"[!-~]{1,100}", file.token):
        yield f"{quote(file.token)} is no token; write one word of ASCII"
    if file.url and not re.fullmatch(r"https?://[!-~]+", file.url):
        yield "url takes the address of the draft, which starts with https://"
    if file.vectors and not (folder / file.vectors).is_dir():
        yield f"vectors names no folder: there is no {folder / file.vectors}"
    if not file.data:
        yield "it has no data; add a table headed [[data]]"
    for number, table in enumerate(file.data, 1):
        try:
            _record(table, DataEntry)
        except SetupError as error:
            yield f"data {number}: {error}"


def _prefix_of(file: ExtensionFile) -> str:
    start, _, number = file.name.lower().rpartition("-")
    return file.prefix or (start if start and number.isdecimal() else file.name.lower())


def draft_of(file: ExtensionFile, folder: Path) -> Draft:
    """Its schemas and its base are read only when they are needed, which for most documents is never."""
    name, prefix, revision = file.name.lower(), _prefix_of(file), _base_of(file)
    sources = _sources(file, revision, prefix)

    @cache
    def described() -> "Described":
        from conformance.extensions.schemas.joining import describe

        return describe(extension, description(revision), folder, sources, file.sections, file.milder, file.in_critical)

    extension = Extension(
        prefix,
        file.token,
        file.section,
        tuple(sources),
        frozenset(f"{site.body}.serialised" for site in sources if site.body),
        vectors=folder / file.vectors if file.vectors else None,
        schemas=LazyMapping(lambda: described().schemas),
    )
    outline, objects = LazyMapping(lambda: described().outline), LazyMapping(lambda: described().objects)
    rules = LazyMapping(lambda: described().rules)
    return Draft(name, revision, file.url, outline, objects, rules, (), extension, partial(description, revision))


def _record(table: dict[str, Any], record: type[T]) -> T:
    for key in table:
        check_key(key, record.__struct_fields__)
    try:
        return msgspec.convert(table, record)
    except msgspec.ValidationError:
        raise SetupError(next(wrong_values(record, table, _TAKES))) from None


def _base_of(file: ExtensionFile) -> Revision:
    default = get_revision().revision
    revisions = {each.name: each for each in all_revisions() if not each.is_older_than(default)}
    if file.base.lower() not in revisions:
        raise SetupError(f"base takes the revision of core that it extends: {', '.join(revisions)}")
    return revisions[file.base.lower()]


def _sources(file: ExtensionFile, core: Revision, prefix: str) -> dict[Site, SiteSource]:
    sources: dict[Site, SiteSource] = {}
    for number, table in enumerate(file.data, 1):
        try:
            entry = DataEntry(**table)
            for site in _sites(entry, core, prefix):
                if any(_overlap(site, other) for other in sources):
                    raise SetupError("an earlier [[data]] describes the same elements")
                sources[site] = SiteSource(entry.parameters, entry.body, entry.section or file.section)
        except SetupError as error:
            raise SetupError(f"data {number}: {error}") from None
    return sources


def _overlap(one: Site, other: Site) -> bool:
    if one.array != other.array or not one.marker or not other.marker:
        return one == other
    return one.marker[0] == other.marker[0] and not set(one.marker[1]).isdisjoint(other.marker[1])


def _sites(entry: DataEntry, core: Revision, prefix: str) -> Iterator[Site]:
    """An attachment can have two markers, as `purpose` was once called `type`. Each makes a site."""
    on, places = (
        entry.on.lower(),
        [name for name in _PLACES if core.traits.has_sessions or name not in ("session", "event")],
    )
    if on not in places:
        hint = f"; {core.name} has no such object" if on in _PLACES else did_you_mean(on, places)
        raise SetupError(f"on takes one of {', '.join(places)}, and not {quote(entry.on)}{hint}")
    array, allowed = _PLACES[on]
    given = (("purpose", entry.purpose), ("type", entry.type))
    markers = {key: (values,) if isinstance(values, str) else tuple(values) for key, values in given if values}
    for key in markers.keys() - allowed:
        raise SetupError(f"{key} does not mark any {on}" + (f"; write {allowed[0]}" if allowed else ""))
    if not entry.parameters and not entry.body:
        raise SetupError("it has no schema; give parameters or body the name of a file")
    if entry.body and not markers:
        way = f"say which have it with {allowed[0]}" if allowed else "use parameters"
        raise SetupError(f"not every {on} has the extension's body; {way}")
    for key, values in markers.items() or [("", ())]:
        yield Site(
            array,
            _named(prefix, entry.parameters, on),
            (key, values) if key else None,
            _named(prefix, entry.body, "body") if entry.body else None,
            inline_json=entry.inline,
            when=_has_no_purpose if key == "type" and "purpose" in markers else None,
            in_string=entry.in_string,
            needs_token=entry.needs_token,
        )


def _has_no_purpose(attachment: JsonObject) -> bool:
    return "purpose" not in attachment


def _named(prefix: str, reference: str, otherwise: str) -> str:
    """The name of the object that a schema describes. A file that is named for the extension says nothing more."""
    name = name_of(reference)
    return f"{prefix}.{otherwise if not reference or name == prefix else name}"
