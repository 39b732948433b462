"""The edits to a draft's BCP 14 sentences."""

import fnmatch
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from conformance.drafts.catalogue import Requirement, catalogue
from conformance.drafts.changes import Delta, SetPresence, SetSeverity
from conformance.drafts.draft import Draft, within
from conformance.drafts.model import Presence, Severity
from conformance.editors.coverage.matching import SentenceMatch
from conformance.editors.coverage.sentences import Fingerprint, Sentence, digest_of, with_keywords
from conformance.editors.coverage.tested import listed_in
from conformance.editors.edits.edit import DraftEdit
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
# The ways in which the draft says plainly whether a parameter is to be there.
_DEMAND = re.compile(
    r'(?:To [^,]*, t|T)he "?(?P<name>[\w-]+)"? (?:parameter|index)(?: \w+s [^,]*, which)? '
    r"(?:is (?P<is>REQUIRED|OPTIONAL)|(?P<keyword>(?:MUST|SHOULD)(?: NOT)?|MAY) be "
    r"(?:present|provided|included|specified)(?: (?:in|for|on) (?P<types>[^.]*)|, and should [a-z ]*)?)\."
)
# The words around the names of types, as in `a "text" or "recording" type Dialog Object`.
_FILLERS = re.compile(r"an?|the|all|any|and|or|of|(?:type|dialog|event|object)s?", re.I)


def sentence_edits(
    matches: Sequence[SentenceMatch],
    manuscript: Manuscript,
    base: Draft,
    lines: Mapping[str, ParameterLine],
    of_lines: Collection[str],
) -> Iterator[DraftEdit]:
    """`lines` are by the names that `base` has for them. `of_lines` has the digests of the known text's."""
    requirements = {each.id: each for each in catalogue(listed_in(base))}
    named: dict[str, set[str]] = {}
    for change, section, found, known in matches:
        if known and not found and known.digest not in of_lines:
            words = f"a sentence with {', '.join(known.keywords)} is gone"
            obstacle = f"it stated {', '.join(known.requirements) or 'no requirement that we list'}"
            yield DraftEdit(manuscript.position_of(section), section, known.digest, words, obstacle=obstacle)
        if not found or change == "same":
            continue
        own = {name: line for name, line in lines.items() if line.section == found.fingerprint.section}
        demand = _demand(found.text, own, base, named)
        if known and len(known.keywords) == len(found.fingerprint.keywords):
            if known.keywords != found.fingerprint.keywords:
                yield from _relevelled(found, known, base, requirements, demand)
            if digest_of(with_keywords(found.text, known.keywords)) != known.digest and not is_declaration(found.text):
                yield _unreadable(found, change, "what it means now cannot be read from it", own, base)
        elif demand:
            yield _edit(found, change, demand)
        elif not is_declaration(found.text):
            yield _unreadable(found, change, "what it demands cannot be read from it", own, base)


def _edit(sentence: Sentence, what: str, *changes: Delta, obstacle: str = "", is_slight: bool = False) -> DraftEdit:
    words, mark = f"{what}: {shorten(sentence.text, 100)}", sentence.fingerprint
    return DraftEdit(sentence.position, mark.section, mark.digest, words, changes, obstacle, is_slight)


def _demand(text: str, own: Mapping[str, ParameterLine], base: Draft, named: dict[str, set[str]]) -> SetPresence | None:
    """The presence that a sentence gives to a parameter of its section. `named` collects the types said so far."""
    said = _DEMAND.fullmatch(text)
    if not said or not (name := next((name for name, line in own.items() if line.name == said["name"]), None)):
        return None
    keyword, owner = said["keyword"] or said["is"], base.objects.get(own[name].owner)
    presence = (_UNWANTED if "NOT" in keyword else _WANTED)[_severity_of(keyword)]
    if not said["types"]:
        return SetPresence(name, presence)
    variants = owner.variants if owner else ()
    types = {word for word in re.findall(r"[\w-]+", said["types"]) if not _FILLERS.fullmatch(word)}
    if types == {"other"} and name in named:
        types = set(variants) - named[name]
    if not types or not types <= set(variants):
        return None
    named.setdefault(name, set()).update(types)
    return SetPresence(name, presence, tuple(each for each in variants if each in types))


