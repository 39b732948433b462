"""Markdown for job summaries: a matrix, and then the gaps as far as there is room."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from conformance.extensions.discovery import known_draft
from conformance.operations import ROLES
from conformance.reports.cases import elsewhere, line, scope_notes
from conformance.reports.matrix import NO_REQUIREMENTS, SELF_ASSESSED, drafts_of, operations_of, section_link
from conformance.reports.roles import role_lines, verdict_in_words
from conformance.results.coverage import REQUIREMENT_STATUSES
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import KnownGap
from conformance.results.view import OperationSummary, View
from conformance.util.text import counted, shorten

# GitHub takes 1 MiB for a step's summary. The rest is left to whatever else the step writes.
LIMIT = 1_000_000
_CUT = "\n\nCut short to fit a job summary. The HTML report has everything.\n"
_MARKS = {"conforms": "✅", "does not conform": "❌", "inconclusive": "❔", "not claimed": "–"}
_ROLE_MARKS = {"earned": "✅ earned", "failed": "❌ failed", "incomplete": "❔ incomplete", "not claimed": "–"}
_LEGEND = (
    "A role is earned by passing all of its vectors. Under an operation are the vectors passed, of those passed or "
    "failed: ✅ no error, ❌ errors, ❔ inconclusive, – not claimed. Those counts cover only what is claimed."
)
# GitHub makes links, mentions and emoji of these even where they are escaped.
_LINKED = re.compile(r"://|www\.|@|#\d|(?<!\w):[\w+-]+:", re.IGNORECASE)


def text(value: str) -> str:
    """Untrusted text as it is, for use anywhere but at the start of a line."""
    return code(value) if _LINKED.search(value) else re.sub(r"[\\`*_\[\]<>&~$#]", r"\\\g<0>", line(value))


def code(value: str) -> str:
    value = line(value)
    fence = "`" * (max(map(len, re.findall("`+", value)), default=0) + 1)
    return f"{fence} {value} {fence}" if value != value.strip("` ") or not value else f"{fence}{value}{fence}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for cells in (headings, ["---"] * len(headings), *rows):
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def code_block(lines: Sequence[str], language: str) -> list[str]:
    """Each of the lines has to be printable."""
    fence = "`" * max(3, *(len(found) + 1 for found in re.findall("`*", "\n".join(lines))))
    return [fence + language, *lines, fence]


def place(gap: Gap | KnownGap) -> str:
    """The draft and the section, as a link where this release knows them."""
    name, link = text(f"{gap.draft} §{gap.section}"), section_link(gap.draft, gap.section)
    return f"[{name}]({link})" if link else name


def within(page: str, limit: int) -> str:
    """The page, cut at the end of a line if it has more bytes than the limit."""
    data = page.encode()
    return page if len(data) <= limit else data[: limit - len(_CUT)].rpartition(b"\n")[0].decode() + _CUT


def render(views: Sequence[View], limit: int = LIMIT) -> str:
    lines = ["# vCon conformance", ""]
    for draft in drafts_of(views):
        lines += _matrix([view for view in views if draft in view.drafts], draft)
    lines += [_LEGEND, "", SELF_ASSESSED]
    page = "\n".join(lines) + "\n"
    for done, view in enumerate(views):
        room = (limit - len(page.encode())) // (len(views) - done)
        page += _implementation(view, room, is_folded=len(views) > 1)
    return within(page, limit)


def _matrix(views: Sequence[View], draft: str) -> Iterator[str]:
    operations = operations_of(views, draft)
    yield from (f"## Draft {text(draft)}", "")
    verdicts = [{each.role: each.verdict for each in view.shown_roles if each.draft == draft} for view in views]
    if roles := [role for role in ROLES if any(role in each for each in verdicts)]:
        marks = ([_ROLE_MARKS[each[role]] for role in roles] for each in verdicts)
        yield from table(["Roles", *roles], ([text(view.label), *row] for view, row in zip(views, marks, strict=True)))
        yield ""
    rows = (
        [text(each.label), _verdict(each, draft), *(_cell(each.row(draft, name)) for name in operations)]
        for each in views
    )
    yield from table(["Implementation", "Verdict", *operations], rows)
    yield ""
    tallies = [(each, Counter(row.status for row in each.coverage[draft])) for each in views]
    if any(tally for _, tally in tallies):
        counts = (
            [text(each.label), *(str(tally[status]) for status in REQUIREMENT_STATUSES), each.gap_counts(draft)]
            for each, tally in tallies
        )
        yield from table(["Requirements", *REQUIREMENT_STATUSES, "Gaps"], counts)
        yield ""
    elif known_draft(draft):
        yield from (NO_REQUIREMENTS, "")


def _verdict(view: View, draft: str | None = None) -> str:
    is_scoped = view.is_partial and not view.is_only_own
    return verdict_in_words(view, draft) + (" on the selected vectors" if is_scoped else "")


def _cell(row: OperationSummary | None) -> str:
    if row is None:
        return "not run"
    judged = row.passed + row.failed
    return f"{_MARKS[row.verdict]}\N{NO-BREAK SPACE}{row.passed}/{judged}" if judged else _MARKS[row.verdict]


def _implementation(view: View, room: int, is_folded: bool) -> str:
    claims, header = view.claims, view.run.header
    claimed = ", ".join(dict.fromkeys((*claims.drafts, *claims.operations, *claims.forms, *claims.extensions)))
    lines = [
        *("", f"## {text(view.label)}: {_verdict(view)}", ""),
        f"Claims {text(claimed)}. Run at {text(header.started)} with suite {text(header.suite_version)}.",
    ]
    lines += ["", *(f"- Draft {text(each)}" for each in role_lines(view))]
    lines += (part for note in scope_notes(view) for part in ("", text(note)))
    gaps = view.gaps
    rows = [_gap(view, gap) for gap in gaps]
    shown = {gap.id for gap in gaps}
    rows += (
        [text(each.section), "waived, not seen", "", text(f"{each.message} ({each.reason})"), "", ""]
        for each in view.waivers.values()
        if each.id not in shown
    )
    if rows:
        lines += ["", f"<details{'' if is_folded else ' open'}><summary>{view.gap_counts()}</summary>", ""]
        # Something is kept back for the closing lines.
        room -= len("\n".join(lines).encode()) + 200
        heading, rule, *body = table(["Section", "Severity", "Operation", "Gap", "Vectors", "Repeat"], rows)
        lines += [heading, rule]
        kept = [row for row in body if (room := room - len(row.encode()) - 1) > len(heading + rule)]
        lines += kept
        if left := len(body) - len(kept):
            lines += ["", f"No room for {counted(left, 'more gap')}. The HTML report has them all."]
        lines += ["", "</details>"]
    return "\n".join(lines) + "\n"


def _gap(view: View, gap: Gap) -> list[str]:
    message = text(shorten(gap.message, 400)) + (f" at {code(gap.pointer)}" if gap.pointer else "")
    if waiver := view.waivers.get(gap.id):
        message += f" **Waived:** {text(shorten(waiver.reason, 400)) or 'no reason given'}"
    where = gap.operation + (text(f", also {elsewhere(gap)}") if gap.places[1:] else "")
    cells = [f"{gap.severity}, {gap.harm}", where, message, str(len(gap.vectors)), code(gap.command)]
    return [place(gap), *cells]
