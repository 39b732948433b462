"""The tests that `pytest --vcon-adapter` adds. The options are in the top-level module `pytest_vcon_conformance`."""

import pytest

from conformance.pytest_plugin.recording import Recorder
from conformance.pytest_plugin.suite import Suite
from conformance.util.errors import SetupError


def activate(config: pytest.Config) -> None:
    try:
        suite = Suite(config)
        config.pluginmanager.register(suite, "vcon-suite")
        # An xdist worker hands its results to the main process, and only that one records.
        if not hasattr(config, "workerinput") and not config.getoption("collectonly"):
            config.pluginmanager.register(Recorder(suite), "vcon-recorder")
    except (SetupError, OSError) as error:
        raise pytest.UsageError(f"vcon-conformance: {error}") from None
