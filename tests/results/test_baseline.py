"""A baseline fails on what it does not list, and never on a fix."""
# ruff: noqa: F811

import json

import pytest

from tests.small_suite import SHIM, command, make_adapter, summary_in  # noqa: F401


@pytest.fixture
def run(command, tmp_path):
    def run_with(faults, *options, name="mine"):
        return command("run", make_adapter(tmp_path / name, *faults.split(), name=name), "--out", "out", *options)

    return run_with


@pytest.fixture
def accept(command, tmp_path):
    def accept_last_run():
        assert command("baseline", "out", "--output", "known.json").status == 0
        return json.loads((tmp_path / "known.json").read_text(encoding="utf-8-sig"))

    return accept_last_run


KNOWN = ("--baseline", "known.json")


def test_known_gaps_pass_and_a_further_fault_on_their_vectors_fails(run, accept, tmp_path):
    assert run("drops:subject").status == 1
    [entry] = accept()["entries"]
    assert (entry["implementation"], entry["kind"], entry["reason"]) == ("mine", "data-lost", "")

    assert run("drops:subject", *KNOWN).status == 0
    assert summary_in(tmp_path / "out")["implementations"][0]["conforms"] is False
    new = run("drops:subject drops:uuid", *KNOWN)
    assert new.status == 1 and "departs from the baseline: 1 new" in new.out and "stale" not in new.out
    stale = run("", *KNOWN)
    assert stale.status == 0 and "The baseline is stale" in stale.out and entry["id"] in stale.out
    assert run("", *KNOWN, "--fail-on-stale").status == 1


def test_a_gap_that_is_partly_fixed_passes_and_its_return_fails_once_that_is_accepted(run, accept):
    run("allows:uuid.syntax")
    accept()
    narrowed = run("allows:short", *KNOWN)
    assert narrowed.status == 0 and "meets the baseline: 1 partly fixed." in narrowed.out
    accept()
    spread = run("allows:uuid.syntax", *KNOWN)
    assert spread.status == 1 and "spread to" in spread.out


def test_a_fault_that_a_fix_uncovers_passes_and_is_named(run, accept):
    run("refuses:address allows:civicaddress.a1.type unread:subject drops:subject")
    accept()
    fixed = run("allows:civicaddress.a1.type drops:subject", *KNOWN)
    uncovered = fixed.out.partition("Uncovered: ")[2]
    assert fixed.status == 0 and "loses subject" in uncovered and "accepts an invalid" in uncovered


def test_a_loss_that_becomes_a_crash_fails(run, accept):
    run("drops:subject")
    accept()
    assert run("crashes:subject", *KNOWN).status == 1


@pytest.mark.parametrize("withdrawal", ["del validate", "del roundtrip"])
def test_claiming_less_fails(run, accept, command, tmp_path, withdrawal):
    run("drops:subject")
    accept()
    (tmp_path / "mine/shim.py").write_text(f"{SHIM}\n{withdrawal}")
    done = command("run", "mine", *KNOWN, "--out", "less")
    assert done.status == 1 and "no longer claims" in done.out
    assert command("compare", "out", "less").status == 1
    assert '<failure message="core-04 ' in command("report", "less", *KNOWN, "--format", "junit").out


def test_wider_claims_are_stale_and_a_partial_update_keeps_the_others(run, accept, command, tmp_path):
    make_adapter(tmp_path / "mine").with_name("shim.py").write_text(f"{SHIM}\ndel validate")
    command("run", "mine", "--out", "out")
    accept()
    wider = run("", *KNOWN)
    assert wider.status == 0 and "more is claimed" in wider.out and "To accept this run" in wider.out
    assert run("", *KNOWN, "--fail-on-stale").status == 1
    whole = accept()
    run("", "--vector", "party.*")
    assert accept() == whole and run("", *KNOWN, "--fail-on-stale").status == 0


def test_a_reason_stays_in_one_entry_and_moves_only_if_that_goes(run, accept, command, tmp_path):
    run("refuses:address")
    (tmp_path / "mine/shim.py").write_text(f"{SHIM}\ndef roundtrip(document): return validate(document) or document")
    command("run", "mine", "--out", "out")
    for reason in ("OLD", "NEW"):
        known = accept()
        known["entries"][0]["reason"] = reason
        (tmp_path / "known.json").write_text(json.dumps(known))
    assert [(e["operation"], e["reason"]) for e in accept()["entries"]] == [("roundtrip", "NEW"), ("validate", "")]
    assert "**Waived:** NEW" in (page := command("report", "out", *KNOWN).out) and "OLD" not in page
    run("refuses:address")
    assert [(e["operation"], e["reason"]) for e in accept()["entries"]] == [("validate", "NEW")]


