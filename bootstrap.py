"""Set up .venv on first use, and run the suite or its tests in it. Needs only Python 3.11.

python3 bootstrap.py run vcon-lib    any vcon-conformance command
python3 bootstrap.py test            the tests; further arguments go to pytest
"""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).absolute().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(extra: str) -> None:
    marker = ENVIRONMENT / f"installed{extra}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if marker.exists() and marker.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        print("The installation failed; pip's message is above.", file=sys.stderr)
        sys.exit(2)
    # pip compiles what it copies, but not a checkout that it only links to.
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
    command = [
        str(PYTHON),
        "-m",
        *(("pytest", "-n", "auto", *arguments[1:]) if is_test else ("conformance", *arguments)),
    ]
    if sys.platform == "win32":
        return subprocess.call(command)
    # In this process's place, so that Ctrl-C and signals reach the command itself.
    return os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
