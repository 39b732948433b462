"""The gate as users meet it: `--baseline`, pytest and `compare` on whole runs."""

import json
import os
import random

import pytest

from conformance.results.gating.baseline import Baseline
from conformance.results.gating.gate import gate
from conformance.results.gating.updating import updated
from conformance.results.reading import read_run
from conformance.results.view import views_of
from tests.small_suite import command, make_adapter  # noqa: F401

ROUNDS_A_BIG_NUMBER = """
    import json

    def roundtrip(data):
        vcon = json.loads(data)
        if vcon.get("critical"):
            raise ValueError("unsupported")
        for analysis in vcon.get("analysis") or ():
            body = (analysis or {}).get("body")
            if body == [] or body is True:
                analysis["body"] = 0
            if OVERWRITES and isinstance(body, str):
                analysis["body"] = "AAAA"
        return json.dumps(vcon).encode()
"""
REFUSES_AND_DROPS = """
    import json

    def roundtrip(data):
        vcon = json.loads(data)
        if vcon.get("critical") or (REFUSES and "subject" in vcon):
            raise ValueError("no")
        vcon.pop("subject", None)
        return json.dumps(vcon).encode()
"""


def gated(cli, shim, before, after):
    cli("run", shim(before), "--operation", "roundtrip", "--out", "first")
    assert cli("baseline", "first", "--output", "known.json").returncode == 0
    return cli("run", shim(after), "--operation", "roundtrip", "--baseline", "known.json", "--out", "second")


def test_a_known_gap_that_spreads_to_other_vectors_fails(cli, shim):
    done = gated(
        cli, shim, ROUNDS_A_BIG_NUMBER + "    OVERWRITES = False", ROUNDS_A_BIG_NUMBER + "    OVERWRITES = True"
    )
    assert done.returncode == cli("compare", "first", "second").returncode == 1


def test_a_fix_passes_although_it_uncovers_a_fault(cli, shim):
    done = gated(cli, shim, REFUSES_AND_DROPS + "    REFUSES = True", REFUSES_AND_DROPS + "    REFUSES = False")
    assert done.returncode == cli("compare", "first", "second").returncode == 0
    assert "Uncovered: " in done.stdout


def test_a_report_is_not_written_over_a_baseline_whose_keys_were_sorted(cli, shim, write):
    cli("run", shim(REFUSES_AND_DROPS + "    REFUSES = False"), "--section", "4.1.7", "--out", "out")
    text = json.dumps(json.loads(cli("baseline", "out").stdout), sort_keys=True)
    known = write("known.json", text)
    assert (cli("report", "out", "--format", "html", "-o", known).returncode, known.read_text()) == (2, text)


def test_a_report_is_written_whole_or_not_at_all(cli, shim, write, tmp_path):
    resource = pytest.importorskip("resource")
    cli("run", shim(REFUSES_AND_DROPS + "    REFUSES = False"), "--section", "4.1.7", "--out", "out")
    page = write("pages/report.html", "the earlier report")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    # Python would leave a cut file of bytecode behind, on which later imports fail.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    assert cli("report", "out", "-o", page, preexec_fn=fill_the_disk, env=environment).returncode == 2
    assert [path.read_text() for path in page.parent.iterdir()] == ["the earlier report"]


# Each is about another parameter or check, as the faults of two releases of a library mostly are.
FAULTS = (
    ("drops:subject", "unread:subject", "crashes:subject"),
    ("refuses:address",),
    ("allows:uuid.syntax", "allows:short"),
    ("allows:party.name.type",),
    ("allows:party.tel.type",),
    ("allows:civicaddress.a1.type",),
    ("allows:vcon.subject.type",),
)


def test_the_gate_fails_exactly_when_the_second_fails_a_vector_that_the_first_passed(command, tmp_path):  # noqa: F811
    chance, outcomes = random.Random(13), set()
    for pair in range(4):
        # One choice for both, so that a parameter's fault comes or goes and does not turn into another.
        pool = [chance.choice(alternatives) for alternatives in FAULTS] + ["allows:short"]
        views = []
        for number in range(6):
            faults = [fault for fault in pool if chance.random() < 0.45]
            out = f"run{pair}-{number}"
            command("run", make_adapter(tmp_path / "mine", *faults), "--out", out)
            views.append((faults, out, views_of([read_run(tmp_path / out)])))
        for first_faults, first_out, first in views:
            baseline = updated(Baseline(), first)
            passed = {result.test for result in first[0].results if result.status == "passed"}
            for second_faults, _, second in views:
                is_worse = any(
                    each.test in passed and each.faults and each.status != "passed" for each in second[0].results
                )
                assert gate(baseline, second).passes != is_worse, (first_faults, second_faults)
                outcomes.add(is_worse)
            # The exit status and `compare` follow the same comparison.
            command("baseline", first_out, "--output", f"{first_out}.json")
            status = command("merge", views[0][1], "--baseline", f"{first_out}.json", "--out", "merged").status
            assert (
                status == command("compare", first_out, views[0][1]).status == (not gate(baseline, views[0][2]).passes)
            )
    assert outcomes == {True, False}


CRASHES_ON_NULL = """
    import json

    def roundtrip(data):
        vcon = json.loads(data)
        if vcon.get("critical"):
            raise ValueError("unsupported")
        if {crashes} and vcon.get("subject", "") is None:
            raise KeyError("subject")
        return data
"""


def test_a_new_crash_on_a_vector_that_could_be_refused_fails_until_it_is_accepted(cli, shim):
    cli("run", shim(CRASHES_ON_NULL.format(crashes=False)), "--out", "before")
    cli("baseline", "before", "--output", "known.json")
    crashing = shim(CRASHES_ON_NULL.format(crashes=True))
    done = cli("run", crashing, "--baseline", "known.json", "--out", "after")
    assert done.returncode == 1 and "roundtrip now crashes or hangs" in done.stdout
    assert cli("compare", "before", "after").returncode == 1
    cli("baseline", "after", "--output", "known.json")
    assert cli("run", crashing, "--baseline", "known.json", "--out", "accepted").returncode == 0