def test_an_entry_is_stale_only_where_the_run_reached_it(run, accept):
    run("drops:subject")
    accept()
    strict = (*KNOWN, "--fail-on-stale")
    assert run("", *strict, "--operation", "validate").status == 0
    assert run("", *strict, "--vector", "party.tel.*").status == 0
    assert run("", *strict, name="other").status == 0
    assert "nothing on other, only on mine" in run("drops:subject", *KNOWN, name="other").out
    assert run("", *strict, "--vector", "vcon.subject.*").status == 1


def test_each_shard_meets_the_baseline_of_the_whole(run, accept):
    run("refuses:address unread:subject")
    accept()
    assert [run("refuses:address unread:subject", *KNOWN, "--shard", f"{n}/4").status for n in (1, 2, 3, 4)] == [0] * 4


def test_reasons_and_unreached_entries_survive(run, accept, tmp_path):
    run("drops:subject refuses:address")
    known = accept()
    for entry in known["entries"]:
        entry["reason"] = f"ticket for {entry['kind']}"
    (tmp_path / "known.json").write_bytes(b"\xef\xbb\xbf" + json.dumps(known, indent=1).replace("\n", "\r\n").encode())
    assert accept() == known
    run("", "--vector", "vcon.uuid.*", "--operation", "roundtrip")
    assert accept() == known
    run("drops:subject", name="another")
    assert [entry["implementation"] for entry in accept()["entries"]] == ["another", "mine", "mine"]
    run("refuses:address")
    assert [entry["reason"] for entry in accept()["entries"]] == ["", "ticket for rejects-valid"]


def test_the_reason_of_a_family_survives_and_a_slip_in_its_name_is_refused(run, accept, command, tmp_path):
    run("allows:party.name.type allows:party.tel.type")
    known = accept()
    assert known["families"] == [{"implementation": "mine", "family": "type-checks", "reason": ""}]
    known["families"][0]["reason"] = "no schema yet"
    (tmp_path / "known.json").write_text(json.dumps(known))
    assert accept() == known and command("report", "out", *KNOWN).out.count("**Waived:** no schema yet") == 2
    assert run("allows:party.name.type allows:vcon.subject.type", *KNOWN).status == 1
    run("")
    assert accept()["families"] == known["families"]
    (tmp_path / "known.json").write_text(json.dumps(known).replace("type-checks", "type-check"))
    assert "did you mean type-checks?" in run("", *KNOWN).err


def test_a_set_up_fault_is_never_excused(run, accept, command, tmp_path):
    run("drops:subject")
    accept()
    (tmp_path / "mine/shim.py").write_text("import a_module_that_is_absent")
    assert command("run", "mine", *KNOWN, "--out", "out").status == 2


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"notes": 1}', "not a vcon-conformance-baseline"),
        ('{\n"format": "vcon-conformance-baseline"\n"version": 1\n}', "(line 3)"),
        ('{"format": "vcon-conformance-baseline", "version": 3}', "later release"),
        (
            '{"format": "vcon-conformance-baseline", "entries": [{"implementation": "m", "id": "a", "reson": ""}]}',
            "reson",
        ),
    ],
)
def test_another_file_is_neither_used_nor_replaced(run, command, tmp_path, content, complaint):
    (tmp_path / "known.json").write_text(content)
    run("", "--vector", "base.*", "--operation", "roundtrip")
    for done in (run("", *KNOWN), command("baseline", "out", "--output", "known.json")):
        assert done.status == 2 and complaint in done.err
    assert (tmp_path / "known.json").read_text() == content


def test_a_missing_or_utf16_baseline_names_the_way_out(run, tmp_path):
    assert "writes one from a run" in run("", *KNOWN).err
    (tmp_path / "known.json").write_text("{}", encoding="utf-16")
    assert "save it as UTF-8" in run("", *KNOWN).err


def test_a_shard_gives_no_baseline(run, command):
    run("", "--shard", "1/2")
    assert "merge the shards" in command("baseline", "out").err
