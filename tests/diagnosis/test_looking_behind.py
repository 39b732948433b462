"""A fault that makes an implementation refuse many vectors does not hide its others."""

import json
import shlex

import pytest

import conformance
from conformance.results.merging import Part, merge
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven, reader, target, viewed
from tests.results.test_roles import real


def dialogs(document):
    return [each for each in document.get("dialog") or () if isinstance(each, dict)]


def refuses_z(document):
    if any(str(each.get("start")).endswith("Z") for each in dialogs(document)):
        raise ValueError("no")


def wants_duration(document):
    if any(each.get("type") in ("text", "recording") and "duration" not in each for each in dialogs(document)):
        raise ValueError("no")


def refuses_message_id(document):
    if any("message_id" in each for each in dialogs(document)):
        raise ValueError("no")


def drops_application(document):
    for each in dialogs(document):
        each.pop("application", None)


def all_of(*changes):
    return reader(lambda document: [change(document) for change in changes])


def titles(view):
    return {gap.message for gap in view.gaps if gap.severity == "error"}


@pytest.mark.parametrize("pervasive", [refuses_z, wants_duration])
def test_one_fix_uncovers_nothing(pervasive):
    before = viewed(roundtrip=all_of(pervasive, refuses_message_id, drops_application))
    after = viewed(roundtrip=all_of(refuses_message_id, drops_application))
    assert titles(after) == {"refuses dialog.message_id", "loses dialog.application"}
    assert len(titles(before) - titles(after)) == 1 and titles(after) < titles(before)
    assert {gap.id for gap in after.gaps} < {gap.id for gap in before.gaps}


def test_a_fault_behind_a_demand_that_the_draft_forbids_is_a_warning():
    def wants_parties_and_drops_the_rest(document):
        for each in dialogs(document):
            if each.get("type") == "transfer":
                if "parties" not in each:
                    raise ValueError("no")
                each.pop("transferor", None)

    gaps = viewed(roundtrip=reader(wants_parties_and_drops_the_rest)).gaps
    assert {(gap.severity, gap.message) for gap in gaps} == {
        ("error", "refuses a missing dialog.parties when the type is transfer"),
        ("warning", "loses dialog.transferor"),
    }


def test_an_invalid_vector_gets_a_verdict_although_its_twin_is_refused():
    def validate(data, **arguments):
        if not conformance.validate(data, draft="core-04", waive=["dialog.application.type"]).valid:
            real("validate")(data, **arguments)
        refuses_z(json.loads(data))

    view = viewed(validate=validate)
    statuses = {each.vector: each.status for each in view.results}
    assert statuses["dialog.duration.string"] == "passed"
    assert [gap.pointer for gap in view.gaps if gap.kind == "accepts-invalid"] == ["/dialog/*/application"]
    assert view.operations[0].inconclusive < 0.05 * len(statuses)


@pytest.mark.parametrize("pervasive", [refuses_z, wants_duration])
def test_a_reshaped_task_accuses_no_reader_or_processor_that_is_right(pervasive):
    def picky(operation):
        def function(data, **arguments):
            output = real(operation)(data, **arguments)
            pervasive(json.loads(data))
            return output

        return function

    view = viewed(roundtrip=all_of(pervasive), read=picky("read"), append=picky("append"))
    assert {each.operation for each in view.logged if "~reshaped." in each.vector} == {"roundtrip", "read", "append"}
    assert len(view.gaps) == 1, [gap.message for gap in view.gaps]


def test_merged_shards_look_behind_as_the_whole_run_does():
    def run(shard=None):
        faulty = target(roundtrip=all_of(refuses_z, refuses_message_id, drops_application))
        return driven(Plan([faulty], selection=Selection(operations=("roundtrip",), shard=shard)))

    whole, merged = views_of([run(), merge([Part(str(n), run((n, 2))) for n in (1, 2)])])
    assert [(gap.id, gap.vectors) for gap in merged.gaps] == [(gap.id, gap.vectors) for gap in whole.gaps]
    assert merged.operations == whole.operations


SHIM = """
    import json

    def roundtrip(document):
        vcon = json.loads(document)
        if vcon.get("critical"):
            raise ValueError("no")
        for each in filter(None, vcon.get("dialog") or ()):
            if {refuses} and str(each.get("start")).endswith("Z"):
                raise ValueError("no")
            each.pop("application", None)
        return json.dumps(vcon)
"""


def test_a_hidden_gap_is_repeated_by_its_command_and_known_to_the_baseline(cli, shim, tmp_path):
    def lost(folder):
        gaps = json.loads((tmp_path / folder / "summary.json").read_text())["implementations"][0]["gaps"]
        return next(gap for gap in gaps if gap["message"] == "loses dialog.application")

    manifest = shim(SHIM.format(refuses=True))
    cli("run", manifest, "--out", "before")
    gap = lost("before")
    assert "application" in json.loads((tmp_path / "before" / gap["input"]).read_text())["dialog"][0]
    cli(*shlex.split(gap["command"])[1:], "--out", "again")
    assert lost("again")["id"] == gap["id"]

    assert cli("baseline", "before", "--output", "known.json").returncode == 0
    fixed = cli("run", shim(SHIM.format(refuses=False)), "--baseline", "known.json", "--out", "after")
    assert fixed.returncode == 0 and "uncovered" not in fixed.stdout


def test_each_reshaped_vector_still_has_the_verdict_that_it_states():
    def validate(data, **arguments):
        document = json.loads(data)
        refuses_z(document)
        if any("body" not in each for each in document.get("analysis") or () if isinstance(each, dict)):
            raise ValueError("no")

    run = viewed(claims={"roles": []}, validate=validate).run
    copies = [
        each for each in run.inputs.values() if "~reshaped." in each.vector.id and "~narrowed." not in each.vector.id
    ]
    assert len(copies) > 500
    for each in copies:
        report = conformance.validate(each.data, draft="core-04")
        assert report.valid == each.vector.valid, each.vector.id
        assert each.vector.valid or each.vector.rule in [finding.rule for finding in report.errors], each.vector.id


def test_repeating_one_refused_vector_sends_no_others():
    (gap,) = viewed(roundtrip=all_of(refuses_message_id)).gaps
    selection = Selection(operations=("roundtrip",), vectors=gap.vectors[:1])
    run = driven(Plan([target(roundtrip=all_of(refuses_message_id))], selection=selection))
    assert any(each.status == "failed" for each in run.results) and len(run.results) < 30
