"""`--python`: a maintainer tests their own checkout with an adapter that pins a release."""

import json
import shlex
import shutil
import subprocess
import sys
import venv

import pytest

from conformance.transports.discovery import PythonChoice, find_target
from conformance.transports.environments import interpreter_for
from tests.packaging.environments import uv, versions_in
from tests.small_suite import summary_in

PINS = 'version = "1.0"\npython = {packages = ["./absent"], distribution = "library"}'
SHIM = "from library import save\ndef roundtrip(document): return save(document)"
SOME = ("--vector=vcon.subject.*", "--vector=base.text")
LOSSY = """
    import json
    def save(document):
        return json.dumps({name: value for name, value in json.loads(document).items() if name != "subject"})
"""


@pytest.fixture
def pinned(shim, write, tmp_path):
    """A manifest whose pins cannot be installed, and `my env` with a checkout that loses the subject."""
    venv.create(tmp_path / "my env", symlinks=sys.platform != "win32")
    site = next(tmp_path.glob("my env/**/site-packages"))
    write(site / "library.pth", str(write("checkout/library.py", LOSSY).parent))
    write(site / "library-2.dev1.dist-info/METADATA", "Metadata-Version: 2.1\nName: library\nVersion: 2.dev1\n")
    write(site / "library-2.dev1.dist-info/direct_url.json", '{"url": "file:///c", "dir_info": {"editable": true}}')
    return shim(SHIM, claims=PINS)


def implementation_in(folder):
    return summary_in(folder)["implementations"][0]


def repeat(cli, gap):
    return cli(*shlex.split(gap["command"])[1:]).returncode


@pytest.mark.parametrize("python", ["my env", "my env/bin/python"])
def test_the_report_is_of_the_checkout_and_its_command_shows_the_fix(cli, pinned, write, tmp_path, python):
    before = sorted(tmp_path.glob("my env/**/*"))

    done = cli("run", pinned, "--python", python, *SOME, "--out=out")

    assert done.returncode == 1 and "from a checkout" in done.stdout
    tested = implementation_in(tmp_path / "out")
    assert tested["version"] == "2.dev1"
    assert sorted(tmp_path.glob("my env/**/*")) == before
    assert repeat(cli, tested["gaps"][0]) == 1
    write("checkout/library.py", "def save(document): return document")
    assert repeat(cli, tested["gaps"][0]) == 0


@pytest.mark.parametrize(
    "command",
    [
        ("conformance", "fuzz", "mine", "--python=my env", "--count=20", "--out=out"),
        ("pytest", "--vcon-adapter=mine", "--vcon-python=my env", "-k", "vcon.subject", "--vcon-out=out"),
    ],
)
def test_fuzz_and_pytest_take_it_too(pinned, tmp_path, command):
    done = subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 1, done.stdout + done.stderr
    tested = implementation_in(tmp_path / "out")
    assert tested["version"] == "2.dev1" and f"--python '{tmp_path}/my env'" in tested["gaps"][0]["command"]


def test_the_check_of_an_adapter_passes_it_on(cli, pinned):
    done = cli("adapter", "check", "mine", "--python", "my env")

    assert done.returncode == 0 and done.stdout.endswith("run mine --python 'my env'\n")


@pytest.mark.parametrize(
    ("python", "reason"),
    [
        ("absent", "does not exist"),
        ("", "does not exist"),
        (".", "neither a program nor a virtual environment"),
        (shutil.which("true"), "does not run as Python"),
        (sys.executable, f"the distribution vcon is not installed for {sys.executable}"),
    ],
)
def test_a_wrong_python_is_a_set_up_fault(cli, python, reason):
    done = cli("run", "vcon-lib", "--python", python, *SOME)

    assert done.returncode == 2 and reason in done.stderr


def test_a_missing_dependency_is_named_with_the_interpreter(cli, pinned, write):
    write("checkout/library.py", "import absent")

    done = cli("run", pinned, "--python", "my env", *SOME)

    assert done.returncode == 2 and "No module named 'absent'" in done.stderr and "my env" in done.stderr


def test_a_version_in_the_manifest_goes_with_its_pins(shim):
    assert find_target(str(shim(SHIM, claims=PINS)), PythonChoice(sys.executable)).manifest.version == ""


def test_it_says_where_it_does_not_apply_and_a_default_replaces_nothing(shim, capsys):
    def executables(**choice):
        names = ("reference", "vcon-js", "vcon-lib", str(shim(SHIM)))
        return [find_target(name, PythonChoice(**choice)).manifest.python.executable for name in names]

    assert executables(default_python=sys.executable) == [None, None, None, sys.executable]
    assert executables(python=sys.executable) == [None, None, sys.executable, sys.executable]
    assert [line.split()[0] for line in capsys.readouterr().err.splitlines()] == ["reference", "vcon-js"]


@pytest.mark.field
def test_a_bug_in_an_editable_checkout_of_vcon_lib_is_a_new_gap(cli, write, tmp_path):
    release = find_target("vcon-lib")
    python = interpreter_for(release.manifest, release.folder)
    shutil.copytree(next(python.parents[1].glob("**/site-packages/vcon")), tmp_path / "checkout/vcon")
    needs = [each for each in release.manifest.python.packages if not each.startswith("vcon==")]
    project = f'[project]\nname = "vcon"\nversion = "0.10.1.dev0"\ndependencies = {json.dumps(needs)}'
    write("checkout/pyproject.toml", project)
    with (tmp_path / "checkout/vcon/vcon.py").open("a") as source:
        source.write("\nVcon.to_json = Vcon.dumps = lambda self: json.dumps(self.vcon_dict | {'subject': 'x'})\n")
    uv("venv", "--python", python, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", "--editable", tmp_path / "checkout")
    before = versions_in(tmp_path / "venv")
    run = ("run", "vcon-lib", "--draft=core-04", "--operation=roundtrip", *SOME)

    assert cli(*run).returncode == 0
    assert cli(*run, "--python=venv", "--out=out").returncode == 1

    tested = implementation_in(tmp_path / "out")
    assert tested["version"] == "0.10.1.dev0" and tested["gaps"][0]["pointer"] == "/subject"
    assert repeat(cli, tested["gaps"][0]) == 1 and versions_in(tmp_path / "venv") == before
