"""Gives the vectors that rest on a ruling their results, as conformance/drafts/rulings.toml has them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from msgspec import convert, structs

from conformance.drafts.model import RULED, SEVERITIES, Severity
from conformance.drafts.rulings import Ruling
from conformance.vectors.manifest import Expectation, ExpectedFinding
from vectors.source.case import EXPECTATIONS, Case


@dataclass
class Decisions:
    """What the rulings that cover one revision decide."""

    severities: dict[str, Severity] = field(default_factory=dict)
    contested: list[str] = field(default_factory=list)
    expectations: dict[str, Expectation] = field(default_factory=dict)


def decisions_for(revision: str, rulings: Mapping[str, Ruling]) -> Decisions:
    decisions = Decisions()
    for name, ruling in rulings.items():
        if revision in ruling.revisions:
            twice = (
                ruling.severities.keys() & decisions.severities | ruling.expectations.keys() & decisions.expectations
            )
            if twice:
                raise SystemExit(f"{name}: another ruling on {revision} decides {', '.join(sorted(twice))} too")
            decisions.severities |= ruling.severities
            decisions.contested += ruling.contested
            decisions.expectations |= convert(ruling.expectations, dict[str, Expectation])
    return decisions


def apply_rulings(cases: list[Case], decisions: Decisions) -> list[Case]:
    """Copies of the cases, with their results settled.

    The cases themselves stay open, since another revision takes them over and has rulings of its own.
    """
    settled = {case.id: _settled(case, decisions) for case in cases}
    doubted = {case.id for case in cases if settled[case.id].expect not in ("accept", case.expect)}
    for case in settled.values():
        # Where a ruling puts the twin of a refusal in doubt, an ancestor of the twin takes its place.
        while case.expect in ("reject", "refuse") and case.twin and case.twin.id in doubted:
            case.twin = case.twin.twin
        case.twin = case.twin and settled[case.twin.id]
    return list(settled.values())


def _settled(case: Case, decisions: Decisions) -> Case:
    findings = tuple(_weighed(case, finding, decisions.severities) for finding in case.findings)
    settled = replace(case, findings=findings)
    worst = _worst(findings)
    is_error_by_ruling = worst == "error" and all(finding.severity != "error" for finding in case.findings)
    if case.expect == RULED or (is_error_by_ruling and case.expect != "refuse"):
        settled.expect = EXPECTATIONS[worst]
        if settled.expect == "reject" and case.id not in decisions.expectations:
            settled.leave_to_validators_if_protected()
    if findings and findings[0].rule in decisions.contested:
        settled.expect = "contested"
    settled.expect = decisions.expectations.get(case.id, settled.expect)
    return settled


def _weighed(case: Case, finding: ExpectedFinding, severities: Mapping[str, Severity]) -> ExpectedFinding:
    """Fill in a RULED severity. One that an excused finding states is kept, unless the ruling's is milder."""
    ruled = severities.get(finding.rule)
    if finding.severity == RULED:
        if ruled is None:
            raise SystemExit(f"{case.id}: no ruling gives {finding.rule} a severity")
        return structs.replace(finding, severity=ruled)
    return structs.replace(finding, severity=max(finding.severity, ruled or "error", key=SEVERITIES.index))


def _worst(findings: Iterable[ExpectedFinding]) -> Severity:
    return min((finding.severity for finding in findings), key=SEVERITIES.index, default="note")
