"""Validating many files on all cores, with the output in the order of the files."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from conformance.cli.workers import in_order
from conformance.documents.findings import Report
from conformance.reports.findings import Tally
from conformance.validator.api import Options, make_validator, validate_file
from conformance.validator.document import Validator
from conformance.validator.sources import STDIN, Unreadable

File = str | Unreadable
# Turns a report into output. It is sent to the workers, so it has to be picklable.
Render = Callable[[Report], bytes]

_BATCH = 500
# A file with more documents than this is streamed by the main process, so that memory stays flat.
_DOCUMENTS_IN_A_FILE = 100


@dataclass
class Piece:
    """The outcome of some documents."""

    output: bytearray = field(default_factory=bytearray)
    complaints: list[str] = field(default_factory=list)
    passed_over: list[tuple[str, str]] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)

    def add(self, report: Report, render: Render) -> None:
        self.output += render(report)
        self.tally.add(report)
        if report.error:
            self.complaints.append(f"{report.source}: {report.error}")

    def pass_over(self, path: str, reason: str) -> None:
        self.passed_over.append((path, reason))


def validate_all(files: Iterator[File], options: Options, render: Render, jobs: int) -> Iterator[Piece]:
    validator = make_validator(**options)
    first = list(islice(files, 2 * _BATCH))
    if jobs == 1 or len(first) < 2 * _BATCH:
        return _streamed(chain(first, files), validator, render)
    return _spread(chain(first, files), options, validator, render, jobs)


def _streamed(files: Iterator[File], validator: Validator, render: Render) -> Iterator[Piece]:
    piece = Piece()
    for file in files:
        for report in validate_file(validator, file, piece.pass_over):
            piece.add(report, render)
            # Each document from standard input is reported at once, since the next can be long in coming.
            if file == STDIN or piece.tally.count >= _DOCUMENTS_IN_A_FILE:
                yield piece
                piece = Piece()
    yield piece


def _spread(
    files: Iterator[File], options: Options, validator: Validator, render: Render, jobs: int
) -> Iterator[Piece]:
    batches = iter(lambda: list(islice(files, _BATCH)), [])
    for done in in_order(partial(_work, render=render), batches, jobs, partial(_start_worker, options)):
        for item in done:
            yield from _streamed(iter([item]), validator, render) if isinstance(item, str) else (item,)


_validators: list[Validator] = []


def _start_worker(options: Options) -> None:
    _validators.append(make_validator(**options))


def _work(files: list[File], render: Render) -> list[Piece | str]:
    """The pieces, and between them the files that are left to the main process."""
    piece = Piece()
    done: list[Piece | str] = [piece]
    for file in files:
        is_stream = isinstance(file, str) and (file == STDIN or file.startswith("/dev/"))
        found = validate_file(_validators[0], file, piece.pass_over)
        reports = [] if is_stream else list(islice(found, _DOCUMENTS_IN_A_FILE))
        # A long file is read again by the main process. A named pipe cannot be, so it is finished here.
        if isinstance(file, str) and (is_stream or (len(reports) == _DOCUMENTS_IN_A_FILE and os.path.isfile(file))):
            piece = Piece()
            done += (file, piece)
        else:
            for report in chain(reports, found):
                piece.add(report, render)
    return done
