"""The standard streams, which can be closed, full or without a reader."""

import io
import os
import sys
import warnings
from contextlib import suppress

from conformance.util.errors import SetupError
from conformance.util.text import printable, without_commands


def complain(message: str) -> int:
    """Print a set-up fault on standard error, and return the exit status for it."""
    with suppress(OSError):
        print("vcon-conformance:", "\n  ".join(map(printable, message.splitlines())), file=sys.stderr)
    return 2


def print_bytes(data: bytes) -> None:
    """Write UTF-8 to standard output, whatever its encoding, with nothing in it that a CI runner would obey."""
    sys.stdout.flush()
    sys.stdout.buffer.write(without_commands(data.decode()).encode())


def prepare_streams() -> None:
    """Make the streams safe to use. Raises SetupError if standard output is closed."""
    # A closed stream's number goes to the null device, or the next file that is opened would get it.
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(number, True)
    os.close(number)
    sys.stderr = sys.stderr or io.StringIO()
    if sys.stdout is None:
        raise SetupError("standard output is closed; to discard it, redirect it to the null device")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in a local code page.
            is_code_page = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_code_page else None, errors="backslashreplace")
    warnings.formatwarning = _format_warning


def _format_warning(message: Warning | str, *_: object, **__: object) -> str:
    return f"vcon-conformance: warning: {printable(str(message))}\n"


def discard_unwritten() -> None:
    """Drop what a full or broken stream still holds. Python would try again at exit, and then exit with 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
