"""The HTTP adapter against mock servers on loopback."""

import gzip
import json
import random
import signal
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.http.connections import CAN_KEEP
from conformance.transports.interface import Answer, Request
from conformance.transports.stores.uuids import uuid_of
from conformance.util import bundled, limits
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set
from tests.transports.mock_store import ROUTES, MockStore

DATA = golden_set("core-04").data
TEXT = DATA["base.text"]


@pytest.fixture
def adapter(manifest):
    return lambda table=ROUTES, timeout=10, url=None: find_target(str(manifest(table, url))).adapter(timeout)


def on_text(answer):
    """A hook for the store of TEXT, which leaves the control document alone."""
    return lambda seen, handler: (answer(handler) if callable(answer) else answer) if b"Hello" in seen.body else None


def test_a_round_trip_uses_a_fresh_uuid_and_leaves_nothing(store, adapter, capsys):
    store.records[uuid_of(TEXT)] = b"there before"
    with adapter() as started:
        assert started.call(Request("roundtrip", TEXT)) == Answer("ok", TEXT)
        assert started.call(Request("validate", TEXT)) == Answer("ok")
    sent = [uuid_of(seen.body) for seen in store.seen if seen.method == "POST"]
    assert len(set(sent)) == len(sent) >= 3
    assert store.records == {uuid_of(TEXT): b"there before"}
    assert capsys.readouterr().err == ""


def test_a_record_that_was_there_is_neither_replaced_nor_deleted(store, adapter):
    store.records["call-17"] = b"there before"
    with adapter() as started:
        assert started.call(Request("validate", DATA["vcon.uuid.word"])).outcome == "unsupported"
    assert store.records == {"call-17": b"there before"}


def test_an_empty_uuid_never_deletes_the_collection(store, adapter, capsys):
    with adapter() as started:
        assert started.call(Request("validate", DATA["vcon.uuid.empty"])).outcome == "ok"
    assert all(seen.path.removeprefix("/vcons/") for seen in store.seen if seen.method == "DELETE")
    assert "1 document without a uuid" in capsys.readouterr().err


RULES = """store.outcomes = [
    { status = 500, body = "taken", outcome = "duplicate" },
    { status = [500, 200], body = "invalid", outcome = "refused" },
    { body = "no way", outcome = "refused" },
]
"""


@pytest.mark.parametrize(
    ("status", "body", "outcome"),
    [
        *((status, b"", "refused") for status in (400, 413, 422)),
        *((status, b"", "crash") for status in (401, 403, 404, 500, 503)),
        (403, b"no way", "crash"),
        (415, b"", "unsupported"),
        (500, b"taken and invalid", "unsupported"),
        (500, b"invalid", "refused"),
        (200, b"invalid", "refused"),
    ],
)
def test_outcomes(store, adapter, status, body, outcome):
    store.hook = on_text((status, body))
    with adapter(ROUTES + RULES) as started:
        assert started.call(Request("validate", TEXT)).outcome == outcome


def test_a_message_shows_the_vectors_own_uuid(store, adapter):
    store.hook = lambda seen, _: b"Hello" in seen.body and (422, {"error": {"why": f"{uuid_of(seen.body)} is bad"}})
    with adapter(ROUTES + 'message = ["/detail", "/error/why"]') as started:
        assert started.call(Request("validate", TEXT)).message == f"HTTP 422: {uuid_of(TEXT)} is bad"


@pytest.mark.parametrize(
    ("method", "answer", "complaint"),
    [
        ("POST", (422, b"no"), "control document"),
        ("POST", (401, b""), "does not take the key"),
        ("POST", (201, b""), "did not give it back"),
        ("DELETE", (405, b""), "did not delete"),
    ],
)
def test_a_failed_control_is_a_set_up_fault(store, adapter, method, answer, complaint):
    store.hook = lambda seen, _: seen.method == method and answer
    with pytest.raises(SetupError, match=complaint), adapter():
        pass


def test_a_server_that_turns_the_key_down_is_not_said_to_hold_a_record(store, adapter, capsys):
    store.hook = lambda *_: (401, b"")
    with pytest.raises(SetupError, match="does not take the key"), adapter():
        pass
    assert "may still hold" not in capsys.readouterr().err


