"""A harness in another language, which knows only the export and its README, gets the runner's results."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from conformance.cli.main import main
from conformance.extensions.discovery import extensions_named
from conformance.results.roles import role_operations
from conformance.results.summary import summary_of
from conformance.results.view import views_of
from conformance.runner.plan import Plan, claimed_drafts
from conformance.transports.discovery import find_target
from tests.miniatures import driven

pytestmark = pytest.mark.field

DOUBLES = Path(__file__).with_name("doubles.cjs")
EVERY_FORM = ["unsigned", "signed", "encrypted", "gzip"]
EXTENSIONS = ["lawful_basis", "CC", "tags", "wtf_transcription", "sip-signaling", "agent_session", "provenance"]
CLAIMS = {
    "strict": {"drafts": ["core-04"], "forms": EVERY_FORM, "roles": ["validator"]},
    "large": {"drafts": ["core-04"], "forms": EVERY_FORM, "roles": []},
    "extended": {"drafts": ["core-04"], "forms": ["unsigned"], "roles": ["validator"], "extensions": EXTENSIONS},
    "others": {"drafts": ["core-05", "core-02"], "forms": ["unsigned"], "roles": []},
}
# The doubles that run under each set of claims. With EVERY_PAIR set, all run under each.
PAIRS = {
    "strict": "echo rounds-numbers writes-floats writes-a-mark repeats-a-name cuts-off dates-in-utc dates-with-a-space "
    "lower-case wraps-values adds-placeholders adds-nulls stamps",
    "large": "refuses-placeholders-and-size cuts-long-text",
    "extended": "capricious refuses-extensions drops-critical drops-names drops-attachments reverses-parties "
    "stringifies-bodies adds-unknown",
    "others": "drops-empties adds-to-dialogs",
}
if not os.environ.get("EVERY_PAIR"):
    # Every other one is enough to show that the harness agrees, and keeps CI short.
    PAIRS = {claims: " ".join(doubles.split()[::2]) for claims, doubles in PAIRS.items()}
else:
    PAIRS = dict.fromkeys(PAIRS, " ".join(sorted(set(" ".join(PAIRS.values()).split()))))


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    drafts = ["core-04", "core-05", "core-02", *(each.name for each in extensions_named(EXTENSIONS))]
    assert main(["vectors", "export", str(folder), *(f"--draft={each}" for each in drafts)]) == 0
    return folder


def told(status, has_warning=False):
    """The warnings of a case that has failed or is not scored are not compared."""
    return status + " with a warning" * bool(has_warning and status not in ("failed", "unscored"))


@pytest.mark.parametrize(("kind", "double"), [(kind, name) for kind, names in PAIRS.items() for name in names.split()])
def test_the_harness_agrees_with_the_runner_on_every_vector(export, write, kind, double):
    claims, is_large = CLAIMS[kind], kind == "large"
    keys = claims | {"name": double, "process.command": ["node", str(DOUBLES), double]}
    target = find_target(str(write("adapter.toml", "\n".join(f"{k} = {json.dumps(v)}" for k, v in keys.items()))))
    drafts = claimed_drafts(target.manifest)
    size = "large" if is_large else "small"
    command = ["node", DOUBLES, double, json.dumps(claims), size, *(export / draft for draft in drafts)]
    scored = dict(zip(drafts, json.loads(subprocess.check_output(command)), strict=True))
    [view] = views_of([driven(Plan([target]), large=is_large)])

    theirs = {
        (draft, operation, vector): told(*result)
        for draft, operations in scored.items()
        for operation, each in operations.items()
        for vector, result in each["results"].items()
    }
    ours = {
        (each.draft, each.operation, each.vector): told(each.status, any(f.severity == "warning" for f in each.faults))
        for each in view.run.results
        if each.operation in scored[each.draft] and not each.control
    }
    assert len(ours) > 1000 and any(view.run.input_of(each).vector.recipe for each in view.results) == is_large
    assert [(key, ours.get(key), theirs.get(key)) for key in ours | theirs if ours.get(key) != theirs.get(key)] == []
    for role in (each for each in summary_of(view).roles if each.verdict != "not claimed"):
        assert scored[role.draft][role_operations()[role.role]]["isEarned"] == (role.verdict == "earned")
