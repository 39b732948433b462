"""Set up .venv on first use, and run the suite or its tests in it. Needs only Python 3.11.

python3 bootstrap.py run vcon-lib    any vcon-conformance command
python3 bootstrap.py test            the tests; further arguments go to pytest
"""

from __future__ import annotations

import compileall
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).absolute().parent
ENVIRONMENT = ROOT / ".venv"
CONSTRAINTS = ROOT / "constraints.txt"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def run_or_exit(*command: str) -> None:
    # The pins go in variables, which also reach the build backend. They are URIs, since pip splits a path at spaces.
    pins = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), CONSTRAINTS.as_uri())
    if subprocess.call(command, cwd=ROOT, env=os.environ | pins, stdout=sys.stderr):
        print("The installation failed; the reason is above.", file=sys.stderr)
        sys.exit(2)


def install(extra: str) -> None:
    """Install the checkout at the pinned versions, unless that has been done."""
    marker = ENVIRONMENT / f"installed{extra}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()).hexdigest()
    if PYTHON.exists() and marker.exists() and marker.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}", file=sys.stderr)
    if not PYTHON.with_stem("pip").exists() or not PYTHON.exists():
        run_or_exit(sys.executable, "-m", "venv", str(ENVIRONMENT))
    pip = [str(PYTHON), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run_or_exit(*pip, "--editable", f".{extra}")
    # This compiles the checkout, which pip leaves out because it only links to it.
    compileall.compile_dir(ROOT / "conformance", quiet=1)
    marker.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        print("vcon-conformance needs Python 3.11 or later.", file=sys.stderr)
        return 2
    is_test = arguments[:1] == ["test"]
    install("[test]" if is_test else "")
    if is_test:
        os.chdir(ROOT)
    # Each file's tests stay in one worker, where they share their runs.
    module = ["pytest", "-n", "auto", "--dist=loadfile", *arguments[1:]] if is_test else ["conformance", *arguments]
    # -P keeps a package named conformance in the working directory from hiding ours.
    command = [str(PYTHON), "-P", "-m", *module]
    if sys.platform == "win32":
        return subprocess.call(command)
    # The command replaces this process, so that Ctrl-C and signals reach it.
    return os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
