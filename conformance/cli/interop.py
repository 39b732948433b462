"""`interop`: every writer against every reader."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from conformance.cli.options import add_out, add_show_values, add_timeout, add_verbosity
from conformance.cli.progress import progress_bar
from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.proposals import proposed
from conformance.extensions.discovery import get_draft
from conformance.interop import kit, pages, terminal
from conformance.interop.attendance import Attendance
from conformance.interop.event import PAGE_NAME, ask_all, judged, save, save_answers
from conformance.interop.folder import TEAMS, hand_in, is_event, is_shared, shared_near
from conformance.interop.grid import Grids, Memory
from conformance.interop.records import TeamRecord
from conformance.interop.relay import Leg, Relayed, default_relay, relay
from conformance.interop.supplies import read_supplies
from conformance.reports.style import Style
from conformance.results.folder import claimed
from conformance.util import files
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError
from conformance.util.stored import read_bytes
from conformance.util.text import counted, printable

_MOST_NEAR = 3


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "participants",
        nargs="*",
        metavar="PARTICIPANT",
        help="an adapter, a folder of vCons, a returned kit, the folder of an event, or the results of a run",
    )
    purpose = "add the participants' answers to this folder, which the teams share"
    parser.add_argument("--join", type=Path, metavar="EVENT", help=purpose)
    parser.add_argument("--drop", action="append", default=[], metavar="TEAM", help="leave a team out")
    parser.add_argument("--supply", type=Path, metavar="DIR", help="an organiser's scenarios, media and test keys")
    add_out(parser)
    add_timeout(parser)
    parser.add_argument("--relay", type=Path, metavar="FILE", help="the vCon to pass through all (default: a call)")
    add_show_values(parser)
    add_verbosity(parser)
    parser.add_argument(
        "--kit", type=Path, metavar="DIR", help="write tasks as files, with what the participants wrote"
    )
    parser.add_argument("--draft", default=DEFAULT_DRAFT, help="of the kit and the relay (default: %(default)s)")
    parser.epilog = (
        "Exit status: 1 if a scored cell failed, the relay's vCon was damaged or a participant has an error on the"
        " golden vectors, 2 usage or set-up fault, an incomplete kit, or nothing to judge (except for the first team"
        " to join), otherwise 0."
    )


@collecting_seldom()
def main(arguments: Namespace) -> int:
    if not (arguments.participants or arguments.kit or arguments.join):
        raise SetupError("name the participants, an event to --join, or a folder for a task kit with --kit")
    if arguments.out and is_shared(arguments.out):
        raise SetupError(f"the teams share {arguments.out}; add to it with --join, or choose another --out")
    draft = get_draft(arguments.draft).core.name
    with ExitStack() as running:
        attendance = _gathered(arguments, running)
        attendance.proposal = proposed(draft)
        if arguments.kit:
            return _export(arguments, attendance, draft, running)
        return _hold(arguments, attendance, draft, running)


def _gathered(arguments: Namespace, running: ExitStack) -> Attendance:
    attendance = Attendance(warn=lambda words: print(printable(words), file=sys.stderr))
    if arguments.join:
        if arguments.join.exists() and not arguments.join.is_dir():
            raise SetupError(f"{arguments.join} is not a folder")
        attendance.admit_event(arguments.join)
        attendance.shared = {each.id for each in attendance.records}
    if arguments.supply:
        attendance.join(read_supplies(arguments.supply, arguments.timeout, attendance.warn))
    for reference in arguments.participants:
        attendance.admit(reference, arguments.timeout, running)
    for name in arguments.drop:
        attendance.drop(name)
    return attendance


def _export(arguments: Namespace, attendance: Attendance, draft: str, running: ExitStack) -> int:
    tasks: kit.KitTasks = {}

    def ask(grids: Grids) -> None:
        tasks.clear()
        tasks.update(kit.kit_tasks(draft, grids))

    ask_all(attendance, ask, Memory())
    told = [f"Wrote {counted(kit.write_kit(arguments.kit, draft, tasks), 'task')} to {arguments.kit}"]
    if arguments.join:
        told += _handed_in(arguments.join, attendance)
    elif any(each.live for each in attendance.teams):
        # What was written now has to be what is judged later.
        save_answers(attendance, folder := running.enter_context(claimed(arguments.out)))
        told.append(f"Name {folder} as a participant when judging, in place of the adapters")
    print(*map(printable, (*attendance.left_out, *told)), sep="\n")
    return 0


def _hold(arguments: Namespace, attendance: Attendance, draft: str, running: ExitStack) -> int:
    memory, done = Memory(), count(1)
    if own := arguments.relay:
        relayed = Relayed(
            read_bytes(own), True, arguments.show_values, files.narrowest_mode([own]), attendance.proposal
        )
    else:
        relayed = default_relay(draft)
    folder = running.enter_context(claimed(arguments.out)) if arguments.out or not arguments.join else None
    legs: list[Leg] = []

    def ask(grids: Grids) -> None:
        legs[:] = relay(grids.teams, relayed)
        grids.cells(lambda: progress("cells", next(done), None))
        if arguments.join:
            grids.write_ahead()

    with progress_bar() as progress:
        ask_all(attendance, ask, memory)
        event = judged(attendance, relayed, memory, legs=legs)
    for name in dict.fromkeys(attendance.returned):
        event.left_out.extend(kit.unjudged(attendance.participants[name]))
    if folder:
        save(event, attendance, folder, memory, mode := relayed.mode & attendance.mode)
        files.write_whole(folder / PAGE_NAME, pages.as_markdown(event).encode(), mode)
    told = _handed_in(arguments.join, attendance) if arguments.join else []
    is_down = any(each.presence == "unavailable" for each in attendance.unshared)
    if arguments.join and event.status == 2 and attendance.records and not is_down and not event.incomplete:
        # Someone has to be the first to join.
        print(*map(printable, (*event.left_out, *told, "There is nothing to judge yet.")), sep="\n")
        return 0
    own_teams = {each.claims.name for each in attendance.unshared} if arguments.join else ()
    print(*terminal.render(event, folder, Style(sys.stdout), arguments.verbosity, own_teams, told), sep="\n")
    return event.status


def _handed_in(folder: Path, attendance: Attendance) -> Sequence[str]:
    records, is_new = attendance.unshared, not is_event(folder)
    paths = [hand_in(folder, each) for each in records]
    if len(records) > 1:
        told = [f"Added {len(paths)} files to {folder / TEAMS}. Share them."]
    else:
        told = [f"Added {paths[0]}, {_summary(records[0])}. Share it." if paths else "There is nothing new to share."]
    if is_new:
        told.insert(0, f"Started a new event, since {folder} held none." if paths else f"{folder} holds no event.")
        if others := " or ".join(map(str, shared_near(folder)[:_MOST_NEAR])):
            undo = "delete what was just added and " if paths else ""
            told.append(f"If you meant the event in {others}, {undo}--join that folder.")
    return told


def _summary(record: TeamRecord) -> str:
    if record.presence != "present":
        return f"which marks {record.claims.name} as {record.presence}"
    return f"with {counted(len(record.answers), 'new answer' if record.claims.name else 'new file')}"
