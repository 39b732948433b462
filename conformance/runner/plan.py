"""What a run is to do: which vectors go to which implementation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from conformance.drafts.proposals import proposal_of
from conformance.extensions.discovery import added_folders, extensions_named, get_draft
from conformance.operations import OPERATIONS
from conformance.results import log
from conformance.results.log import Header, LeftOut, Run, digest_of, left_out_lines
from conformance.transports.discovery import Target
from conformance.transports.manifest import Manifest
from conformance.util import bundled, limits
from conformance.util.errors import SetupError
from conformance.util.text import counted, quote
from conformance.vectors.manifest import OWN
from conformance.vectors.own import FurtherVectors, load_further
from conformance.vectors.selection import Selection
from conformance.vectors.sets import VectorSet, golden_set, has_outside_vectors, joined, with_large_vectors
from conformance.vectors.ways import with_ways


class Work(NamedTuple):
    """What is planned for one implementation."""

    # By draft: its golden vectors and the further ones.
    sets: dict[str, VectorSet]
    left_out: tuple[LeftOut, ...]
    # Of the vectors that do not come with the release, if there are any.
    digest: str | None


@dataclass(frozen=True)
class Plan:
    targets: Sequence[Target] = ()
    # Empty for the drafts that each implementation claims.
    drafts: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    timeout: float = limits.CALL_SECONDS
    # Further vectors, beside the golden ones.
    vector_folders: Sequence[Path] = ()
    show_values: bool = False
    python_options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        names = [target.manifest.name for target in self.targets]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise SetupError(f"two adapters have the name {repeated}")
        # A file of changes is read now, and goes by its name from here on.
        drafts = list(dict.fromkeys(map(get_draft, self.drafts)))
        if twice := next((each.name for each in drafts if get_draft(each.name) is not each), None):
            raise SetupError(f"two files of changes have the name {twice}")
        object.__setattr__(self, "drafts", tuple(each.name for each in drafts))

    @cached_property
    def _further(self) -> FurtherVectors:
        return load_further(self.vector_folders)

    def operations(self) -> tuple[str, ...]:
        return tuple(name for name in OPERATIONS if name in (self.selection.operations or OPERATIONS))

    def work_for(self, target: Target) -> Work:
        drafts = list(dict.fromkeys(map(get_draft, self.drafts or claimed_drafts(target.manifest))))
        added: list[VectorSet] = []
        left_out = [LeftOut(*each) for each in self._further.passed_over]
        for folder, each in self._further.sets:
            added.append(each)
            if each.draft not in drafts:
                reason = f"its {counted(len(each.vectors), 'vector')} are for {each.draft.name}, which is not tested"
                left_out.append(LeftOut(str(folder), reason))
        for document in self._further.documents:
            own = document.as_set(drafts)
            if own and not set(own.vectors[document.id].operations).isdisjoint(self.operations()):
                added.append(own)
                continue
            reason = "it is only for roundtrip, which is not selected" if own else document.why_unfit_for(drafts)
            is_invalid = document.report.valid is False and not document.report.valid_under
            left_out.append(LeftOut(document.name, reason, document.id, is_invalid))
        self._check_own_are_sent(target, [name for each in added for name in each.vectors], left_out)
        sets = {
            d.name: joined([with_large_vectors(d.name), *(each for each in added if each.draft is d)]) for d in drafts
        }
        sets = {name: with_ways(each, target.manifest.ways) for name, each in sets.items()}
        outside = [*added, *(golden_set(d.name) for d in drafts if has_outside_vectors(d))]
        digest = digest_of((v, each.data[v.id]) for each in outside for v in each.vectors.values()) if outside else None
        return Work(sets, tuple(left_out), digest)

    def _check_own_are_sent(self, target: Target, added: Sequence[str], left_out: Sequence[LeftOut]) -> None:
        """Raises SetupError with the reasons if a pattern asks for the user's own vCons, and all are left out."""
        for pattern in (each for each in self.selection.vectors if each.lower().startswith(OWN.rstrip("."))):
            selects = Selection(vectors=(pattern,)).has_id
            if any(map(selects, added)):
                continue
            if not self.vector_folders:
                raise SetupError(f"{quote(pattern)} selects your own vCons; name their folder with --vectors")
            if missed := [each for each in left_out if (selects(each.vector) if each.vector else not added)]:
                lead = f"nothing that {quote(pattern)} selects can be sent to {target.manifest.name}:"
                raise SetupError("\n".join((lead, *left_out_lines(missed)[:5])))

    def new_run(self) -> Run:
        header = Header(
            log.FORMAT,
            log.VERSION,
            bundled.VERSION,
            datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            self.timeout,
            self.selection,
            tuple(self.drafts),
            tuple(map(str, self.vector_folders)),
            added_folders(),
            self.python_options,
            self.show_values,
            proposals=tuple(filter(None, (proposal_of(get_draft(name)) for name in self.drafts))),
        )
        return Run(header, mode=self._further.mode)


def claimed_drafts(manifest: Manifest) -> tuple[str, ...]:
    """The revisions, and the drafts of those claimed extensions that are known and defined for one of them."""
    if not manifest.extensions:
        return manifest.drafts
    named = (draft for core in manifest.drafts for draft in extensions_named(manifest.extensions, get_draft(core)))
    extensions = (draft.name for draft in named if draft.revision.name in manifest.drafts)
    return tuple(dict.fromkeys((*manifest.drafts, *extensions)))
