"""Picks the subcommand, and turns each way of ending into a message and an exit status."""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from conformance.cli.console import complain, discard_unwritten, prepare_streams
from conformance.util.collecting import collecting_seldom, never_collect_what_exists
from conformance.util.errors import SetupError
from conformance.util.shell import with_wildcards_expanded
from conformance.util.text import printable

# Each is a module with `configure(parser)` and `main(arguments)`, or a package with `COMMANDS` of its own.
COMMANDS = {
    "run": "test implementations and report their gaps by section",
    "validate": "check documents against a draft",
    "listen": "stand in for the server that a producer posts its vCons to",
    "report": "render a stored run as HTML, JUnit, Markdown, Allure results, a badge or a statement",
    "compare": "show the regressions and fixes between two runs",
    "merge": "join the shards of a run, or the runs of a CI matrix",
    "baseline": "write the known gaps of a run to a file",
    "generate": "write a reproducible set of generated vectors",
    "fuzz": "drive implementations with generated vectors and shrink what fails",
    "interop": "run every writer against every reader",
    "adapter": "scaffold, check or list adapters",
    "spec": "check a draft against itself and against the field",
    "migrate": "upgrade older documents to core-04 or core-05",
    "explain": "show a gap, a vector, a section or a rule, or list the rules",
    "vectors": "list or export the golden vectors",
}


def main(argv: Sequence[str] | None = None) -> int:
    # These signals unwind the stack as Ctrl-C does, which stops the implementations' processes.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        prepare_streams()
        # Parsing imports the command's modules, which makes many objects that stay until the process ends.
        with collecting_seldom():
            arguments = _parse(argv)
            if argv is None:
                never_collect_what_exists()
        status: int = arguments.main(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, as `head` does, which needs no message.
        return 2
    except SetupError as error:
        return complain(str(error))
    except OSError as error:
        return complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except KeyboardInterrupt:
        complain("interrupted, so there is no verdict")
        return 128 + signal.SIGINT
    finally:
        discard_unwritten()


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    from conformance.util.bundled import VERSION

    parser = _Parser(
        prog="vcon-conformance",
        description="A neutral conformance suite for vCon.",
        epilog="Exit status: 0 conforms, 1 does not, 2 usage or set-up fault.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    parser.set_defaults(extension=[])
    # The other commands are needed only for the help and for a message that lists them.
    first = next(iter(sys.argv[1:] if argv is None else argv), "")
    _add_commands(parser, "conformance.cli", {first: COMMANDS[first]} if first in COMMANDS else COMMANDS)
    arguments = parser.parse_args(argv)
    if arguments.extension:
        from conformance.extensions.discovery import add_folders

        add_folders(arguments.extension)
    if "paths" in arguments:
        arguments.paths = with_wildcards_expanded(arguments.paths)
    return arguments


def _add_commands(parser: argparse.ArgumentParser, package: str, commands: dict[str, str]) -> None:
    choices = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=_CommandParser)
    for name, purpose in commands.items():
        command = choices.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        command.module_name = f"{package}.{name}"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _CommandParser(_Parser):
    """Imports its command's module only when that command is chosen, which keeps start-up short."""

    # Empty for the subparsers that a command adds itself, to which argparse gives this class too.
    module_name = ""

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        module = import_module(self.module_name) if self.module_name else None
        if module and hasattr(module, "COMMANDS"):
            _add_commands(self, self.module_name, module.COMMANDS)
        elif module:
            module.configure(self)
            self.set_defaults(main=module.main)
        purpose = "the file or the folder of an extension of your own"
        self.add_argument("--extension", action="append", default=argparse.SUPPRESS, metavar="PATH", help=purpose)
        return super().parse_known_args(*args, **kwargs)
