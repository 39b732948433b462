"""What `report` and `compare` do with the folder of an event."""

import sys
from contextlib import suppress
from pathlib import Path
from time import sleep

from msgspec.structs import asdict

from conformance.cli.console import print_bytes
from conformance.interop import pages, terminal
from conformance.interop.causes import changes_between
from conformance.interop.event import moments, reopened
from conformance.interop.folder import ANSWERS, TEAMS, team_files
from conformance.interop.grid import Memory
from conformance.reports import markdown
from conformance.reports.style import Style
from conformance.results import log
from conformance.results.reading import read_run
from conformance.results.view import views_of
from conformance.util import files, stored
from conformance.util.errors import SetupError
from conformance.util.text import printable

_COMPARISON_FORMAT, _COMPARISON_VERSION = "vcon-conformance-interop-comparison", 1
_PAUSE_SECONDS = 1


def report_event(folder: Path, form: str, output: Path | None, follows: bool) -> int:
    if follows and (form != "html" or output is None):
        raise SetupError("--follow writes a page again and again; name it, as in --output grid.html")
    if output and output.resolve().is_relative_to((folder / TEAMS).resolve()):
        raise SetupError(f"{folder / TEAMS} is for the teams' answers; choose another --output")
    if output and follows:
        return _follow(folder, output)
    event, attendance = reopened(folder, Memory())
    if form == "html":
        from conformance.interop import projector

        text = projector.render(event, attendance)
    else:
        text = pages.as_markdown(event)
        if (folder / log.FILE_NAME).is_file():
            text += "\n" + markdown.render(views_of([read_run(folder)]))
    if output:
        files.write_whole(output, text.encode(), attendance.mode)
    else:
        print_bytes(text.encode())
    return 0


def _follow(folder: Path, output: Path) -> int:
    """Write the page whenever the folder has changed, until Ctrl-C. The last page no longer loads itself again."""
    from conformance.interop import projector

    memory, seen, shown = Memory(), None, None
    print(printable(f"Following {folder}. Open {output} in a browser, and end with Ctrl-C."), flush=True)
    with suppress(KeyboardInterrupt):
        while True:
            try:
                if (state := _state_of(folder)) != seen:
                    seen, shown = state, reopened(folder, memory)
                    files.write_whole(output, projector.render(*shown, follows=True).encode(), shown[1].mode)
                    memory.age()
                    print(printable(f"Round {shown[0].round}. {pages.verdict(shown[0])}"), flush=True)
            except (SetupError, FileNotFoundError) as error:
                if shown is None or not output.is_file():
                    raise
                print(printable(f"The page stays as it is: {error}"), file=sys.stderr, flush=True)
            sleep(_PAUSE_SECONDS)
    if shown:
        files.write_whole(output, projector.render(*shown).encode(), shown[1].mode)
    return 0


def _state_of(folder: Path) -> object:
    """The times of files tell only that something has changed, and never what is newest."""
    paths = [*team_files(folder), *folder.glob(ANSWERS)]
    return [(path, (status := path.lstat()).st_size, status.st_mtime_ns) for path in paths]


def compare_events(old: Path, new: Path | None, form: str) -> int:
    """Without `new`, the event is compared with its own past."""
    memory = Memory()
    opened = [reopened(each, memory, looks_back=False) for each in (old, new) if each]
    first, attendance = opened[0]
    changes = changes_between([first.moment] if new else list(moments(attendance, memory)), opened[-1][0].moment)
    if form == "json":
        stamp = {"format": _COMPARISON_FORMAT, "version": _COMPARISON_VERSION}
        print_bytes(stored.encode(stamp | asdict(changes)))
    else:
        lines = (
            pages.changes_as_markdown(changes)
            if form == "markdown"
            else terminal.render_changes(changes, Style(sys.stdout))
        )
        print_bytes("\n".join([*lines, ""]).encode())
    for note in (note for event, _ in opened for note in event.left_out):
        print(printable(note), file=sys.stderr)
    return 1 if changes.regressed else 0
