"""py-vcon-server and what it needs of Redis, and conserver's chain."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import pytest
import yaml
from uv import find_uv_bin

from conformance.transports.discovery import find_target
from conformance.transports.interface import Request
from conformance.vectors.sets import golden_set

REDIS_URL = "PY_VCON_SERVER_REDIS_URL"
# It says its port, and serves until its input is closed.
REDIS_DOUBLE = """
import fakeredis, os, sys, threading
server = fakeredis.TcpFakeServer(("127.0.0.1", 0), server_type="redis")
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_address[1], flush=True)
sys.stdin.read()
os._exit(0)
"""


@contextmanager
def redis_double(package):
    command = [find_uv_bin(), "run", "--quiet", "--isolated", "--no-project", "--with", package, "python", "-c"]
    with subprocess.Popen([*command, REDIS_DOUBLE], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as double:
        yield f"redis://127.0.0.1:{int(double.stdout.readline())}"


@pytest.fixture
def redis(monkeypatch):
    """The Redis that the variable names. Debian and conda-forge have no RedisJSON, so the default is a double."""
    if os.environ.get(REDIS_URL):
        yield
        return
    with redis_double("fakeredis[json]==2.42.1") as url:
        monkeypatch.setenv(REDIS_URL, url)
        yield


@pytest.mark.field
def test_py_vcon_server(redis):
    minimal = golden_set("0.0.2").data["base.minimal"]
    with find_target("py-vcon-server").bare_adapter(30) as adapter:
        assert adapter.identity.version == "0.5.0"
        assert json.loads(adapter.call(Request("roundtrip", minimal)).document) == json.loads(minimal)
        assert adapter.call(Request("validate", b"{")).outcome == "refused"
        assert adapter.call(Request("validate", golden_set("core-04").data["base.minimal"])).outcome == "unsupported"


@pytest.mark.field
def test_py_vcon_server_in_a_run(cli, tmp_path, redis):
    done = cli("run", "py-vcon-server", "--draft", "0.0.2", "--vector", "base.*", "--out", "out")
    [summary] = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    passed = {row["operation"] for row in summary["operations"] if row["passed"]}
    assert done.returncode in (0, 1) and passed == {"validate", "roundtrip"}
    assert "may still hold" not in done.stderr


def test_py_vcon_server_asks_for_a_redis(cli, monkeypatch):
    monkeypatch.delenv(REDIS_URL, raising=False)
    done = cli("run", "py-vcon-server", "--out", "out")
    assert done.returncode == 2 and REDIS_URL in done.stderr


@pytest.mark.field
def test_a_redis_that_is_down_is_a_set_up_fault(cli, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv(REDIS_URL, f"redis://:hunter22@127.0.0.1:{unanswered.getsockname()[1]}")
        done = cli("run", "py-vcon-server", "--out", "out")
    assert done.returncode == 2 and f"no usable Redis at {REDIS_URL}" in done.stderr
    assert "hunter22" not in done.stderr


@pytest.mark.field
def test_a_redis_without_json_is_a_set_up_fault(cli, monkeypatch):
    with redis_double("fakeredis==2.42.1") as url:
        monkeypatch.setenv(REDIS_URL, url)
        done = cli("run", "py-vcon-server", "--out", "out")
    assert done.returncode == 2 and "needs the module RedisJSON" in done.stderr


def test_the_manifest_of_the_chain_uses_the_lists_of_its_configuration():
    target = find_target("conserver-chain")
    [chain] = yaml.safe_load((target.folder / "config.yml").read_text())["chains"].values()
    assert chain["ingress_lists"] == [target.manifest.http.store.query["ingress_lists"]]
    assert chain["egress_lists"] == [target.manifest.http.wait.query["egress_list"]]
