import gc
import os
import subprocess
import sys
import textwrap

import pytest

from tests.browser import browser, visit  # noqa: F401

# Another interpreter can be named, to see which tests an installed release fails.
PYTHON = os.environ.get("VCON_TEST_PYTHON", sys.executable)
# What a command prints would depend on it.
os.environ["COLUMNS"] = "80"
# The tests and the runs that they cache stay to the end, and full collections would visit them again and again.
gc.set_threshold(*gc.get_threshold()[:2], 300)


@pytest.fixture(autouse=True)
def _run_on_one_core(monkeypatch):
    """A `run` inside the tests' own process does not fork, since that process has threads."""
    monkeypatch.setattr("conformance.cli.run.usable_cores", lambda: 1)


@pytest.fixture
def cli(tmp_path):
    """Runs the command as a user does, in a folder of its own."""

    def run(*arguments, stdin=b"", **options):
        command = [PYTHON, "-m", "conformance", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, timeout=300, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    return write_file


@pytest.fixture
def shim(write):
    """Makes an import adapter from Python source, and returns its manifest."""

    def make(source, name="mine", claims=""):
        write(f"{name}/shim.py", source)
        return write(
            f"{name}/adapter.toml", f'name = "{name}"\ndrafts = ["core-04"]\n{claims}\n[import]\nfile = "shim.py"\n'
        )

    return make
