"""`migrate`: documents to a later syntax."""

import os
import re
import shutil
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

from conformance.cli.console import complain
from conformance.cli.options import count
from conformance.cli.progress import progress_bar
from conformance.drafts import DEFAULT_DRAFT
from conformance.migration.api import MigrationOptions, Migrator, target_draft, targets
from conformance.migration.assumptions import ATTACHMENTS, TIMEZONE
from conformance.migration.batches import Planned, migrate_batch, read_batches, write_documents
from conformance.migration.files import REPORT, plan, staging_folder, write_files
from conformance.migration.results import Done, Ledger
from conformance.reports.style import Style
from conformance.reports.terminal.migration import note_lines, summary_lines
from conformance.util.errors import SetupError
from conformance.util.files import mode_of_copy
from conformance.util.text import counted, without_commands
from conformance.validator.sources import STDIN, PassedOver, PassedOverCount
from conformance.workers import in_order, usable_cores

# Fewer batches than this are done sooner than workers are started.
_BATCHES_FOR_WORKERS = 3
# What is held back past this size goes to a temporary file.
_SPOOL_BYTES = 1 << 20
_LINES_ON_A_TERMINAL = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files and folders; - is standard input")
    parser.add_argument(
        "--to", default=DEFAULT_DRAFT, metavar="DRAFT", help=f"{', '.join(targets())}; default: %(default)s"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where the documents and the report go; needed for more than one file"
    )
    parser.add_argument(
        TIMEZONE, metavar="ZONE", help="the zone of the times that have no offset, such as Europe/Berlin, UTC or -05:00"
    )
    parser.add_argument(
        ATTACHMENTS,
        action="store_true",
        help="give an attachment that lacks them the vCon's created_at as its start, party 0 and dialog 0",
    )
    parser.add_argument(
        "--waive", action="append", default=[], metavar="RULE", help="note a rule's errors without failing on them"
    )
    parser.add_argument("--jobs", type=count, default=usable_cores(), metavar="N", help="default: one for each core")
    # Before Python 3.14, argparse takes an offset such as -05:00 for an option.
    parser._negative_number_matcher = re.compile(r"-\d")


def main(arguments: Namespace) -> int:
    waive = tuple(rule.strip() for rules in arguments.waive for rule in rules.split(","))
    options = MigrationOptions(
        target_draft(arguments.to).name, arguments.assume_timezone, arguments.assume_attachments, waive
    )
    # Find a wrong zone or rule before anything is read.
    Migrator(options)
    if arguments.out:
        ledger = _into_folder(arguments.paths, arguments.out, options, arguments.jobs)
    elif len(arguments.paths) > 1 or os.path.isdir(arguments.paths[0]):
        raise SetupError("a folder or several files need --out DIR")
    else:
        ledger = _onto_stdout(arguments.paths[0], options, arguments.jobs)
    verdicts = {standing.valid for standing in ledger.standings}
    return 2 if None in verdicts else 1 if False in verdicts else 0


def _migrated(
    planned: list[Planned], options: MigrationOptions, jobs: int, passed_over: PassedOver, staging: Path | None = None
) -> Generator[Done, None, None]:
    batches, total = read_batches(planned, passed_over), 0
    work = partial(migrate_batch, options=options, staging=staging)
    first = list(islice(batches, _BATCHES_FOR_WORKERS))
    uses_workers, batches = jobs > 1 and len(first) == _BATCHES_FOR_WORKERS, chain(first, batches)
    # One batch is always done here, so that forked workers find the checks compiled.
    alone = map(work, islice(batches, 1) if uses_workers else batches)
    with progress_bar() as progress, closing(in_order(work, batches, jobs)) as spread:
        for done, unread in chain(alone, spread):
            for path, reason in unread:
                passed_over(path, reason)
            yield from done
            progress("documents", total := total + len(done), None)


def _onto_stdout(path: str, options: MigrationOptions, jobs: int) -> Ledger:
    """Print one file only once it is whole, and then its notes on standard error."""
    with SpooledTemporaryFile(_SPOOL_BYTES) as entries, SpooledTemporaryFile(_SPOOL_BYTES) as output:
        ledger = Ledger(entries)
        with closing(_migrated([Planned(0, path)], options, jobs, PassedOverCount())) as results:
            if (first := next(results, None)) is None:
                raise SetupError(f"{path}: this is not a vCon")
            with ledger.recording(path, chain((first,), results)) as documents:
                write_documents(documents, output, may_compress=not sys.stdout.isatty())
        if ledger.refusals:
            _name_refusals(ledger)
            return ledger
        _narrow_stdout(path)
        output.seek(0)
        shutil.copyfileobj(output, sys.stdout.buffer)
        sys.stdout.flush()
        style = Style(sys.stderr)
        lines = (line for outcome in ledger.outcomes() for line in note_lines(outcome, options.to, style))
        for line in islice(lines, _LINES_ON_A_TERMINAL if sys.stderr.isatty() else None):
            print(without_commands(line), file=sys.stderr)
        if next(lines, None):
            print("  There are more notes. To keep them all, use --out DIR or 2> FILE.", file=sys.stderr)
    for line in summary_lines(ledger, options.to, style):
        print(line, file=sys.stderr)
    return ledger


def _narrow_stdout(source: str) -> None:
    """If the shell has just made a file for the output, take from it the permissions that the source lacks."""
    with suppress(OSError, AttributeError):
        status = os.fstat(sys.stdout.fileno())
        if source != STDIN and os.path.isfile(source) and stat.S_ISREG(status.st_mode) and not status.st_size:
            os.fchmod(sys.stdout.fileno(), status.st_mode & mode_of_copy(Path(source), Path()))


def _into_folder(paths: list[str], out: Path, options: MigrationOptions, jobs: int) -> Ledger:
    passed_over = PassedOverCount()
    planned = plan(paths, out, passed_over)
    with staging_folder(out, planned) as staging, SpooledTemporaryFile(_SPOOL_BYTES, dir=str(staging)) as entries:
        ledger = Ledger(entries)
        try:
            with closing(_migrated(planned, options, jobs, passed_over, staging)) as results:
                write_files(staging, planned, results, ledger, options)
        except (KeyboardInterrupt, OSError, SetupError):
            complain(_what_is_left(out, [each.name for each in planned]))
            raise
    _name_refusals(ledger)
    for line in passed_over.lines():
        print(line)
    if not ledger.standings:
        raise SetupError("no document was found")
    print(*summary_lines(ledger, options.to, Style(sys.stdout), out / REPORT), sep="\n")
    return ledger


def _name_refusals(ledger: Ledger) -> None:
    if ledger.held_back:
        others = counted(ledger.held_back.total(), "other document")
        complain(f"a file is written whole or not at all, so the refusals below also hold back {others}")
    for refusal in ledger.refusals:
        complain(refusal)
    refused = sum(number for standing, number in ledger.standings.items() if standing.valid is None)
    if more := refused - len(ledger.refusals):
        complain(f"{more:,} more refused")


def _what_is_left(out: Path, names: list[str]) -> str:
    written = sum(os.path.isfile(out / name) for name in names)
    report = f"{REPORT} lists any that were not reached" if os.path.isfile(out / REPORT) else "there is no report"
    return (
        f"the migration was cut short: {out} holds {written:,} of {counted(len(names), 'file')}, and {report}.\n"
        "The input is unchanged. Run the command again with an empty folder as --out."
    )
