"""Joining the parts of a run, and telling two runs apart."""
# ruff: noqa: F811

import io
import json
import os
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from conformance.reports.comparison import as_text
from conformance.reports.style import Style
from conformance.results.gating.comparison import compare
from conformance.results.merging import Part, merge
from conformance.results.reading import read_run
from conformance.runner.plan import Plan
from conformance.util.errors import SetupError
from conformance.vectors.selection import Selection
from tests.miniatures import driven, target
from tests.samples import encoded
from tests.small_suite import command, gaps_in, make_adapter, summary_in  # noqa: F401

FAULTS = "refuses:address drops:subject allows:vcon.uuid.required"


@pytest.fixture
def run(command, tmp_path):
    def run_into(out, faults, *options, **manifest):
        adapter = make_adapter(tmp_path / "adapter", *faults.split(), **manifest)
        assert command("run", adapter, "--out", out, *options).status < 2
        return Path(out)

    return run_into


def test_merged_shards_give_the_gaps_of_a_plain_run(run, command):
    plain = run("plain", FAULTS)
    shards = [run(f"part{n}", FAULTS, "--shard", f"{n}/3") for n in (3, 1, 2)]
    assert command("merge", *shards, "--out", "merged").status == 1
    assert len(gaps_in(plain)["mine"]) == 3
    assert gaps_in(Path("merged")) == gaps_in(plain)
    assert summary_in(Path("merged"))["selection"] == {}
    assert sorted(read_run(Path("merged")).results, key=lambda r: r.key) == sorted(
        read_run(plain).results, key=lambda r: r.key
    )

    other = run("other", "", name="other")
    command("baseline", plain, "--output", "known.json")
    assert command("merge", *shards, other, "--out", "all", "--baseline", "known.json").status == 0
    assert gaps_in(Path("all")) == gaps_in(plain) | {"other": []}


def test_each_merged_implementation_keeps_its_own_interpreter(run, command):
    parts = run("chosen", FAULTS, "--python", sys.executable), run("plain", FAULTS, name="other")
    for out, order in (("first", parts), ("last", parts[::-1])):
        command("merge", *order, "--out", out)
        tested = summary_in(Path(out))["implementations"]
        has_option = {(each["name"], "--python" in gap["command"]) for each in tested for gap in each["gaps"]}
        assert has_option == {("mine", True), ("other", False)}


def test_parts_that_do_not_fit_are_refused(run, command):
    def part(out, shard, *options, **manifest):
        return run(out, "", "--operation", "roundtrip", "--shard", shard, *options, **manifest)

    first, second = part("first", "1/2"), part("second", "2/2")
    cut = Path("cut.jsonl")
    cut.write_bytes(b"".join((second / "results.jsonl").read_bytes().splitlines(keepends=True)[:-1]))
    for others, complaint in [
        ([], "lacks the shard 2/2"),
        ([second, first], "both hold shard 1/2"),
        ([cut], "cut short"),
        ([part("third", "2/3")], "split in 2"),
        ([part("slow", "2/2", "--timeout", "20")], "timeout: 10.0 and 20.0"),
        ([part("fewer", "2/2", "--section", "4")], "select different vectors"),
        ([part("newer", "2/2", version="2")], 'version: "1" and "2"'),
    ]:
        done = command("merge", first, *others, "--out", "merged")
        assert (done.status, complaint in done.err) == (2, True), done.err
    assert not Path("merged").exists()

    def refused(change, complaint):
        changed = read_run(second)
        change(changed)
        with pytest.raises(SetupError, match=complaint):
            merge([Part("a", read_run(first)), Part("b", changed)])

    refused(lambda run: setattr(run, "header", replace(run.header, suite_version="9")), "suite version")
    refused(lambda run: run.implementations.append(replace(run.implementations.pop(), options={"a": "b"})), "options")
    altered = {key: replace(each, data=b"{}") for key, each in read_run(first).inputs.items()}
    refused(lambda run: run.inputs.update(altered), "another version of the core-04 vector")


def changes(command, old, new):
    done = command("compare", old, new, "--format", "JSON")
    comparison = json.loads(done.out)
    assert done.status == comparison["regressed"]
    [each] = comparison["implementations"]
    lists = ("regressions", "fixes", "newly_tested")
    return {name: sorted(change["gap"]["kind"] for change in each[name]) for name in lists if each[name]}


