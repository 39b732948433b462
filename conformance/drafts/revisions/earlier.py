"""How a revision before core-04 is described from the one that followed it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from conformance.drafts.derived_rules import listing
from conformance.drafts.draft import Draft, document_url, renumber, revise, section_order
from conformance.drafts.model import Presence, Rule
from conformance.drafts.registry import objects_of, sections_of
from conformance.drafts.revision import Revision


def earlier(
    base: Draft,
    revision: Revision,
    document: str,
    dropped: str,
    titles: Mapping[str, str],
    rules: Iterable[Rule],
    without: Iterable[str],
    words: Mapping[str, str] | None = None,
) -> Draft:
    """Like `revise`, with the objects from the revision's file of changes, and the outline as a delta too.

    `dropped` lists the sections of `base` that are gone, and `titles` those that are new or renamed here.
    `words` replaces phrases in the rules that are taken over.
    """
    gone, sections = dropped.split(), sections_of(revision)
    kept = {renumber(section, sections): title for section, title in base.outline.items() if section not in gone}
    outline = dict(sorted({**kept, **titles}.items(), key=lambda entry: section_order(entry[0])))
    if words:
        base = replace_fields(base, written_rules=tuple(_reworded(rule, words) for rule in base.written_rules))
    return revise(base, revision, document_url(document), outline, sections, objects_of(revision), rules, without)


def _reworded(rule: Rule, words: Mapping[str, str]) -> Rule:
    text = rule.text
    for later, own in words.items():
        text = text.replace(later, own)
    return replace(rule, text=text)


def forbidding(revision: Revision, section: str, *names: str) -> Iterator[Rule]:
    """For dialog parameters that are barred in another section than the one that defines them."""
    dialog = objects_of(revision)["dialog"]
    for name in names:
        presence = dialog.parameters[name].presence_for
        types = listing(variant for variant in dialog.variants if presence(variant) is Presence.FORBIDDEN)
        text = f"`dialog.{name}` must not be present when the type is {types}."
        yield Rule(f"dialog.{name}.forbidden", section, "error", text)
