"""`pytest --vcon-adapter`. Every pytest session loads this module, so the rest waits until the option is given."""

import pytest

from conformance.util.errors import SetupError


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("vcon", "vCon conformance").addoption
    add("--vcon-adapter", action="append", default=[], metavar="ADAPTER", help="test a manifest or a built-in adapter")
    add("--vcon-draft", action="append", default=[], metavar="DRAFT", help="default: each that the adapter claims")
    add("--vcon-vectors", action="append", default=[], metavar="DIR", help="add a generated set, or your own vCons")
    add("--vcon-timeout", metavar="SECONDS", help="for each call")
    add("--vcon-baseline", metavar="FILE", help="known gaps, as strict expected failures")
    add("--vcon-out", metavar="DIR", help="write the result log and summary.json")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "vcon(draft, section, operation, level, rule): a vCon conformance vector")
    if not config.getoption("vcon_adapter"):
        return
    from conformance.pytest_plugin.recording import Recorder
    from conformance.pytest_plugin.suite import Suite

    try:
        suite = Suite(config)
        config.pluginmanager.register(suite, "vcon-suite")
        # An xdist worker hands its results to the main process, and only that one records.
        if not hasattr(config, "workerinput") and not config.getoption("collectonly"):
            config.pluginmanager.register(Recorder(suite), "vcon-recorder")
    except (SetupError, OSError) as error:
        raise pytest.UsageError(f"vcon-conformance: {error}") from None
