"""The names in `extensions` and `critical`."""

from collections.abc import Iterable

from conformance.migration.editor import Node

_SPELLINGS = {"wtf": "wtf_transcription", "cc": "CC", "sip_signaling": "sip-signaling"}
_KNOWN = ("lawful_basis", "agent_session", "provenance", *_SPELLINGS.values())
# These were in the core up to 0.0.2.
_CONTACT_CENTER = {
    "parties": ("role", "contact_list"),
    "dialog": ("campaign", "interaction_type", "interaction_id", "skill"),
}
_SIP = ("sip_contact", "sip_user_agent", "sip_display_name", "sip_call_id", "sip_from_tag", "sip_to_tag", "sip_cseq")
_MARKS = {
    "lawful_basis": ("attachments", "purpose", "lawful_basis"),
    "wtf_transcription": ("analysis", "type", "wtf_transcription"),
    "agent_session": ("analysis", "type", "agent_trace"),
}


def has_unknown_extension(root: Node) -> bool:
    return any(name not in _KNOWN for name in root.array("extensions"))


def upgrade_extension_names(root: Node) -> None:
    for old in ("must_support", "must_understand"):
        # Losing a critical name would let a reader process what it does not understand.
        if root.array(old) and root.array("critical"):
            _include(root, "critical", root.array(old), f"from {old}")
            root.drop(old, "its names are all in critical")
        root.rename(old, "critical")
    for parameter in ("extensions", "critical"):
        names = root.array(parameter)
        if any(isinstance(name, str) and name in _SPELLINGS for name in names):
            repeats = [old for old, new in _SPELLINGS.items() if new in names]
            respelt = [_SPELLINGS.get(str(name), name) for name in names if name not in repeats]
            root.put(parameter, respelt, "each token once, as its draft spells it", "renamed")
    for array, names_in_use in _CONTACT_CENTER.items():
        if any(node.get(name) is not None for node in root.children(array) for name in names_in_use):
            _include(root, "extensions", ["CC"], "whose parameters the document has")


def declare_extensions_in_use(root: Node) -> None:
    """0.5.0 makes the list mandatory."""
    for token, (array, name, value) in _MARKS.items():
        if any(node.get(name) == value for node in root.children(array)):
            _include(root, "extensions", [token], "whose data the document has")
    if any(node.get(name) is not None for node in root.children("parties", "dialog") for name in _SIP):
        _include(root, "extensions", ["sip-signaling"], "whose parameters the document has")
    _include(root, "extensions", root.array("critical"), "which critical names")


def _include(root: Node, parameter: str, names: Iterable[object], why: str) -> None:
    listed = root.array(parameter)
    present = {name for name in listed if isinstance(name, str)}
    missing = [name for name in dict.fromkeys(name for name in names if isinstance(name, str)) if name not in present]
    if missing and root.get(parameter) in (None, listed):
        root.put(parameter, listed + missing, f"added {', '.join(missing)}, {why}")
