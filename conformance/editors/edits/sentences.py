"""The edits to a draft's BCP 14 sentences."""

import fnmatch
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from conformance.drafts.catalogue import Requirement, catalogue
from conformance.drafts.changes import Delta, SetPresence, SetSeverity
from conformance.drafts.draft import Draft, within
from conformance.drafts.model import Presence, Severity
from conformance.editors.coverage.matching import SentenceMatch
from conformance.editors.coverage.sentences import Fingerprint, Sentence, digest_of, with_keywords
from conformance.editors.coverage.tested import listed_in
from conformance.editors.edits.edit import Edit
from conformance.editors.edits.parameters import parameter_of
from conformance.editors.reading.manuscript import Manuscript
from conformance.editors.reading.parameters import ParameterLine, is_declaration
from conformance.util.text import shorten

_SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys(("MUST", "SHALL", "REQUIRED"), "error"),
    **dict.fromkeys(("SHOULD", "RECOMMENDED"), "warning"),
}
# The presences that say the same at each level. A MAY has no severity.
_WANTED = {"error": Presence.REQUIRED, "warning": Presence.RECOMMENDED, None: Presence.OPTIONAL}
_UNWANTED = {"error": Presence.FORBIDDEN, "warning": Presence.DISCOURAGED, None: Presence.OPTIONAL}
_DEMAND = re.compile(r'The "?([\w-]+)"? parameter (?:(MUST|SHOULD) be (?:present|provided|included)|is (REQUIRED))\.')


def sentence_edits(
    matches: Sequence[SentenceMatch],
    manuscript: Manuscript,
    base: Draft,
    lines: Mapping[str, ParameterLine],
    of_lines: Collection[str],
) -> Iterator[Edit]:
    """`lines` are by the names that `base` has for them. `of_lines` has the digests of the known text's."""
    requirements = {each.id: each for each in catalogue(listed_in(base))}
    for change, section, found, known in matches:
        if known and not found and known.digest not in of_lines:
            words = f"a sentence with {', '.join(known.keywords)} is gone"
            obstacle = f"it stated {', '.join(known.requirements) or 'no requirement that we list'}"
            yield Edit(manuscript.position_of(section), section, known.digest, words, obstacle=obstacle)
        elif found and known and len(known.keywords) == len(found.fingerprint.keywords) and change != "same":
            if known.keywords != found.fingerprint.keywords:
                yield from _relevelled(found, known, base, requirements)
            if digest_of(with_keywords(found.text, known.keywords)) != known.digest and not is_declaration(found.text):
                yield _edit(found, "reworded", obstacle="what it means now cannot be read from it")
        elif found and change != "same" and not is_declaration(found.text):
            yield _new(found, change, base, lines)


def _edit(sentence: Sentence, what: str, *changes: Delta, obstacle: str = "", is_slight: bool = False) -> Edit:
    words, mark = f"{what}: {shorten(sentence.text, 100)}", sentence.fingerprint
    return Edit(sentence.position, mark.section, mark.digest, words, changes, obstacle, is_slight)


def _new(sentence: Sentence, change: str, base: Draft, lines: Mapping[str, ParameterLine]) -> Edit:
    """Only a plain demand for the section's own parameter can be read."""
    demand = _DEMAND.fullmatch(sentence.text)
    for name, line in lines.items():
        if demand and line.name == demand[1] and line.section == sentence.fingerprint.section:
            return _edit(sentence, change, SetPresence(name, _WANTED[_SEVERITIES[demand[2] or demand[3]]]))
    if "one of" in sentence.text and any(
        line.values and line.section == sentence.fingerprint.section for line in lines.values()
    ):
        return _edit(sentence, change, obstacle="only its list of values is read", is_slight=True)
    return _edit(sentence, change, obstacle="what it demands cannot be read from it")


def _relevelled(
    found: Sentence, known: Fingerprint, base: Draft, requirements: Mapping[str, Requirement]
) -> Iterator[Edit]:
    pairs = zip(known.keywords, found.fingerprint.keywords, strict=True)
    for old, new in dict.fromkeys(pair for pair in pairs if pair[0] != pair[1]):
        before, after = _severity_of(old), _severity_of(new)
        what, linked = f"{old} is now {new}", [requirements[name] for name in known.requirements]
        rules = _rules_of(known, old, linked, base)
        if ("NOT" in old) != ("NOT" in new) and after:
            yield _edit(found, what, obstacle="no change reverses a rule")
        elif before == after:
            yield _edit(found, what, obstacle="the two mean the same", is_slight=True)
        elif not rules:
            reasons = [each.untestable for each in linked if each.untestable]
            reason = reasons[0][0].lower() + reasons[0][1:].rstrip(".") if reasons else "no rule follows that keyword"
            yield _edit(found, what, obstacle=f"no rule of a document changes, since {reason}")
        elif old in found.fingerprint.keywords:
            yield _edit(found, what, obstacle=f"{', '.join(rules)} may rest on its other {old}")
        elif known.rules is None and len({rule.rpartition(".")[2] for rule in rules}) > 1:
            yield _edit(found, what, obstacle=f"it is not clear which of {', '.join(rules)} follow from it")
        else:
            yield _edit(found, what, *(_at_level(rule, after, base) for rule in rules))


def _severity_of(keyword: str) -> Severity | None:
    return _SEVERITIES.get(keyword.replace("NOT", "").strip())


def _rules_of(known: Fingerprint, keyword: str, linked: Sequence[Requirement], base: Draft) -> list[str]:
    """The rules that owe their severity to the sentence. A parameter's type owes its own to the parameter's line."""
    if known.rules is None:
        rules = (
            base.rules[name] for each in linked for some in each.rules for name in fnmatch.filter(base.rules, some)
        )
        near = (rule for rule in rules if within(rule.section, known.section) or within(known.section, rule.section))
        others = (".type", ".required", ".recommended") if "NOT" in keyword else (".type", ".forbidden", ".discouraged")
        named = [rule.id for rule in near if not rule.id.endswith(others)]
    else:
        named = [name for name in known.rules if name in base.rules]
    return [name for name in dict.fromkeys(named) if base.rules[name].severity == _severity_of(keyword)]


def _at_level(rule: str, severity: Severity | None, base: Draft) -> Delta:
    """A rule that follows from a parameter's presence changes with that, and any other gets a severity."""
    path, _, check = rule.rpartition(".")
    owner, _, name = path.rpartition(".")
    if parameter := parameter_of(owner, name, base):
        variants = tuple(each for each in base.objects[owner].variants if parameter.presence_for(each) == check)
        if variants or parameter.presence == check:
            presence = (_WANTED if check in _WANTED.values() else _UNWANTED)[severity]
            return SetPresence(path, presence, () if parameter.presence == check else variants)
    return SetSeverity(rule, severity or "off")
