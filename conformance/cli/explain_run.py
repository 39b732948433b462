"""What `explain` shows of a stored run."""

from collections.abc import Iterator
from pathlib import Path

from conformance.drafts.draft import within
from conformance.extensions.discovery import known_draft
from conformance.operations import Role
from conformance.reports.style import Style
from conformance.reports.terminal.gap_page import gap_list, gap_page, results_on
from conformance.reports.terminal.role_page import standing_in
from conformance.reports.terminal.vector_page import vector_page
from conformance.results.folder import DEFAULT_PARENT
from conformance.results.latest import latest_run
from conformance.results.reading import read_run
from conformance.results.view import views_of
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean


class StoredRun:
    def __init__(self, path: Path | None, gap: str, style: Style) -> None:
        """Without a path, it is the newest run in the default folder, and if possible one that has the gap."""
        if not (path := path or latest_run(gap) or latest_run()):
            raise SetupError(f"there is no run in ./{DEFAULT_PARENT}; name its folder, as in `explain NAME DIR`")
        self._folder = path if path.is_dir() else path.parent
        self._views = views_of([read_run(path)])
        self._style = style
        self.drafts = [draft for view in self._views for draft in view.tested_drafts if known_draft(draft)]

    def gap(self, start: str) -> Iterator[str]:
        """The gap whose id starts so, in each implementation that has it."""
        found = [(view, gap) for view in self._views for gap in view.gaps if gap.id.startswith(start)]
        if not found:
            hint = did_you_mean(start, (gap.id for view in self._views for gap in view.gaps))
            raise SetupError(f"the run in {self._folder} has no gap {start}{hint or '; name the folder of its run'}")
        if len(ids := sorted({gap.id for _, gap in found})) > 1:
            raise SetupError(f"{start} is the start of several gaps: {', '.join(ids)}")
        for number, (view, gap) in enumerate(found):
            yield from (*[""] * bool(number), *gap_page(view, gap, self._folder, self._style))

    def standing_in(self, role: Role) -> Iterator[str]:
        return (line for view in self._views for line in standing_in(view, role, self._style))

    def gaps_of_sort(self, name: str) -> Iterator[str]:
        """The gaps of a harm or of a family."""
        for view in self._views:
            yield from gap_list(
                view, [gap for gap in view.gaps if name in (gap.harm, gap.family)], f"under {name}", self._style
            )

    def gaps_in_section(self, draft: str, section: str) -> Iterator[str]:
        for view in (each for each in self._views if draft in each.tested_drafts):
            gaps = [gap for gap in view.gaps_in(draft) if any(within(each.section, section) for each in gap.places)]
            yield from ("", *gap_list(view, gaps, f"in §{section}", self._style))

    def results_on(self, draft: str, vector: str) -> Iterator[str]:
        lines = [line for view in self._views for line in results_on(view, draft, vector, self._style)]
        yield from ("", *lines) if lines else ()

    def further_vector(self, name: str) -> Iterator[str]:
        """A vector that only the run has, such as a generated or a shrunk one."""
        inputs = (each for view in self._views for each in view.run.inputs.values())
        if sent := next((each for each in inputs if each.vector.id.lower() == name), None):
            yield from vector_page(sent.draft, sent.vector, sent.data, self._style)
            if sent.digest:
                note = (
                    "This is a stand-in. To keep your values and what the implementation said, run with --show-values."
                )
                yield from self._style.wrap(note, "dim")
            yield from self.results_on(sent.draft, sent.vector.id)
        for view in self._views:
            for each in (each for each in view.claims.left_out if each.vector == name):
                yield self._style(f"{each.source} was not sent to {view.label}: {each.reason}.")
