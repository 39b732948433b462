"""Upgrading the names in `extensions` and `critical`."""

from collections.abc import Iterable
from functools import cache

from conformance.drafts import get_revision
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import extension_drafts, has_unknown_token, is_defined_for, tokens_adding_types
from conformance.extensions.locating import find_data
from conformance.migration.editor import Node


def has_unknown_extension(root: Node) -> bool:
    """One that adds a type counts as unknown, as a migration knows nothing of what such an element holds."""
    core, names = get_revision(), root.array("extensions")
    return bool(names) and (has_unknown_token(core, names) or any(each in names for each in tokens_adding_types(core)))


@cache
def _spellings() -> dict[str, str]:
    extensions = (draft.extension for draft in extension_drafts() if draft.extension)
    return {old: each.token for each in extensions if each.token for old in each.former_tokens}


def upgrade_extension_names(root: Node) -> None:
    for old in ("must_support", "must_understand"):
        _merge_into_critical(root, old)
    spellings = _spellings()
    for parameter in ("extensions", "critical"):
        names = root.array(parameter)
        if any(isinstance(name, str) and name in spellings for name in names):
            repeats = [old for old, new in spellings.items() if new in names]
            respelt = [spellings.get(str(name), name) for name in names if name not in repeats]
            root.put(parameter, respelt, "each token once, as its draft spells it", "renamed")
    for draft in extension_drafts():
        if (extension := draft.extension) and extension.formerly_core:
            held = ((node.members, site.object) for site in extension.sites for node in root.children(site.array))
            shared = (each[name] for each, owner in held for name in each.keys() & draft.objects[owner].parameters)
            if any(value is not None for value in shared):
                _include(root, "extensions", [extension.token], "whose parameters the document has")


def _merge_into_critical(root: Node, old: str) -> None:
    """Leaves `old` where it cannot be merged, as a lost name would let a reader process what it does not understand."""
    names = root.array(old)
    if root.get(old) in (None, []) or root.get("critical") in (None, []):
        root.rename(old, "critical")
        if isinstance(name := root.get("critical"), str) and name:
            root.put("critical", [name], "the one name, in an array", "renamed")
    elif names and root.array("critical") and all(isinstance(name, str) for name in names):
        _include(root, "critical", names, f"from {old}")
        root.drop(old, "its names are all in critical")


def give_default_indices(root: Node, target: Draft) -> None:
    """Writes the 0 that an extension prescribes for "none in particular", where no other index could be meant."""
    for draft in extension_drafts():
        for site in draft.extension.sites if draft.extension and is_defined_for(draft, target) else ():
            for name, array, sizes in (("party", "parties", (1,)), ("dialog", "dialog", (0, 1))):
                if name in site.zero_for_none and len(root.array(array)) in sizes:
                    for node in root.children(site.array):
                        if node.get(name) is None and site.holds(draft.objects[site.object], node.members):
                            node.put(name, 0, f"0, which {draft.name} prescribes where no other {name} applies")


def declare_extensions_in_use(root: Node) -> None:
    """Lists each extension whose data the document clearly has, and each that `critical` names."""
    found = find_data(root.members)
    for draft in extension_drafts():
        if draft.extension and draft.extension.unmistakable and any(each.site.telling for each in found.get(draft, ())):
            _include(root, "extensions", [draft.extension.token], "whose data the document has")
    _include(root, "extensions", root.array("critical"), "which critical names")


def _include(root: Node, parameter: str, names: Iterable[object], why: str) -> None:
    listed = root.array(parameter)
    present = {name for name in listed if isinstance(name, str)}
    missing = [name for name in dict.fromkeys(name for name in names if isinstance(name, str)) if name not in present]
    if missing and root.get(parameter) in (None, listed):
        root.put(parameter, listed + missing, f"added {', '.join(missing)}, {why}")
