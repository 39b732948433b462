"""The words for what has changed since a baseline, which the terminal, the job summary and annotations share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from conformance.reports.cases import diff_lines, quoted_lines
from conformance.reports.terminal.gap_lines import excerpt_of
from conformance.results.families import FAMILIES, in_words
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import KnownGap
from conformance.results.gating.gate import Example, Gate, GateResult
from conformance.results.gating.news import TOPICS, News, Topic
from conformance.results.gating.past import Withdrawal
from conformance.results.repeating import vector_command
from conformance.util.text import counted

HEADINGS: dict[Topic, str] = {
    "new": "New",
    "spread": "Known, and spread to further vectors",
    "uncovered": "Uncovered: faults that another fault can have hidden",
    "untested": "Faults on vectors that were not tested before",
    "fixed": "Fixed",
    "partly fixed": "Fixed in part",
}
_NAMED = 5
_NOW = {"not-claimed": "no longer claims", "inconclusive": "is now inconclusive on", "crash": "now crashes or hangs on"}

# One change, with the implementation that has it.
Told = tuple[Gate, News]


def headline(gap: Gap | KnownGap) -> str:
    return f"{gap.draft} §{gap.section} {gap.kind} in {gap.operation}: {gap.message}"


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")


def by_topic(outcome: GateResult) -> dict[Topic, list[Told]]:
    """The implementations take turns, so that the worst of each is near the top. Leniency is last."""
    ranked = [(rank, gate, news) for gate in outcome.gates for rank, news in enumerate(gate.news)]
    ranked.sort(key=lambda each: (each[2].gap.harm == "leniency", each[0]))
    told = {topic: [(gate, news) for _, gate, news in ranked if news.topic == topic] for topic in TOPICS}
    return {topic: each for topic, each in told.items() if each}


def verdict_of(outcome: GateResult) -> str:
    """Such as "mine 1.2 departs from the baseline: 1 new, 2 fixed"."""
    gates = outcome.gates
    counts = [f"{len(told):,} {topic}" for topic, told in by_topic(outcome).items()]
    lost = {each.status for gate in gates for each in gate.changes.withdrawn if each.is_regression}
    counts += ["less is claimed"] * ("not-claimed" in lost) + ["new crashes"] * ("crash" in lost)
    counts += ["more is claimed"] * any(gate.newly_claimed for gate in gates)
    counts += ["no verdict"] * any(gate.lacks_verdict for gate in gates)
    verb = "meets" if outcome.passes else "departs from"
    scope = " on the selected vectors" * any(gate.view.is_partial for gate in gates)
    subject = "The run" if gates[1:] else gates[0].view.label
    return f"{subject} {verb} the baseline{scope}: {', '.join(counts) or 'nothing is new'}"


def known_line(outcome: GateResult) -> str:
    entries = [entry for gate in outcome.gates for entry in gate.known]
    if not entries:
        return "No known gap shows."
    harmful = sum(each.harm not in ("leniency", None) for each in entries)
    unexplained = sum(not each.reason for each in entries)
    parts = [f"{harmful:,} harmful"] * bool(harmful) + [f"{unexplained:,} without a reason"] * bool(unexplained)
    return counted(len(entries), "known gap") + (f" ({', '.join(parts)})." if parts else ".")


def the_rest(told: Iterable[Told], follows_others: bool = True) -> str:
    """The changes that there is no room for, by family or else by harm."""
    sorts = Counter(news.gap.family or news.gap.harm or "other" for _, news in told)
    named = (in_words(sort, count) if sort in FAMILIES else f"{count:,} {sort}" for sort, count in sorts.most_common())
    return f"{sorts.total():,} more: " * follows_others + ", ".join(named)


def withdrawal_line(lost: Withdrawal) -> str:
    place = f"{lost.draft} {lost.operation}"
    if not lost.vectors:
        return f"{place} is no longer claimed"
    return f"{place} {_NOW[lost.status]} {counted(len(lost.vectors), 'vector')}: {some(lost.vectors)}"


def departures(gate: Gate) -> Iterator[str]:
    """What fails the gate and is no gap."""
    yield from (withdrawal_line(each) for each in gate.changes.withdrawn if each.is_regression)
    yield from gate.view.shortfalls
    if gate.lacks_verdict and not gate.view.shortfalls:
        yield "nothing was shown to pass, and a baseline does not make up for that"
    if gate.fail_on_stale and gate.is_stale:
        yield f"the baseline is stale: {_staleness([gate])}, and the run was told to fail on that"


def departures_heading(outcome: GateResult) -> str:
    return "What else fails the gate" if any(g.changes.regressions for g in outcome.gates) else "What fails the gate"


def _staleness(gates: Sequence[Gate]) -> str:
    parts = ["lists what has been fixed"] * any(gate.changes.fixes for gate in gates)
    if added := [test for gate in gates for test in gate.newly_claimed]:
        operations = some(list(dict.fromkeys(operation for _, operation, _ in added)))
        parts.append(f"lacks {counted(len(added), 'vector')} now claimed in {operations}")
    return f"it {' and '.join(parts)}"


def all_departures(outcome: GateResult) -> list[str]:
    names_them = bool(outcome.gates[1:])
    return [f"{gate.view.label}: " * names_them + each for gate in outcome.gates for each in departures(gate)]


def remarks(outcome: GateResult) -> Iterator[str]:
    if outcome.is_stale and not any(gate.fail_on_stale for gate in outcome.gates):
        yield f"The baseline is stale: {_staleness(outcome.gates)}, so it would not notice a step back."
    for gate in outcome.gates:
        if gate.other_names and gate.news:
            yield f"The baseline has nothing on {gate.view.claims.name}, only on {some(gate.other_names)}."


def evidence(gate: Gate, news: News, example: Example) -> Iterator[str]:
    """The vector on which a gap is best seen to have come, and what went wrong there."""
    result, fault, sent = example
    more = f" (and {counted(len(news.vectors) - 1, 'more vector')})" if news.vectors[1:] else ""
    yield f"vector  {result.vector}{more}: {sent.vector.summary}"
    if fault.difference:
        yield from diff_lines(fault.difference)
    elif isinstance(news.gap, Gap) and (shown := excerpt_of(news.gap, sent)):
        yield f"at      {shown}"
    yield from quoted_lines(fault.finding, result.message)


def repeat_command(gate: Gate, news: News, example: Example) -> str:
    """A gap's own command fails until all of it is mended. So for one that has spread, this runs a new vector."""
    if isinstance(news.gap, Gap) and (news.topic == "new" or gate.view.claims.received):
        return news.gap.command
    return vector_command(gate.view.run, gate.view.claims, example.result)
