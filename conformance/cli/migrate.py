"""`migrate`: documents to a later syntax."""

import os
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path

from conformance.cli.console import complain
from conformance.cli.progress import progress_bar
from conformance.drafts import DEFAULT_DRAFT
from conformance.migration.api import target_draft, targets
from conformance.migration.files import REPORT, Outcome, migrate_file, migrate_into, plan
from conformance.reports.style import Style
from conformance.util.errors import SetupError
from conformance.util.files import mode_of_copy
from conformance.util.text import counted
from conformance.validator.sources import STDIN, PassedOverCount

_COLOURS = {"renamed": "dim", "inferred": "note", "dropped": "warning", "unresolved": "error"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files and folders; - is standard input")
    parser.add_argument(
        "--to", default=DEFAULT_DRAFT, metavar="DRAFT", help=f"{', '.join(targets())}; default: %(default)s"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where the documents and the report go; needed for more than one file"
    )


def main(arguments: Namespace) -> int:
    to = target_draft(arguments.to).name
    if arguments.out:
        return _into_folder(arguments.paths, arguments.out, to)
    if len(arguments.paths) > 1 or os.path.isdir(arguments.paths[0]):
        raise SetupError("a folder or several files need --out DIR")
    return _onto_stdout(arguments.paths[0], to)


def _onto_stdout(path: str, to: str) -> int:
    outcomes, data = migrate_file(path, to)
    if data is None:
        return complain(f"{outcomes[0].source}: {outcomes[0].refused}" if outcomes else f"{path}: this is not a vCon")
    _narrow_stdout(path)
    sys.stdout.buffer.write(data)
    sys.stdout.flush()
    style = Style(sys.stderr)
    for outcome in outcomes:
        for note in outcome.notes:
            former = "" if note.value is None else f" (was {note.value})"
            action = style(f"{note.action:<10}", _COLOURS[note.action])
            print(f"  {action}  {style(f'{note.pointer}: {note.message}{former}')}", file=sys.stderr)
        errors = sum(note.rule is not None for note in outcome.notes)
        verdict = f"valid under {to}" if outcome.valid else f"{counted(errors, 'error')} left under {to}"
        print(style(f"{outcome.source}: {verdict}", "good" if outcome.valid else "error"), file=sys.stderr)
    return 0 if all(outcome.valid for outcome in outcomes) else 1


def _narrow_stdout(source: str) -> None:
    """If the shell has just made a file for the output, take from it the permissions that the source lacks."""
    with suppress(OSError, AttributeError):
        status = os.fstat(sys.stdout.fileno())
        if source != STDIN and os.path.isfile(source) and stat.S_ISREG(status.st_mode) and not status.st_size:
            os.fchmod(sys.stdout.fileno(), status.st_mode & mode_of_copy(Path(source), Path()))


def _into_folder(paths: list[str], out: Path, to: str) -> int:
    passed_over = PassedOverCount()
    planned = plan(paths, out, passed_over)
    verdicts: Counter[bool | None] = Counter()
    rules: Counter[str] = Counter()

    def tell(outcome: Outcome) -> None:
        verdicts[outcome.valid] += 1
        rules.update({note.rule for note in outcome.notes if note.rule})
        if outcome.refused:
            complain(f"{outcome.source}: {outcome.refused}")
        progress("documents", verdicts.total(), None)

    try:
        with progress_bar() as progress:
            migrate_into(out, planned, to, tell, passed_over)
    except (KeyboardInterrupt, OSError):
        complain(_what_is_left(out, [name for _, name in planned]))
        raise
    for line in passed_over.lines():
        print(line)
    if not verdicts:
        return complain("no document was found")
    style = Style(sys.stdout)
    if rules:
        rows = [(f"{count:,}", rule) for rule, count in sorted(rules.items(), key=lambda row: (-row[1], row[0]))]
        print(*style.table("><", [("documents", "error left"), *rows]), "", sep="\n")
    tally = f"{verdicts[True]:,} valid, {verdicts[False]:,} with errors left, {verdicts[None]:,} refused"
    print(style(f"{counted(verdicts.total(), 'document')} to {to}: {tally}. The notes are in {out / REPORT}"))
    return 2 if verdicts[None] else 1 if verdicts[False] else 0


def _what_is_left(out: Path, names: list[str]) -> str:
    written = sum(os.path.isfile(out / name) for name in names)
    report = f"{REPORT} lists any that were not reached" if os.path.isfile(out / REPORT) else "there is no report"
    return (
        f"the migration was cut short: {out} holds {written:,} of {counted(len(names), 'file')}, and {report}.\n"
        "The input is unchanged. Run the command again with an empty folder as --out."
    )
