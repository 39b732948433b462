"""An event as one page for a projector."""

from collections import defaultdict
from typing import NamedTuple

from conformance.interop import pages
from conformance.interop.attendance import Attendance
from conformance.interop.causes import to_do
from conformance.interop.cells import SharedDocument
from conformance.interop.event import Event
from conformance.interop.exchanges import EXCHANGES
from conformance.interop.folder import file_name
from conformance.reports.html.evidence import ShownDocument, shown_document
from conformance.reports.html.rendering import render_page


class Batch(NamedTuple):
    """The documents of one writer for one source."""

    writer: str
    source: str
    draft: str


def render(event: Event, attendance: Attendance, follows: bool = False) -> str:
    """A page that `follows` loads itself again every few seconds."""
    batches: dict[Batch, dict[str, SharedDocument]] = defaultdict(dict)
    for each in event.documents:
        batches[Batch(each.writer, each.source, each.draft)][each.task] = each

    def document(title: str, team: str, name: str) -> ShownDocument | None:
        answer = attendance.participants[team].answers.get(name)
        saved_as = f"{file_name(name)}.vcon"
        return shown_document(title, saved_as, answer.document) if answer and answer.document else None

    todo = to_do(event.all_cells)
    changed = {each.place: each for each in event.changes.cells} if event.changes else {}
    return render_page(
        "event.html",
        __package__,
        ["event.css"],
        ["following.js"] * follows,
        event=event,
        follows=follows,
        words=pages,
        grids=list(pages.grids(event)),
        todo=todo,
        changes=list(pages.change_lines(event.changes)) if event.changes else [],
        changed=changed,
        waiting=pages.waiting_for(event),
        exchanges=EXCHANGES,
        faults=lambda team: [each for each in todo if each.team == team.name and each.blame != "neither"],
        failed_legs=lambda team: [each for each in event.relay if each.participant == team.name and each.is_failure],
        versions={each.name: each.version for each in event.participants},
        batches=batches,
        batch_of=lambda cell: Batch(cell.writer, EXCHANGES[cell.exchange].source, cell.draft),
        document=document,
    )
