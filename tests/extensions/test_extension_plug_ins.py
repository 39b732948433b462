"""An extension from outside, as docs/extensions.md shows it."""

import json
import os
import re
import shlex
import shutil
import tomllib

import pytest

from conformance.extensions.discovery import extensions_named
from conformance.util.errors import SetupError
from tests.packaging.manual import ROOT, blocks_of

EXAMPLE = ROOT / "docs/examples/survey"
COMMANDS = """vcon-conformance validate --extension survey survey/vectors/overrated.vcon
vcon-conformance run --extension survey lax/adapter.toml --draft survey-00 --out lax-run"""
LAX = 'name = "lax"\ndrafts = ["core-04"]\nextensions = ["survey"]\nroles = ["validator"]\nimport.file = "shim.py"'


@pytest.fixture
def documented(write):
    """The example extension, and an implementation that claims it and checks nothing."""
    write("lax/adapter.toml", LAX)
    write("lax/shim.py", "def validate(document): pass")
    files = {f"survey/{file.relative_to(EXAMPLE).as_posix()}": file for file in EXAMPLE.rglob("*.*")}
    return {name: write(name, file.read_bytes()) for name, file in files.items() if "__pycache__" not in name}


def assert_documented_outcome(cli, tmp_path, lines, **options):
    validated, ran = (cli(*shlex.split(line)[1:], **options) for line in lines.splitlines())
    assert (validated.returncode, ran.returncode) == (1, 1)
    assert "survey.body.score.type" in validated.stdout
    (gap,) = json.loads((tmp_path / "lax-run/summary.json").read_text())["implementations"][0]["gaps"]
    assert (gap["kind"], gap["draft"], gap["section"]) == ("accepts-invalid", "survey-00", "3")


def test_from_a_folder(documented, cli, tmp_path):
    assert_documented_outcome(cli, tmp_path, COMMANDS)
    valid = cli("validate", "--extension", "survey", "--format", "jsonl", "survey/vectors/rated.vcon")
    assert json.loads(valid.stdout)["findings"] == []


def test_from_an_entry_point(documented, cli, write, tmp_path):
    ((group, points),) = tomllib.loads(blocks_of(ROOT / "docs/extensions.md")[-1].text)["project"][
        "entry-points"
    ].items()
    write("survey-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: survey\nVersion: 1\n")
    write("survey-1.dist-info/entry_points.txt", f"[{group}]\nsurvey = {points['survey']}\n")
    lines = COMMANDS.replace("--extension survey ", "")
    assert_documented_outcome(cli, tmp_path, lines, env=os.environ | {"PYTHONPATH": str(tmp_path)})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('body="survey.body"', 'body="survey.bdy"', "no object is named survey.bdy"),
        ('Site("attachments"', 'Site("attachment"', "no array attachment"),
        (', "3": "body"', "", "is not in the outline"),
        ('"survey-00"', '"cc-02"', "two extensions have the name cc-02"),
        ("DRAFT = ", "", "has no DRAFT"),
    ],
)
def test_a_mistake_is_named(documented, cli, old, new, message):
    source = documented["survey/extension.py"]
    source.write_text(source.read_text().replace(old, new))
    done = cli("validate", "--extension", "survey", "survey/vectors/plain.vcon")
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_folder_without_an_extension_is_named(cli):
    done = cli("validate", "--extension", "nowhere", "-")
    assert (done.returncode, "no extension.py" in done.stderr) == (2, True)


def test_claims_go_by_token_or_draft_in_any_case():
    drafts = extensions_named(["cc", "WTF-02", "lawful_basis", "x-our-own"])
    assert [draft.name for draft in drafts] == ["cc-02", "wtf-02", "lawful-basis-02"]


@pytest.mark.parametrize(
    ("claim", "meant"),
    [
        ("wtf", "wtf"),
        ("sip_signaling", "sip-signaling"),
        ("lawful-basis-01", "lawful-basis-02"),
        ("lifecycle", "lifecycle-01"),
        ("draft-ietf-vcon-cc-extension-02", "cc-02"),
    ],
)
def test_a_near_miss_is_told_what_to_write(claim, meant):
    with pytest.raises(SetupError, match=f"did you mean {meant}"):
        extensions_named([claim])


def test_worker_processes_see_the_folder_without_inheriting_anything(documented, cli, write, tmp_path):
    write("site/sitecustomize.py", "import multiprocessing; multiprocessing.set_start_method('spawn')")
    for number in range(1000):
        write(f"many/{number}.vcon", documented["survey/vectors/overrated.vcon"].read_bytes())
    arguments = ("validate", "--extension", "survey", "--jobs", 2, "--format", "jsonl", "many")
    done = cli(*arguments, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert done.stdout.count("survey.body.score.type") == 1000


@pytest.mark.parametrize("adapter", ["reference", "example-store"])
def test_our_own_implementations_see_the_folder(documented, cli, tmp_path, adapter):
    manifest = shutil.copytree(ROOT / "adapters" / adapter, tmp_path / "ours") / "adapter.toml"
    manifest.write_text('extensions = ["survey"]\n' + re.sub(r"(?s)extensions = \[.*?]", "", manifest.read_text()))
    done = cli("run", "--extension", "survey", manifest, "--draft", "survey-00", "--out", "out")
    (summary,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    passed = {each["operation"]: each["passed"] for each in summary["operations"]}
    assert (done.returncode, summary["gaps"], passed["validate"]) == (0, [], 3)


def test_the_environment_names_no_folder(documented, cli):
    done = cli("validate", "survey/vectors/overrated.vcon", env=os.environ | {"VCON_CONFORMANCE_EXTENSIONS": "survey"})
    assert (done.returncode, "survey.body" in done.stdout) == (0, False)
