"""The Python call behind the `migrate` command."""

import codecs
import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from conformance.documents.findings import Finding
from conformance.documents.forms.model import Opened
from conformance.drafts import DEFAULT_DRAFT, find_revision
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.drafts.registry import all_revisions, description
from conformance.migration.admission import admit, label_of
from conformance.migration.editor import Journey, Node, Note, Refused
from conformance.migration.exact import Reader, all_plain, read, write, write_bytes
from conformance.migration.explanations import explain
from conformance.migration.renames import rename_all
from conformance.migration.steps import step_to, take_steps
from conformance.migration.zones import find_zone
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.util.text import quote
from conformance.validator.document import Validator

__all__ = ["Migration", "Refused", "migrate", "target_draft", "targets"]

_SEVERAL_LINES = re.compile(rb"\s*+[^\n]++\s++\S")


class NoStep(Refused):
    """No step leads from the document's label to the base of a file of changes."""

    label = ""


class Migration(Struct, frozen=True):
    # The result. If nothing had to change, it is the input itself, inflated.
    document: bytes
    notes: list[Note]
    # What the validator still holds against `document`. Each has an unresolved note with its rule and pointer.
    errors: list[Finding]


class MigrationOptions(NamedTuple):
    to: str = DEFAULT_DRAFT
    # An IANA name or an offset, for the times that have none.
    assume_timezone: str | None = None
    assume_attachments: bool = False
    # Rule ids, or patterns such as "party.*".
    waive: tuple[str, ...] = ()


def targets() -> list[str]:
    """The names of the revisions that a document can be brought to, newest first."""
    return [revision.name for revision in all_revisions() if step_to(revision) or not revision.module]


def target_draft(name: str) -> Draft:
    draft = find_revision(name)
    if draft is None or (step_to(draft.revision) is None and not draft.former):
        raise SetupError(
            f"cannot migrate to {quote(name)}; the targets are {', '.join(targets())}, or a .toml file of changes"
        )
    return draft


def migrate(
    document: bytes,
    to: str = DEFAULT_DRAFT,
    *,
    assume_timezone: str | None = None,
    assume_attachments: bool = False,
    waive: Iterable[str] = (),
) -> Migration:
    """Upgrades one unsigned vCon, going by what it holds and not by its label. The options are the command's.

    Raises Refused for a signed or encrypted form, a wrapper, a downgrade, what is no vCon, and a value that the
    target has no place for. Raises LimitError past a stated limit, and SetupError for a wrong option.
    """
    patterns = (waive,) if isinstance(waive, str) else tuple(waive)
    return Migrator(MigrationOptions(to, assume_timezone, assume_attachments, patterns)).migrate(document)


class Migrator:
    """Migrates any number of documents with the same options."""

    def __init__(self, options: MigrationOptions) -> None:
        self.options = options
        self.target = target_draft(options.to)
        self._zone = None if options.assume_timezone is None else find_zone(options.assume_timezone)
        self._validator = Validator(self.target, options.waive, advises=False, only_errors=True)

    def migrate(self, data: bytes, parsed: JsonObject | None = None) -> Migration:
        """`parsed` is the value of `data`, if that is plain JSON and at hand."""
        syntax = self.target.syntax
        document, parsed = admit(data, self.target, parsed)
        root = _read(document, parsed)
        journey = Journey(label_of(root.members), self.target, self._zone, self.options.assume_attachments)
        if "vcon" not in root.members:
            root = Node("", {"vcon": syntax} | root.members, root.notes)
            root.note("inferred", "vcon", f"{syntax}, the syntax of the result")
        root.put("vcon", syntax, f"now {syntax}", "renamed")
        if self.target.former:
            self._take_small_step(root, journey, document)
        else:
            take_steps(root, journey)

        if any(note.action != "unresolved" for note in root.notes):
            document = write_bytes(root.members, "\n" if _SEVERAL_LINES.match(document) else "") + b"\n"
        # Text that had no finding has none now, so its bodies need not be parsed again.
        opened = self._validator.open(document) if parsed is None else Opened(document=all_plain(root.members))
        errors = [finding for finding in self._validator.judge(opened).findings if finding.severity == "error"]
        notes = root.notes + explain(errors, root, journey)
        return Migration(document, notes, [error for error in errors if not error.waived])

    def _take_small_step(self, root: Node, journey: Journey, document: bytes) -> None:
        """Brings a document to the target's fully described ancestor, unless it is past that, and then renames."""
        base, label = description(self.target.revision.described), journey.label
        # The label tells whether a document is from before the changes, unless both revisions have the same.
        is_old: bool | None = label != self.target.syntax
        if base.syntax == self.target.syntax and label in (None, base.syntax):
            findings = self._validator.validate(document).findings
            is_old = any(each.severity == "error" or each.rule == "parameter.legacy" for each in findings) or None
        if is_old and step_to(base.revision):
            take_steps(root, journey._replace(target=base))
        elif is_old and label not in (None, base.syntax):
            refusal = NoStep(f"no step leads from syntax {quote(label)} to {base.name}, the base of {self.target.name}")
            refusal.label = str(label)
            raise refusal
        rename_all(root, self.target, is_old)


def _read(data: bytes, parsed: JsonObject | None) -> Node:
    if parsed is not None:
        return Node("", read(data, parsed), [])
    reader = Reader(data.decode("utf-8-sig"))
    root = Node("", reader.read(), [])
    if data.startswith(codecs.BOM_UTF8):
        root.notes.append(Note("dropped", "", "the byte order mark, which JSON does not allow"))
    for steps, first, second in reader.repeated:
        pointer = pointers.join(steps)
        if write(first) != write(second):
            raise Refused(f"{quote(pointer)} is written twice with different values, and one would be lost; keep one")
        root.notes.append(Note("dropped", pointer, "the name is repeated in its object, with the same value"))
    return root