def _unreadable(
    sentence: Sentence, what: str, obstacle: str, own: Mapping[str, ParameterLine], base: Draft
) -> DraftEdit:
    """A sentence that gives no change. The lines of its section, `own`, may say all that it does."""
    if re.search(r"\b(?:one of|either)\b", sentence.text) and any(line.values for line in own.values()):
        return _edit(sentence, what, obstacle="only its list of values is read", is_slight=True)
    is_of_new = own and not any(parameter_of(*name.rpartition(".")[::2], base) for name in own)
    if is_of_new and not any(map(_severity_of, sentence.fingerprint.keywords)):
        return _edit(sentence, what, obstacle="it demands nothing of the new parameter", is_slight=True)
    return _edit(sentence, what, obstacle=obstacle)


def _relevelled(
    found: Sentence, known: Fingerprint, base: Draft, requirements: Mapping[str, Requirement], demand: Delta | None
) -> Iterator[DraftEdit]:
    """`demand` is what the sentence itself says, for where its links do not tell."""
    pairs = zip(known.keywords, found.fingerprint.keywords, strict=True)
    for old, new in dict.fromkeys(pair for pair in pairs if pair[0] != pair[1]):
        before, after = _severity_of(old), _severity_of(new)
        what, linked = f"{old} is now {new}", [requirements[name] for name in known.requirements]
        related = [name for each in linked for some in each.rules for name in fnmatch.filter(base.rules, some)]
        rules = _at_keyword(_own_rules(known, old, related, base), old, base)
        is_clear = rules and (known.rules is not None or len({rule.rpartition(".")[2] for rule in rules}) == 1)
        reasons = [each.untestable for each in linked if each.untestable]
        if ("NOT" in old) != ("NOT" in new) and after:
            yield _edit(found, what, obstacle="no change reverses a rule")
        elif before == after:
            yield _edit(found, what, obstacle="the two mean the same", is_slight=True)
        elif rules and old in found.fingerprint.keywords:
            yield _edit(found, what, obstacle=f"{', '.join(rules)} may rest on its other {old}")
        elif is_clear:
            yield _edit(found, what, *(_at_level(rule, after, base) for rule in rules))
        elif demand:
            yield _edit(found, what, demand)
        elif doubtful := rules or _at_keyword(related, old, base):
            yield _edit(found, what, obstacle=f"it is not clear how far {', '.join(doubtful)} should follow it")
        else:
            reason = reasons[0][0].lower() + reasons[0][1:].rstrip(".") if reasons else "no rule follows that keyword"
            yield _edit(found, what, obstacle=f"no rule of a document changes, since {reason}")


def _severity_of(keyword: str) -> Severity | None:
    return _SEVERITIES.get(keyword.replace("NOT", "").strip())


def _own_rules(known: Fingerprint, keyword: str, related: Iterable[str], base: Draft) -> Iterable[str]:
    """The rules that owe their severity to the sentence. A parameter's type owes its own to the parameter's line."""
    if known.rules is not None:
        return (name for name in known.rules if name in base.rules)
    rules = (base.rules[name] for name in related)
    near = (rule for rule in rules if within(rule.section, known.section) or within(known.section, rule.section))
    others = (".type", ".required", ".recommended") if "NOT" in keyword else (".type", ".forbidden", ".discouraged")
    return (rule.id for rule in near if not rule.id.endswith(others))


def _at_keyword(rules: Iterable[str], keyword: str, base: Draft) -> list[str]:
    return [name for name in dict.fromkeys(rules) if base.rules[name].severity == _severity_of(keyword)]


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
