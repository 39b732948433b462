"""The conformance statement of one implementation, and its check against a log."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from conformance.extensions.discovery import known_draft
from conformance.judge.grading import is_scored
from conformance.operations import OPERATIONS
from conformance.reports.matrix import SELF_ASSESSED
from conformance.reports.roles import role_lines
from conformance.results.coverage import REQUIREMENT_STATUSES
from conformance.results.log import digest_of
from conformance.results.roles import Detection, RoleSummary
from conformance.results.view import OperationSummary, Verdict, View
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.util.text import counted, quote
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import with_large_vectors

FORMAT = "vcon-conformance-statement"
VERSION = 1

_COUNTED_ANEW = ("declaration", "waivers", "errors", "warnings", "requirements")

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
    # Whether there is an error in what was claimed. Only `roles` says what it conforms as.
    verdict: Verdict
    roles: list[RoleSummary] = []
    detection: list[Detection] = []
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
    # By draft, how many have each status. A draft that has no list of requirements is left out.
    requirements: dict[str, dict[str, int]]
    operations: list[OperationSummary]


def issue(view: View) -> Statement:
    """Raises SetupError unless the run was whole."""
    if view.claims.received:
        raise SetupError("a run of `listen` earns no role, so it yields no statement or badge; any other format works")
    if view.run.header.suite_version == bundled.VERSION and not view.is_partial:
        tests = _tests(view)
        if missing := [key for key in _golden_tests(view.drafts) if key not in tests]:
            raise SetupError(
                f"the run lacks {counted(len(missing), 'result')} on the golden vectors, such as "
                f"{' '.join(missing[0])}, so it yields no statement or badge; use `run` without a selection"
            )
    return _statement(view, _waivers(view))


def render(statement: Statement) -> str:
    return json.dumps(msgspec.to_builtins(statement), indent=2) + "\n"


def _waivers(view: View) -> list[Waiver]:
    shown = {gap.id for gap in view.gaps}
    return [
        Waiver(each.id, each.section, each.message, each.reason, each.id in shown) for each in view.waivers.values()
    ]


def _statement(view: View, listed: list[Waiver]) -> Statement:
    if view.is_partial:
        how = (
            "is one shard; merge the parts first"
            if view.run.header.selection.shard
            else "was filtered, or is a kit or an event"
        )
        raise SetupError(f"only a whole run yields a statement or a badge, and this one {how}")
    if view.run.header.resumed:
        raise SetupError("a run that was interrupted and resumed yields no statement or badge; start a new one")
    claims, header, verdict = view.claims, view.run.header, view.verdict()
    if verdict == "not claimed":
        raise SetupError(f"nothing of {view.label} was tested, so the run yields no statement or badge")
    drafts = [draft for draft in view.drafts if view.verdict(draft) != "not claimed"]
    return Statement(
        format=FORMAT,
        version=VERSION,
        declaration=_declaration(view, drafts, listed),
        assessment="self-assessed",
        implementation=claims.name,
        implementation_version=claims.version,
        verdict=verdict,
        roles=[each for each in view.roles if each.draft in drafts],
        detection=view.detections,
        drafts=drafts,
        claims=Claims(claims.drafts, claims.operations, claims.forms, claims.extensions, claims.options),
        waivers=listed,
        suite_version=header.suite_version,
        started=header.started,
        vectors_digest=digest_of(_tests(view).items()),
        results_digest=view.results_digest,
        errors=sum(gap.severity == "error" for gap in view.gaps),
        warnings=sum(gap.severity == "warning" for gap in view.gaps),
        requirements={
            draft: {status: sum(each.status == status for each in rows) for status in REQUIREMENT_STATUSES}
            for draft in drafts
            if (rows := view.coverage[draft])
        },
        operations=view.operations,
    )


def _declaration(view: View, drafts: list[str], waivers: list[Waiver]) -> str:
    tested = dict.fromkeys(row.operation for row in view.operations if row.verdict != "not claimed")
    waived = f" It lists {counted(len(waivers), 'waiver')}, which no verdict takes into account." if waivers else ""
    unlisted = [draft for draft in drafts if not view.coverage[draft]]
    roles = " ".join(f"On vCon {line}." for line in role_lines(view))
    caveat = f" There is no list of requirements for {', '.join(unlisted)}." if unlisted else ""
    return (
        f"{view.label} was tested in {', '.join(tested)} by vcon-conformance {view.run.header.suite_version}, with "
        f"{view.gap_counts()}. {roles}{caveat}{waived} {SELF_ASSESSED}"
    )


def discrepancies(stated: dict[str, Any], statement: Statement, view: View, has_baseline: bool) -> dict[str, str]:
    """Each member in which a statement, given as plain JSON and as read, says other than its log, with words for it."""
    shown = {gap.id for gap in view.gaps}
    waivers = _waivers(view) if has_baseline else [replace(each, open=each.gap in shown) for each in statement.waivers]
    expected = json.loads(render(_statement(view, waivers)))
    if unchecked(statement, view):
        expected = {name: value for name, value in expected.items() if name not in ("roles", "detection")}
        expected |= {name: stated[name] for name in _COUNTED_ANEW}
        expected["operations"] = [{k: v for k, v in row.items() if k != "missed"} for row in expected["operations"]]
    found = {}
    for name in expected | stated:
        if name not in expected:
            found[name] = "a statement has no such member"
        elif stated.get(name) != expected[name]:
            found[name] = f"stated as {quote(stated.get(name), 90)}, but the log gives {quote(expected[name], 90)}"
    return found


def is_from_another_run(members: Iterable[str]) -> bool:
    """Whether the discrepancies are only those that an honest repeat has: its time, and outputs such as new uuids."""
    return set(members) - {"results_digest"} == {"started"}


def unchecked(statement: Statement, view: View) -> tuple[str, ...]:
    """The members that cannot be checked, because an earlier release counted them by other rules."""
    return _COUNTED_ANEW if view.run.stored_digests and not statement.roles else ()


def provenance(view: View) -> str:
    """Whether the run was on exactly the golden vectors of this release."""
    tests, golden = _tests(view), _golden_tests(view.drafts)
    subject = f"the golden ones of this release ({bundled.VERSION})"
    if tests == golden:
        return f"The vectors are {subject}."
    altered = sum(tests[key] != golden[key] for key in tests.keys() & golden.keys())
    missing, added = len(golden.keys() - tests.keys()), len(tests.keys() - golden.keys())
    return f"The vectors are NOT {subject}: of the tests, {missing:,} missing, {added:,} added, {altered:,} altered."


def _tests(view: View) -> _Tests:
    inputs = ((result, view.run.inputs[result.draft, result.vector]) for result in view.results)
    return {result.key[1:]: (sent.vector, sent.data) for result, sent in inputs}


def _golden_tests(drafts: list[str]) -> _Tests:
    sets = []
    for name in filter(known_draft, drafts):
        # Not every draft has vectors.
        with suppress(SetupError):
            sets.append(with_large_vectors(name))
    return {
        (each.draft.name, operation, vector.id): (vector, each.logged_data(vector.id))
        for each in sets
        for vector in each.vectors.values()
        for operation in OPERATIONS
        if is_scored(operation, vector)
    }
