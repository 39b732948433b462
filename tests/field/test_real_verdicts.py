"""What whole runs of real libraries earn, and how little of them is left without a verdict."""

import json

import pytest

from tests.results.test_roles import HASHES, PASSES_THROUGH

pytestmark = pytest.mark.field


def summary_of(cli, tmp_path, adapter, *options):
    cli("run", adapter, *options, "--out", "out")
    return summary_in(tmp_path / "out")


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())["implementations"][0]


def inconclusive_share(summary):
    counts = [
        sum(row[name] for row in summary["operations"]) for name in ("inconclusive", "passed", "failed", "missed")
    ]
    return counts[0] / sum(counts)


def test_vcon_lib_meets_more_than_a_shim_that_does_nothing_and_hides_little(cli, shim, tmp_path, real_run):
    def met(run="out"):
        return json.loads(cli("report", run, "--format", "statement").stdout)["requirements"]["core-04"]["met"]

    assert inconclusive_share(summary_in(real_run("vcon-lib"))) < 0.03
    real = met(real_run("vcon-lib"))
    for source in (PASSES_THROUGH, HASHES):
        summary_of(cli, tmp_path, shim(source))
        assert met() <= 20 < real


def test_python_vcon_hides_little(cli, tmp_path):
    assert inconclusive_share(summary_of(cli, tmp_path, "python-vcon", "--draft", "0.0.2")) < 0.03


def test_what_pydantic_vcon_loses_shows_behind_its_refusal_of_every_transfer(real_run):
    gaps = summary_in(real_run("pydantic-vcon"))["gaps"]
    assert "refuses a missing dialog.parties when the type is transfer" in [gap["message"] for gap in gaps]
    lost = {gap["pointer"] for gap in gaps if gap["harm"] == "data-loss" and "~" not in gap["vectors"][0]}
    assert {"/dialog/*/transfer-target", "/dialog/*/target-dialog"} <= lost
