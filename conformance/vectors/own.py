"""What a user gives with --vectors: sets with a manifest, and their own vCons."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from conformance.documents.findings import Report
from conformance.drafts.draft import Draft
from conformance.drafts.registry import labelled
from conformance.extensions.discovery import get_draft
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE, narrowest_mode
from conformance.util.parsing import parse_plain
from conformance.util.text import counted
from conformance.validator.document import Validator
from conformance.validator.sources import MEMBER_MARK, STDIN, Unreadable, find_files, read_documents
from conformance.vectors.manifest import FORMAT, OWN, Vector
from conformance.vectors.sets import MANIFEST, VectorSet, load_set, with_large_vectors

# The files of an export that are no vCons, from the folder of a draft.
_BESIDE_VECTORS = ("scoring.json", "schema.json", "layouts/*.json", "../content/*", "../pki/*", "../*.md", "../docs/*")


class OwnDocument(NamedTuple):
    id: str
    # Within the folder that was given.
    name: str
    data: bytes
    report: Report

    @property
    def syntax(self) -> str:
        """Its label if that is one that we know, and otherwise the label of a revision that it fits."""
        document = parse_plain(self.data)
        label = document.get("vcon") if isinstance(document, dict) else None
        if isinstance(label, str) and labelled(label):
            return label
        return get_draft(next(iter(self.report.valid_under), self.report.draft)).syntax

    def why_unfit_for(self, drafts: Sequence[Draft]) -> str:
        """Why none of the drafts can have it, and the way to one that can."""
        # Imported here because few runs leave a document out.
        from conformance.migration.api import targets

        syntax, known = self.syntax, targets()
        later = (
            each.name for each in drafts if each.name in known and labelled(syntax)[0].is_older_than(each.revision)
        )
        reason = f"no draft that is tested has the syntax {syntax}"
        if self.report.form == "unsigned" and (target := next(later, None)):
            return f"{reason}; `vcon-conformance migrate --to {target}` writes upgraded copies"
        return reason

    def as_set(self, drafts: Sequence[Draft]) -> VectorSet | None:
        """A set of this one vector, for the first of the drafts that has its syntax and under which it is valid."""
        syntax = self.syntax
        fitting = (each for each in drafts if not each.extension and each.syntax == syntax)
        reports = [
            (d, self.report if d.name == self.report.draft else Validator(d).validate(self.data)) for d in fitting
        ]
        if not reports:
            return None
        draft, report = min(reports, key=lambda each: not each[1].valid)
        # Nobody has said what it should give, so it only goes through a round trip, and an invalid one can be refused.
        vector = Vector(
            id=self.id,
            file=self.name,
            summary=f"The document {self.name}",
            section=draft.root.section,
            pointer="",
            valid=True,
            expect="accept" if report.valid else "either",
            operations=("roundtrip",),
            forms=(report.form or "unsigned",),
            severity="warning" if report.valid and any(f.severity != "note" for f in report.findings) else "error",
            breaks=tuple(sorted({each.rule for each in report.errors})) if report.valid is False else (),
        )
        return VectorSet(draft, {self.id: vector}, {self.id: self.data})


@dataclass
class FurtherVectors:
    # Each with its folder.
    sets: list[tuple[Path, VectorSet]] = field(default_factory=list)
    documents: list[OwnDocument] = field(default_factory=list)
    # What is not a document, and why.
    passed_over: list[tuple[str, str]] = field(default_factory=list)
    # The permissions that all of the user's own documents grant.
    mode: int = ANYONE


def load_further(paths: Sequence[Path]) -> FurtherVectors:
    """Load the sets in these folders and their subfolders, and take every other file as the user's own vCon."""
    further, validator, uses = FurtherVectors(), Validator(), Counter[str]()
    for path in dict.fromkeys(paths):
        passed_over: list[tuple[str, str]] = []
        files = list(find_files([path], lambda *skipped: passed_over.append(skipped)))  # noqa: B023
        if unreadable := next((each for each in files if isinstance(each, Unreadable)), None):
            raise SetupError(f"{unreadable.source}: {unreadable.reason}")
        manifests = [Path(str(each)) for each in files if os.path.basename(str(each)) == MANIFEST]
        sets = [(each.parent, load_set(each.parent)) for each in manifests if stored.is_ours(each, FORMAT)]
        added = [(folder, _without_golden(folder, each, passed_over)) for folder, each in sets]
        further.sets += ((folder, each) for folder, each in added if each.vectors)
        listed = {
            folder / name for folder, each in sets for name in (MANIFEST, *(v.file for v in each.vectors.values()))
        }
        listed |= {Path(os.path.normpath(each)) for at, _ in sets for name in _BESIDE_VECTORS for each in at.glob(name)}
        for file in (str(each) for each in files if Path(str(each)) not in listed):
            for name, data, report in _documents(path, file, validator, passed_over):
                # Ids are in lower case, so names that differ only in case get a number.
                uses[own_id := f"{OWN}{path.name}/{name}".lower().replace("\\", "/")] += 1
                further.documents.append(
                    OwnDocument(own_id + f"~{uses[own_id]}" * (uses[own_id] > 1), name, data, report)
                )
            further.mode &= narrowest_mode([file] if file != STDIN else [])
        further.passed_over += (each for each in passed_over if Path(each[0]) not in listed)
    return further


def _without_golden(folder: Path, vectors: VectorSet, passed_over: list[tuple[str, str]]) -> VectorSet:
    """An export, perhaps of another release, without the vectors that this release has under the same ids."""
    golden = with_large_vectors(vectors.draft.name).vectors
    rest = {name: each for name, each in vectors.vectors.items() if name not in golden}
    if known := len(vectors.vectors) - len(rest):
        passed_over.append((str(folder), f"{counted(known, 'vector')} that this release has itself, and runs anyway"))
    return replace(vectors, vectors=rest)


def _documents(
    folder: Path, file: str, validator: Validator, passed_over: list[tuple[str, str]]
) -> Iterator[tuple[str, bytes, Report]]:
    for item in read_documents(file, lambda *skipped: passed_over.append(skipped)):
        if isinstance(item, Unreadable):
            raise SetupError(f"{item.source}: {item.reason}")
        report = validator.validate(item.data)
        if report.form is None or any(finding.rule.endswith(".compact") for finding in report.findings):
            rule = get_draft(report.draft).rules[report.findings[0].rule]
            raise SetupError(
                f"{item.source} is no vCon, as it breaks {rule.id}; `vcon-conformance validate` says where"
            )
        name = item.source.removeprefix(str(folder)).removeprefix(MEMBER_MARK).lstrip("/\\")
        yield name or folder.name, item.data, report
