"""The Allure results in the Allure command line, which is on PATH."""

import json
import subprocess
from dataclasses import replace

import pytest

from conformance.reports.ci import allure
from conformance.results.view import views_of
from conformance.vectors.sets import write_new_files
from tests.browser import program
from tests.stored_runs import hostile, lossy

pytestmark = pytest.mark.field


def test_allure_renders_the_results(tmp_path):
    run = replace(lossy(), results=[result for result in lossy().results if result.vector.startswith("vcon.subject.")])
    columns = views_of([run, hostile()])
    write_new_files(tmp_path / "results", allure.render(columns))
    subprocess.run([program("allure"), "generate", "results", "-o", "site"], cwd=tmp_path, check=True, timeout=300)
    statistic = json.loads((tmp_path / "site/widgets/summary.json").read_bytes())["statistic"]
    statuses = [result.status for column in columns for result in column.results]
    assert (statistic["total"], statistic["failed"]) == (len(statuses), statuses.count("failed"))
    drafts = json.loads((tmp_path / "site/data/behaviors.json").read_bytes())["children"]
    assert "§4.1.7 subject" in [section["name"] for draft in drafts for section in draft["children"]]
    assert any(b"+ /subject: (absent)" in path.read_bytes() for path in tmp_path.glob("site/data/attachments/*"))
