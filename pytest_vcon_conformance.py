"""The entry point of `pytest --vcon-adapter`, which declares the options and the marker.

Every pytest session in the environment loads this module, whatever its pytest version and its project's layout. So it
stands outside the package `conformance`, and imports that package only when the option is given.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Generator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import pytest

_OUR_ID = re.compile(r"(\.\./)*vcon/[^/:]+/[a-z-]+[\d.-]*::")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("vcon", "vCon conformance").addoption
    add("--vcon-adapter", action="append", default=[], metavar="ADAPTER", help="test a manifest or a built-in adapter")
    add("--vcon-draft", action="append", default=[], metavar="DRAFT", help="default: each that the adapter claims")
    add("--vcon-vectors", action="append", default=[], metavar="DIR", help="add a generated set, or your own vCons")
    add("--vcon-show-values", action="store_true", help="keep values from your own vCons in messages and results")
    add("--vcon-python", metavar="PATH", help="test what this interpreter or virtual environment has")
    add("--vcon-timeout", metavar="SECONDS", help="for each call")
    add("--vcon-baseline", metavar="FILE", help="known gaps, as expected failures")
    add("--vcon-fail-on-stale", action="store_true", help="fail when the baseline lists what has been fixed")
    add("--vcon-out", metavar="DIR", help="write the result log and summary.json")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "vcon(draft, section, operation, level, rule): a vCon conformance vector")
    if not config.getoption("vcon_adapter"):
        ours = (each for each in config.args if _OUR_ID.match(each) and not Path(each.partition("::")[0]).exists())
        if stray := next(ours, None):
            raise pytest.UsageError(f"{stray} is a test of vcon-conformance; give the same --vcon-adapter again")
        return
    # pytest has had `version_tuple` since 7.0.
    if getattr(pytest, "version_tuple", ()) < (7, 4):
        raise pytest.UsageError(f"--vcon-adapter needs pytest 7.4 or later, and this is pytest {pytest.__version__}")
    if clash := _name_clash():
        raise pytest.UsageError(clash)
    from conformance.pytest_plugin import activate

    config.pluginmanager.register(_ClashWatcher(), "vcon-clash-watcher")
    activate(config)


def _name_clash() -> str | None:
    """Describes the clash if the name `conformance` means a package of the project's own."""
    loaded = getattr(sys.modules.get("conformance"), "__spec__", None)
    ours = Path(__file__).with_name("conformance") / "__init__.py"
    for found in (loaded, PathFinder.find_spec("conformance")):
        # A folder without __init__.py has no origin, and hides nothing.
        if found and found.origin and not ours.samefile(found.origin):
            return (
                f"--vcon-adapter needs the import name `conformance`, which {found.origin} also has. Rename that "
                "package, or move it inside another (for tests/conformance, add tests/__init__.py). "
                "The command `vcon-conformance run` works beside it as it is."
            )
    return None


class _ClashWatcher:
    """Names a clash that arises during collection, when pytest adds the folders of the tests to `sys.path`."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if (report.failed or isinstance(collector, pytest.Module)) and (clash := _name_clash()):
            report.outcome, report.longrepr, report.result = "failed", clash, []
