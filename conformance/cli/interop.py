"""`interop`: every writer against every reader."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from conformance.cli.options import add_out, add_show_values, add_timeout, add_verbosity
from conformance.cli.progress import progress_bar
from conformance.drafts import DEFAULT_DRAFT
from conformance.extensions.discovery import get_draft
from conformance.interop import pages, terminal
from conformance.interop.attendance import Attendance, save_answers
from conformance.interop.event import NAMES, PAGE_NAME, hold
from conformance.interop.kit import export_kit
from conformance.interop.relay import Relayed
from conformance.reports.style import Style
from conformance.results.folder import claimed, clear
from conformance.util import files
from conformance.util.errors import SetupError
from conformance.util.stored import read_bytes
from conformance.util.text import counted, printable
from conformance.vectors.sets import golden_set


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "participants",
        nargs="*",
        metavar="PARTICIPANT",
        help="an adapter, a returned kit, the folder of an earlier event, or the results of a run",
    )
    add_out(parser)
    add_timeout(parser)
    parser.add_argument("--relay", type=Path, metavar="FILE", help="the vCon to pass through all (default: a call)")
    add_show_values(parser)
    add_verbosity(parser)
    parser.add_argument(
        "--kit", type=Path, metavar="DIR", help="write tasks as files, with what the participants wrote"
    )
    parser.add_argument("--draft", default=DEFAULT_DRAFT, help="of the kit and the relay (default: %(default)s)")


def main(arguments: Namespace) -> int:
    if not arguments.participants and not arguments.kit:
        raise SetupError("name the participants, or a folder for a task kit with --kit")
    if get_draft(arguments.draft).revision.is_proposed:
        raise SetupError("an event takes a draft that its participants claim; try a file of changes with `spec impact`")
    draft, attendance = get_draft(arguments.draft).core.name, Attendance()
    if arguments.relay:
        relayed = Relayed(
            read_bytes(arguments.relay), True, arguments.show_values, files.narrowest_mode([arguments.relay])
        )
    else:
        relayed = Relayed(_default_relay(draft))
    with ExitStack() as running, progress_bar() as progress:
        for reference in arguments.participants:
            attendance.admit(reference, arguments.timeout, running)
        if arguments.kit:
            participants = list(attendance.participants.values())
            print(
                printable(
                    f"Wrote {counted(export_kit(arguments.kit, [draft], participants), 'task')} to {arguments.kit}"
                )
            )
            if any(participant.live for participant in participants):
                # What was written now has to be what is judged later.
                clear(folder := running.enter_context(claimed(arguments.out)), NAMES)
                save_answers(participants, folder)
                print(printable(f"Name {folder} as a participant when judging, in place of the adapters"))
            return 0
        folder = running.enter_context(claimed(arguments.out))
        event = hold(attendance, relayed, folder, lambda done: progress("cells", done, None))
        files.write_whole(folder / PAGE_NAME, pages.as_markdown(event).encode(), relayed.mode)
    print(*terminal.render(event, folder, Style(sys.stdout), arguments.verbosity), sep="\n")
    return event.status


def _default_relay(draft: str) -> bytes:
    vectors = golden_set(draft)
    whole = (vectors.data[name] for name, vector in vectors.vectors.items() if name.startswith("conversation."))
    return max(whole, key=len)
