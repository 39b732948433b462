"""All the edits to a draft, and the file of changes that they make."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from conformance.drafts.change_files import ChangeMistake, format_change, format_changes
from conformance.drafts.changes import (
    AddObject,
    AddParameter,
    ChangeFile,
    Delta,
    RenumberSection,
    SetPresence,
    subject_of,
    titles_of,
)
from conformance.drafts.draft import Draft, renumber, section_order
from conformance.drafts.proposals import describe_file
from conformance.drafts.registry import revision_names
from conformance.editors.coverage.matching import SentenceMatch, labels_in, match_sentences
from conformance.editors.coverage.sentences import (
    Fingerprints,
    Sentence,
    find_sentences,
    known_line,
    prose_digests,
    reworded,
)
from conformance.editors.edits.edit import DraftEdit
from conformance.editors.edits.parameters import LinePair, line_edits, pair_lines, parameter_of, table_edits
from conformance.editors.edits.sentences import sentence_edits
from conformance.editors.reading.manuscript import Manuscript, Position, enclosing, read_text
from conformance.editors.reading.parameters import find_malformed_lines, find_parameter_lines
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.files import write_whole
from conformance.util.text import printable, shorten

_OPENING = "# Written by `spec changes` from "


class EditedDraft(NamedTuple):
    file: ChangeFile
    # Those with changes come in the order of the file.
    edits: list[DraftEdit]


def read_edits(manuscript: Manuscript, base: Draft, known: Fingerprints, name: str) -> EditedDraft:
    """Each edit lands in the file if the base can take it, and has an obstacle otherwise."""
    sentences, lines = find_sentences(manuscript), find_parameter_lines(manuscript, base)
    is_excerpt = 2 * len({each.id for each in lines} & (ids := {each.id for each in known.lines})) < len(ids)
    pairs = pair_lines(lines, known.lines, is_excerpt)
    former = {found.id: old.name for old, found in pairs if old and found and old.name != found.name}
    label = next((each for each in labels_in(sentences) if each != base.syntax), None)
    undone = {new.rpartition(".")[2]: old for new, old in former.items()} | ({label: base.syntax} if label else {})

    def undo(text: str) -> str:
        """The text with the former names and label."""
        return re.sub(r"\d+\.\d+\.\d+|[\w-]+", lambda word: undone.get(word[0], word[0]), text) if undone else text

    pairs = [_with_remark(each, sentences, undo) for each in pairs]
    matches = match_sentences([_as_it_was(each, undo(each.text), known) for each in sentences], known.sentences)
    matches = [each for each in matches if each.found or not is_excerpt]

    by_known_name = {(old or found).id: found for old, found in pairs if found}
    of_sentences = list(sentence_edits(matches, manuscript, base, by_known_name, {line.digest for line in known.lines}))
    # A demand for a new parameter has to wait for it. All other sentences go by the names of the base.
    new = {found.id for old, found in pairs if found and not old}
    late = [edit for edit in of_sentences if any(getattr(each, "parameter", "") in new for each in edit.changes)]
    edits = [
        *(edit for edit in of_sentences if edit not in late),
        *line_edits(pairs, manuscript, base, is_excerpt, {subject_of(each) for edit in late for each in edit.changes}),
        *late,
        *table_edits(manuscript, base, former),
        *(() if is_excerpt else _renumbering(pairs, matches, manuscript, base)),
        *_unread(manuscript, known, is_excerpt, undo),
    ]
    return _tried(ChangeFile(name, base.name, label), edits)


def edits_since(earlier: EditedDraft, edited: EditedDraft, position: Position) -> EditedDraft:
    """The edits that an earlier text did not have, still as changes to the base. `position` is the draft's start."""

    def plain(change: Delta) -> Delta:
        # A parameter or an object that was added earlier is not new for having moved.
        return replace(change, section=None) if isinstance(change, AddParameter | AddObject) else change

    made, said = set(map(plain, earlier.file.changes)), {(each.subject, each.words) for each in earlier.edits}
    edits = [edit for edit in edited.edits if not edit.changes and (edit.subject, edit.words) not in said]
    for edit in edited.edits:
        if own := tuple(each for each in edit.changes if plain(each) not in made):
            edits.append(edit._replace(changes=own))
    standing = set(map(_target_of, edited.file.changes))
    undone = [each for each in earlier.file.changes if _target_of(each) not in standing]
    for title in titles_of(undone):
        obstacle = f"that brings back what {edited.file.base} has"
        edits.append(DraftEdit(position, "", title, f"an earlier edit is undone: {title}", obstacle=obstacle))
    label = edited.file.syntax if edited.file.syntax != earlier.file.syntax else None
    return _tried(replace(edited.file, syntax=label), edits)


