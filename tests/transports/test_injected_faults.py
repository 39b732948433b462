"""An implementation that misbehaves costs one call. INJECTED_FAULTS sets how often it does so in all."""

import json
import os
import random
import signal
import subprocess
import sys

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.interface import Request
from conformance.util import limits
from tests.transports.every_transport import TRANSPORTS, connect
from tests.transports.processes import eventually, marked_environment, needs_proc, survivors

pytestmark = needs_proc

FAULTS = ("hang", "abort", "exit", "flood", "garbage", "drop")
COUNT = int(os.environ.get("INJECTED_FAULTS", len(FAULTS) * len(TRANSPORTS)))

UNRULY = """
    import os, resource, sys, time
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The import host keeps the protocol on the descriptors that it opens first.
    channel = open(4 if sys.argv[0].endswith("host.py") else 1, "wb", 0, closefd=False)

    def roundtrip(document):
        if document.startswith(b"{"):
            return document
        if not os.fork():
            os.closerange(0, 64)
            time.sleep(600)
        if document == b"hang":
            time.sleep(600)
        if document == b"abort":
            os.abort()
        if document == b"flood":
            channel.write(b"HTTP/1.0 200 -\\r\\n\\r\\n")
            while True:
                channel.write(b"x" * 65536)
        if document == b"garbage":
            channel.write(b'{"outcome": "splendid"}\\r\\n\\r\\n')
        if document == b"drop":
            os.closerange(0, 64)
        os._exit(200)

    validate = roundtrip
"""


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_each_fault_costs_one_call_and_leaves_no_process(transport, write, tmp_path, monkeypatch):
    # The warden serves this whole process, so it is started before the mark is set.
    with find_target(str(connect(write, "process", UNRULY))).bare_adapter(30):
        monkeypatch.setenv("STARTED_BY_TEST", str(tmp_path))
    monkeypatch.setattr(limits, "ADAPTER_OUTPUT_BYTES", limits.MIB)
    faults = [FAULTS[number % len(FAULTS)] for number in range(COUNT // len(TRANSPORTS))]
    random.Random(4).shuffle(faults)

    with find_target(str(connect(write, transport, UNRULY))).bare_adapter(30) as adapter:
        for number, fault in enumerate(faults):
            adapter.timeout = 0.2 if fault == "hang" else 30
            answer = adapter.call(Request("roundtrip", fault.encode()))
            assert answer.outcome == ("timeout" if fault == "hang" else "crash"), (fault, answer)
            adapter.timeout = 30
            document = b'{"number": %d}' % number
            assert adapter.call(Request("roundtrip", document)).document == document, fault

    assert eventually(lambda: not survivors(tmp_path))


def test_a_run_goes_on_after_each_abort(cli, shim, tmp_path):
    manifest = shim("""
        import os
        def roundtrip(document):
            return os._exit(9) if b'"schema"' in document else document
    """)

    done = cli("run", manifest, "--vector", "analysis.schema.*", "--vector", "analysis.vendor.*", "--out", "out")

    (gap,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]["gaps"]
    assert (done.returncode, gap["kind"], gap["pointer"]) == (1, "crash", "/analysis/*/schema")


DAEMONISING = """
    import os, time

    def validate(document):
        if not os.fork():
            os.setsid()
            open("../called", "w").close()
        time.sleep(600)

    roundtrip = validate
"""


@pytest.mark.parametrize(
    ("transport", "ending"),
    [("import", "SIGINT"), ("cli", "SIGINT"), ("process", "SIGTERM"), ("cli", "SIGKILL"), ("http", "SIGKILL")],
)
def test_nothing_outlives_the_suite(transport, ending, write, tmp_path):
    command = [sys.executable, "-m", "conformance", "run", connect(write, transport, DAEMONISING), "--timeout", "600"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=marked_environment(tmp_path),
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as suite:
        was_called = eventually((tmp_path / "called").exists)
        before = survivors(tmp_path)
        suite.send_signal(getattr(signal, ending))
        _, said = suite.communicate(timeout=60)

    assert was_called and len(before) >= 4
    assert suite.returncode not in (0, 1) and b"Traceback" not in said
    assert eventually(lambda: not survivors(tmp_path))
