"""Validating many files on all cores, with the output in the order of the files."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from conformance.documents.findings import Report
from conformance.reports.terminal.tally import Tally
from conformance.util.collecting import collecting_seldom
from conformance.validator.api import Options, make_validator, validate_file
from conformance.validator.document import Validator
from conformance.validator.sources import STDIN, Unreadable
from conformance.workers import in_order

File = str | Unreadable

_BATCH = 100
# Files differ much in size. With enough batches waiting, no worker is idle while another does a slow one.
_BATCHES_AHEAD = 6
# With fewer files than this, starting workers costs more than they save.
_FILES_FOR_WORKERS = 1000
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
    if jobs == 1 or len(first) < _FILES_FOR_WORKERS:
        return _streamed(chain(first, files), validator, rendering)
    return _spread(chain(first, files), options, validator, rendering, jobs)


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
    files: Iterator[File], options: Options, validator: Validator, rendering: Rendering, jobs: int
) -> Iterator[Piece]:
    batches = iter(lambda: list(islice(files, _BATCH)), [])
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
