"""The commands of the manual that need a clone, in a fresh copy of the repository."""

import shutil
import sys

import pytest

from tests.packaging.environments import versions_in
from tests.packaging.manual import MANUAL, ROOT, assert_printed, blocks_of, run_line

pytestmark = pytest.mark.field

IN_A_CLONE = [
    (page.name, line.partition("  #")[0].strip(), status)
    for page in MANUAL
    for block in blocks_of(page)
    if "clone" in block.words
    for line, status in block.commands()
]
# These would take minutes, so each gets arguments that leave it a small part of its work.
NARROWED = {
    "python3 bootstrap.py test": "-n0 tests/util/test_shell.py",
    "python -m benchmarks --": "diff",
    "python -m benchmarks.mutation": "--size 1",
    "python -m vectors.source": "cc-02",
}


def narrowed(line):
    return " ".join([line, *(more for start, more in NARROWED.items() if line.startswith(start))])


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("readers") / "a clone"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "runs"))
    return folder


def test_the_readme_sets_up_the_pins_and_prints_what_it_shows_and_pip_installs(clone, write, tmp_path):
    # A pin that is not the newest release shows that the file is obeyed.
    pins = clone / "constraints.txt"
    others = [line for line in pins.read_text().splitlines() if not line.startswith("requests==")]
    pins.write_text("\n".join([*others, "requests==2.33.0"]))
    first, tests = ((narrowed(line), status) for page, line, status in IN_A_CLONE if page == "README.md")
    printed = run_line(*first, clone)
    assert versions_in(clone / ".venv")["requests"] == "2.33.0"
    # If that very command has set up this checkout, the tests' packages need not be installed again.
    assert " passed" in run_line(*tests, ROOT if (ROOT / ".venv/installed[test]").exists() else clone)
    assert_printed(next(block for block in blocks_of(ROOT / "README.md") if "output" in block.words), printed)

    write("conformance/__init__.py", "raise SystemExit('the package of the project')")
    write("call.vcon", '{"uuid": "x"}')
    assert "/uuid" in run_line(f"python3 '{clone}/bootstrap.py' validate call.vcon", 1, tmp_path)

    ((line, status),) = ((line, status) for page, line, status in IN_A_CLONE if page == "install.md")
    run_line(line, status, clone, clone / ".venv/bin/python")
    assert list(clone.glob(".venv/lib/*/site-packages/conformance/data/vectors"))
    assert "/uuid" in run_line("vcon-conformance validate call.vcon", 1, tmp_path, clone / ".venv/bin/python")


@pytest.mark.parametrize(
    ("line", "status"), [each[1:] for each in IN_A_CLONE if each[0] not in ("README.md", "install.md")]
)
def test_a_contributor_s_command_runs(clone, line, status):
    for folder in ("archive", "migrated"):
        shutil.copytree(ROOT / "docs/examples/survey/vectors", clone / folder, dirs_exist_ok=True)
    run_line(narrowed(line), status, clone, sys.executable)
