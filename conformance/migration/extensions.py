"""The names in `extensions` and `critical`."""

from collections.abc import Iterable
from functools import cache

from conformance.extensions.discovery import extension_drafts, get_draft, supported_tokens
from conformance.extensions.locating import find_data
from conformance.migration.editor import Node


def has_unknown_extension(root: Node) -> bool:
    known = supported_tokens(get_draft())
    return any(not isinstance(name, str) or name not in known for name in root.array("extensions"))


@cache
def _spellings() -> dict[str, str]:
    extensions = (draft.extension for draft in extension_drafts() if draft.extension)
    return {old: each.token for each in extensions if each.token for old in each.former_tokens}


def upgrade_extension_names(root: Node) -> None:
    for old in ("must_support", "must_understand"):
        # Losing a critical name would let a reader process what it does not understand.
        if root.array(old) and root.array("critical"):
            _include(root, "critical", root.array(old), f"from {old}")
            root.drop(old, "its names are all in critical")
        root.rename(old, "critical")
    spellings = _spellings()
    for parameter in ("extensions", "critical"):
        names = root.array(parameter)
        if any(isinstance(name, str) and name in spellings for name in names):
            repeats = [old for old, new in spellings.items() if new in names]
            respelt = [spellings.get(str(name), name) for name in names if name not in repeats]
            root.put(parameter, respelt, "each token once, as its draft spells it", "renamed")
    # These parameters were in the core up to 0.0.2.
    contact_center = get_draft("CC")
    for site in contact_center.extension.sites if contact_center.extension else ():
        in_use = contact_center.objects[site.object].parameters
        if any(node.get(name) is not None for node in root.children(site.array) for name in in_use):
            _include(root, "extensions", ["CC"], "whose parameters the document has")


def declare_extensions_in_use(root: Node) -> None:
    """0.5.0 makes the list mandatory."""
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