def _target_of(change: Delta) -> object:
    """The same for two changes of one kind to the same thing."""
    return type(change), subject_of(change), getattr(change, "value", "")


def _with_remark(pair: LinePair, sentences: Sequence[Sentence], undo: Callable[[str], str]) -> LinePair:
    """A remark keeps the former names. A new line without one is not mandatory if its section says when it is."""
    if not (line := pair.found):
        return pair
    if pair.known or line.remark:
        before = line._replace(remark=undo(line.remark))
        return pair._replace(found=before) if pair.known and pair.known.remark == known_line(before).remark else pair
    says_when = re.compile(rf"\b{re.escape(line.name)} parameter .*\bbe (?:present|provided|included) \w")
    own = (each.text for each in sentences if each.fingerprint.section == line.section)
    return pair._replace(found=line._replace(remark=next(filter(says_when.search, own), "")))


def _as_it_was(sentence: Sentence, text: str, known: Fingerprints) -> Sentence:
    """The sentence with this former text, if it is a known one then."""
    before = sentence if text == sentence.text else reworded(sentence, text)
    return before if any(each.sketch == before.fingerprint.sketch for each in known.sentences) else sentence


def _renumbering(
    pairs: Sequence[LinePair], matches: Sequence[SentenceMatch], manuscript: Manuscript, base: Draft
) -> Iterator[DraftEdit]:
    """A section has moved if all its lines have the same new number, or else all its sentences."""
    # Lines count for more, because the draft repeats some sentences in several sections.
    targets = _targets((each.known.section, each.section) for each in matches if each.known and each.found)
    targets |= _targets((old.section, found.section) for old, found in pairs if old and found)
    numbers: dict[str, str] = {}
    for old in sorted(targets.keys() & base.outline.keys(), key=section_order):
        if len(targets[old]) == 1 and (new := min(targets[old])) != renumber(old, numbers):
            numbers[old] = new
    if numbers:
        first, changes = (
            min(numbers.values(), key=section_order),
            tuple(RenumberSection(*each) for each in numbers.items()),
        )
        yield DraftEdit(manuscript.position_of(first), first, "sections", "sections are renumbered", changes)


