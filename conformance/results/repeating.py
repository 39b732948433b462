"""The command that repeats a gap, and the check that tells from that command's run whether the gap is gone.

The command selects all of the gap's vectors, by patterns if they are many. It needs no stored run, since its `--gap`
option carries what the first run knew of that selection.
"""

import glob
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from conformance.judge.faults import FAILURES, Fault
from conformance.operations import OPERATIONS
from conformance.results.gaps import Gap, worst_first
from conformance.results.log import Implementation, Reception, Result, Run, Test
from conformance.results.sightings import Sighting
from conformance.util.errors import SetupError
from conformance.util.shell import command_line
from conformance.util.text import quote
from conformance.vectors.derived import FUZZED, before_diagnosis, is_narrowed, is_reshaped
from conformance.vectors.manifest import Vector
from conformance.vectors.patterns import EVERY_VECTOR, Patterns, coverings, selected_by

# The vectors are named ever more widely until they and the marks take no more characters than this.
_ROOM = 180
# The length of a mark, which is the start of a digest.
_MARK = 4
_TEXT = re.compile(rf"([0-9a-f]{{10}})-(output|refusal|accepts|untidy)-(\d{{1,9}})(?:-((?:[0-9a-f]{{{_MARK}}})+))?")

# A draft and an operation.
_Task = tuple[str, str]
Sighted = Sequence[tuple[Gap, Sequence[Sighting]]]


class GapCheck(NamedTuple):
    """What a run has to show for a gap to count as gone."""

    gap: str
    # What the implementation did wrong. A half-mended gap can get another id, but it stays of its sort.
    sort: str
    # How many of the selected vectors have to get an answer in which the gap would show.
    answers: int
    # The marks of the other faults of that sort which were known.
    others: frozenset[str]

    def __str__(self) -> str:
        return "-".join(filter(None, (self.gap, self.sort, str(self.answers), "".join(sorted(self.others)))))

    @classmethod
    def parse(cls, text: str) -> "GapCheck":
        if not (found := _TEXT.fullmatch(text.strip().lower())):
            raise SetupError(f"--gap {quote(text)} is not as a gap's command has it; `explain GAP` shows the command")
        return cls(found[1], found[2], int(found[3]), frozenset(re.findall("." * _MARK, found[4] or "")))

    def remains(self, sighted: Sighted) -> set[str]:
        """The ids of the gaps of a run that are this one, or that may be what is left of it."""
        return {
            gap.id
            for gap, sightings in sighted
            if gap.id == self.gap or (_sort(gap) == self.sort and not _marks(gap, sightings) <= self.others)
        }

    def answered(self, results: Iterable[Result]) -> int:
        counted = (each for each in results if not each.control or is_reshaped(each.vector))
        return len({each.test for each in counted if not is_narrowed(each.vector) and _tells(each, self.sort)})


def _sort(gap: Gap) -> str:
    if gap.kind in FAILURES.values():
        return "untidy" if gap.harm == "leniency" else "refusal"
    return "accepts" if gap.kind == "accepts-invalid" else "output"


def _marks(gap: Gap, sightings: Iterable[Sighting]) -> set[str]:
    """A habit or a broken rule goes by its own name, since part of a run can join such faults into other gaps."""

    def name(fault: Fault) -> str:
        return fault.habit or (fault.rule if gap.kind == "writes-invalid" else None) or gap.id

    return {_mark(name(fault)) for fault, _ in sightings if fault.severity != "note"}


@lru_cache(maxsize=1024)
def _mark(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:_MARK]


def _tells(result: Result, sort: str) -> bool:
    """Whether a gap of this sort would show in the result. To turn a vector away or not to claim it mends nothing."""
    if result.status == "not-claimed" or result.outcome in (None, "unsupported"):
        return False
    return sort == "refusal" or result.outcome == "ok" or result.status == "passed"


