"""What a proposed revision does to documents: the base's vectors, and a user's corpus."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from conformance.documents.findings import Finding, Report
from conformance.documents.renaming import real_place
from conformance.drafts.draft import Draft
from conformance.drafts.registry import labelled
from conformance.editors.reading.corpus import Corpus
from conformance.migration.api import MigrationOptions, Migrator, NoStep
from conformance.util.errors import LimitError, SetupError
from conformance.validator.document import Validator
from conformance.validator.sources import Document
from conformance.vectors.identities import keyring_of
from conformance.vectors.sets import golden_set

# A new label is left aside, because every document would break on it.
_LABEL_RULE = ("vcon.vcon.enum",)


class Affected(Struct, frozen=True):
    """A document that the revision judges otherwise than its base does."""

    source: str
    # The rules of the findings that come, or for one that becomes valid of those that go. Each has its first pointer.
    rules: dict[str, str]
    # For one of a corpus: whether `migrate` clears those findings.
    mended: bool | None = None


class Effects(Struct):
    documents: int = 0
    valid_before: int = 0
    become_invalid: list[Affected] = []
    become_valid: list[Affected] = []
    # These get a warning that they did not have, as one with a former name does, whatever their verdict.
    newly_warned: list[Affected] = []
    # These were invalid already, and get a further error.
    further_errors: list[Affected] = []
    # How many of all those `migrate` refuses for want of a step to the base, by their older label.
    without_step: dict[str, int] = {}


class _Judge:
    def __init__(
        self, base: Draft, draft: Draft, identity: str | None = None, migrator: Migrator | None = None
    ) -> None:
        assert draft.former
        self._draft, self._real_ids, self._migrator = draft, draft.former.rules, migrator
        keyring = keyring_of(identity) if identity else None
        self._before, self._after = (Validator(each, _LABEL_RULE, keyring, advises=False) for each in (base, draft))

    def add(self, effects: Effects, document: Document) -> bool:
        """Counts a document in. Returns whether both revisions have a verdict on it."""
        before, after = self._before.validate(document.data), self._after.validate(document.data)
        if before.valid is None or after.valid is None:
            return False
        effects.documents += 1
        effects.valid_before += before.valid
        if after.valid and not before.valid:
            effects.become_valid.append(Affected(document.source, _by_rule(before.errors)))
        errors, warnings = self._new(before, after, "error"), self._new(before, after, "warning")
        left = self._after_migration(effects, document) if self._migrator and (errors or warnings) else None
        broken = effects.become_invalid if before.valid else effects.further_errors
        for listed, rules, severity in ((broken, errors, "error"), (effects.newly_warned, warnings, "warning")):
            if not rules:
                continue
            # A document that breaks is mended only if it is valid again.
            is_mended = left is not None and (
                bool(left.valid)
                if listed is effects.become_invalid
                else rules.keys().isdisjoint(self._new(before, left, severity))
            )
            listed.append(Affected(document.source, rules, is_mended if self._migrator else None))
        return True

    def _new(self, before: Report, after: Report, severity: str) -> dict[str, str]:
        # An error that has become a warning is no news.
        known = {
            (self._real_ids.get(each.rule, each.rule), pointer)
            for each in before.findings
            if each.severity in (severity, "error")
            for pointer in (each.pointer, real_place(self._draft, each.pointer)[0])
        }
        found = (each for each in after.findings if each.severity == severity and not each.waived)
        return _by_rule(each for each in found if (each.rule, each.pointer) not in known)

    def _after_migration(self, effects: Effects, document: Document) -> Report | None:
        """None if the migration is refused, as that of a signed document is."""
        assert self._migrator
        try:
            return self._after.validate(self._migrator.migrate(document.data).document)
        except NoStep as refusal:
            # A label that we do not know would be a value from the corpus.
            label = refusal.label if labelled(refusal.label) else "an unknown label"
            effects.without_step[label] = effects.without_step.get(label, 0) + 1
        except SetupError:
            pass
        return None


def _by_rule(findings: Iterable[Finding]) -> dict[str, str]:
    rules: dict[str, str] = {}
    for finding in findings:
        rules.setdefault(finding.rule, finding.pointer)
    return rules


def on_vectors(base: Draft, draft: Draft) -> Effects:
    """Judges the base's vectors by both. Each list has the plainest first, which makes the best example."""
    effects, golden = Effects(), golden_set(base)
    judges = {each: _Judge(base, draft, each) for each in {vector.identity for vector in golden.vectors.values()}}
    # The scenarios and media files that some operations take are no vCons.
    vectors = [each for each in golden.vectors.values() if each.file.endswith(".vcon")]
    seen = set()
    vectors.sort(
        key=lambda v: (v.forms != ("unsigned",), len(v.findings), not v.id.startswith("base."), len(golden.data[v.id]))
    )
    for vector in vectors:
        if (data := golden.data[vector.id]) not in seen:
            seen.add(data)
            judges[vector.identity].add(effects, Document(vector.id, data))
    return effects


def on_corpus(base: Draft, draft: Draft, corpus: Corpus, progress: Callable[[str, int, None], None]) -> Effects:
    """A document that cannot be judged is in no count, and is named in the corpus's account."""
    effects, judge = Effects(), _Judge(base, draft, migrator=Migrator(MigrationOptions(draft.name)))
    for done, item in enumerate(corpus):
        progress("documents", done, None)
        try:
            if not isinstance(item, Document):
                # Corrupt bytes are invalid under each revision.
                effects.documents += 1
            elif not judge.add(effects, item):
                corpus.passed_over(item.source, "no verdict is possible")
        except LimitError as error:
            corpus.unreadable.append(f"{item.source}: {error}")
    return effects
