"""The conformance statement of one implementation, and its check against a log."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from conformance.judge.grading import is_scored
from conformance.operations import OPERATIONS
from conformance.reports.matrix import SELF_ASSESSED, Column
from conformance.results.baseline import Entry
from conformance.results.coverage import STANDINGS, known_draft
from conformance.results.summary import OperationSummary, Verdict
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.util.text import counted, quote
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

FORMAT = "vcon-conformance-statement"
VERSION = 1

# By draft, operation and id: what was expected, and the bytes.
_Tests = dict[tuple[str, str, str], tuple[Vector, bytes]]


class Claims(Struct, frozen=True):
    drafts: tuple[str, ...]
    operations: tuple[str, ...]
    forms: tuple[str, ...]
    extensions: tuple[str, ...]
    options: dict[str, str]


class Waiver(Struct, frozen=True):
    gap: str
    section: str
    message: str
    reason: str
    # False once the run no longer shows the gap.
    open: bool


class Statement(Struct, frozen=True, kw_only=True):
    format: str
    version: int
    declaration: str
    assessment: str
    implementation: str
    implementation_version: str
    verdict: Verdict
    # Those that were tested.
    drafts: list[str]
    claims: Claims
    waivers: list[Waiver]
    suite_version: str
    started: str
    vectors_digest: str
    results_digest: str
    errors: int
    warnings: int
    # By draft, how many have each standing.
    requirements: dict[str, dict[str, int]]
    operations: list[OperationSummary]


def issue(column: Column) -> Statement:
    """Raises SetupError unless the run was whole."""
    if column.run.header.suite_version == bundled.VERSION and not column.is_partial:
        tests = _tests(column)
        if missing := [key for key in _golden_tests(column.drafts) if key not in tests]:
            raise SetupError(
                f"the run lacks {counted(len(missing), 'result')} on the golden vectors, such as "
                f"{' '.join(missing[0])}, so it yields no statement or badge; use `run` without a selection"
            )
    return _statement(column, column.waivers.values())


def render(statement: Statement) -> str:
    return json.dumps(msgspec.to_builtins(statement), indent=2) + "\n"


def _statement(column: Column, waivers: Iterable[Entry]) -> Statement:
    if column.is_partial:
        how = (
            "is one shard; merge the parts first"
            if column.run.header.selection.shard
            else "was filtered, or is a kit or an event"
        )
        raise SetupError(f"only a whole run yields a statement or a badge, and this one {how}")
    claims, header, verdict = column.claims, column.run.header, column.verdict()
    if verdict == "not claimed":
        raise SetupError(f"nothing of {column.label} was tested, so the run yields no statement or badge")
    gap_ids = {gap.id for gap in column.gaps}
    listed = [Waiver(each.id, each.section, each.message, each.reason, each.id in gap_ids) for each in waivers]
    drafts = [draft for draft in column.drafts if column.verdict(draft) != "not claimed"]
    return Statement(
        format=FORMAT,
        version=VERSION,
        declaration=_declaration(column, drafts, listed),
        assessment="self-assessed",
        implementation=claims.name,
        implementation_version=claims.version,
        verdict=verdict,
        drafts=drafts,
        claims=Claims(claims.drafts, claims.operations, claims.forms, claims.extensions, claims.options),
        waivers=listed,
        suite_version=header.suite_version,
        started=header.started,
        vectors_digest=_digest(_tests(column).items()),
        results_digest=_digest((result.key, result) for result in column.results),
        errors=sum(gap.severity == "error" for gap in column.gaps),
        warnings=sum(gap.severity == "warning" for gap in column.gaps),
        requirements={
            draft: {standing: sum(each.standing == standing for each in rows) for standing in STANDINGS}
            for draft in drafts
            if (rows := column.coverage[draft])
        },
        operations=column.operations,
    )


def _declaration(column: Column, drafts: list[str], waivers: list[Waiver]) -> str:
    tested = dict.fromkeys(row.operation for row in column.operations if row.verdict != "not claimed")
    verb = "was not shown to conform" if column.verdict() == "inconclusive" else column.verdict()
    waived = f" It lists {counted(len(waivers), 'waiver')}, which no verdict takes into account." if waivers else ""
    return (
        f"{column.label} {verb} to vCon {', '.join(drafts)}, as tested in "
        f"{', '.join(tested)} by vcon-conformance {column.run.header.suite_version}: "
        f"{column.gap_counts()}.{waived} {SELF_ASSESSED}"
    )


def discrepancies(stated: dict[str, Any], statement: Statement, column: Column, has_baseline: bool) -> Iterator[str]:
    """Where a statement, given as plain JSON and as read, says other than its log."""
    own = [
        Entry(
            implementation=column.claims.name,
            id=each.gap,
            section=each.section,
            message=each.message,
            reason=each.reason,
        )
        for each in statement.waivers
    ]
    expected = json.loads(render(_statement(column, column.waivers.values() if has_baseline else own)))
    for name in expected | stated:
        if name not in expected:
            yield f"{name}: a statement has no such member"
        elif stated[name] != expected[name]:
            yield f"{name}: stated as {quote(stated[name], 90)}, but the log gives {quote(expected[name], 90)}"


def provenance(column: Column) -> str:
    """Whether the run was on exactly the golden vectors of this release."""
    tests, golden = _tests(column), _golden_tests(column.drafts)
    subject = f"the golden ones of this release ({bundled.VERSION})"
    if tests == golden:
        return f"The vectors are {subject}."
    altered = sum(tests[key] != golden[key] for key in tests.keys() & golden.keys())
    missing, added = len(golden.keys() - tests.keys()), len(tests.keys() - golden.keys())
    return f"The vectors are NOT {subject}: of the tests, {missing:,} missing, {added:,} added, {altered:,} altered."


def _tests(column: Column) -> _Tests:
    inputs = ((result, column.run.input_of(result)) for result in column.results)
    return {result.key[1:]: (sent.vector, sent.data) for result, sent in inputs}


def _golden_tests(drafts: list[str]) -> _Tests:
    sets = []
    for name in filter(known_draft, drafts):
        # Not every draft has vectors.
        with suppress(SetupError):
            sets.append(golden_set(name))
    return {
        (each.draft.name, operation, vector.id): (vector, each.data[vector.id])
        for each in sets
        for vector in each.vectors.values()
        for operation in OPERATIONS
        if is_scored(operation, vector)
    }


def _digest(items: Iterable[object]) -> str:
    """The same in any order, as the parts of a merged run have their own."""
    lines = sorted(msgspec.json.encode(item, order="sorted") for item in items)
    return "sha256:" + hashlib.sha256(b"\n".join(lines)).hexdigest()
