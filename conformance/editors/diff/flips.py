"""The vectors and documents on which two revisions give different verdicts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec import Struct

from conformance.drafts.draft import Draft
from conformance.util.errors import LimitError
from conformance.validator.document import Validator
from conformance.validator.sources import Document, Unreadable, find_files, read_documents
from conformance.vectors.identities import keyring_of
from conformance.vectors.sets import golden_set

# Nearly everything would flip on the label alone.
_LABEL_RULES = ("vcon.vcon.*",)


class Flip(Struct, frozen=True):
    source: str
    # The errors under the revision by which it is invalid.
    rules: list[str]


class Effect(Struct):
    documents: int = 0
    valid_before: int = 0
    valid_after: int = 0
    become_invalid: list[Flip] = []
    become_valid: list[Flip] = []
    unreadable: list[str] = []


def on_vectors(old: Draft, new: Draft) -> Effect:
    """Over the vectors of both revisions, each document once."""
    sets = golden_set(old.name), golden_set(new.name)
    unique: dict[bytes, tuple[Document, str | None]] = {}
    for each in sets:
        for name, vector in each.vectors.items():
            # The input of some operations is a scenario or a media file.
            if vector.file.endswith(".vcon"):
                data = each.data[name]
                unique.setdefault(data, (Document(f"{each.draft.name}/{name}", data), vector.identity))
    return _effect(old, new, unique.values())


def on_corpus(old: Draft, new: Draft, paths: Iterable[str], progress: Callable[[int], None]) -> Effect:
    def documents() -> Iterator[Document | Unreadable]:
        for file in find_files(paths):
            yield from (file,) if isinstance(file, Unreadable) else read_documents(file)

    def counted() -> Iterator[tuple[Document | Unreadable, None]]:
        for done, document in enumerate(documents()):
            progress(done)
            yield document, None

    return _effect(old, new, counted())


def _effect(old: Draft, new: Draft, items: Iterable[tuple[Document | Unreadable, str | None]]) -> Effect:
    @cache
    def validators(identity: str | None) -> list[Validator]:
        return [Validator(draft, _LABEL_RULES, keyring_of(identity) if identity else None) for draft in (old, new)]

    effect = Effect()
    for item, identity in items:
        if isinstance(item, Unreadable):
            # With a rule the fault is in the bytes, and so the same under each revision.
            effect.documents += bool(item.rule)
            effect.unreadable += [] if item.rule else [f"{item.source}: {item.reason}"]
            continue
        try:
            before, after = (validator.validate(item.data) for validator in validators(identity))
        except LimitError as error:
            effect.unreadable.append(f"{item.source}: {error}")
            continue
        effect.documents += 1
        effect.valid_before += before.valid is True
        effect.valid_after += after.valid is True
        if {before.valid, after.valid} == {True, False}:
            flips, report = (effect.become_valid, before) if after.valid else (effect.become_invalid, after)
            flips.append(Flip(item.source, sorted({finding.rule for finding in report.errors})))
    return effect


def by_rule(flips: list[Flip]) -> list[tuple[str, int, str]]:
    """Each rule with the number of flips that break it, and one that breaks the fewest others. Commonest first."""
    examples: dict[str, str] = {}
    for flip in sorted(flips, key=lambda flip: len(flip.rules)):
        for rule in flip.rules:
            examples.setdefault(rule, flip.source)
    counts = Counter(rule for flip in flips for rule in flip.rules)
    return [(rule, count, examples[rule]) for rule, count in counts.most_common()]
