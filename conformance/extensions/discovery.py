"""Finding the extensions: our own, those of installed packages, and the files and folders that the user names."""

import os
import runpy
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.machinery import PathFinder
from pathlib import Path

from conformance.drafts import DEFAULT_DRAFT, find_revision, get_revision
from conformance.drafts.draft import Draft
from conformance.drafts.proposals import is_path
from conformance.extensions.data_file import read_extension
from conformance.util.errors import SetupError
from conformance.util.text import closest, quote

ENTRY_POINTS = "vcon_conformance.extensions"
_folders: list[str] = []


def add_folders(folders: Iterable[str]) -> None:
    """Loads the extension in each file or folder. Call it before the first document is validated.

    It holds for this process only. A child process is handed `added_folders()` and calls this itself.
    """
    if new := [folder for folder in dict.fromkeys(map(os.path.abspath, folders)) if folder not in _folders]:
        _folders.extend(new)
        forget_extensions()
        extension_drafts()


def forget_extensions() -> None:
    """Makes the next question about the extensions look for them anew."""
    for cached in (extension_drafts, _by_name, judging_drafts, supported_tokens, tokens_adding_types):
        cached.cache_clear()


def added_folders() -> tuple[str, ...]:
    return tuple(_folders)


def get_draft(name: str = DEFAULT_DRAFT) -> Draft:
    """A revision of core, or an extension by the name of its draft or by its token."""
    draft = find_revision(name) or _by_name().get(name.lower())
    if draft and draft.revision.is_proposed and draft.name in _by_name():
        raise SetupError(f"{name}: {draft.name} is the name of an extension; give the revision another")
    return draft or get_revision(name, others=(each.name for each in extension_drafts()))


@cache
def _by_name() -> dict[str, Draft]:
    """A token stands for the revision that judges its data by default."""
    drafts = (*extension_drafts(), *judging_drafts(get_revision()))
    return {name.lower(): draft for draft in drafts for name in _names_of(draft)}


def _names_of(draft: Draft) -> list[str]:
    return [name for name in (draft.extension and draft.extension.token, draft.name) if name]


@cache
def extension_drafts() -> tuple[Draft, ...]:
    # Imported late, because most documents need none of them.
    from conformance.extensions.built_in import BUILT_IN

    drafts = list(BUILT_IN)
    if _may_have_entry_points():
        from importlib.metadata import entry_points

        drafts += (_load(each.name, each.load) for each in entry_points(group=ENTRY_POINTS))
    drafts += (_load(folder, partial(_read_path, Path(folder))) for folder in added_folders())
    if repeated := next(_repeated_names(drafts), None):
        raise SetupError(f"two extensions have the name {repeated}")
    return tuple(drafts)


def _repeated_names(drafts: list[Draft]) -> Iterator[str]:
    """Revisions of one extension have the same token, and can have the same prefix. All else has to differ."""
    names = [draft.name for draft in drafts]
    yield from (name for name in names if names.count(name) > 1)
    families: dict[str, str] = {}
    for draft in drafts:
        assert draft.extension
        for name in filter(None, (draft.name, draft.extension.prefix, draft.extension.token)):
            if families.setdefault(name.lower(), _family(draft)) != _family(draft):
                yield name


def _family(draft: Draft) -> str:
    return (draft.extension and draft.extension.token) or draft.name


@cache
def judging_drafts(chosen: Draft) -> tuple[Draft, ...]:
    """For each token the one draft that judges its data, under a revision of core or an extension that the user chose.

    That is the chosen one, or else the last that the user added, or else the latest of ours. One that is defined for
    the revision goes before any that is not.
    """
    from conformance.extensions.built_in import BUILT_IN

    drafts = extension_drafts()
    judges = dict.fromkeys(map(_family, drafts), chosen)
    by_rank = (*reversed(BUILT_IN), *drafts[len(BUILT_IN) :])
    for draft in sorted(by_rank, key=lambda each: (is_defined_for(each, chosen), each.name == chosen.name)):
        judges[_family(draft)] = draft
    return tuple(judges.values())