@pytest.mark.parametrize(("answer", "complaint"), [((401, b""), "does not take the key"), (True, "stopped answering")])
def test_a_key_that_expires_or_a_server_that_goes_ends_the_run(store, adapter, answer, complaint):
    with pytest.raises(SetupError, match=complaint), adapter(timeout=2) as started:
        store.hook = lambda *_: answer
        started.call(Request("validate", TEXT))


def test_an_envelope_is_opened_without_mending_what_is_in_it(store, adapter):
    def wrap(seen, _):
        status, body = store.behave(seen)
        return status, gzip.compress(b'{"data": [{"vcon": %s}]}' % body) if status == 200 else body

    store.hook, document = wrap, DATA["json.duplicate.equal"].strip()
    with adapter(ROUTES + 'fetch.result = "/data/0/vcon"') as started:
        assert started.call(Request("roundtrip", document)).document == document


@pytest.mark.parametrize("source", ["location", "/id"])
def test_the_uuid_can_come_from_the_answer(store, adapter, source):
    def assign(seen, _):
        if seen.method != "POST":
            return None
        store.records["a b"] = seen.body
        return 201, {"id": "a b"}, {"Location": "/vcons/a%20b"}

    store.hook = assign
    with adapter(ROUTES + f'store.uuid = "{source}"') as started:
        assert started.call(Request("roundtrip", TEXT)).document == TEXT
    assert not store.records


def test_it_waits_for_processing(store, adapter):
    polls = []

    def process(seen, _):
        if seen.path != "/done?list=out":
            return None
        polls.append(seen)
        if len(polls) % 3:
            return 200, []
        store.records.update({uuid: data.replace(b"Hello", b"Done") for uuid, data in store.records.items()})
        return 200, list(store.records)

    store.hook = process
    with adapter(ROUTES + 'wait = { path = "/done", query.list = "out", interval = 0.001 }') as started:
        assert started.call(Request("roundtrip", TEXT)).document == TEXT.replace(b"Hello", b"Done")


def test_media_types_gzip_and_a_key_for_each_route(store, adapter, monkeypatch):
    monkeypatch.setenv("WRITE", "write-key\n")
    table = 'content_type = "application/vcon"\ncontent_encoding = "gzip"\nstore.headers.X-Key = "Token ${WRITE}"'
    with adapter(ROUTES + table) as started:
        started.call(Request("validate", DATA["gzip.unsigned"]))
    plain, gzipped, *_ = (seen for seen in store.seen if seen.method == "POST")
    assert json.loads(gzip.decompress(plain.body))["parties"]
    assert (plain.headers["Content-Type"], plain.headers["Content-Encoding"]) == ("application/vcon", "gzip")
    assert (gzipped.headers["Content-Type"], gzipped.headers["Content-Encoding"]) == ("application/vcon+gzip", None)
    assert {(seen.method, seen.headers["X-Key"]) for seen in store.seen if seen.headers["X-Key"]} == {
        ("POST", "Token write-key")
    }


def test_other_operations_are_a_request_and_a_response(store, adapter):
    store.hook = lambda seen, _: (200, {"token": seen.path + " " + seen.body.decode()})
    table = """operations.hash = { path = "/hash/{algorithm}", result = "/token" }
operations.sign = { path = "/sign", json = { vcon = "{document}", chain = "{chain}" }, result = "/token" }"""
    with adapter(table) as started:
        assert started.identity.operations == ("sign", "hash")
        assert started.call(Request("hash", b"x", {"algorithm": "a/b"})).document == b"/hash/a%2Fb x"
        signed = started.call(Request("sign", b'{"a": 1.0}', {"chain": ["leaf"]}))
        assert signed.document == b'/sign {"vcon":{"a": 1.0},"chain":["leaf"]}'


def test_rules_that_it_does_not_claim_to_check_are_not_claimed(manifest, cli, tmp_path):
    names = ("json.syntax.comment", "analysis.vendor.missing")
    path = manifest(ROUTES + 'checks = ["json.*"]')
    cli("run", path, "--operation", "validate", *(f"--vector={name}" for name in names), "--out", "out")
    records = map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
    statuses = {record["vector"]: record["status"] for record in records if "status" in record}
    assert [statuses[name] for name in names] == ["missed", "not-claimed"]


