"""What pyproject.toml asks of the environment that the suite is installed into."""

import re
import runpy
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.packaging.environments import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = SETTINGS["project"]


def test_each_need_is_a_lower_bound():
    extras = [need for needs in PROJECT["optional-dependencies"].values() for need in needs]
    needs = [*SETTINGS["build-system"]["requires"], *PROJECT["dependencies"], *extras]
    assert [need for need in needs if not re.fullmatch(r"[\w-]+>=[\d.]+(; .+)?|vcon-conformance\[.+]", need)] == []


def test_each_dependency_is_imported():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("conformance/**/*.py"))
    owners = packages_distributions()
    modules = set(re.findall(r"^ *(?:from|import) (\w+)", source, re.MULTILINE))
    used = {owner.lower().replace("_", "-") for module in modules for owner in owners.get(module, ())}
    # The standard library's zoneinfo imports tzdata itself, where the system has no time zones.
    assert {re.match(r"[\w-]+", need)[0] for need in PROJECT["dependencies"]} - used == {"tzdata"}


def test_the_check_for_import_circles_sees_a_late_import(write, tmp_path, monkeypatch):
    pytest.importorskip("grimp")
    write("ring/__init__.py", "")
    write("ring/first.py", "import ring.second")
    write("ring/second.py", "def late(): import ring.first")
    monkeypatch.syspath_prepend(tmp_path)
    [circle] = runpy.run_path(ROOT / ".ci/import_circles.py")["circles"]("ring")
    assert set(circle) == {"ring.first", "ring.second"}
