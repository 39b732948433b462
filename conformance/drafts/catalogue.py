"""Every requirement of a draft, whom it binds and what tests it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from conformance.drafts import find_revision
from conformance.drafts.model import JsonObject, Severity
from conformance.drafts.registry import description
from conformance.drafts.revision import Revision
from conformance.operations import Role

# implied: binding without a keyword. advice: lower-case wording, never a failure.
Level = Literal["MUST", "SHOULD", "MAY", "implied", "advice"]
_LEVELS: dict[Severity, Level] = {"error": "MUST", "warning": "SHOULD", "note": "advice"}
# What to say of a draft whose catalogue is empty.
NO_CATALOGUE = "{} has no list of requirements, so only its vectors count."
_TESTED_BY = ("rules", "vectors", "tasks")


class Requirement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    sections: tuple[str, ...]
    level: Level
    text: str
    # Those whom its sentence binds. A permission binds the readers, who have to put up with its use.
    roles: Annotated[tuple[Role, ...], msgspec.Meta(min_length=1)]
    # Patterns for the ids of the rules that check it, and of the vectors that test behaviour no rule can see.
    rules: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    # Patterns for the tasks whose output could break its rules. Without any, a writer's are derived from the scenarios.
    tasks: tuple[str, ...] = ()
    # Why no operation can show it. If it has rules, the validator can still check a document.
    untestable: str = ""

    @property
    def why_untestable(self) -> str:
        """The reason for a reader, or nothing for a requirement that has tests."""
        is_checked = self.untestable and self.rules
        return self.untestable + (" Only `vcon-conformance validate` checks it, on a document." if is_checked else "")


def catalogue(draft: str) -> tuple[Requirement, ...]:
    """The requirements of a draft. Empty for a revision whose requirements are not listed one by one."""
    core = find_revision(draft)
    # The wording of a proposed revision is not known, and nobody can meet its requirements yet.
    if core and core.revision.is_proposed:
        return ()
    return _catalogue(core.revision if core else draft)


@cache
def _catalogue(draft: Revision | str) -> tuple[Requirement, ...]:
    entries = _file(draft) if isinstance(draft, str) else list(_entries(draft).values())
    return msgspec.convert(entries, tuple[Requirement, ...])


@cache
def _entries(revision: Revision) -> dict[str, JsonObject]:
    """By id. A revision with a full description lists all that it has, and a small one inherits its parent's."""
    inherited = _entries(revision.parent) if revision.parent else {}
    own = {entry["id"]: _completed(entry, inherited.get(entry["id"], {})) for entry in _file(revision.name)}
    if revision.module or revision.parent is None:
        return own
    before, entries = description(revision.parent).rules, dict(inherited)
    for rule in description(revision).rules.values():
        if rule.id not in before or before[rule.id].severity != rule.severity:
            name = rule.id.replace(".", "-").replace("_", "-")
            level = _LEVELS[rule.severity]
            requirement = Requirement(name, (rule.section,), level, rule.text, ("writer",), (rule.id,))
            entries[name] = msgspec.structs.asdict(requirement)
    return entries | own


def _file(draft: str) -> list[JsonObject]:
    path = Path(__file__).parent / "catalogues" / f"{draft}.toml"
    table = tomllib.loads(path.read_text("utf-8")) if path.exists() else {"requirement": []}
    if "like" not in table:
        return list(table["requirement"])
    # A revision of an extension gives only what differs from another.
    same = {entry["id"]: entry for entry in _file(table["like"]) if entry["id"] not in table["without"]}
    return list(
        (same | {each["id"]: _completed(each, same.get(each["id"], {})) for each in table["requirement"]}).values()
    )


def _completed(entry: JsonObject, same: JsonObject) -> JsonObject:
    """Fills in an entry from the parent's entry of the same id, since it gives only what differs."""
    replaced = _TESTED_BY if "untestable" in entry else ("untestable",) if entry.keys() & _TESTED_BY else ()
    return {key: value for key, value in same.items() if key not in replaced} | entry