class Repeat(NamedTuple):
    """What a command runs again. The rest of the command is the same for the whole run."""

    drafts: Sequence[str]
    options: Sequence[str]
    has_hung: bool
    check: GapCheck | None = None

    def command(self, run: Run, claims: Implementation, from_anywhere: bool = False) -> str:
        """Its paths are as they were typed, so that it works in any checkout, or else absolute."""
        header, place = run.header, _absolute if from_anywhere else str
        # A word that is no path here, such as the name of a program, stays as it is.
        adapter = place(claims.adapter) if from_anywhere and _is_path(claims.adapter) else claims.adapter
        # A revision that came from a file of changes is named by that file.
        files = {each.name: place(each.path) for each in header.proposals if each.path}
        words = [adapter]
        chosen = header.python_options_of(claims.name)
        for option, python in zip(chosen[::2], chosen[1::2], strict=False):
            words += option, place(python) if os.path.exists(python) else python
        words += (*_each("--draft", (files.get(name, name) for name in self.drafts)), *self.options)
        words += _each("--vectors", map(place, header.vector_folders))
        words += _each("--extension", map(place, header.extension_folders))
        words += ["--timeout", f"{header.timeout:g}"] * self.has_hung
        words += ["--gap", str(self.check)] if self.check else []
        return command_line(["vcon-conformance", "run", *words])


def _absolute(path: str) -> str:
    return str(Path(path).absolute())


def is_found_here(adapter: str) -> bool:
    return os.path.exists(adapter) or adapter.lower() in _built_in_names()


def _is_path(adapter: str) -> bool:
    """A built-in name goes before a folder of that name, such as the library's own checkout."""
    return os.path.exists(adapter) and adapter.lower() not in _built_in_names()


@cache
def _built_in_names() -> frozenset[str]:
    from conformance.transports.discovery import built_in

    return frozenset(built_in())


def repeats_of(run: Run, results: Sequence[Result], sighted: Sighted) -> dict[str, Repeat]:
    """By the id of the gap, since one command serves each draft and operation where that shows."""
    by_id = defaultdict(list)
    for gap, sightings in sighted:
        by_id[gap.id].append((gap, sightings))
    planner = _RepeatPlanner(run, results, sighted)
    return {name: planner.repeat(own) for name, own in by_id.items()}


def listen_command(received: Reception, gap: Gap) -> str:
    return command_line(["vcon-conformance", "listen", "--gap", gap.id, *received.options])


def vector_command(run: Run, claims: Implementation, result: Result) -> str:
    """The command that repeats one result, and exits with 1 if that has an error."""
    options = ["--operation", result.operation, "--vector", glob.escape(before_diagnosis(result.vector))]
    return Repeat([result.draft], options, result.outcome == "timeout").command(run, claims)


def _each(option: str, values: Iterable[str]) -> Iterator[str]:
    return (word for value in values for word in (option, value))


