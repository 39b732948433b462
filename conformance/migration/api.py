"""The Python call behind the `migrate` command."""

import codecs

from msgspec import Struct

from conformance.documents.findings import Finding
from conformance.drafts import DEFAULT_DRAFT, find_revision
from conformance.drafts.draft import Draft
from conformance.drafts.registry import all_revisions
from conformance.migration.admission import admit
from conformance.migration.editor import Journey, Node, Note, Refused
from conformance.migration.exact import Reader, write
from conformance.migration.explanations import explain
from conformance.migration.steps import step_to, take_steps
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.text import quote
from conformance.validator.document import Validator

__all__ = ["Migration", "Refused", "migrate", "target_draft", "targets"]


class Migration(Struct, frozen=True):
    # The result. If nothing had to change, it is the input itself, inflated.
    document: bytes
    notes: list[Note]
    # What the validator still holds against `document`. Each has an unresolved note with its rule and pointer.
    errors: list[Finding]


def targets() -> list[str]:
    """The names of the revisions that a document can be brought to, newest first."""
    return [revision.name for revision in all_revisions() if step_to(revision)]


def target_draft(name: str) -> Draft:
    draft = find_revision(name)
    if draft is None or step_to(draft.revision) is None:
        raise SetupError(f"cannot migrate to {quote(name)}; the targets are {', '.join(targets())}")
    return draft


def migrate(document: bytes, to: str = DEFAULT_DRAFT) -> Migration:
    """Upgrades one unsigned vCon, going by what it holds and not by its label.

    Raises Refused for a signed or encrypted form, a wrapper, a downgrade, what is no vCon, and a value that the
    target has no place for. Raises LimitError past a stated limit.
    """
    draft = target_draft(to)
    document = admit(document, draft)
    root = _read(document)
    journey = Journey(root.get("vcon"), draft)
    if "vcon" not in root.members:
        root = root._replace(members={"vcon": draft.syntax} | root.members)
        root.note("inferred", "vcon", f"{draft.syntax}, the syntax of the result")
    root.put("vcon", draft.syntax, f"now {draft.syntax}", "renamed")
    take_steps(root, journey)

    if any(note.action != "unresolved" for note in root.notes):
        text = write(root.members, "\n" if b"\n" in document.strip() else "")
        # Write a lone surrogate as the escape that it came from.
        document = text.encode(errors="backslashreplace") + b"\n"
    errors = Validator(draft).validate(document).errors
    return Migration(document, root.notes + [explain(error) for error in errors], errors)


def _read(data: bytes) -> Node:
    reader = Reader(data.decode("utf-8-sig"))
    root = Node("", reader.read(), [])
    if data.startswith(codecs.BOM_UTF8):
        root.notes.append(Note("dropped", "", "the byte order mark, which JSON does not allow"))
    for steps, value in reader.shadowed:
        message = "the name is repeated in its object, and the last value stands"
        root.notes.append(Note("dropped", pointers.join(steps), message, value=write(value)))
    return root
