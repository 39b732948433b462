"""The `run` command from end to end."""

import json
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from conformance.results.reading import read_run
from conformance.results.summary import summarise
from conformance.util.errors import SetupError
from tests.samples import encoded

DROPS_SCHEMA = """
    import json

    VERSION = "1.2"

    def roundtrip(document):
        vcon = json.loads(document)
        if vcon.get("critical"):
            raise ValueError("unsupported")
        for analysis in vcon.get("analysis") or ():
            (analysis or {}).pop("schema", None)
        return json.dumps(vcon).encode()
"""


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def test_the_reference_passes_every_operation_of_every_draft(cli, tmp_path):
    done = cli("run", "reference", "--out", "out")
    (reference,) = summary(tmp_path / "out")["implementations"]
    assert (done.returncode, reference["conforms"], reference["gaps"]) == (0, True, [])
    assert {(row["verdict"], row["inconclusive"]) for row in reference["operations"]} == {("conforms", 0)}
    assert "PRIVATE KEY" not in (tmp_path / "out/results.jsonl").read_text()


def test_a_gap_has_its_section_diff_input_and_a_command_that_repeats_it(cli, shim, tmp_path):
    done = cli("run", shim(DROPS_SCHEMA, name="my lib"), "--verbose", "--out", "out")
    (mine,) = summary(tmp_path / "out")["implementations"]
    (gap,) = mine["gaps"]
    assert (done.returncode, mine["name"], mine["version"], mine["conforms"]) == (1, "my lib", "1.2", False)
    public = {
        "kind": "data-lost",
        "severity": "error",
        "operation": "roundtrip",
        "draft": "core-04",
        "section": "4.5.8",
    }
    assert gap.items() >= (public | {"pointer": "/analysis/*/schema"}).items()
    assert "schema" in json.loads((tmp_path / "out" / gap["input"]).read_text())["analysis"][0]
    assert "+ /analysis/0/schema: (absent)" in done.stdout
    assert "my lib 1.2 does not conform: 1 error, 0 warnings." in done.stdout

    again = cli(*shlex.split(gap["command"])[1:], "--out", "again")
    assert again.returncode == 1
    assert [each["id"] for each in summary(tmp_path / "again")["implementations"][0]["gaps"]] == [gap["id"]]


def test_the_summary_is_computed_from_the_log_alone(cli, shim, tmp_path):
    import msgspec

    cli("run", shim(DROPS_SCHEMA), "--out", "out", "--section", "4.5")
    assert json.loads(msgspec.json.encode(summarise(read_run(tmp_path / "out")))) == summary(tmp_path / "out")


