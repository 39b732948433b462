"""A finding is as severe as its rule says, or as one of the rule's excuses says."""

import pytest

from conformance.extensions.discovery import get_draft
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set
from tests.legacy_documents import PRIOR, dumped, text, vcon


@pytest.mark.parametrize("draft", ["core-04", "core-05", "0.0.1", "lawful-basis-02"])
def test_a_severity_differs_from_its_rule_only_by_an_excuse(draft):
    validator = Validator(draft)
    findings = [finding for data in golden_set(draft).data.values() for finding in validator.validate(data).findings]
    rules = ((get_draft(finding.draft).rules[finding.rule], finding.severity) for finding in findings)
    lowered = {(rule, severity) for rule, severity in rules if severity != rule.severity}
    assert lowered
    assert [rule.id for rule, severity in lowered if severity not in [each.severity for each in rule.excuses]] == []


def test_explain_says_when_a_finding_is_milder(cli):
    assert "Only a warning when the vCon is redacted." in cli("explain", "dialog.parties.range").stdout
    assert "Only a" not in cli("explain", "dialog.parties.range", "--draft", "core-05").stdout


def test_an_excuse_counts_when_other_revisions_are_tried():
    addition = vcon("0.0.2", appended={"uuid": PRIOR}, dialog=[text(parties=[9])])
    assert Validator().validate(dumped(addition)).valid_under == ("0.0.2",)
