"""Which draft a text is, and so what judges it: a revision of core, an edit of one, or an extension."""

import re
from typing import NamedTuple

from conformance.drafts import get_revision, later_drafts
from conformance.drafts.changes import title_of, titles_of
from conformance.drafts.draft import Draft
from conformance.drafts.model import Presence
from conformance.drafts.proposals import propose
from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.coverage.matching import revision_of
from conformance.editors.coverage.sentences import find_sentences, shipped_fingerprints
from conformance.editors.edits.edit import DraftEdit
from conformance.editors.edits.revising import name_for, read_edits
from conformance.editors.reading.manuscript import Manuscript, text_of
from conformance.editors.reading.parameters import find_parameter_lines
from conformance.extensions.discovery import extension_drafts

_OF_CORE = re.compile(r"vcon-(?:core|container)\b")
_JUDGED = "judged with these edits"
_OF_PRESENCE = tuple(f".{each}" for each in (*Presence, "exclusive"))
_NUMBER = re.compile(r"-(?:\d\d|latest)$")


class Subject(NamedTuple):
    # For an extension that we do not know, this is the revision of core that it extends.
    draft: Draft
    is_core: bool
    # What the text says otherwise than the revision that it started from.
    found: list[PlacedFinding]
    # What the text has otherwise than `draft`: a parameter, as "party.name", or a check, as "party.name.required".
    unsettled: frozenset[str] = frozenset()


def subject_of(manuscript: Manuscript, chosen: Draft | None) -> Subject:
    if chosen and chosen.extension:
        return Subject(chosen, False, [])
    if _is_core(manuscript):
        return _edited(manuscript, chosen or revision_of(manuscript, find_sentences(manuscript)))
    documents = {each.url.rpartition("/")[2]: each for each in extension_drafts() if each.url}
    revisions = sorted(name for name in documents if _NUMBER.sub("", name) == _NUMBER.sub("", manuscript.name))
    known = documents.get(manuscript.name) or (documents[revisions[-1]] if revisions else None)
    if known and (chosen is None or chosen.syntax == known.syntax):
        return Subject(known, False, [])
    return Subject(chosen or _base_of(manuscript), False, [])


def _is_core(manuscript: Manuscript) -> bool:
    """By its name. Under another, it is core if it defines the `uuid` and the `created_at` of a vCon."""
    defined = {line.id for line in find_parameter_lines(manuscript, get_revision())}
    return bool(_OF_CORE.search(manuscript.name)) or {"vcon.uuid", "vcon.created_at"} <= defined


def _base_of(manuscript: Manuscript) -> Draft:
    """The default revision, unless the text has the label of a later one, or adds to an object that only that has."""
    default, listings = get_revision(), "\n".join(text_of(each.lines) for each in manuscript.figures)
    labels = set(re.findall(r'"vcon" *: *"([^"]*)"', listings))
    for draft in later_drafts():
        owners = {line.owner for line in find_parameter_lines(manuscript, draft)}
        if draft.syntax in labels or owners & (draft.objects.keys() - default.objects.keys()):
            return draft
    return default


def _edited(manuscript: Manuscript, draft: Draft) -> Subject:
    """The text is compared with a published revision. A user's file of changes is used as it stands."""
    base = get_revision(draft.revision.described.name)
    if not (known := shipped_fingerprints().get(base.name)):
        return Subject(draft, True, [])
    edited = read_edits(manuscript, base, known, name_for(manuscript, base))
    edits = edited.edits
    if draft is not base:
        said = {title_of(change) for change in draft.revision.changes}
        lacking = (each for each in edits if not said.issuperset(map(title_of, each.changes)))
        edits = [each for each in edits if not each.changes]
        edits += [each._replace(changes=(), obstacle=f"{draft.name} does not say so") for each in lacking]
    elif edited.file.changes or edited.file.syntax:
        draft = propose(edited.file)
    found = list(map(_finding, edits))
    if draft.syntax != base.syntax:
        position = manuscript.position_of(draft.root.parameters["vcon"].section)
        found.append(occurrence("text.edit", "note", _JUDGED, position, "", names=(f"the label {draft.syntax}",)))
    unsettled = frozenset(
        each.subject + ending
        for each in edits
        if each.obstacle and not each.is_slight
        for ending in (_OF_PRESENCE if each.is_of_presence else ("",))
    )
    return Subject(draft, True, found, unsettled)


def _finding(edit: DraftEdit) -> PlacedFinding:
    position, section = edit.position, edit.section
    if edit.changes:
        names = tuple(dict.fromkeys(titles_of(edit.changes)))
        return occurrence("text.edit", "note", _JUDGED, position, "", edit.subject, names=names)
    if edit.is_slight:
        message, names = f"{edit.words} ({edit.obstacle})", (f"§{section}",) * bool(section)
        return occurrence("text.prose", "note", message, position, message, edit.subject, section=section, names=names)
    message = f"{edit.words.rstrip('.')}; no change says so: {edit.obstacle}"
    return occurrence("text.changed", "warning", message, position, edit.subject, section=section)
