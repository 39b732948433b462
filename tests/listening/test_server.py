import gzip
import http.client
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from conformance.listening import session
from conformance.listening.inbox import Inbox
from conformance.listening.server import bound
from conformance.util import limits
from tests.conftest import PYTHON
from tests.listening.conftest import as_bytes, head, posting, request, vcon


def test_takes_each_way_of_sending_on_one_connection_and_answers_as_conserver_does(listen, tmp_path):
    bodies = [as_bytes(vcon(number)) for number in range(7)]
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (bodies[4][:9], bodies[4][9:], b""))
    done = listen(
        [
            *posting(bodies[0]),
            *posting(bodies[1], method="PUT", path="/any/where?at=all"),
            *(request(gzip.compress(bodies[2]), "Content-Encoding: GZIP"), "read"),
            *(request(gzip.compress(bodies[3]), "Content-Type: application/vcon+gzip"), "read"),
            *(head("Transfer-Encoding: chunked") + chunks, "read"),
            *(head(f"Content-Length: {len(bodies[5])}", "Expect: 100-continue"), "read", bodies[5], "read"),
            *posting(bodies[6], path="/api/vcon/external-ingress?ingress_list=a"),
            *posting([vcon()["uuid"]], path="/vcon/ingress?ingress_list=a"),
            *(head(method="GET", path="/health"), "read", head(method="GET", path="/vcon/1"), "read"),
        ],
        options=["--keep", "kept"],
    )
    assert done.statuses == [201, 201, 201, 201, 201, 100, 201, 204, 204, 200, 404]
    assert [body for status, body in done.answers if status == 201] == bodies[:6]
    assert (done.status, done.received["sound"], done.received["other_requests"]) == (0, 7, 3)
    assert "has no error in 7 documents, and earns no role" in done.words
    assert {each["verdict"] for each in done.summary["roles"]} == {"not claimed"}
    assert [path.read_bytes() for path in sorted((tmp_path / "kept").glob("*.vcon"))] == bodies


def test_a_body_that_is_no_vcon_is_refused_and_judged(listen):
    done = listen(posting(b"", b"[]", {"event": 1}, b"\x1f\x8bno", vcon(uuid="1"), vcon(2, subject=1)))
    assert done.statuses == [422, 422, 422, 422, 422, 201]
    assert json.loads(done.answers[4][1])["detail"][0]["loc"] == ["body", "uuid"]
    rules = {"json.syntax", "json.object", "form.unknown", "gzip.corrupt", "uuid.syntax", "vcon.subject.type"}
    assert (done.status, done.gaps.keys()) == (1, rules)


def test_what_cannot_be_judged_is_counted_and_named_and_is_never_green(listen, monkeypatch, command):
    # The suite's own manifests are read under this limit too, so it has to stay above their size.
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 4 * limits.MIB)
    monkeypatch.setattr("conformance.listening.server._LINGER_SECONDS", 600)
    large = b" " * (limits.DOCUMENT_BYTES + 1)
    done = listen(
        [head(f"Content-Length: {2**40}", "Expect: 100-continue"), "read"],
        [head("Transfer-Encoding: chunked") + b"%x\r\n" % (2 * len(large)) + large, "read"],
        posting(gzip.compress(large)),
        [request(gzip.compress(large), "Content-Encoding: gzip"), "read"],
        posting(b"[" * 999 + b"]" * 999),
        [request(vcon())[:-5], "shut", "read"],
        [request(vcon(), "Content-Encoding: br"), "read"],
        [request(vcon(), "Content-Encoding: gzip"), "read"],
        posting(vcon(), method="PATCH"),
        [b"\x16\x03\x01 hello", "read"],
        [head("Long: " + "a" * 3 * limits.HEADER_BYTES), "read"],
        [],
        posting(vcon()),
    )
    assert done.statuses == [413] * 5 + [400, 415, 400, 405, 400, 431, 201]
    assert sorted(done.received["unjudged"].values()) == [1] * 7 + [4]
    assert (done.status, done.summary["conforms"]) == (2, False)
    assert "1 request not judged (cut off before its end)" in done.err
    assert "4 requests not judged (larger than the limit of 4 MiB" in command("report", "out").words


def test_refuses_past_the_limits_on_connections_and_on_bodies_under_way(listen, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 2)
    monkeypatch.setattr(limits, "HELD_BYTES", 1500)
    waiting = [head("Content-Length: 1000", "Expect: 100-continue"), "read", "hold"]
    assert listen(waiting, waiting).statuses == [100, 503]
    done = listen([*posting(vcon()), "hold"], [*posting(vcon()), "hold"], ["read"])
    assert (done.statuses, done.received["unjudged"]) == ([201, 201, 503], {"past the limit of 2 connections": 1})