@pytest.mark.parametrize(
    ("selection", "status"),
    [
        (("--section", "4.5"), 1),
        (("--section", "§4.2"), 0),
        (("--rule", "analysis.schema.type"), 1),
        (("--vector", "party.*"), 0),
    ],
)
def test_selects(cli, shim, selection, status):
    done = cli("run", shim(DROPS_SCHEMA), *selection)
    assert done.returncode == status
    assert "on the selected vectors" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--section", "9.9"), 'no vector matches the section "9.9"'),
        (("--vector", "base.minimall"), "did you mean base.minimal?"),
        (("--section", "4.2", "--rule", "uuid.syntax"), "no vector matches all"),
        (("--operation", "sign"), "nothing was tested"),
        (("--draft", "core-05"), "nothing was tested"),
        (("--timeout", "0"), "not a number of seconds"),
    ],
)
def test_an_empty_run_is_no_pass(cli, shim, tmp_path, arguments, cause):
    done = cli("run", shim(DROPS_SCHEMA), "--out", "out", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (tmp_path / "out/summary.json").exists()


def test_never_overwrites_a_file_of_the_users(cli, shim, write):
    mine = write("out/summary.json", '{"mine": true}')
    done = cli("run", shim(DROPS_SCHEMA), "--out", "out")
    assert (done.returncode, mine.read_text()) == (2, '{"mine": true}')


def test_an_earlier_run_is_kept_whole_and_cannot_pass_for_a_failed_one(cli, shim, tmp_path):
    cli("run", shim(DROPS_SCHEMA), "--out", "out", "--section", "4.2")
    first = (tmp_path / "out/summary.json").read_bytes()
    assert cli("run", shim("import nothing_of_the_kind", name="broken"), "--out", "out").returncode == 2
    assert not (tmp_path / "out/summary.json").exists()
    assert [path.read_bytes() for path in tmp_path.glob("out/earlier/*/summary.json")] == [first]


UNHARMED = "def roundtrip(document):\n    return document"
KILLS_THE_SUITE_ONCE = """
    import os, pathlib, signal
    calls, unharmed = [], roundtrip

    def roundtrip(document):
        calls.append(1)
        marker = pathlib.Path("killed")
        if len(calls) == 300 and not marker.exists():
            marker.touch()
            os.kill(SUITE, signal.SIGKILL)
        pathlib.Path("calls").write_text(str(len(calls)))
        return unharmed(document)

    SUITE = os.getppid()
"""


def test_a_killed_run_is_marked_partial_and_resumes_to_the_same_result(cli, shim, tmp_path):
    manifest = shim(DROPS_SCHEMA + KILLS_THE_SUITE_ONCE)
    assert cli("run", manifest, "--jobs", 1, "--out", "out").returncode == -9
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["results.jsonl.partial"]
    with pytest.raises(SetupError, match="cut short"):
        read_run(tmp_path / "out")
    assert "give the same" in cli("run", manifest, "--out", "out", "--resume", "--section", "4").stderr

    assert cli("run", manifest, "--out", "out", "--resume").returncode == 1
    resumed_calls = int((tmp_path / "mine/calls").read_text())
    cli("run", manifest, "--jobs", 1, "--out", "whole")
    assert 150 < int((tmp_path / "mine/calls").read_text()) - resumed_calls < 299
    assert summary(tmp_path / "out")["implementations"] == summary(tmp_path / "whole")["implementations"]


@pytest.mark.parametrize(("before", "after"), [(DROPS_SCHEMA, UNHARMED), (UNHARMED, DROPS_SCHEMA)])
def test_a_run_does_not_resume_with_changed_code(cli, shim, tmp_path, before, after):
    cli("run", shim(before), "--section", "4.5", "--out", "out")
    *lines, _footer = (tmp_path / "out/results.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "cut").mkdir()
    (tmp_path / "cut/results.jsonl.partial").write_bytes(b"".join(lines))
    done = cli("run", shim(after), "--section", "4.5", "--out", "cut", "--resume")
    assert (done.returncode, "has changed since" in done.stderr) == (2, True)


def test_runs_a_users_own_documents(cli, shim, write, tmp_path):
    vcon = json.loads(encoded())
    vcon["analysis"][0]["schema"] = "mine"
    write("calls/Monday.vcon", json.dumps(vcon))
    done = cli("run", shim(DROPS_SCHEMA), "--vectors", "calls", "--vector", "own.*", "--out", "out")
    (gap,) = summary(tmp_path / "out")["implementations"][0]["gaps"]
    assert (done.returncode, gap["section"], gap["vectors"]) == (1, "4.5.8", ["own.calls/monday.vcon"])
    assert cli(*shlex.split(gap["command"])[1:]).returncode == 1


def test_what_an_implementation_says_stays_text(cli, shim):
    done = cli(
        "run", shim('def validate(document):\n    raise ValueError("\\x1b[2Jgone")'), "--vector", "base.minimal", "-v"
    )
    assert "\\x1b[2Jgone" in done.stdout
    assert "\x1b" not in done.stdout


def cut_short(tmp_path):
    *lines, _footer = (tmp_path / "out/results.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "cut").mkdir()
    (tmp_path / "cut/results.jsonl.partial").write_bytes(b"".join(lines))


@pytest.mark.parametrize("edited", ["calls/b.vcon", "mine/shim.py", "mine/adapter.toml"])
def test_a_run_does_not_resume_when_its_inputs_have_changed(cli, shim, write, tmp_path, edited):
    for name in "abc":
        write(f"calls/{name}.vcon", encoded(subject=name))
    arguments = ("run", shim(UNHARMED), "--vectors", "calls", "--vector", "own.*")
    cli(*arguments, "--out", "out")
    cut_short(tmp_path)
    edits = {".vcon": (b'"b"', b'"B"'), ".py": (b"return", b"pass\n    return"), ".toml": (b"shim.py", b"./shim.py")}
    path = tmp_path / edited
    path.write_bytes(path.read_bytes().replace(*edits[path.suffix]))
    done = cli(*arguments, "--out", "cut", "--resume")
    assert (done.returncode, "has changed since" in done.stderr) == (2, True)


def test_a_resumed_run_says_so_and_gives_no_statement(cli, shim, tmp_path):
    cli("run", shim(DROPS_SCHEMA), "--out", "out")
    cut_short(tmp_path)
    assert "resumed" in cli("run", shim(DROPS_SCHEMA), "--out", "cut", "--resume").stdout
    assert [cli("report", each, "--format", "statement").returncode for each in ("out", "cut")] == [0, 2]


WAITS = """
    import pathlib, time

    def roundtrip(document):
        pathlib.Path("started").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.01)
        return document
"""


def test_a_second_run_into_the_same_folder_is_refused(cli, shim, tmp_path):
    options = ("--vector", "base.minimal", "--out", "out", "--timeout", 100)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(cli, "run", shim(WAITS, "slow"), *options)
        while not (tmp_path / "slow/started").exists() and not first.done():
            time.sleep(0.01)
        try:
            second = cli("run", shim(UNHARMED), *options)
        finally:
            (tmp_path / "slow/go").touch()
    assert (first.result().returncode, second.returncode, "another run" in second.stderr) == (0, 2, True)
    assert summary(tmp_path / "out")["implementations"][0]["name"] == "slow"


def test_a_verifier_has_to_take_gzip_only_if_it_claims_that(cli, write, tmp_path):
    write("shim.py", "def verify(document):\n    return document.decode()")
    statuses = []
    for forms in ('["signed"]', '["signed", "gzip"]'):
        write("mine.toml", f'name = "mine"\ndrafts = ["core-04"]\nforms = {forms}\nimport.file = "shim.py"')
        cli(
            "run",
            "mine.toml",
            "--operation=verify",
            "--vector=gzip.signed",
            "--vector=gzip.signed.forged",
            "--out",
            "out",
        )
        (result,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
        statuses.append(sum(row["not_claimed"] for row in result["sections"]))
    assert statuses == [1, 0]
