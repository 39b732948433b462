import json
import shlex
import tempfile
from pathlib import Path

import pytest

import conformance
from conformance.generation.recipes import recipe_for
from conformance.results.reading import read_run
from conformance.results.summary import summarise
from conformance.runner.fuzzing import Campaign, fuzz
from conformance.runner.plan import Plan
from tests.miniatures import target


def fuzzed(count, seed=0, draft="core-04", form="unsigned", **operations):
    campaign = Campaign(Plan([target(draft, (form,), **operations)]), [recipe_for(draft, form)], seed, count)
    with tempfile.TemporaryDirectory() as folder:
        _, (view,), _ = fuzz(campaign, Path(folder))
    return view.run, view.gaps


def refusing(condition, error=ValueError):
    def roundtrip(data):
        if condition(json.loads(data)):
            raise error("no")
        return data

    return roundtrip


def has(document, array, *names):
    return any(all(name in element for name in names) for element in document.get(array, ()))


def three_features(document):
    return (
        has(document, "parties", "did") and has(document, "dialog", "filename") and has(document, "analysis", "product")
    )


def evidence(run, gap):
    return run.inputs[gap.draft, gap.vectors[0]]


@pytest.mark.parametrize(
    ("condition", "sections"),
    [
        (three_features, {"4.2.6", "4.3.9", "4.5.7"}),
        (lambda d: has(d, "dialog", "duration", "application", "url"), {"4.3.3", "4.3.15", "2.4.1", "2.4.2"}),
    ],
)
def test_a_fault_that_needs_three_features_is_one_small_gap(condition, sections):
    run, (gap,) = fuzzed(96, roundtrip=refusing(condition))

    small = evidence(run, gap)
    assert gap.kind == "rejects-valid" and gap.section in sections
    assert len(small.data) < 600 and not conformance.validate(small.data).findings
    assert condition(json.loads(small.data))
    assert not condition(json.loads(run.inputs[gap.draft, small.vector.twin].data))


def test_common_faults_do_not_hide_a_rare_one():
    def is_refused(document):
        lacks_purpose = any("purpose" not in each for each in document.get("attachments", ()))
        has_text = any(each["type"] == "text" for each in document.get("dialog", ()))
        rare = has(document, "parties", "gmlpos", "org") and "amended" in document
        return has(document, "parties", "tel") or lacks_purpose or has_text or rare

    _, gaps = fuzzed(128, roundtrip=refusing(is_refused))

    assert {gap.message for gap in gaps if "together" not in gap.message} == {
        "refuses party.tel",
        'refuses dialog.type "text"',
        "refuses a missing attachment.purpose",
    }
    (rare,) = (gap.message for gap in gaps if "together" in gap.message)
    assert all(name in rare for name in ("party.gmlpos", "party.org", "amended"))


def test_a_refused_value_is_not_blamed_on_what_the_small_document_lacks():
    def is_free_form(document):
        return any(len(party.get("uuid", "-" * 36)) != 36 for party in document.get("parties", ()))

    _, (gap,) = fuzzed(32, roundtrip=refusing(is_free_form))
    assert (gap.section, gap.message) == ("4.2.10", "refuses party.uuid that is no UUID")


def test_a_loss_is_shrunk_to_the_value_that_is_lost():
    def roundtrip(data):
        document = json.loads(data)
        for dialog in document.get("dialog", ()):
            if dialog.get("duration") == 0:
                del dialog["duration"]
        return json.dumps(document).encode()

    run, gaps = fuzzed(96, roundtrip=roundtrip)

    (gap,) = gaps
    assert (gap.kind, gap.section) == ("data-lost", "4.3.3")
    assert len(evidence(run, gap).data) < 250


def test_an_accepted_invalid_document_keeps_its_label_when_shrunk():
    def validate(data):
        if any(not finding.rule.endswith(".range") for finding in conformance.validate(data).errors):
            raise ValueError("invalid")

    run, gaps = fuzzed(256, validate=validate)

    assert gaps
    for gap in gaps:
        small = evidence(run, gap)
        found = [(each.rule, each.pointer, each.section) for each in conformance.validate(small.data).findings]
        assert gap.kind == "accepts-invalid" and len(small.data) < 600
        assert found == [(small.vector.rule, small.vector.pointer, gap.section)]
        assert not conformance.validate(run.inputs[gap.draft, small.vector.twin].data).findings


@pytest.mark.parametrize(("error", "kind"), [(KeyError, "crash"), (TimeoutError, "timeout")])
def test_a_crash_or_hang_is_no_refusal(error, kind):
    _, (gap,) = fuzzed(32, roundtrip=refusing(lambda document: has(document, "parties", "sip"), error))
    assert (gap.kind, gap.section) == (kind, "4.2.2")


@pytest.mark.parametrize("error", [ValueError, TimeoutError])
def test_failing_on_everything_is_one_gap(error):
    _, (gap,) = fuzzed(32, roundtrip=refusing(lambda _: True, error))
    assert gap.section == "4" and "every valid document" in gap.message


def test_a_refusal_of_an_extensions_data_is_placed_in_its_draft():
    def has_conditions(document):
        bodies = (attachment["body"] for attachment in document.get("attachments", ()))
        return any(has(body, "purpose_grants", "conditions") for body in bodies)

    run, (gap,) = fuzzed(32, draft="lawful-basis-02", roundtrip=refusing(has_conditions))

    assert (gap.draft, gap.section, gap.message) == ("lawful-basis-02", "5.2.3", "refuses lb.grant.conditions")
    assert not conformance.validate(evidence(run, gap).data).findings


def test_signed_documents_are_graded():
    run, gaps = fuzzed(4, form="signed", roundtrip=lambda data: data)
    assert not gaps and {result.status for result in run.results} == {"passed"}


PICKY = """
import json

def roundtrip(data):
    if any("did" in party and "org" in party for party in json.loads(data).get("parties", ())):
        raise ValueError("no")
    return data
"""


def test_gaps_can_be_repeated_and_disagreements_are_reported(cli, shim, tmp_path):
    picky, easy = shim(PICKY, "picky"), shim("def roundtrip(data): return data", "easy")

    done = cli("fuzz", picky, easy, "--seed", 1, "--count", 32, "--out", "out")

    assert done.returncode == 1 and "1 disagreement" in done.stdout
    first, second = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert (first["conforms"], second["conforms"]) == (False, True)
    (gap,) = first["gaps"]
    (disagreement,) = json.loads((tmp_path / "out/gaps/disagreements.json").read_text())["disagreements"]
    assert disagreement["answers"] == {"picky": "refuses it", "easy": "keeps it intact"}
    assert summarise(read_run(tmp_path / "out")).implementations[0].gaps[0].id == gap["id"]

    assert cli(*shlex.split(gap["command"])[1:], "--out", "again").returncode == 1
    (again,) = json.loads((tmp_path / "again/summary.json").read_text())["implementations"][0]["gaps"]
    assert (again["kind"], again["section"]) == (gap["kind"], gap["section"])


def test_a_time_ends_the_run_and_an_unclaimed_form_is_refused(cli, shim):
    easy = shim("def roundtrip(data): return data")
    assert cli("fuzz", easy, "--time", 0.2, "--out", "out").returncode == 0
    done = cli("fuzz", easy, "--form", "SIGNED", "--out", "out")
    assert done.returncode == 2 and "claims no validate or roundtrip" in done.stderr