def _targets(moves: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """The new numbers of each section that is, or is around, the first of a pair."""
    targets: dict[str, set[str]] = {}
    for old, new in moves:
        for before, after in zip(enclosing(old), enclosing(new), strict=False):
            targets.setdefault(before, set()).add(after if old.count(".") == new.count(".") else before)
    return targets


def _unread(
    manuscript: Manuscript, known: Fingerprints, is_excerpt: bool, undo: Callable[[str], str]
) -> Iterator[DraftEdit]:
    """What may be an edit and is not read as one."""
    for paragraph in find_malformed_lines(manuscript):
        words, obstacle = (
            f"not read: {shorten(paragraph.text, 60)}",
            'a parameter line is like name: "String" (optional)',
        )
        yield DraftEdit(
            paragraph.position_of(), paragraph.section, paragraph.text.partition(":")[0], words, obstacle=obstacle
        )
    if is_excerpt:
        obstacle = f"what it lacks of {known.draft} is taken to be unchanged"
        yield DraftEdit(manuscript.position_of(), "", "excerpt", "the text is an excerpt", (), obstacle, is_slight=True)
        return
    before = prose_digests(each._replace(text=undo(each.text)) for each in manuscript.paragraphs)
    for section, digest in prose_digests(manuscript.paragraphs).items() if known.prose else ():
        if digest not in known.prose and before.get(section) not in known.prose:
            title, obstacle = manuscript.titles[section], "only BCP 14 sentences are read"
            yield DraftEdit(
                manuscript.position_of(section), section, title, "other prose is edited", (), obstacle, True
            )


def _tried(file: ChangeFile, edits: Sequence[DraftEdit]) -> EditedDraft:
    """Gives an obstacle to the first edit that the base cannot take, until there is none."""
    edits, refused = list(edits), dict[int, DraftEdit]()
    while True:
        # Each change once, with the first edit that makes it.
        makers: dict[Delta, int] = {}
        for index, edit in enumerate(edits):
            makers |= {each: index for each in edit.changes if each not in makers and index not in refused}
        changes = tuple(makers)
        if len(changes) > limits.CHANGES:
            raise LimitError(f"{edits[0].position.file}: it makes more changes than the limit of {limits.CHANGES}")
        try:
            describe_file(replace(file, changes=changes))
            break
        except ChangeMistake as mistake:
            index, before = makers[change := changes[mistake.number - 1]], changes[: mistake.number - 1]
            is_said = isinstance(change, SetPresence) and _holds_in(
                describe_file(replace(file, changes=before)), change
            )
            if is_said:
                edits[index] = edits[index]._replace(
                    changes=tuple(each for each in edits[index].changes if each != change)
                )
            if not is_said or not edits[index].changes:
                obstacle = "that holds already" if is_said else mistake.cause
                refused[index] = edits[index]._replace(changes=(), obstacle=obstacle, is_slight=is_said)
    tried = []
    for index, edit in enumerate(edits):
        own = tuple(each for each in edit.changes if makers.get(each) == index)
        # An edit that only repeats another, as a table repeats a line, needs no mention.
        tried += [refused[index]] if index in refused else [edit._replace(changes=own)] * bool(own or edit.obstacle)
    return EditedDraft(replace(file, changes=changes), tried)


def _holds_in(draft: Draft, change: SetPresence) -> bool:
    owner, _, name = change.parameter.rpartition(".")
    parameter = parameter_of(owner, name, draft)
    variants = (change.on or draft.objects[owner].variants or ("",)) if parameter else ()
    return bool(parameter and all(parameter.presence_for(each) is change.presence for each in variants))


def name_for(manuscript: Manuscript, base: Draft) -> str:
    """The revision in the draft's own name, if that is a new one."""
    own = re.search(r"core-\d\d$", manuscript.name)
    return own[0] if own and own[0] not in revision_names() else f"{base.name}-edited"


def write_changes(path: Path, text: str) -> None:
    """Replaces only a file that this command has written."""
    if path.is_file() and not read_text(path).startswith(_OPENING):
        raise SetupError(f"{path} exists and was not written by `spec changes`; remove it or name another file")
    write_whole(path, text.encode())


def as_toml(edited: EditedDraft, source: object, compares_prose: bool) -> str:
    """The file, with each change's place in the draft, and with the edits that no change says as comments."""

    def comment(edit: DraftEdit) -> str:
        return f"# {printable(f'{edit.position}: {edit.words}' + f' ({edit.obstacle})' * bool(edit.obstacle))}\n"

    scope = "" if compares_prose else "# Prose without a BCP 14 keyword was not compared.\n"
    parts = [f"{_OPENING}{printable(str(source))}.\n{scope}{format_changes(replace(edited.file, changes=()))}"]
    parts += [comment(edit) + "\n".join(map(format_change, edit.changes)) for edit in edited.edits if edit.changes]
    for heading, is_slight in (
        ("NOT EXPRESSED, so write these by hand if a change can say them:", False),
        ("Also seen:", True),
    ):
        if left := [edit for edit in edited.edits if edit.obstacle and edit.is_slight is is_slight]:
            parts.append(f"# {heading}\n{''.join(map(comment, left))}")
    return "\n".join(parts)
