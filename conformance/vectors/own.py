"""A user's own vCons as vectors."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from conformance.extensions.discovery import get_draft
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from conformance.validator.sources import Unreadable, find_files, read_documents
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import MANIFEST, VectorSet, load_set


def load_sets(path: Path) -> Iterator[VectorSet]:
    """The sets in a folder with a manifest or with such folders in it, or else its documents, one set a draft."""
    manifests = [each for each in (path / MANIFEST, *sorted(path.glob(f"*/{MANIFEST}"))) if stored.is_ours(each)]
    if manifests:
        yield from (load_set(manifest.parent) for manifest in manifests)
        return
    found: dict[str, dict[str, tuple[Vector, bytes]]] = defaultdict(dict)
    for draft, vector, data in _documents(path):
        found[draft][vector.id] = vector, data
    for draft, entries in found.items():
        vectors, documents = ({name: entry[part] for name, entry in entries.items()} for part in (0, 1))
        yield VectorSet(get_draft(draft), vectors, documents)  # type: ignore[arg-type]


def _documents(path: Path) -> Iterator[tuple[str, Vector, bytes]]:
    """Nobody has said what these should give, so they only go through a round trip.

    A refusal or a change is an error only for one without any finding. For the rest a change is a warning.
    """
    validator = Validator()
    for file in find_files([path]):
        for item in (file,) if isinstance(file, Unreadable) else read_documents(file):
            if isinstance(item, Unreadable):
                raise SetupError(f"{item.source}: {item.reason}")
            report = validator.validate(item.data)
            if report.form is None or any(finding.rule.endswith(".compact") for finding in report.findings):
                raise SetupError(f"{item.source}: {report.findings[0].message}")
            name = item.source.removeprefix(str(path)).lstrip("/\\") or path.name
            vector = Vector(
                id=f"own.{path.name}/{name}".lower().replace("\\", "/"),
                file=name,
                summary=f"The document {name}",
                section="4",
                pointer="",
                valid=True,
                expect="either" if report.findings else "accept",
                operations=("roundtrip",),
                forms=(report.form,),
            )
            yield next(iter(report.valid_under), report.draft), vector, item.data
