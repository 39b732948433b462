"""`interop`: every writer against every reader."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from conformance.cli.options import add_out, add_timeout
from conformance.cli.progress import progress_bar
from conformance.drafts import DEFAULT_DRAFT
from conformance.extensions.discovery import get_draft
from conformance.interop import pages
from conformance.interop.event import PAGE_NAME, Attendance, hold, save_answers
from conformance.interop.kit import export_kit
from conformance.reports.style import Style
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
    parser.add_argument(
        "--kit", type=Path, metavar="DIR", help="write tasks as files, with what the participants wrote"
    )
    parser.add_argument("--draft", default=DEFAULT_DRAFT, help="of the kit and the relay (default: %(default)s)")


def main(arguments: Namespace) -> int:
    if not arguments.participants and not arguments.kit:
        raise SetupError("name the participants, or a folder for a task kit with --kit")
    draft, attendance = get_draft(arguments.draft).core.name, Attendance()
    relayed = read_bytes(arguments.relay) if arguments.relay else _default_relay(draft)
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
                print(printable(f"Name {save_answers(participants, arguments.out)} as a participant when judging"))
            return 0
        folder, event = hold(attendance, relayed, arguments.out, lambda done: progress("cells", done, None))
    (folder / PAGE_NAME).write_text(pages.as_markdown(event), "utf-8")
    print(*pages.for_terminal(event, folder, Style(sys.stdout)), sep="\n")
    return event.status


def _default_relay(draft: str) -> bytes:
    vectors = golden_set(draft)
    whole = (vectors.data[name] for name, vector in vectors.vectors.items() if name.startswith("conversation."))
    return max(whole, key=len)
