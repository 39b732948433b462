"""The Python call behind the `migrate` command."""

import codecs
import re

from msgspec import Struct

from conformance.documents.findings import Finding
from conformance.documents.forms.layers import form_of
from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import get_draft
from conformance.migration.content import upgrade_to_002
from conformance.migration.editor import Node, Note
from conformance.migration.exact import Reader, write
from conformance.migration.explanations import explain
from conformance.migration.to_core04 import fill_unknown_calls, upgrade_to_core04
from conformance.migration.to_core05 import upgrade_to_core05
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.parsing import NotJson, parse
from conformance.util.streams import GZIP_ERRORS, check_size, inflated
from conformance.util.text import quote
from conformance.validator.document import Validator

TARGETS = ("core-04", "core-05", "0.0.2")

_VERSION = re.compile(r"0\.(\d{1,9})\.(\d{1,9})", re.ASCII)
_COMPACT_JOSE = re.compile(rb'\s*"?ey[\w-]++\.')
_PROTECTED = "the document is {}, and any change would break that; migrate the vCon inside it and sign the result"


class Refused(SetupError, ValueError):
    """The document cannot be migrated at all."""


class Migration(Struct, frozen=True):
    # The input itself, inflated, if nothing had to change.
    document: bytes
    notes: list[Note]
    # What the validator still holds against `document`. Each has an unresolved note with its rule and pointer.
    errors: list[Finding]


def target_draft(name: str) -> Draft:
    if name.lower() not in TARGETS:
        raise SetupError(f"cannot migrate to {quote(name)}; the targets are {', '.join(TARGETS)}")
    return get_draft(name)


def migrate(document: bytes, to: str = DEFAULT_DRAFT) -> Migration:
    """Upgrades one unsigned vCon, going by what it holds and not by its label.

    Raises Refused for a signed or encrypted form, a downgrade and what is no vCon, and LimitError past a stated limit.
    """
    draft = target_draft(to)
    document = _unsigned_text(document, draft)
    root = _read(document)
    _refuse_downgrade(root, draft)
    is_labelled = root.get("vcon") == draft.syntax
    if "vcon" not in root.members:
        root = root._replace(members={"vcon": draft.syntax} | root.members)
        root.note("inferred", "vcon", f"{draft.syntax}, the syntax of the result")
    root.put("vcon", draft.syntax, f"now {draft.syntax}", "renamed")
    upgrade_to_002(root)
    if draft.name != "0.0.2":
        upgrade_to_core04(root)
    if draft.name == "core-04":
        fill_unknown_calls(root)
    if draft.name == "core-05":
        upgrade_to_core05(root, is_labelled)

    if any(note.action != "unresolved" for note in root.notes):
        text = write(root.members, "\n" if b"\n" in document.strip() else "")
        # A lone surrogate goes back to the escape that it came from.
        document = text.encode(errors="backslashreplace") + b"\n"
    errors = Validator(draft).validate(document).errors
    return Migration(document, root.notes + [explain(error) for error in errors], errors)


def _unsigned_text(data: bytes, draft: Draft) -> bytes:
    check_size(len(data))
    try:
        data = inflated(data)
        value, _ = parse(data)
    except GZIP_ERRORS as error:
        raise Refused(f"the gzip data is corrupt: {error}") from None
    except NotJson as error:
        raise Refused(_PROTECTED.format("signed or encrypted") if _COMPACT_JOSE.match(data) else str(error)) from None
    if not isinstance(value, dict):
        raise Refused("this is not a vCon, which is a JSON object")
    if (form := form_of(value)) != "unsigned":
        raise Refused(_PROTECTED.format(form))
    if value.keys().isdisjoint(draft.root.parameters):
        raise Refused("this is not a vCon: it has none of a vCon's parameters")
    return data


def _read(data: bytes) -> Node:
    reader = Reader(data.decode("utf-8-sig"))
    root = Node("", reader.read(), [])
    if data.startswith(codecs.BOM_UTF8):
        root.notes.append(Note("dropped", "", "the byte order mark, which JSON does not allow"))
    for steps, value in reader.shadowed:
        message = "the name is repeated in its object, and the last value stands"
        root.notes.append(Note("dropped", pointers.join(steps), message, value=write(value)))
    return root


def _refuse_downgrade(root: Node, draft: Draft) -> None:
    label = root.get("vcon")
    syntax = _order(label)
    if not syntax and any(root.children("sessions", "redacted_from", "amended_from")):
        label, syntax = "0.5.0", _order("0.5.0")
    if syntax > _order(draft.syntax):
        raise Refused(f"the document is in syntax {label}, later than {draft.syntax}; a downgrade would lose data")


def _order(label: object) -> tuple[int, ...]:
    """Empty for a label such as 1.0, which no draft has used."""
    parts = _VERSION.fullmatch(label) if isinstance(label, str) else None
    return tuple(map(int, parts.groups())) if parts else ()
