"""A harness in another language, which knows only the export and its README, gets the runner's results."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from conformance.cli.main import main
from conformance.results.roles import role_operations
from conformance.results.summary import summary_of
from conformance.results.view import views_of
from conformance.runner.plan import Plan, claimed_drafts
from conformance.transports.discovery import find_target
from tests.miniatures import driven

pytestmark = pytest.mark.field

DOUBLES = Path(__file__).with_name("doubles.cjs")
NAMES = re.findall(r'^  "?([a-z-]+)"?: ', DOUBLES.read_text().partition("const DOUBLES")[2], re.MULTILINE)
STRICT = {
    "drafts": ["core-04"],
    "forms": ["unsigned", "signed", "encrypted", "gzip"],
    "roles": ["validator"],
    "extensions": ["lawful_basis", "CC", "tags", "wtf_transcription", "sip-signaling", "agent_session", "provenance"],
}
MODEST = {"drafts": ["core-05", "core-02", "0.0.1"], "forms": ["unsigned"], "roles": [], "extensions": []}


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert main(["vectors", "export", str(folder)]) == 0
    return folder


def told(status, has_warning=False):
    """The warnings of a case that has failed or is not scored are not compared."""
    return status + " with a warning" * bool(has_warning and status not in ("failed", "unscored"))


@pytest.mark.parametrize(
    ("double", "claims"),
    [pytest.param(name, claims, id=f"{name}-{claims['drafts'][0]}") for name in NAMES for claims in (STRICT, MODEST)],
)
def test_the_harness_agrees_with_the_runner_on_every_vector(export, write, double, claims):
    keys = claims | {"name": double, "process.command": ["node", str(DOUBLES), double]}
    target = find_target(str(write("adapter.toml", "\n".join(f"{k} = {json.dumps(v)}" for k, v in keys.items()))))
    drafts = claimed_drafts(target.manifest)
    command = ["node", DOUBLES, double, json.dumps(claims), *(export / draft for draft in drafts)]
    scored = dict(zip(drafts, json.loads(subprocess.check_output(command)), strict=True))
    [view] = views_of([driven(Plan([target]), large=True)])

    theirs = {
        (draft, operation, vector): told(*result)
        for draft, operations in scored.items()
        for operation, each in operations.items()
        for vector, result in each["results"].items()
    }
    ours = {
        (each.draft, each.operation, each.vector): told(each.status, any(f.severity == "warning" for f in each.faults))
        for each in view.results
        if each.operation in scored[each.draft] and not each.control
    }
    assert len(ours) > 1000
    assert [(key, ours.get(key), theirs.get(key)) for key in ours | theirs if ours.get(key) != theirs.get(key)] == []
    for role in (each for each in summary_of(view).roles if each.verdict != "not claimed"):
        assert scored[role.draft][role_operations()[role.role]]["isEarned"] == (role.verdict == "earned")