def test_a_stalled_request_is_given_up(monkeypatch):
    errors = []

    def on_arrival(arrival):
        # The limit is cut only once the server has the start of the second request.
        monkeypatch.setattr(limits, "IDLE_SECONDS", 0.01)
        errors.append(arrival.report.error)
        if arrival.report.error:
            signal.raise_signal(signal.SIGINT)

    inbox = Inbox(None, False, None, on_arrival)
    with closing(inbox), bound("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()) as link:
        link.sendall(request(vcon()) + request(vcon())[:-5])
        session.listen(inbox, listener, lambda: None)
        with link.makefile("rb") as stream:
            assert b"HTTP/1.1 408" in stream.read()
    assert errors == [None, "stalled for 0.01 s"]


def test_receiving_nothing_is_a_set_up_fault(listen, tmp_path):
    done = listen([head(method="GET", path="/health"), "read"])
    assert done.status == 2
    assert "no document was received" in done.err
    assert not list((tmp_path / "out").iterdir())


def test_a_failing_command_is_never_hidden(listen, command):
    assert listen(posting(vcon())).status == command("baseline", "out", "--output", "known.json").status == 0
    for options in ([], ["--baseline", "known.json"], ["--gap", "0123456789"], ["--quiet"]):
        done = listen(posting(vcon()), exits=3, options=options)
        assert (done.status, done.summary["conforms"]) == (2, False)
        assert "the command exited with status 3" in done.err
    assert "<failure" in command("report", "out", "--format", "junit").out


def test_what_the_command_sent_without_waiting_is_judged(listen):
    done = listen(*([request(vcon(number))] for number in range(40)), [request(vcon(40)) + request(vcon(41))])
    assert (done.status, done.received["sound"]) == (0, 42)
    assert done.err.count("\n") < 15


def test_a_request_that_outlasts_the_command_is_awaited(command):
    data = request(vcon())
    script = f"""
import os, socket, subprocess, sys
link = socket.create_connection(("127.0.0.1", int(os.environ["VCON_LISTEN_URL"].rpartition(":")[2])))
link.sendall({data[:-9]!r})
rest = "import sys, time; time.sleep(0.5); sys.stdout.buffer.write(%r)" % {data[-9:]!r}
subprocess.Popen([sys.executable, "-IS", "-c", rest], stdout=link.fileno())
"""
    assert command("listen", "--", sys.executable, "-IS", "-c", script).status == 0


def test_jsonl_has_standard_output_to_itself(listen):
    done = listen(posting(vcon(), vcon(2, subject=1)), posting(vcon(), method="PATCH"), options=["--format", "JSONL"])
    lines = list(map(json.loads, done.out.splitlines()))
    assert [each["valid"] for each in lines] == [True, False, None]
    assert [(each["rule"], each["pointer"]) for each in lines[1]["findings"]] == [("vcon.subject.type", "/subject")]
    assert "said by the command" in done.err
    assert "does not conform" in done.err


def test_a_fault_of_our_own_stops_the_command_and_is_never_green(command, tmp_path):
    script = f"""
import os, shutil, time, urllib.request
os.environ["no_proxy"] = "*"
urllib.request.urlopen(os.environ["VCON_LISTEN_URL"], {as_bytes(vcon())!r})
shutil.rmtree("kept")
try:
    urllib.request.urlopen(os.environ["VCON_LISTEN_URL"], {as_bytes(vcon())!r})
finally:
    time.sleep(600)
"""
    done = command("listen", "--out", "out", "--keep", "kept", "--", sys.executable, "-IS", "-c", script)
    assert (done.status, (tmp_path / "out/results.jsonl").exists()) == (2, True)
    assert "listening broke off" in done.err


def test_set_up_faults_name_their_cause(command, write, tmp_path):
    write("kept/old.vcon", "{}")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, words in (
            (["--port", taken.getsockname()[1]], "cannot listen on 127.0.0.1"),
            (["--keep", "kept"], "kept is not empty"),
            (["--keep", "both", "--out", "both"], "a folder of its own"),
            (["--", "./missing"], "cannot run ./missing"),
            (["--"], "no command after --"),
        ):
            done = command("listen", *options)
            assert done.status == 2
            assert words in done.err
    assert not list(tmp_path.glob("reports/*"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize(("sent", "wraps", "status"), [(signal.SIGINT, False, 1), (signal.SIGTERM, True, 130)])
def test_a_signal_ends_it_with_results(tmp_path, sent, wraps, status):
    waiting = ["--", sys.executable, "-IS", "-c", "import os, time; print(os.getpid(), flush=True); time.sleep(600)"]
    command = [PYTHON, "-m", "conformance", "listen", "--out", "out", *waiting * wraps]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            host = process.stderr.readline().split()[2].removeprefix("http://")
            child = int(process.stdout.readline()) if wraps else None
            link = http.client.HTTPConnection(host)
            link.request("POST", "/", as_bytes(vcon(subject=1)))
            assert link.getresponse().status == 201
        finally:
            process.send_signal(sent)
        assert "does not conform" in process.stdout.read()
        link.close()
    assert (process.returncode, host.partition(":")[0]) == (status, "127.0.0.1")
    assert (tmp_path / "out/results.jsonl").exists()
    if child:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
