"""A progress bar on standard error, shown only to a person and only once the work proves long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from conformance.util.text import printable

_PATIENCE_SECONDS = 0.3

# Told what is being worked on, how much is done, and of how much if that is known.
Update = Callable[[str, int, int | None], None]


@contextmanager
def progress_bar() -> Iterator[Update]:
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return
    due = time.monotonic() + _PATIENCE_SECONDS
    with ExitStack() as stack:

        @cache
        def start() -> Update:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                MofNCompleteColumn(),
                TimeElapsedColumn(),
            )
            console = Console(stderr=True, soft_wrap=True)
            bar = Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
            task = stack.enter_context(bar).add_task("", total=None)
            return lambda label, done, total: bar.update(
                task, description=printable(label), completed=done, total=total
            )

        def update(label: str, done: int, total: int | None) -> None:
            if time.monotonic() > due:
                start()(label, done, total)

        yield update
