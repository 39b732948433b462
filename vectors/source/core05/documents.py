"""Writing the document of a core-04 vector in syntax 0.5.0, with its fault, if it has one, left in."""

import re
from typing import Any

from msgspec.structs import replace

from vectors.source.case import Case
from vectors.source.core04.bases import START

SYNTAX = "0.5.0"
_REFERENCES = {"redacted": "redacted_from", "amended": "amended_from"}
_REMOVED_TYPES = ("recording-set", "transfer")
_REMOVED_PARAMETERS = {"originator", "recordings", "recording_set", "party_history", "transferee", "transferor"}
_REMOVED_PARAMETERS |= {"transfer_target", "original", "consultation", "target_dialog"}


def uses_removed_dialog_features(document: Any) -> bool:
    return any(
        dialog.get("type") in _REMOVED_TYPES or dialog.keys() & _REMOVED_PARAMETERS
        for dialog in _dialogs(document).values()
    )


def rewrite_document(case: Case) -> None:
    """Change the document in place, and the vector's pointers with it."""
    if not isinstance(case.document, dict):
        return
    session = _session(case.document)
    for index, dialog in _dialogs(case.document).items():
        _keep_sender(case, f"/dialog/{index}/parties", dialog)
    members: dict[str, Any] = {}
    document: dict[str, Any] = case.document
    for name, value in document.items():
        if name == "dialog" and value:
            members["sessions"] = [session]
        members[_REFERENCES.get(name, name)] = _label(value) if name == "vcon" else value
    case.document = members
    for old, new in _REFERENCES.items():
        _move(case, f"/{old}", f"/{new}")


def _label(value: object) -> object:
    """Near misses of the old label become the same near misses of the new one."""
    return value.replace("0.4", "0.5") if isinstance(value, str) else 0.5 if value == 0.4 else value


def _dialogs(document: Any) -> dict[int, dict[str, Any]]:
    return {index: dialog for index, dialog in enumerate(_array(document, "dialog")) if isinstance(dialog, dict)}


def _array(document: Any, name: str) -> list[Any]:
    value = document.get(name) if isinstance(document, dict) else None
    return value if isinstance(value, list) else []


def _indices(value: object) -> list[int]:
    if isinstance(value, list):
        return [index for entry in value for index in _indices(entry)]
    return [value] if type(value) is int else []


def _session(document: dict[str, Any]) -> dict[str, Any]:
    """One faultless session for all dialogs, with those whom they name and the two parties of the bases."""
    named = _indices([dialog.get("parties") for dialog in _dialogs(document).values()])
    existing = range(len(_array(document, "parties")))
    session = {"start": START, "parties": [index for index in dict.fromkeys([*named, 0, 1]) if index in existing]}
    dialogs = list(range(len(_array(document, "dialog"))))
    return session | ({"dialog": dialogs} if dialogs else {})


def _keep_sender(case: Case, pointer: str, dialog: dict[str, Any]) -> None:
    """Leave a message or a failed call one entry in `parties`: the first, or the one that the vector is about."""
    has_audio = str(dialog.get("mediatype")).startswith("audio/") and dialog.get("type") not in ("text", "incomplete")
    if dialog.get("type") == "recording" or has_audio or len(_array(dialog, "parties")) < 2:
        return
    entry = re.fullmatch(rf"{pointer}/(\d+)", case.pointer)
    kept = int(entry[1]) if entry else 0
    dialog["parties"] = [dialog["parties"][kept]]
    _move(case, f"{pointer}/{kept}", f"{pointer}/0")


def _move(case: Case, old: str, new: str) -> None:
    def moved(pointer: str) -> str:
        return re.sub(rf"^{old}(?=/|$)", new, pointer)

    case.pointer = moved(case.pointer)
    case.findings = tuple(replace(finding, pointer=moved(finding.pointer)) for finding in case.findings)
