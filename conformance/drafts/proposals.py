"""The revisions that a user proposes in files of changes.

Once its file is read, a proposed revision is known by its name in this process. Whatever outlives the process or leaves
it, such as a result log or a worker, is handed the `Proposal`, and so never needs the file.
"""

import os
import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.drafts.registry import all_revisions, description
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, printable, quote

if TYPE_CHECKING:
    from conformance.drafts.changes import ChangeFile


class Proposal(Struct, frozen=True):
    name: str
    # As the user gave it, for the commands that we print.
    path: str
    # The file in the form in which we write it, without the user's comments.
    text: str


class UncheckedRules(UserWarning):
    """A file changes a parameter that rules across parameters read, so that those can no longer be checked."""


_KNOWN: dict[str, tuple[Proposal, Draft]] = {}
# By path, the files that are not read again: a pipe cannot be, and a worker has to see what its parent saw.
_SETTLED: dict[str, Draft] = {}


def is_path(name: str) -> bool:
    """Whether the name of a draft is to be taken for the path of a file of changes."""
    return name.lower().endswith(".toml") or os.sep in name or "/" in name


def read_proposal(path: str) -> Draft:
    """The revision that a file describes. It takes the place of any earlier one of the same name."""
    # The imports in this module are late because most commands are given no such file.
    from conformance.drafts.change_files import parse_changes
    from conformance.util.stored import read_bytes

    if path in _SETTLED:
        return _SETTLED[path]
    file = parse_changes(read_bytes(Path(path)), path)
    draft = propose(file, path)
    if not os.path.isfile(path):
        _SETTLED[path] = draft
    for parameter in dict.fromkeys(draft.unchecked.values()):
        rules = ", ".join(rule for rule, changed in draft.unchecked.items() if changed == parameter)
        message = f"{path}: after the change to {parameter}, these rules are no longer checked: {rules}"
        warnings.warn(printable(message), UncheckedRules, stacklevel=1)
    return draft


def propose(file: "ChangeFile", path: str = "") -> Draft:
    """Describes a revision and makes it known by its name. Raises SetupError, naming the change, for a mistake."""
    from conformance.drafts.change_files import format_changes

    try:
        draft = describe_file(file)
    except SetupError as error:
        raise SetupError(f"{path or file.name}: {error}") from None
    _KNOWN[file.name] = Proposal(file.name, path, format_changes(file)), draft
    return draft


@cache
def describe_file(file: "ChangeFile") -> Draft:
    """The revision that a file describes, without making it known by its name."""
    known = {revision.name: revision for revision in all_revisions()}
    if file.name in known:
        raise SetupError(f'{file.name} is a built-in revision; give yours another name, such as "{file.name}-next"')
    if not (base := known.get(file.base.lower().removeprefix("draft-ietf-vcon-vcon-"))):
        hint = did_you_mean(file.base, known)
        raise SetupError(f"the base {quote(file.base)} is none of {', '.join(known)}{hint}")
    return description(replace(base.followed_by(file.name, file.syntax), changes=file.changes, is_proposed=True))


def adopt(*proposals: Proposal) -> list[Draft]:
    """Makes known what another process has read. One whose name has since become a built-in revision's gives way."""
    if not (fresh := [each for each in proposals if all(each.name != known.name for known in all_revisions())]):
        return []
    from conformance.drafts.change_files import parse_changes

    return [propose(parse_changes(each.text.encode(), each.path or each.name), each.path) for each in fresh]


def inherit(proposals: tuple[Proposal, ...]) -> None:
    """Starts a worker process off with what its parent has read."""
    _SETTLED.update((proposal.path, draft) for proposal in proposals for draft in adopt(proposal))


def proposed(name: str) -> Draft | None:
    return _KNOWN[name][1] if name in _KNOWN else None


def proposal_of(draft: Draft) -> Proposal | None:
    """What another process needs in order to know this draft, if it is a proposed one."""
    return _KNOWN[draft.name][0] if draft.name in _KNOWN and draft.revision.is_proposed else None


def all_proposals() -> tuple[Proposal, ...]:
    return tuple(proposal for proposal, _ in _KNOWN.values())
