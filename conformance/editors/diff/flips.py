"""The vectors and documents on which two revisions give different verdicts."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from msgspec import Struct

from conformance.drafts.draft import Draft
from conformance.editors.reading.corpus import Corpus
from conformance.util.errors import LimitError
from conformance.validator.document import Validator
from conformance.validator.sources import Document
from conformance.vectors.identities import keyring_of
from conformance.vectors.sets import golden_set

# The rules on the label are waived, because nearly everything would flip on them.
_LABEL_RULES = ("vcon.vcon.*",)


class Flip(Struct, frozen=True):
    source: str
    # The errors under the revision by which it is invalid.
    rules: list[str]


class FlipTally(Struct):
    documents: int = 0
    valid_before: int = 0
    valid_after: int = 0
    become_invalid: list[Flip] = []
    become_valid: list[Flip] = []
    unreadable: list[str] = []

    def add(self, document: Document, validators: list[Validator]) -> set[bool | None]:
        """Judge a document by both revisions, and return the verdicts."""
        before, after = (validator.validate(document.data) for validator in validators)
        self.documents += 1
        self.valid_before += before.valid is True
        self.valid_after += after.valid is True
        if (verdicts := {before.valid, after.valid}) == {True, False}:
            flips, report = (self.become_valid, before) if after.valid else (self.become_invalid, after)
            flips.append(Flip(document.source, sorted({finding.rule for finding in report.errors})))
        return verdicts


def on_vectors(old: Draft, new: Draft) -> FlipTally:
    """Judge the vectors of both revisions, each document once."""
    tally, seen = FlipTally(), set()
    # A small revision has few vectors of its own, so it also borrows those of its fully described ancestor.
    for golden in (golden_set(each) for draft in (old, new) for each in (draft.revision.described.name, draft)):
        for name, vector in golden.vectors.items():
            # Skip the scenarios and media files that some operations take as input.
            if vector.file.endswith(".vcon") and (data := golden.data[name]) not in seen:
                seen.add(data)
                tally.add(Document(f"{golden.draft.name}/{name}", data), _validators(old, new, vector.identity))
    return tally


def on_corpus(old: Draft, new: Draft, corpus: Corpus, progress: Callable[[str, int, None], None]) -> FlipTally:
    """Judge each document. One that cannot be judged is counted, and named in the corpus's account."""
    tally, validators = FlipTally(unreadable=corpus.unreadable), _validators(old, new, None)
    for done, item in enumerate(corpus):
        progress("documents", done, None)
        try:
            if not isinstance(item, Document):
                # Corrupt bytes are invalid under each revision.
                tally.documents += 1
            elif None in tally.add(item, validators):
                corpus.passed_over(item.source, "no verdict is possible")
        except LimitError as error:
            corpus.unreadable.append(f"{item.source}: {error}")
    return tally


@cache
def _validators(old: Draft, new: Draft, identity: str | None) -> list[Validator]:
    return [Validator(draft, _LABEL_RULES, keyring_of(identity) if identity else None) for draft in (old, new)]


def by_rule(flips: list[Flip]) -> list[list[str]]:
    """Each rule with the number of flips that break it, and one that breaks the fewest others. Commonest first."""
    examples: dict[str, str] = {}
    for flip in sorted(flips, key=lambda flip: len(flip.rules)):
        for rule in flip.rules:
            examples.setdefault(rule, flip.source)
    counts = Counter(rule for flip in flips for rule in flip.rules)
    return [[rule, f"{count:,}", examples[rule]] for rule, count in counts.most_common()]
