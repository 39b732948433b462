"""Validating many files on all cores, with the output in the order of the files."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from conformance.documents.findings import Report
from conformance.reports.terminal.tally import Tally
from conformance.util.collecting import collecting_seldom
from conformance.util.limits import MIB
from conformance.validator.api import Options, make_validator, validate_file
from conformance.validator.document import Validator
from conformance.validator.sources import STDIN, Unreadable
from conformance.workers import in_order

File = str | Unreadable

_BATCH = 200
# Files differ much in size. With enough batches waiting, no worker is idle while another does a slow one.
_BATCHES_AHEAD = 3
# With fewer files than this, and fewer bytes in all, starting workers costs more than they save.
_FILES_FOR_WORKERS = 1000
_BYTES_FOR_WORKERS = 12 * MIB
# A few files of which one is larger than this are read one by one, so that they are not in memory together.
_BYTES_OF_A_HUGE_FILE = 16 * MIB
# A file with more documents than this is streamed by the main process, so that memory stays flat.
_DOCUMENTS_IN_A_FILE = 100


class Rendering(NamedTuple):
    """What becomes of each report. It is sent to the workers, so it has to be picklable."""

    render: Callable[[Report], bytes]
    # Whether many documents are summed up, so that no more than a few need rendering.
    sums_up: bool = False


class Piece:
    """The outcome of some documents."""

    def __init__(self, rendering: Rendering) -> None:
        self.output = bytearray()
        self.complaints: list[str] = []
        self.passed_over: list[tuple[str, str]] = []
        self.tally = Tally(rendering.sums_up)

    def add(self, report: Report, rendering: Rendering) -> None:
        if not self.tally.is_many:
            self.output += rendering.render(report)
        self.tally.add(report)
        if report.error:
            self.complaints.append(f"{report.source}: {report.error}")

    def pass_over(self, path: str, reason: str) -> None:
        self.passed_over.append((path, reason))


def validate_all(files: Iterator[File], options: Options, rendering: Rendering, jobs: int) -> Iterator[Piece]:
    validator = make_validator(**options)
    first = list(islice(files, _FILES_FOR_WORKERS))
    jobs = min(jobs, len(first))
    if jobs < 2 or (len(first) < _FILES_FOR_WORKERS and not _are_worth_workers(first)):
        return _streamed(chain(first, files), validator, rendering)
    return _spread(_batches(chain(first, files), jobs, 1 + len(first) // 100), options, validator, rendering, jobs)


def _are_worth_workers(files: list[File]) -> bool:
    sizes = [os.path.getsize(file) for file in files if isinstance(file, str) and os.path.isfile(file)]
    return sum(sizes) >= _BYTES_FOR_WORKERS and max(sizes) <= _BYTES_OF_A_HUGE_FILE


def _batches(files: Iterator[File], jobs: int, least: int) -> Iterator[list[File]]:
    """Batches that get smaller towards the end, down to `least`, so that the workers finish together."""
    shares, waiting = 2 * jobs, list[File]()
    while waiting := [*waiting, *islice(files, shares * _BATCH - len(waiting))]:
        size = max(len(waiting) // shares, least)
        yield waiting[:size]
        del waiting[:size]


def _streamed(files: Iterator[File], validator: Validator, rendering: Rendering) -> Iterator[Piece]:
    piece = Piece(rendering)

    def pass_over(path: str, reason: str) -> None:
        # A long file ends in a later piece than it began in.
        piece.pass_over(path, reason)

    for file in files:
        for report in validate_file(validator, file, pass_over):
            piece.add(report, rendering)
            # Each document from standard input is reported at once, since the next can be long in coming.
            if file == STDIN or piece.tally.count >= _DOCUMENTS_IN_A_FILE:
                yield piece
                piece = Piece(rendering)
    yield piece


def _spread(
    batches: Iterator[list[File]], options: Options, validator: Validator, rendering: Rendering, jobs: int
) -> Iterator[Piece]:
    work, start = partial(_work, rendering=rendering), partial(_start_worker, options)
    for done in in_order(work, batches, jobs, start, _BATCHES_AHEAD):
        for item in done:
            yield from _streamed(iter([item]), validator, rendering) if isinstance(item, str) else (item,)


_validators: list[Validator] = []


def _start_worker(options: Options) -> None:
    _validators.append(make_validator(**options))


@collecting_seldom()
def _work(files: list[File], rendering: Rendering) -> list[Piece | str]:
    """The pieces, and between them the files that are left to the main process."""
    piece = Piece(rendering)
    done: list[Piece | str] = [piece]
    for file in files:
        is_stream = isinstance(file, str) and (file == STDIN or file.startswith("/dev/"))
        found = validate_file(_validators[0], file, piece.pass_over)
        reports = [] if is_stream else list(islice(found, _DOCUMENTS_IN_A_FILE))
        # A long file is read again by the main process. A named pipe cannot be, so it is finished here.
        if isinstance(file, str) and (is_stream or (len(reports) == _DOCUMENTS_IN_A_FILE and os.path.isfile(file))):
            piece = Piece(rendering)
            done += (file, piece)
        else:
            for report in chain(reports, found):
                piece.add(report, rendering)
    return done
