"""Options that several subcommands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from conformance.util import limits

if TYPE_CHECKING:
    from conformance.transports.discovery import PythonChoice
    from conformance.vectors.selection import Selection


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value <= 86400:
        raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and up to a day")
    return value


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def shard(text: str) -> tuple[int, int]:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise ArgumentTypeError(f"{text!r} is not a part such as 2/4, counted from 1")
    return int(part), int(parts)


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder in ./reports")


def add_verbosity(parser: ArgumentParser) -> None:
    """Sets `verbosity` to "quiet", "short" or "verbose"."""
    group = parser.add_mutually_exclusive_group()
    for name, purpose in (("verbose", "print everything"), ("quiet", "print only the verdict")):
        group.add_argument(f"-{name[0]}", f"--{name}", dest="verbosity", action="store_const", const=name, help=purpose)
    parser.set_defaults(verbosity="short")


def add_timeout(parser: ArgumentParser) -> None:
    purpose = "for each call (default: %(default)g)"
    parser.add_argument("--timeout", type=seconds, default=limits.CALL_SECONDS, metavar="SECONDS", help=purpose)


def add_show_values(parser: ArgumentParser) -> None:
    parser.add_argument("--show-values", action="store_true", help="keep values from your own vCons in the output")


def add_python(parser: ArgumentParser) -> None:
    purpose = "test what this interpreter or virtual environment has, in place of what the manifest pins"
    parser.add_argument("--python", metavar="PATH", help=purpose)
    parser.add_argument("--default-python", metavar="PATH", help="the same, for manifests that name no environment")


def python_of(arguments: Namespace) -> "PythonChoice":
    from conformance.transports.discovery import PythonChoice

    return PythonChoice(arguments.python, arguments.default_python)


def add_selection(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "selection", "Each can be repeated. Rules and vectors take patterns like 'party.*'."
    )
    group.add_argument("--section", action="append", default=[], help="a section and its subsections, such as 4.3")
    group.add_argument("--rule", action="append", default=[], help="the vectors that break a rule, and their twins")
    group.add_argument("--vector", action="append", default=[], help="a vector's id")


def selection_of(arguments: Namespace) -> "Selection":
    from conformance.vectors.selection import Selection

    sections = tuple(section.strip("§. ") for section in arguments.section)
    operations = tuple(getattr(arguments, "operation", ()))
    extra = {name: getattr(arguments, name, None) for name in ("profile", "shard")}
    return Selection(sections, tuple(arguments.rule), tuple(arguments.vector), operations, **extra)
