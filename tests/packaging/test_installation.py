"""The suite works outside its checkout, and changes nothing in the environment that it is installed into."""

import json
import subprocess
import sys

import pytest
from filelock import FileLock

from tests.packaging.environments import CRYPTOGRAPHY_USER, ROOT, environment_with, uv, versions_in

pytestmark = pytest.mark.field

LOSSY = """
    import json
    def roundtrip(document):
        return json.dumps({name: value for name, value in json.loads(document).items() if name != "subject"})
"""


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, request):
    """The wheel, built once for all xdist workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "wheel"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def run(tmp_path):
    return lambda *line: subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=600)


def check_the_plug_in(run, python, manifest, *options):
    """The session finds the one fault of the lossy shim."""
    done = run(python, "-m", "pytest", f"--vcon-adapter={manifest}", "-k", "vcon.subject or minimal", *options)
    assert done.returncode == 1 and "/subject" in done.stdout, done.stdout + done.stderr
    assert " failed, " in done.stdout and " passed" in done.stdout and "INTERNALERROR" not in done.stdout


def test_the_commands_run_from_a_wheel(wheel, run, write, tmp_path):
    command = environment_with(tmp_path / "environment", wheel).with_stem("vcon-conformance")
    assert not list(tmp_path.glob("environment/**/site-packages/vectors"))
    write("conformance/__init__.py", "raise SystemExit('the package of the project')")
    for arguments, status in (
        (("run", "reference", "vcon-lib", "--draft", "core-04", "--out", "out"), 1),
        (("report", "out", "--output", "report.html"), 0),
        (("vectors", "export", "vectors", "--draft", "core-04"), 0),
        (("validate", "vectors/core-04/valid/base.text.vcon"), 0),
        (("validate", "vectors/core-04/invalid", "--jobs", "2"), 1),
        (("adapter", "init", "python", "mine"), 0),
        (("adapter", "init", "java", "for-java"), 0),
        (("adapter", "init", "vcon-lib", "copy"), 0),
        (("adapter", "check", "copy"), 0),
    ):
        done = run(command, *arguments)
        assert done.returncode == status and "of the project" not in done.stderr, done.stderr
    reference, library = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert (reference["conforms"], library["conforms"], library["version"]) == (True, False, "0.10.0")


def test_the_committed_files_are_enough_to_install_from_git(run, tmp_path):
    python = environment_with(tmp_path / "environment", f"git+{ROOT.as_uri()}")
    done = run(python, "-m", "conformance", "run", "reference", "--draft", "core-04", "--vector", "base.*")
    assert done.returncode == 0, done.stdout + done.stderr


def test_pip_changes_nothing_beside_the_suite(wheel, run, shim, tmp_path):
    python = environment_with(tmp_path / "environment", "pip", *CRYPTOGRAPHY_USER)
    before = versions_in(python)
    assert run(python, "-m", "pip", "install", "--no-compile", f"{wheel}[pytest]").returncode == 0
    assert before.items() <= versions_in(python).items()
    assert run(python, "-m", "pip", "check").returncode == run(python, "-c", "import OpenSSL.SSL").returncode == 0
    check_the_plug_in(run, python, shim(LOSSY), "-n", "2", "--alluredir=allure")
    assert list(tmp_path.glob("allure/*-result.json"))


@pytest.mark.parametrize("packages", ["pytest==7.4.0 pluggy==1.0.0", "pytest==8.3.5"])
def test_the_plug_in_works_in_an_earlier_pytest(packages, wheel, run, shim, tmp_path):
    check_the_plug_in(run, environment_with(tmp_path / "environment", wheel, *packages.split()), shim(LOSSY))


def test_pytest_6_is_left_alone_until_it_asks(wheel, run, write, tmp_path):
    python = environment_with(tmp_path / "environment", wheel, "pytest==6.2.5")
    write("test_own.py", "def test_own(): pass")
    assert "1 passed" in run(python, "-m", "pytest").stdout
    asked = run(python, "-m", "pytest", "--vcon-adapter=reference")
    assert asked.returncode == 4 and "needs pytest 7.4 or later, and this is pytest 6.2.5" in asked.stderr


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize("system", ["linux", "x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_each_need_is_pinned_to_a_release_with_a_wheel(system, python):
    target = ("--python-platform", system, "--python-version", python, "--only-binary", ":all:")
    options = ("--all-extras", "--no-header", "--no-annotate", "--constraints", ROOT / "constraints.txt")
    resolved = uv("pip", "compile", "--python", sys.executable, ROOT / "pyproject.toml", *options, *target).split()
    assert resolved and set(resolved) <= set((ROOT / "constraints.txt").read_text().split())