def test_429_is_waited_out_unless_the_pause_is_too_long(store, adapter):
    answers = [None, (429, b"", {"Retry-After": "0"}), (429, b"")]
    store.hook = on_text(lambda _: answers.pop())
    with adapter() as started:
        assert started.call(Request("validate", TEXT)).outcome == "ok"
        answers.append((429, b"", {"Retry-After": "3600"}))
        with pytest.raises(SetupError, match="pause"):
            started.call(Request("validate", TEXT))


def test_a_redirect_is_followed_only_within_the_origin(store, adapter):
    other = MockStore()
    with adapter(ROUTES + 'headers.X-Key = "the-key"') as started:
        store.hook = lambda seen, _: seen.path == "/vcons" and (307, b"", {"Location": "/vcons/"})
        assert started.call(Request("validate", TEXT)).outcome == "ok"
        store.hook = on_text((307, b"", {"Location": other.url + "/vcons"}))
        assert started.call(Request("validate", TEXT)).outcome == "crash"
    other.stop()
    assert other.seen == []


@pytest.mark.parametrize("source", ["document", "location"])
def test_a_303_after_a_store_leads_to_the_record(store, adapter, source):
    def see_other(seen, _):
        if seen.method == "POST":
            store.behave(seen)
            return 303, b"", {"Location": f"/vcons/{uuid_of(seen.body)}"}
        return None

    store.hook = see_other
    with adapter(ROUTES + f'store.uuid = "{source}"') as started:
        assert started.call(Request("roundtrip", TEXT)) == Answer("ok", TEXT)
    assert store.records == {}
    assert {(seen.body, seen.headers["Content-Type"]) for seen in store.seen if seen.method == "GET"} == {(b"", None)}


def test_a_303_gives_an_operations_result_but_never_from_another_origin(store, adapter):
    other = MockStore()
    store.records["result"] = b"token"
    with adapter('operations.hash.path = "/hash"') as started:
        store.hook = lambda seen, _: seen.path == "/hash" and (303, b"", {"Location": "/vcons/result"})
        assert started.call(Request("hash", b"x")) == Answer("ok", b"token")
        store.hook = lambda seen, _: (303, b"", {"Location": other.url}) if seen.body == b"y" else (200, b"token")
        assert started.call(Request("hash", b"y")).outcome == "crash"
    other.stop()
    assert other.seen == []