def _may_have_entry_points() -> bool:
    """Looks for our group without importlib.metadata, whose import is slow. In doubt the answer is yes."""
    if any(finder is not PathFinder and hasattr(finder, "find_distributions") for finder in sys.meta_path):
        return True
    for folder in sys.path:
        if os.path.isfile(folder):
            return True
        with suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.lower().endswith("-info") and _names_our_group(Path(folder, name, "entry_points.txt")):
                    return True
    return False


def _names_our_group(file: Path) -> bool:
    return os.access(file, os.R_OK) and ENTRY_POINTS.encode() in file.read_bytes()


def extensions_named(names: Iterable[str], core: Draft | None = None) -> list[Draft]:
    """The extensions with these tokens or names. A near miss is an error, and any other name is passed over.

    A token stands for the revision that judges its data under `core`.
    """
    known, drafts = [name for draft in extension_drafts() for name in _names_of(draft)], []
    by_name = _by_name() | {_family(each).lower(): each for each in judging_drafts(core or get_revision())}
    for name in names:
        if draft := by_name.get(name.lower()):
            drafts.append(draft)
        elif meant := meant_by(name.lower().removeprefix("draft-").replace("-extension", "").split("vcon-")[-1], known):
            raise SetupError(f"no extension is named {quote(name)}; did you mean {meant}?")
    return drafts


def meant_by(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that this is, or is a misspelling or the first word of."""
    longer = (each for each in names if each.lower().startswith((f"{name.lower()}_", f"{name.lower()}-")))
    return name if name in names else closest(name, names) or next(longer, None)


def _read_path(path: Path) -> object:
    """A folder has a data file or Python, and any other path is a data file."""
    if path.is_file() and path.suffix.lower() in (".py", ".json"):
        raise SetupError(f"{path}: name the extension's .toml file, or the folder that has its extension.py")
    if path.is_file() or path.suffix.lower() == ".toml":
        return read_extension(path)
    present = [file for file in (path / "extension.toml", path / "extension.py") if file.is_file()]
    if len(present) != 1:
        count = "both an extension.py and an" if present else "no extension.py and no"
        raise SetupError(f"there is {count} extension.toml in {path}")
    return read_extension(present[0]) if present[0].suffix == ".toml" else runpy.run_path(str(present[0])).get("DRAFT")


def _load(source: str, load: Callable[[], object]) -> Draft:
    try:
        draft = load()
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"the extension {source} cannot be loaded: {type(error).__name__}: {error}") from None
    if not isinstance(draft, Draft) or draft.extension is None:
        raise SetupError(f"the extension {source} has no DRAFT made by define_extension")
    return draft


@cache
def is_defined_for(extension: Draft, core: Draft) -> bool:
    """An extension is defined for its base, the revisions that share its label, and the small ones on those."""
    return extension.revision.described.syntax == core.revision.described.syntax


@cache
def supported_tokens(core: Draft) -> frozenset[str]:
    """The tokens of the extensions that are defined for a revision."""
    extensions = (draft.extension for draft in extension_drafts() if is_defined_for(draft, core))
    return frozenset(extension.token for extension in extensions if extension and extension.token)


@cache
def tokens_adding_types(core: Draft) -> frozenset[str]:
    """The tokens of the extensions that add a type of dialog or event, and so a value that core's lists lack."""
    extensions = (draft.extension for draft in judging_drafts(core) if draft.extension)
    return frozenset(each.token for each in extensions if each.token and any(site.adds_type for site in each.sites))


def has_unknown_token(core: Draft, declared: object) -> bool:
    """Whether `extensions` names one that we do not know, which may define more names and values."""
    names = declared if type(declared) is list else [None] * bool(declared)
    return any(type(name) is not str or name not in supported_tokens(core) for name in names)


def known_tokens_in(declared: object) -> list[str]:
    """The tokens of known extensions that `extensions` names, however long that is."""
    if type(declared) is not list:
        return []
    tokens = (draft.extension.token for draft in extension_drafts() if draft.extension)
    return [token for token in tokens if token and token in declared]


def known_draft(name: str) -> Draft | None:
    """The draft with exactly this name. None for a name in a log that this release does not know."""
    try:
        draft = None if is_path(name) else get_draft(name)
    except SetupError:
        return None
    return draft if draft and draft.name == name else None
