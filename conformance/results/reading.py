"""Opening a stored result log, of this release or an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.drafts.proposals import adopt
from conformance.operations import OPERATIONS
from conformance.results.log import (
    FILE_NAME,
    FORMAT,
    PARTIAL_NAME,
    SUMMARY_NAME,
    VERSION,
    Footer,
    Header,
    Implementation,
    Input,
    Record,
    Run,
    digest_of,
)
from conformance.results.merging import Part, with_shards_merged
from conformance.results.privacy import withhold_all
from conformance.results.upgrading import OldResult, upgraded
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.files import narrowest_mode
from conformance.util.streams import read_line
from conformance.vectors.manifest import find_loop


def read_runs(paths: Sequence[Path], show_values: bool = False) -> list[Run]:
    """Read each log once, however often it is named, and merge the shards of a run."""
    distinct = {path.resolve(): path for path in paths}.values()
    return with_shards_merged([Part(str(path), read_run(path, show_values)) for path in distinct])


def read_run(path: Path, show_values: bool = False) -> Run:
    """Read a log, or the one in a folder. One that was cut short or does not hang together is refused.

    A log of version 1 holds the user's own vCons unasked, so their values are withheld unless `show_values` is set.
    """
    if path.name == SUMMARY_NAME and path.is_file():
        # This is the path that a run prints.
        path = path.parent
    if path.is_dir():
        path = _log_in(path)
    run = read_partial_run(path)
    if problem := next(_inconsistencies(run), None):
        raise SetupError(f"{path}: {problem}")
    if run.header.version < VERSION and not show_values:
        withhold_all(run)
    return run


def _log_in(folder: Path) -> Path:
    for name in (FILE_NAME, PARTIAL_NAME):
        if (folder / name).exists():
            return folder / name
    inner = sorted(path.parent.name for path in folder.glob(f"*/{FILE_NAME}"))
    hint = f"; name the runs inside it, such as {folder / inner[0]}" if inner else ""
    raise SetupError(f"{folder} is not the folder of a run, as it has no {FILE_NAME}{hint}")


def read_partial_run(path: Path) -> Run:
    """The records up to where the run stopped, which can be in the middle of a line."""
    lines = _lines(path)
    first = next(lines, b"")
    stored.check_stamp(first, FORMAT, VERSION, path)
    run = Run(stored.decode(first, Header, path), mode=narrowest_mode([path]))
    adopt(*run.header.proposals)
    shape: Any = Record if run.header.version == VERSION else Implementation | Input | OldResult | Footer
    old: dict[str, list[object]] = defaultdict(list)
    for number, line in enumerate(lines, 2):
        if line.isspace():
            continue
        try:
            record = stored.decode(line, shape, f"{path}, line {number}")
        except SetupError:
            if line.endswith(b"\n"):
                raise
            break
        if isinstance(record, OldResult):
            stored_record, record = record, upgraded(record)
            old[record.implementation] += [] if record.control else [(record.key, stored_record)]
        run.add(record)
    run.stored_digests = {name: digest_of(results) for name, results in old.items()}
    return run


def _lines(path: Path) -> Iterator[bytes]:
    """A log can be of any size, but no line of it is longer than a document can be."""
    try:
        with path.open("rb") as file:
            yield from iter(lambda: read_line(file), b"")
    except OSError as error:
        raise SetupError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None


def _inconsistencies(run: Run) -> Iterator[str]:
    if run.footer is None:
        yield "the run was cut short, so it gives no verdict"
    elif run.footer.results != len(run.results):
        yield "results are missing or were added"
    names = {implementation.name for implementation in run.implementations}
    for result in run.results:
        if result.implementation not in names or (result.draft, result.vector) not in run.inputs:
            yield f"the result for {result.vector} names an implementation or a vector that the log lacks"
        elif result.operation not in OPERATIONS:
            yield f"the operation {result.operation} needs a later release of vcon-conformance"
    if len(names) != len(run.implementations):
        yield "two implementations have the same name"
    for draft in {draft for draft, _ in run.inputs}:
        if looped := find_loop({name: each.vector for (own, name), each in run.inputs.items() if own == draft}):
            yield f"the vector {looped} is made from itself"