def test_regressions_and_fixes(run, command):
    old, new = run("old", "refuses:address"), run("new", "drops:subject", version="2")
    assert changes(command, old, old) == {}
    assert changes(command, old, new) == {"regressions": ["data-lost"], "fixes": ["rejects-valid"]}
    done = command("compare", old, new)
    assert done.status == 1 and "Regressions in mine 1 to 2" in done.out and "1 regression, 1 fix." in done.out
    withdrawn = json.loads(command("compare", new, old, "--format", "json").out)["implementations"][0]["withdrawn"]
    assert [(each["operation"], each["status"]) for each in withdrawn] == [("validate", "inconclusive")]


def test_a_fault_that_hides_another_is_no_fix_of_it(run, command):
    names = ("drops", "unread", "crashes")
    drops, unread, crashes = (run(name, f"{name}:subject", "--operation", "roundtrip") for name in names)
    assert changes(command, drops, unread) == {"regressions": ["rejects-valid"]}
    assert changes(command, unread, crashes) == {"newly_tested": ["crash"]}
    assert changes(command, unread, drops) == {"fixes": ["rejects-valid"], "newly_tested": ["data-lost"]}


def test_other_vectors_are_neither_regressions_nor_fixes(run, command):
    few, whole = run("few", "drops:subject", "--vector", "party.*"), run("whole", "drops:subject")
    assert changes(command, few, whole) == {"newly_tested": ["data-lost"]}
    assert changes(command, whole, few) == {}
    assert "Vectors added" in command("compare", few, whole).out
    assert "Vectors removed" in command("compare", whole, few).out
    apart = command("compare", few, run("apart", "", "--vector", "vcon.uuid.*"))
    assert apart.status == 2 and "share no vector" in apart.err

    before, after = read_run(run("clean", "")), read_run(whole)
    before.inputs = {
        key: replace(each, data=each.data + b" ") if "subject" in key[1] else each
        for key, each in before.inputs.items()
    }
    before.inputs |= {
        key: replace(each, data=each.data + b" ") for key, each in before.inputs.items() if b'"subject"' in each.data
    }
    comparison = compare(before, after)
    assert not comparison.regressed and comparison.vectors_changed["core-04"]


def test_text_from_an_implementation_stays_text(run, command):
    old = run("old", "", "--operation", "roundtrip")
    new = run("new", "marks:subject", "--operation", "roundtrip", version="<b>|[x](y)\\u001b[2J")
    assert "\x1b" not in command("compare", old, new).out
    page = command("compare", old, new, "--format", "markdown").out
    assert "data-changed" in page and r"\<b\>" in page
    assert not any(markup in page for markup in ("<b>", "[x](y)", "\x1b"))


def test_a_comparison_is_utf8_whatever_the_encoding_of_the_output(run, cli):
    new = run("new", "drops:subject", "--vector", "vcon.subject.*", version="\\u4e8c")
    old = run("old", "", "--vector", "vcon.subject.*")
    for form in ("text", "markdown"):
        done = cli("compare", old, new, "--format", form, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
        assert "1 to 二" in done.stdout and "§4.1.7" in done.stdout


def test_shards_of_different_vectors_are_refused(run, command, write):
    for number in (1, 2):
        write("own/call.vcon", encoded(subject=f"version {number}"))
        run(f"part{number}", "", "--operation", "roundtrip", "--vectors", "own", "--shard", f"{number}/2")
    done = command("merge", "part1", "part2")
    assert done.status == 2 and "vectors digest" in done.err


def test_a_report_on_shards_is_that_of_their_merge(run, command):
    shards = [run(f"part{n}", FAULTS, "--shard", f"{n}/3") for n in (1, 2, 3)]
    command("merge", *shards, "--out", "merged")
    assert command("report", *shards, shards[0]).out == command("report", "merged").out
    assert "lacks the shard 3/3" in command("report", *shards[:2]).err
    assert command("report", shards[0]).status == 0


def test_a_fault_behind_a_refusal_that_stays_is_put_down_to_no_fix():
    def compared(*selected):
        def runs(loses):
            def roundtrip(data):
                vcon = json.loads(data)
                if b"party_history" in data:
                    raise ValueError("no")
                return json.dumps({name: value for name, value in vcon.items() if name != loses})

            double = target(roundtrip=roundtrip)
            return driven(Plan([double], selection=Selection(vectors=selected, operations=("roundtrip",))))

        return "\n".join(as_text(compare(runs(""), runs("subject")), Style(io.StringIO())))

    behind = compared("conversation.conference", "party_history.event.*", "base.*")
    assert "conversation.conference (refused; seen on a reshaped copy)" in behind and "a fix" not in behind
    regressed = compared("conversation.conference", "party_history.event.*", "base.*", "vcon.subject.plain")
    assert regressed.count("loses subject") == 1 and regressed.endswith("1 regression, 0 fixes.")
