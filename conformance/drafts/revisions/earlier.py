"""How a revision before core-04 is described from the one that followed it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from conformance.drafts.derived_rules import listing
from conformance.drafts.draft import Draft, document_url, renumber, renumbered, revise, section_order
from conformance.drafts.model import ObjectType, Presence, Rule
from conformance.drafts.revision import Revision


def earlier(
    base: Draft,
    revision: Revision,
    document: str,
    sections: Mapping[str, str],
    dropped: str,
    titles: Mapping[str, str],
    objects: Iterable[ObjectType],
    rules: Iterable[Rule],
    without: Iterable[str],
    words: Mapping[str, str] | None = None,
) -> Draft:
    """Like `revise`, with the outline as a delta too.

    `dropped` lists the sections of `base` that are gone, and `titles` those that are new or renamed here.
    `words` replaces phrases in the rules that are taken over.
    """
    gone = dropped.split()
    kept = {renumber(section, sections): title for section, title in base.outline.items() if section not in gone}
    outline = dict(sorted({**kept, **titles}.items(), key=lambda entry: section_order(entry[0])))
    if words:
        base = replace_fields(base, written_rules=tuple(_reworded(rule, words) for rule in base.written_rules))
    return revise(base, revision, document_url(document), outline, sections, objects, rules, without)


def _reworded(rule: Rule, words: Mapping[str, str]) -> Rule:
    text = rule.text
    for later, own in words.items():
        text = text.replace(later, own)
    return replace(rule, text=text)


def objects_of(base: Draft, sections: Mapping[str, str]) -> dict[str, ObjectType]:
    return {name: renumbered(owner, sections) for name, owner in base.objects.items()}


def moved(parent: str, numbers: str) -> dict[str, str]:
    """Subsections that change their number: `moved("4.3", "8:6 9:7")`."""
    pairs = (pair.split(":") for pair in numbers.split())
    return {f"{parent}.{later}": f"{parent}.{own}" for later, own in pairs}


def forbidding(dialog: ObjectType, section: str, *names: str) -> Iterator[Rule]:
    """For dialog parameters that are barred in another section than the one that defines them."""
    for name in names:
        presence = dialog.parameters[name].presence_for
        types = listing(variant for variant in dialog.variants if presence(variant) is Presence.FORBIDDEN)
        text = f"`dialog.{name}` must not be present when the type is {types}."
        yield Rule(f"dialog.{name}.forbidden", section, "error", text)
