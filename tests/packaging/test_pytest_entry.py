"""The pytest entry point, in projects that do not ask for it and in those that have a package named conformance."""

import os
import subprocess
import sys

import pytest

from tests.packaging.environments import ROOT
from tests.packaging.test_dependencies import PROJECT

[ENTRY] = PROJECT["entry-points"]["pytest11"].values()


@pytest.fixture
def session(tmp_path):
    """Runs pytest with no other plug-in."""

    def run(*arguments):
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        line = [sys.executable, "-m", "pytest", "-p", ENTRY, "--assert=plain"]
        return subprocess.run([*line, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


@pytest.fixture
def project(write):
    def make(package):
        write(f"{package}/__init__.py", "OWN = True")
        write(f"{package}/test_own.py", "from conformance import OWN\ndef test_own(): assert OWN")

    return make


def test_it_imports_only_the_standard_library_until_it_is_asked():
    script = f"import pytest, sys; before = set(sys.modules); import {ENTRY}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stdout.split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"pytest_vcon_conformance"}


@pytest.mark.parametrize("package", ["conformance", "tests/conformance"])
def test_a_project_keeps_its_own_package_named_conformance(package, project, session):
    project(package)
    done = session("--strict-markers", "-m", "not vcon")
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("package", "options", "status"),
    [("conformance", (), 4), ("tests/conformance", (), 2), ("tests/conformance", ("-pxdist.plugin", "-n1"), 1)],
)
def test_asking_in_such_a_project_names_the_clash(package, options, status, project, session, tmp_path):
    project(package)
    done = session("--vcon-adapter=reference", "--vcon-draft=core-04", "-k", "test_own", *options)
    said = done.stdout + done.stderr
    assert done.returncode == status and f"which {tmp_path / package / '__init__.py'} also has" in said, said
    assert "ImportError" not in said and "ModuleNotFoundError" not in said


def test_the_advised_layout_works(write, session):
    write("conformance/notes.txt", "A plain folder of that name is no package.")
    for name in ("tests/__init__.py", "tests/conformance/__init__.py"):
        write(name, "")
    write("tests/conformance/test_own.py", "def test_own(): pass")
    done = session("--vcon-adapter=reference", "--vcon-draft=core-04", "-v", "-k", "test_own or base.text")
    assert done.returncode == 0 and "test_own PASSED" in done.stdout and "base.text PASSED" in done.stdout
