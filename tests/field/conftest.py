import os
import subprocess

import pytest
from filelock import FileLock

from tests.conftest import PYTHON


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Gives the path of a file or folder that is made only once, however many workers ask for it."""
    base = tmp_path_factory.getbasetemp()
    folder = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def made(name, make):
        with FileLock(folder / f"{name}.lock"):
            if not (folder / f"{name}.made").exists():
                make(folder / name)
                (folder / f"{name}.made").touch()
        return folder / name

    return made


@pytest.fixture(scope="session")
def real_run(once):
    """Gives the folder of a whole run of a bundled adapter. Tests only read it."""

    def run(out):
        command = [PYTHON, "-m", "conformance", "run", out.name, "--out", out]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr

    return lambda adapter: once(adapter, run)