def test_interim_responses_are_passed_over(store, adapter):
    def hint(seen, handler):
        handler.wfile.write(b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n")

    store.hook = hint
    with adapter() as started:
        assert started.call(Request("roundtrip", TEXT)) == Answer("ok", TEXT)


def test_a_private_ca(adapter):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(bundled.PKI / "localhost.chain.pem", bundled.PKI / "localhost.key.pem")
    secure = MockStore(context)
    with pytest.raises(SetupError, match="CERTIFICATE_VERIFY_FAILED"), adapter(url=secure.url):
        pass
    with adapter(ROUTES + f"ca_file = '{bundled.PKI / 'root.pem'}'", url=secure.url) as started:
        assert started.call(Request("roundtrip", TEXT)).document == TEXT
    secure.stop()


def test_a_key_that_the_server_repeats_reaches_no_output(store, manifest, cli, tmp_path, monkeypatch):
    def repeat(seen, _):
        if b'"analysis"' in seen.body:
            return 422, f"{seen.headers['Authorization']} {seen.path}".encode()
        if seen.method != "POST":
            return None
        return store.behave(seen._replace(body=seen.body.replace(b"Hello", seen.headers["Authorization"].encode())))

    store.hook = repeat
    monkeypatch.setenv("MINE", "s3cr3t/+")
    path = manifest(ROUTES + 'headers.Authorization = "Bearer ${MINE}"\nstore.query.k = "${MINE}"')
    done = cli("run", path, "--vector", "base.analysis", "--out", "out", "--vector", "base.text", "--verbose")
    written = b"".join(file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file())
    assert done.returncode == 1 and "Bearer [secret] /vcons?k=[secret]" in done.stdout
    assert b"s3cr3t" not in written + (done.stdout + done.stderr).encode()


def flood(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while True:
        handler.wfile.write(b"x" * 65536)


def drip(handler, start=b"HTTP/1.0 200 OK\r\n\r\n"):
    handler.wfile.write(start)
    while not handler.server.stopped.wait(0.02):
        handler.wfile.write(b"x")
    return True


FAULTS = {
    "drop": lambda handler: True,
    "garbage": lambda handler: bool(handler.wfile.write(b"\x00\xff not HTTP\r\n")),
    "cut-short": lambda handler: (201, b"{", {"Content-Length": 99}),
    "flood": flood,
}


@pytest.mark.parametrize(
    "fault",
    [drip, lambda handler: drip(handler, b"HTTP/1.0 200 OK\r\nA: "), lambda handler: handler.server.stopped.wait()],
)
def test_a_hang_costs_one_call(store, adapter, fault, capsys):
    with adapter() as started:
        store.hook, started._inner.timeout = on_text(fault), 0.3
        assert started.call(Request("validate", TEXT)).outcome == "timeout"
        started._inner.timeout = 10
        assert started.call(Request("validate", DATA["base.minimal"])).outcome == "ok"
    assert "may yet appear" in capsys.readouterr().err


@pytest.mark.parametrize(("count", "concurrency"), [(24, 1), (24, 4), pytest.param(100, 1, marks=pytest.mark.field)])
def test_injected_faults_cost_one_call_each(store, adapter, monkeypatch, count, concurrency):
    def fail(seen, handler):
        if seen.method == "POST" and (fault := FAULTS.get(json.loads(seen.body).get("subject"))):
            store.behave(seen)
            return fault(handler)
        return None

    monkeypatch.setattr(limits, "ADAPTER_OUTPUT_BYTES", 100_000)
    store.hook = fail
    plan = [*random.Random(1).choices(list(FAULTS), k=count), *["sound"] * 24]
    random.Random(2).shuffle(plan)
    calls = [Request("roundtrip", json.dumps(json.loads(TEXT) | {"subject": name}).encode()) for name in plan]
    with adapter(ROUTES + f"concurrency = {concurrency}") as started, ThreadPoolExecutor(concurrency) as pool:
        outcomes = [answer.outcome for answer in pool.map(started.call, calls)]
    assert outcomes == ["ok" if name == "sound" else "crash" for name in plan]
    assert not store.records


def test_ctrl_c_deletes_what_it_can_and_lists_the_rest(store, manifest, tmp_path):
    arrived = Event()

    def hook(seen, _):
        if b"Order 17" in seen.body:
            store.behave(seen)
            arrived.set()
            return store.stopped.wait()
        held = store.records.get(seen.path.removeprefix("/vcons/"), b"")
        return seen.method == "DELETE" and b"Hello" in held and b"Order 17" not in held and (500, b"locked")

    store.hook = hook
    command = [sys.executable, "-m", "conformance", "run", manifest(), "--vector", "base.attachment", "--timeout", "60"]
    run = subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert arrived.wait(60)
    run.send_signal(signal.SIGINT)
    said = run.communicate(timeout=60)[1].decode()
    [locked] = store.records
    assert run.returncode == 130 and "1 record" in said and f"{locked}: HTTP 500: locked" in said


@pytest.mark.parametrize(
    ("table", "url", "complaint"),
    [
        ('store.path = "/vcons"', None, "go together"),
        (ROUTES.replace('delete.path = "/vcons/{uuid}"', 'delete.path = "/vcons"'), None, "needs {uuid}"),
        (ROUTES + 'store.outcomes = [{ status = 403, outcome = "refused" }]', None, "about the key"),
        (ROUTES + 'store.outcomes = [{ body = "(", outcome = "refused" }]', None, "no regular expression"),
        ('operations.valdate.path = "/"', None, "did you mean validate"),
        (ROUTES + 'headers.X-Key = "${NOT_SET_ANYWHERE}"', None, "needs the environment variable NOT_SET_ANYWHERE"),
        (ROUTES + 'headers.X-Key = "a\\nb"', None, "one line"),
        (ROUTES + 'ca_file = "none.pem"', None, "does not exist"),
        (ROUTES + 'checks = ["jsn.syntax"]', None, "did you mean json.syntax"),
        (ROUTES, "no scheme", "not of the form"),
    ],
)
def test_a_faulty_manifest_gets_a_clear_message(adapter, table, url, complaint):
    with pytest.raises(SetupError, match=complaint), adapter(table, url=url):
        pass


@pytest.mark.parametrize("name", ["conserver", "conserver-chain", "vcon-mcp", "vcon-mcp-stdio", "rust-vcon-server"])
def test_a_manifest_for_a_running_server_names_its_variables(name, monkeypatch):
    target = find_target(name)
    monkeypatch.delenv(target.manifest.requires[0], raising=False)
    with pytest.raises(SetupError, match=target.manifest.requires[0]):
        target.adapter(1)


def keeping_connections(store, hook=lambda seen, handler: None):
    """Has the store speak HTTP/1.1. Returns a list that gets the handler, and so the connection, of each request."""
    handlers = []

    def keep_open(seen, handler):
        handlers.append(handler)
        handler.protocol_version, handler.close_connection = "HTTP/1.1", False
        return hook(seen, handler)

    store.hook = keep_open
    return handlers


@pytest.mark.skipif(not CAN_KEEP, reason="no connection is kept on this system")
def test_a_connection_is_kept_but_not_after_a_refusal(store, adapter):
    handlers = keeping_connections(store, on_text((422, b"no")))
    with adapter() as started:
        handlers.clear()
        assert [started.call(Request("roundtrip", DATA["base.minimal"])).outcome for _ in range(3)] == ["ok"] * 3
        assert len(set(handlers)) == 1 and len(handlers) >= 12
        assert started.call(Request("roundtrip", TEXT)).outcome == "refused"
        assert len(set(handlers)) == 2


@pytest.mark.parametrize("method", ["POST", "GET", "DELETE"])
@pytest.mark.parametrize("answer", [True, (400, b"bad request line", {"Connection": "close"})])
def test_a_failure_of_a_kept_connection_is_no_fault(store, adapter, method, answer, capsys):
    def fail_if_kept(seen, handler):
        if seen.method != method or handlers.count(handler) == 1:
            return None
        store.behave(seen)
        handler.close_connection = True
        return answer

    with adapter() as started:
        started._inner.is_remote, handlers = False, keeping_connections(store, fail_if_kept)
        assert [started.call(Request("roundtrip", TEXT)) for _ in range(3)] == [Answer("ok", TEXT)] * 3
    assert not store.records and not capsys.readouterr().err


def test_a_crash_on_a_kept_connection_is_still_a_crash(store, adapter):
    def hang_up(handler):
        return setattr(handler, "close_connection", True) or True

    keeping_connections(store, on_text(hang_up))
    with adapter() as started:
        assert started.call(Request("roundtrip", TEXT)).outcome == "crash"


def test_a_proxy_is_looked_up_once_and_credentials_come_from_their_own_urls(store, adapter, monkeypatch):
    looked_up = []

    def proxies(url):
        looked_up.append(url)
        return {"http": store.url.replace("//", "//proxy:secret@")}

    monkeypatch.setattr("requests.utils.get_environ_proxies", proxies)
    store.hook = lambda seen, _: store.behave(seen._replace(path=seen.path.removeprefix("http://store.invalid")))
    with adapter(url="http://user:word@store.invalid") as started:
        assert started.call(Request("roundtrip", TEXT)) == Answer("ok", TEXT)
    assert len(looked_up) == 1
    assert {(seen.headers["Authorization"], seen.headers["Proxy-Authorization"]) for seen in store.seen} == {
        ("Basic dXNlcjp3b3Jk", "Basic cHJveHk6c2VjcmV0")
    }


def test_a_failure_is_not_named_after_the_one_that_is_being_handled(store, adapter):
    store.hook = on_text(True)
    with adapter() as started:
        try:
            raise TimeoutError
        except TimeoutError:
            answer = started.call(Request("validate", TEXT))
    assert answer.outcome == "crash" and "RemoteDisconnected" in answer.message
