"""Every writer against every reader."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, TypeVar

from conformance.drafts.draft import Draft
from conformance.drafts.registry import labelled
from conformance.extensions.discovery import get_draft
from conformance.interop import files_only
from conformance.interop.cells import Pairing, SharedDocument
from conformance.interop.exchanges import EXCHANGES, SOURCES
from conformance.interop.pairing import Handover
from conformance.interop.participants import Participant
from conformance.interop.supplies import as_organiser
from conformance.interop.writing import Written, count_tasks, handed_in, write, writes
from conformance.results.log import Run
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.vectors.sets import golden_set

_T = TypeVar("_T")


@dataclass
class Memory:
    """What has been judged, so that another round costs only the rows and columns of the teams that have changed."""

    _known: dict[Hashable, Any] = field(default_factory=dict)
    _older: dict[Hashable, Any] = field(default_factory=dict)

    def recall(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if key not in self._known:
            self._known[key] = self._older.pop(key) if key in self._older else make()
        found: _T = self._known[key]
        return found

    def age(self) -> None:
        """Forget what has not been used since this was last called."""
        self._known, self._older = {}, self._known


@dataclass
class Grids:
    teams: Sequence[Participant]
    organiser: Participant = field(default_factory=lambda: as_organiser({}))
    memory: Memory = field(default_factory=Memory)

    def cells(self, progress: Callable[[], object] = lambda: None) -> list[Pairing]:
        cells = []
        for source in SOURCES:
            for writer in self.teams:
                for reader in self.teams:
                    cells += self._cells(source, writer, reader)
                    progress()
        cells += self._of_the_absent(cells)
        order = {each.name: number for number, each in enumerate(self.teams)}
        exchanges = list(EXCHANGES)
        return sorted(cells, key=lambda it: (exchanges.index(it.exchange), order[it.writer], it.part, order[it.reader]))

    def _cells(self, source: str, writer: Participant, reader: Participant) -> list[Pairing]:
        def judge() -> list[Pairing]:
            return [cell for each in self.handovers(source, writer, reader) for cell in each.judged(self._controls)]

        return self.memory.recall(("cells", source, writer.key, reader.key, self.organiser.key), judge)

    def _of_the_absent(self, cells: list[Pairing]) -> Iterator[Pairing]:
        """Nobody knows what a team offers that has never answered, so it has a row and a column in the first grid."""
        first = next(iter(EXCHANGES))
        absent = [each.name for each in self.teams if each.presence == "unavailable" and not each.answers]
        rows = dict.fromkeys((each.writer, each.part) for each in cells if each.exchange == first)
        readers = dict.fromkeys(each.reader for each in cells if each.exchange == first)
        for writer, part in (*rows, *((name, "") for name in absent)) if rows else ():
            for reader in (*readers, *absent) if writer in absent else absent:
                yield Pairing(first, writer, reader, "unavailable", part=part)

    def write_ahead(self) -> None:
        """Have the live teams write in each revision that they claim, for the readers who join later."""
        for writer in (each for each in self.teams if each.live):
            for draft, source in product(writer.written_drafts, SOURCES):
                self.written(writer, draft, source)

    def written(self, writer: Participant, draft: Draft, source: str) -> list[Written]:
        key = "written", writer.key, draft.name, source, self.organiser.key
        return self.memory.recall(key, lambda: write(writer, draft, source, self.organiser))

    def _files(self, team: Participant, source: str) -> dict[Draft, list[Written]]:
        """The files of one source, by the main revision of their label."""
        key = "files", team.key, self.organiser.key
        batches: dict[Draft, list[Written]] = {}
        for own, each in self.memory.recall(key, lambda: list(handed_in(team, self.organiser))):
            if own == source:
                batches.setdefault(get_draft(labelled(each.draft.syntax)[0].name), []).append(each)
        return batches

    def handovers(self, source: str, writer: Participant, reader: Participant) -> Iterator[Handover]:
        """What the reader gets from the writer: all of a team's files, or what it writes in the revision that fits."""
        readings = {operation for each in EXCHANGES.values() if each.source == source for operation in each.readings}
        if not reader.drafts or readings.isdisjoint(reader.claims.operations):
            return
        if writer.claims.transport == files_only.TRANSPORT:
            batches = self._files(writer, source)
            for draft, written in batches.items():
                part = draft.syntax if len(batches) > 1 else ""
                yield Handover(source, writer, reader, written, draft, *_meeting(source, draft, reader), part)
        elif writes(writer, source):
            meetings = [(draft, *_meeting(source, draft, reader)) for draft in writer.written_drafts]
            # The reader's draft of the same name comes before another one with the same label.
            meetings.sort(key=lambda each: (not each[2], each[0] is not each[1]))
            draft, told, is_scored = next((it for it in meetings if self.written(writer, it[0], source)), meetings[0])
            written = self.written(writer, draft, source)
            unwritten = count_tasks(writer, draft, source, self.organiser) - len(written)
            yield Handover(source, writer, reader, written, draft, told, is_scored, unwritten=unwritten)

    def _controls(self, reader: Participant, draft: Draft, operation: str) -> Run:
        def consult() -> Run:
            driver = reader.driver(Plan().new_run())
            Task(driver, golden_set(draft), operation, reader.name).consult(golden_set(draft))
            driver.settle()
            return driver.run

        return self.memory.recall(("controls", reader.key, draft.name, operation), consult)

    def documents(self, cells: Sequence[Pairing]) -> Iterator[SharedDocument]:
        teams = {each.name: each for each in self.teams}
        batches = dict.fromkeys(
            (each.writer, EXCHANGES[each.exchange].source, each.draft) for each in cells if each.draft
        )
        for name, source, draft in batches:
            if (writer := teams[name]).claims.transport == files_only.TRANSPORT:
                written = self._files(writer, source)[get_draft(draft)]
            else:
                written = self.written(writer, get_draft(draft), source)
            yield from (SharedDocument(name, source, draft, it.task.id, it.task.summary, it.name) for it in written)


def _meeting(source: str, draft: Draft, reader: Participant) -> tuple[Draft, bool]:
    """The revision that the reader is told for documents of this one, and whether it is bound to take them."""
    kin = sorted((each for each in reader.drafts if each.syntax == draft.syntax), key=lambda each: each is not draft)
    # One that upgrades a document as it loads it cannot hand back the same. It can still open a form.
    is_upgraded = reader.upgrades(draft) and source not in ("sign", "encrypt")
    return (kin or reader.drafts)[0], bool(kin) and not is_upgraded