class _RepeatPlanner:
    def __init__(self, run: Run, results: Sequence[Result], sighted: Sighted) -> None:
        self._run = run
        self._results: dict[_Task, dict[str, Result]] = defaultdict(dict)
        for result in results:
            self._results[result.draft, result.operation][result.vector] = result
        self._ordered = {task: sorted(own) for task, own in self._results.items()}
        self._reshaped = {each.test for each in results if is_reshaped(each.vector)}
        # By task and sort, and then by vector: the marks of the faults on it, each with the id of its gap.
        self._marks: dict[tuple[_Task, str], dict[str, set[tuple[str, str]]]] = defaultdict(lambda: defaultdict(set))
        # Many gaps end up with the same wide patterns, so what those select is worked out once.
        self._selected, self._known = cache(self._select), cache(self._marks_among)
        self._telling, self._sorted_out = cache(self._count_telling), cache(self._sort_out)
        for gap, sightings in sighted:
            by_vector = self._marks[(gap.draft, gap.operation), _sort(gap)]
            for each in sightings:
                by_vector[before_diagnosis(each.result.vector)].update((mark, gap.id) for mark in _marks(gap, [each]))

    def repeat(self, own: Sighted) -> Repeat:
        lead = min((gap for gap, _ in own), key=worst_first)
        shown = [result for _, sightings in own for _, result in sightings]
        drafts = sorted({each.draft for each in shown})
        operations = [name for name in OPERATIONS if any(each.operation == name for each in shown)]
        tasks = [task for task in product(drafts, operations) if task in self._results]
        choices, sort = [], _sort(lead)
        for options, patterns in self._selections({before_diagnosis(each.vector) for each in shown}):
            # One refusal hides another, so any that the task has can come to light on these vectors.
            among = EVERY_VECTOR if sort == "refusal" else patterns
            known = (each for task in tasks for each in self._known(task, among, sort))
            others = frozenset(mark for mark, owner in known if owner != lead.id)
            choices.append((len(" ".join(options)) + len(others) * _MARK, options, patterns, others))
            if choices[-1][0] <= _ROOM:
                break
        _, options, patterns, others = min(choices, key=lambda each: each[0])
        tests = {each.test for each in shown}
        answers = sum(self._answers(task, patterns, sort, tests) for task in tasks)
        check, has_hung = GapCheck(lead.id, sort, answers, others), any(r.outcome == "timeout" for r in shown)
        return Repeat(drafts, [*_each("--operation", operations), *options], has_hung, check)

    def _selections(self, names: set[str]) -> Iterator[tuple[list[str], Patterns]]:
        """Ever wider options that select the vectors. None goes beyond what the run had, as nothing is known there."""
        first = self._run.header.selection
        limits = [*_each("--section", first.sections), *_each("--rule", first.rules)]
        limits += ["--profile", first.profile] if first.profile else []
        limits += ["--shard", "/".join(map(str, first.shard))] if first.shard else []
        exact, *wider = coverings(names)
        yield list(_each("--vector", exact.words())), exact
        if first.vectors:
            ordered = sorted(names)
            wider = [Patterns(globs=tuple(each for each in first.vectors if selected_by(each, ordered)))]
        yield from (([*limits, *_each("--vector", each.words())], each) for each in wider)

    def _select(self, task: _Task, patterns: Patterns) -> set[str]:
        return patterns.among(self._ordered[task])

    def _marks_among(self, task: _Task, patterns: Patterns, sort: str) -> set[tuple[str, str]]:
        known = self._marks[task, sort]
        names = known.keys() if patterns == EVERY_VECTOR else self._selected(task, patterns) & known.keys()
        return {each for name in names for each in known[name]}

    def _answers(self, task: _Task, patterns: Patterns, sort: str, own: set[Test]) -> int:
        """How many of the selected vectors are sure to get a telling answer once the gap is gone."""
        names = {test[2] for test in own if test[:2] == task} & self._selected(task, patterns)
        return self._telling(task, patterns, sort) + len(names & self._sorted_out(task, sort)[False])

    def _count_telling(self, task: _Task, patterns: Patterns, sort: str) -> int:
        return len(self._selected(task, patterns) & self._sorted_out(task, sort)[True])

    def _sort_out(self, task: _Task, sort: str) -> dict[bool, set[str]]:
        """The vectors that count, by whether their answer tells already."""
        names: dict[bool, set[str]] = {True: set(), False: set()}
        for result in self._countable(task, sort):
            names[self._tells_already(result, sort)].add(result.vector)
        return names

    def _countable(self, task: _Task, sort: str) -> Iterable[Result]:
        results, inputs = self._results[task], self._run.inputs

        def says_nothing(vector: Vector) -> bool:
            """The refusal of an invalid vector would say nothing while its twin is refused too."""
            twin = results.get(vector.twin or "") if vector.expect != "accept" else None
            return twin is not None and twin.outcome != "ok" and not twin.layouts_taken

        counted = (each for each in results.values() if not each.control)
        return (each for each in counted if sort != "accepts" or not says_nothing(inputs[task[0], each.vector].vector))

    def _tells_already(self, result: Result, sort: str) -> bool:
        # Of a fuzzing run, only the vectors of its gaps are saved.
        has_copy = bool(self._reshaped) and result.test in self._reshaped
        return not has_copy and not result.vector.startswith(FUZZED) and _tells(result, sort)
