import json
import os
import re
from pathlib import Path

import pytest

from conformance.runner.checkup import check_up
from conformance.transports.availability import lacks
from conformance.transports.discovery import built_in, find_target
from conformance.transports.interface import Request
from conformance.transports.scaffold import scaffold
from conformance.util.errors import SetupError
from tests.small_suite import summary_in
from tests.transports.test_worker import HEAD

DOCS = Path(__file__).parents[2] / "docs"
PROTOCOL_PAGE = (DOCS / "adapters.md").read_text()


def diagnoses(manifest, timeout=30):
    return list(check_up(find_target(str(manifest)), timeout))


@pytest.mark.parametrize(
    "language",
    ["python", "cli", "http", *(pytest.param(x, marks=pytest.mark.field) for x in ("node", "go", "rust", "java"))],
)
def test_each_template_runs_at_once(tmp_path, language):
    assert scaffold(language, tmp_path / "my lib").is_file()

    found = {diagnosis.step: diagnosis for diagnosis in diagnoses(tmp_path / "my lib")}

    assert [diagnosis for diagnosis in found.values() if diagnosis.culprit == "adapter"] == []
    assert "vcon.critical" in found["roundtrip"].finding
    target = find_target(str(tmp_path / "my lib"))
    assert target.manifest.name == "my-lib"
    nothing = {"people": [], "exchanges": [], "files": [], "analyses": [], "tags": []}
    calls = [Request("read", b'{"uuid": "a"}', {"question": question}) for question in ("uuid", "body")]
    calls += [Request("append", b"{}", {"addition": nothing | {"people": each}}) for each in ([{"phone": "1"}], [])]
    with target.adapter(60) as started:
        answers = [json.loads(a.document) if a.outcome == "ok" else a.outcome for a in map(started.call, calls)]
    assert answers == ["a", "unsupported", {"parties": [{"tel": "1"}]}, "unsupported"]


@pytest.mark.parametrize("name", built_in())
def test_a_copy_names_no_file_outside_its_folder(tmp_path, name):
    scaffold(name, copy := tmp_path / "my copy")

    target, original = find_target(str(copy)), find_target(name)
    assert (target.manifest.name, target.manifest.python) == ("my-copy", original.manifest.python)
    assert lacks(target.manifest, copy) == lacks(original.manifest, original.folder)
    for file in (each for each in copy.rglob("*") if each.is_file()):
        text = file.read_text()
        named = [file.parent / path for path in re.findall(r'"(\.\.?/[\w./-]+\.\w+)"', text)]
        for up, path in re.findall(r'__file__\)\.parent(?:s\[(\d)\])? / "(.+?)"', text):
            named.append(file.parents[int(up or 0)] / path)
        assert [path for path in named if not (path.exists() and path.resolve().is_relative_to(copy))] == []


@pytest.mark.parametrize(
    "name",
    [
        "example-store-faulty",
        *(pytest.param(x, marks=pytest.mark.field) for x in ("vcon-lib-0.9.6", "python-vcon", "rust-vcon")),
    ],
)
def test_a_copy_gets_the_results_of_the_original(cli, tmp_path, name):
    assert cli("adapter", "init", name, "copy").returncode == 0

    done = cli("run", name, "copy", "--vector=base.*", "--vector=build.*", "--out=out")

    assert done.returncode in (0, 1), done.stderr
    original, copy = summary_in(tmp_path / "out")["implementations"]
    assert copy["sections"] == original["sections"] and any(each["passed"] for each in copy["sections"])


def test_init_overwrites_nothing(tmp_path, write):
    mine = write("mine/shim.py", "mine")

    for folder in (mine.parent, mine):
        with pytest.raises(SetupError, match="exists"):
            scaffold("python", folder)

    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "mine"


def test_check_exits_with_0_for_a_faulty_library_and_2_for_a_broken_adapter(cli, write):
    assert cli("adapter", "init", "Python", "mine").returncode == 0
    working = cli("adapter", "check", "mine")
    write("mine/shim.py", "import absent")
    broken = cli("adapter", "check", "mine")

    assert working.returncode == 0 and "the library has faults" in working.stdout
    assert broken.returncode == 2 and "No module named 'absent'" in broken.stdout and "Next:" in broken.stdout


@pytest.mark.parametrize(
    ("source", "culprit", "remedy"),
    [
        ("def roundtrip(document): return documnet", "adapter", "comes from the shim"),
        ("def roundtrip(document): return repr(document)", "adapter", "the document alone"),
        ("def roundtrip(document): raise ValueError('version')", "adapter", "reads core-04"),
        ("def read(document, question): return 'no quotes'", "adapter", "JSON text"),
        ("def validate(document): pass", "adapter", "raise ValueError"),
        ("def validate(document): return False", "adapter", "correct the adapter"),
        ("def roundtrip(document): return document.replace(b'created_at', b'made')", "library", ""),
        ("def hash(document): return 'sha512-wrong'", "library", ""),
    ],
)
def test_check_names_the_culprit(shim, source, culprit, remedy):
    _, diagnosis = diagnoses(shim(source))

    assert diagnosis.culprit == culprit and remedy in diagnosis.remedy


def test_check_says_what_it_could_not_try(shim):
    source = "def round_trip(document): pass\ndef build(document): raise NotImplementedError('no people')"
    _, misspelt, declined = diagnoses(shim(source))

    assert (misspelt.step, misspelt.is_tried, declined.is_tried) == ("roundtrip", False, False)
    assert "round_trip" in misspelt.finding and "no people" in declined.finding


def test_check_finds_a_command_whose_status_is_no_verdict(write):
    _, diagnosis = diagnoses(write("m.toml", HEAD + 'cli.validate.command = ["{python}", "-Sc", ""]'))

    assert diagnosis.culprit == "adapter" and "accept_pattern" in diagnosis.remedy


def test_list_says_what_is_lacking_and_installs_nothing(cli, tmp_path):
    environment = os.environ | {"VCON_CONFORMANCE_CACHE": str(tmp_path / "cache"), "PATH": "", "VCON_JS": ""}

    rows = {line.split()[0]: line for line in cli("adapter", "list", env=environment).stdout.splitlines()[1:]}

    assert rows.keys() >= built_in().keys() and not any("broken" in row for row in rows.values())
    assert " ready " in rows["reference"] and " installs on first use " in rows["vcon-lib"]
    assert " lacks $VCON_JS, node " in rows["vcon-js"] and "core-02" in rows["vcon-js"]
    assert not (tmp_path / "cache").exists()


def test_the_documented_lines_have_the_members_of_the_schema(cli):
    shapes = json.loads(cli("adapter", "schema").stdout)["$defs"]
    lines = re.findall(r"^[<>] (.*)", PROTOCOL_PAGE, re.MULTILINE)

    for name, line in zip(("Start", "Ready", "Call", "Reply", "Call", "Reply"), lines, strict=True):
        assert set(shapes[name]["required"]) <= json.loads(line).keys() <= shapes[name]["properties"].keys()


@pytest.mark.field
def test_the_documented_node_adapter_works_and_is_under_40_lines():
    folder = DOCS / "examples/node"

    found = [(diagnosis.step, diagnosis.culprit) for diagnosis in diagnoses(folder)]

    assert found == [("start", None), ("validate", None), ("roundtrip", "library")]
    assert sum(file.read_text().count("\n") for file in folder.iterdir()) < 40
