"""Installing an implementation, here from wheels that the tests make."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from conformance.transports.discovery import find_target
from conformance.util.errors import SetupError
from tests.transports.test_worker import HEAD, ask


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("VCON_CONFORMANCE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")


@pytest.fixture
def heavy(shim, tmp_path):
    """An adapter for a package that declares a need which cannot be met."""

    def make(settings):
        claims = f'[python]\npackages = ["./heavy-2.5-py3-none-any.whl"]\ndistribution = "heavy"\n{settings}'
        manifest = shim("import heavy\ndef roundtrip(document): return heavy.ANSWER", claims=claims)
        with zipfile.ZipFile(manifest.parent / "heavy-2.5-py3-none-any.whl", "w") as wheel:
            wheel.writestr("heavy.py", "import empty\nfrom filled import ANSWER")
            metadata = "Metadata-Version: 2.1\nName: heavy\nVersion: 2.5\nRequires-Dist: empty\n"
            wheel.writestr("heavy-2.5.dist-info/METADATA", metadata)
            wheel.writestr("heavy-2.5.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr("heavy-2.5.dist-info/RECORD", "")
        return manifest

    return make


def test_it_installs_once_and_records_version_and_stand_ins(heavy, write, capsys):
    manifest = heavy('no_deps = true\nstand_ins = ["empty", "filled"]')
    write("mine/stand-ins/filled.py", "ANSWER = b'stood in'")

    with find_target(str(manifest)).adapter(30) as adapter:
        assert adapter.identity.version == "2.5"
        assert adapter.identity.runtime.endswith("with stand-ins for empty, filled")
    assert ask(manifest).document == b"stood in"
    assert capsys.readouterr().err.count("Installing") == 1


def test_a_failed_installation_is_not_taken_for_a_finished_one(heavy):
    manifest = heavy("")
    for _ in range(2):
        with pytest.raises(SetupError, match="mine could not be installed"):
            ask(manifest)


def test_a_command_reports_its_distribution(write):
    manifest = write("m.toml", HEAD + 'python.distribution = "pytest"\ncli.validate.command = ["{python}"]')

    with find_target(str(manifest)).adapter(30) as adapter:
        assert adapter.identity.version == pytest.__version__


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for micromamba is a shell script")
def test_an_absent_python_comes_from_conda_forge_or_else_the_message_says_what_to_do(shim, write, monkeypatch):
    manifest = shim("def roundtrip(document): return document", claims='python.version = "3.99"')
    mkdir, ln = shutil.which("mkdir"), shutil.which("ln")
    script = f'#!/bin/sh\necho "$@" > asked\n{mkdir} -p "$5/bin"\n{ln} -s "{sys.executable}" "$5/bin/python"\n'
    micromamba = write("bin/micromamba", script)
    monkeypatch.setenv("PATH", str(micromamba.parent))

    with pytest.raises(SetupError, match=r"needs Python 3\.99.*Put python3\.99, micromamba or conda on PATH"):
        ask(manifest)
    micromamba.chmod(0o755)

    assert ask(manifest).outcome == "ok"
    assert (manifest.parent / "asked").read_text().endswith("--override-channels --channel conda-forge python=3.99\n")


BACKEND = """
    import zipfile

    def build_wheel(folder, *_):
        with zipfile.ZipFile(f"{folder}/mine-1-py3-none-any.whl", "w") as wheel:
            wheel.write("library.py")
            wheel.writestr("mine-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: mine\\nVersion: 1\\n")
            wheel.writestr("mine-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
            wheel.writestr("mine-1.dist-info/RECORD", "")
        return "mine-1-py3-none-any.whl"
"""
ONE = ("--vector", "base.text", "--out", "out")


def test_a_local_package_is_tested_as_it_is_now(cli, shim, write):
    write("pyproject.toml", '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]')
    write("backend.py", BACKEND)
    write("library.py", "def roundtrip(document): return document")
    manifest = shim("from library import roundtrip", claims='python.packages = [".."]')

    first, unchanged = cli("run", manifest, *ONE), cli("run", manifest, *ONE)
    write("library.py", "def roundtrip(document): return b'{}'")

    assert (first.returncode, cli("run", manifest, *ONE).returncode) == (0, 1)
    assert "Installing" not in unchanged.stderr


@pytest.mark.parametrize("setting", ['override-dependencies = ["heavy==9"]', 'required-version = "==0.0.1"'])
def test_the_surrounding_project_has_no_effect(cli, heavy, write, setting):
    write("pyproject.toml", f'[project]\nname = "around"\nversion = "1"\n[tool.uv]\n{setting}')
    manifest = heavy('no_deps = true\nstand_ins = ["empty", "filled"]')
    write("mine/stand-ins/filled.py", "ANSWER = b'{}'")

    assert cli("run", manifest, *ONE).returncode == 1


def test_the_digest_follows_the_shim_and_its_neighbours_but_not_the_results(shim, write):
    target = find_target(str(shim("import helper", claims='python.packages = [".."]')))
    digests = [target.digest()]
    for name in ("out/results.jsonl.partial", "out/summary.json", "mine/shim.py", "mine/helper.py", "src/library.py"):
        write(name, "changed")
        digests.append(target.digest())

    assert len(set(digests[:3])) == 1 and len(set(digests)) == 4


@pytest.mark.parametrize("name", ["reference", "example-store"])
def test_an_isolated_suite_isolates_the_adapters_that_import_it(write, tmp_path, name):
    write("project/msgspec.py", "raise ImportError('not this one')")
    command = [sys.executable, "-I", "-m", "conformance", "run", name, "--draft", "core-04", *ONE]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "project")})
    assert done.returncode == 0
