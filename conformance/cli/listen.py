"""`listen`: the vCons that a producer posts, judged as they arrive."""

import re
import signal
import sys
import time
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import closing, redirect_stdout, suppress
from ipaddress import ip_address
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from conformance.cli.console import complain, print_bytes
from conformance.cli.options import add_out, add_show_values, add_verbosity
from conformance.cli.verdict import add_baseline, baseline_of, conclude
from conformance.listening.inbox import Arrival, Inbox
from conformance.listening.server import bound, url_of
from conformance.listening.session import Ending, listen
from conformance.reports import received
from conformance.reports.style import Style
from conformance.results import folder as output
from conformance.results.gating.received import is_gone
from conformance.results.log import Run
from conformance.results.view import View
from conformance.runner.plan import Plan
from conformance.transports.children import Child
from conformance.util.errors import SetupError
from conformance.util.files import OWNER

VARIABLE = "VCON_LISTEN_URL"
# Without --verbose, the first so many arrivals get a line, and as many more that bring something new.
_TOLD = 10


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _gap(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{10}", text.lower()):
        raise ArgumentTypeError(f"{text!r} is not the whole id of a gap")
    return text.lower()


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [-- COMMAND...]"
    purpose = f"run with {VARIABLE} set; without one, listen until Ctrl-C"
    parser.add_argument("command", nargs=REMAINDER, metavar="-- COMMAND", help=purpose)
    add_out(parser)
    purpose = "jsonl puts a line for each document on standard output, and all else on standard error"
    parser.add_argument("--format", type=str.lower, choices=("text", "jsonl"), default="text", help=purpose)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=_port, default=0, help="default: any free one")
    parser.add_argument("--name", default="producer", help="for reports and baselines (default: %(default)s)")
    parser.add_argument("--draft", help="default: core-04, unless a document is of a later revision")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each document in this new or empty folder")
    add_show_values(parser)
    parser.add_argument("--gap", type=_gap, metavar="ID", help="exit with 0 only if no document shows this gap")
    add_verbosity(parser)
    add_baseline(parser)
    parser.epilog = (
        "Exit status: 0 no error, 1 an error or no document with a verdict, 2 usage or set-up fault, nothing received,"
        " a request not judged or a failed command, 130 the command was interrupted."
    )


def main(arguments: Namespace) -> int:
    baseline, command = baseline_of(arguments), arguments.command[arguments.command[:1] == ["--"] :]
    if arguments.gap and baseline:
        raise SetupError("--gap takes no --baseline")
    if arguments.command and not command:
        raise SetupError("there is no command after --")
    if arguments.keep and arguments.keep.exists() and any(arguments.keep.iterdir()):
        raise SetupError(
            f"{arguments.keep} is not empty, and its files would pass for this run's; choose another --keep"
        )
    if arguments.keep and arguments.out and arguments.out.resolve().is_relative_to(arguments.keep.resolve()):
        raise SetupError("--keep needs a folder of its own, which does not hold --out")
    inbox = Inbox(arguments.draft, arguments.show_values, arguments.keep, _Teller(arguments).tell)
    run = Plan(drafts=[arguments.draft] if arguments.draft else [], show_values=arguments.show_values).new_run()
    # The extensions that a document has are judged with any revision, so the run is not confined to that.
    run.header, began = replace(run.header, drafts=()), time.monotonic()
    run.mode = OWNER if arguments.show_values else run.mode
    with closing(inbox), bound(arguments.host, arguments.port) as listener, output.claimed(arguments.out) as folder:
        url, is_jsonl = url_of(listener), arguments.format == "jsonl"

        def begin() -> Child | None:
            if not ip_address(listener.getsockname()[0]).is_loopback:
                print("Anyone who can reach this machine can post here, over plain HTTP.", file=sys.stderr)
            if not command or arguments.verbosity != "quiet":
                print(f"Listening on {url}" + " (Ctrl-C ends it and reports)" * (not command), file=sys.stderr)
            return Child(command, Path.cwd(), {VARIABLE: url}, shown_on=2 if is_jsonl else 1) if command else None

        try:
            output.clear(folder)
            if arguments.keep:
                arguments.keep.mkdir(parents=True, exist_ok=True)
            ending = listen(inbox, listener, begin)
            if not inbox.documents:
                raise SetupError("\n".join(_why_nothing(inbox, ending, bool(command))))
        except SetupError:
            if not arguments.out:
                with suppress(OSError):
                    folder.rmdir()
            raise
        for record in inbox.records(arguments.name, tuple(_options(arguments, run)), ending.failure):
            run.add(record)
        run.finish(time.monotonic() - began)
        views = output.save(folder, run)
    with redirect_stdout(sys.stderr if is_jsonl else sys.stdout):
        status = _check(arguments.gap, views[0]) if arguments.gap else conclude(folder, views, baseline, arguments)
    if views[0].shortfalls:
        complain(f"the verdict is not whole: {'; '.join(views[0].shortfalls)}")
        return 128 + signal.SIGINT if ending.is_interrupted else 2
    return status


def _options(arguments: Namespace, run: Run) -> Iterator[str]:
    """Those that repeat the run. The user's command is not among them, since it can hold a secret."""
    for name, default in (("draft", None), ("host", "127.0.0.1"), ("port", 0)):
        yield from (f"--{name}", str(getattr(arguments, name))) if getattr(arguments, name) != default else ()
    yield from (word for each in run.header.extension_folders for word in ("--extension", each))
    yield from ("--", "YOUR-COMMAND") if arguments.command else ()


def _why_nothing(inbox: Inbox, ending: Ending, has_command: bool) -> Iterator[str]:
    yield "no document was received, so there is no verdict"
    yield from (f"{count:,} not judged: {reason}" for reason, count in inbox.unjudged.items())
    if ending.failure:
        yield ending.failure
    elif has_command and not inbox.unjudged:
        yield f"the command has to POST or PUT its vCons to the URL in {VARIABLE}"


def _check(gap: str, view: View) -> int:
    style, gone = Style(sys.stdout), is_gone(gap, view)
    print(*style.wrap(received.gap_verdict(gap, view, gone), "good" if gone else "error"), sep="\n")
    return 0 if gone else 1


class _Teller:
    """Tells of each arrival at once."""

    def __init__(self, arguments: Namespace) -> None:
        self._is_jsonl, self._verbosity = arguments.format == "jsonl", arguments.verbosity
        self._style, self._told = Style(sys.stderr), 0

    def tell(self, arrival: Arrival) -> None:
        if self._is_jsonl:
            print_bytes(json.encode(arrival.report) + b"\n")
            sys.stdout.buffer.flush()
        elif self._verbosity == "verbose" or (self._verbosity == "short" and self._told < _TOLD * (1 + arrival.is_new)):
            self._told += 1
            print(received.arrival_line(arrival.report, self._style), file=sys.stderr)
            if self._verbosity == "short" and self._told == _TOLD:
                print(self._style.fit("From here on, only what is new gets a line.", "dim"), file=sys.stderr)
