"""`validate` with a prior version, a folder of content or the network."""

import gzip
import json
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote

import pytest

import conformance
from conformance.documents.hashes import content_hash
from conformance.runner.content_server import serve_content
from conformance.util import bundled, limits
from conformance.validator import fetching
from tests.samples import data, document

CONTENT = b"the content"
PACKED = gzip.compress(CONTENT, mtime=0)
REQUESTED, AUTHORIZATIONS = [], []


def external(url, **members):
    vcon = document("base.external")
    vcon["dialog"][0] |= {"url": url, "content_hash": content_hash(CONTENT), **members}
    return vcon


def test_prior_checks_the_pair(cli, write):
    write("new.vcon", data("base.amended"))
    write("source.vcon", json.dumps(document("base.text", uuid=document("base.amended")["amended"]["uuid"])))
    write("other.vcon", json.dumps(document("base.text", uuid="0195a1b0-9999-8222-832a-bc92ac6830cd")))
    assert cli("validate", "new.vcon", "--prior", "source.vcon").returncode == 0
    assert "amended.uuid.prior" in cli("validate", "new.vcon", "--prior", "other.vcon").stdout
    write("broken.vcon", "{")
    assert "the prior version cannot be read" in cli("validate", "new.vcon", "--prior", "broken.vcon").stderr


def test_content_comes_from_the_folder_and_never_from_outside_it(write, tmp_path):
    write("media/call 1.wav", CONTENT)
    write("outside.wav", CONTENT)

    def verdict(url, **members):
        return conformance.validate(external(url, **members), content=tmp_path / "media").valid

    assert verdict("https://media.invalid/a/call%201.wav?x=1") is True
    assert verdict("https://media.invalid/17", filename="call 1.wav") is True
    assert verdict("https://media.invalid/call%201.wav", content_hash=content_hash(b"other")) is False
    assert verdict("https://media.invalid/%2e%2e/outside.wav", filename="../outside.wav") is None


class Routes(BaseHTTPRequestHandler):
    def do_GET(self):
        self.path = self.path.partition("?")[0]
        REQUESTED.append(self.path)
        AUTHORIZATIONS.append(self.headers["Authorization"])
        if self.path.startswith(("/busy", "/coded")):
            self.answer_unusually(*self.path.split("/")[1:])
            return
        targets = {"/moved": "/right", "/loop": "/loop", "/plain": f"http://{self.headers['Host']}/right"}
        self.send_response(302 if self.path in targets else 404 if self.path == "/absent" else 200)
        if self.path in targets:
            self.send_header("Location", targets[self.path])
        if self.path != "/untyped":
            self.send_header("Content-Type", "audio/x-wav")
        self.end_headers()
        for _ in range(40 if self.path == "/drip" else 0):
            self.wfile.write(b".")
            time.sleep(0.1)
        self.wfile.write({"/altered": b"other", "/large": b"." * 5000}.get(self.path, CONTENT))

    def answer_unusually(self, kind, value, count=0):
        is_busy = REQUESTED.count(self.path) <= int(count)
        self.send_response(429 if is_busy else 200)
        if value != "none":
            self.send_header("Retry-After" if kind == "busy" else "Content-Encoding", unquote(value))
        self.end_headers()
        self.wfile.write(PACKED if kind == "coded" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def origin():
    with serve_content(Routes) as served:
        yield served.decode()


@pytest.mark.parametrize(
    ("path", "valid", "message"),
    [
        ("right", True, None),
        ("moved", True, None),
        ("altered", False, "not the hash of the content"),
        ("untyped", False, "sends no Content-Type"),
        ("absent", None, "answered 404"),
        ("plain", None, "not HTTPS"),
        ("loop", None, "limit of 5"),
        ("large", None, "larger than the limit"),
        ("drip", None, "longer than the limit"),
    ],
)
def test_fetching(origin, monkeypatch, path, valid, message):
    monkeypatch.setattr(limits, "FETCH_BYTES", 1000)
    monkeypatch.setattr(limits, "FETCH_SECONDS", 1 if path == "drip" else 30)
    vcon = external(origin + path)
    del vcon["dialog"][0]["mediatype"]
    report = conformance.validate(vcon, fetch=True, ca_file=bundled.PKI / "root.pem")
    assert report.valid is valid
    assert [message in finding.message for finding in report.findings] == ([True] if message else [])


@pytest.mark.parametrize(
    ("path", "valid", "pauses"),
    [
        ("7/2", True, [7, 7]),
        ("none/3", True, [0.5, 1, 2]),
        ("Sun,%2006%20Nov%201994%2008:49:37%20GMT/1", True, [0.5]),
        ("soon/9", None, [0.5, 1, 2, 4]),
        ("3600/1", None, []),
    ],
)
def test_a_429_is_repeated_within_bounds(origin, monkeypatch, path, valid, pauses):
    slept = []
    monkeypatch.setattr(fetching, "sleep", slept.append)
    report = conformance.validate(external(f"{origin}busy/{path}"), fetch=True, ca_file=bundled.PKI / "root.pem")
    assert (report.valid, slept) == (valid, pauses)
    assert all("429" in finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("coding", "hashed", "valid"),
    [("gzip", CONTENT, True), ("gzip", PACKED, True), ("gzip", b"x", False), ("br", PACKED, True), ("br", b"x", None)],
)
def test_a_hash_can_be_of_the_bytes_with_or_without_their_content_coding(origin, coding, hashed, valid):
    vcon = external(f"{origin}coded/{coding}", content_hash=content_hash(hashed))
    assert conformance.validate(vcon, fetch=True, ca_file=bundled.PKI / "root.pem").valid is valid


def test_the_hash_of_a_prior_version_is_checked_too(origin, cli, write):
    for path in ("right", "altered"):
        vcon = document("base.amended")
        vcon["amended"] |= {"url": origin + path, "content_hash": content_hash(CONTENT)}
        write(f"{path}.vcon", json.dumps(vcon))
    done = cli("validate", ".", "--fetch", "--ca-file", bundled.PKI / "root.pem")
    assert ("1 valid, 1 invalid" in done.stdout, "/amended/content_hash" in done.stdout) == (True, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--fetch", "--ca-file", "a.vcon"), "not an X.509 certificate"),
        (("--ca-file", "a.vcon"), "no effect without --fetch"),
    ],
)
def test_options_that_would_check_nothing_are_refused(origin, cli, write, options, cause):
    done = cli("validate", write("a.vcon", json.dumps(external(origin + "altered"))), *options)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_digest_of_the_oldest_syntax_is_checked(cli, write):
    vector = bundled.VECTORS / "0.0.1/valid/content.served.dialog.vcon"
    name = json.loads(vector.read_bytes())["dialog"][0]["url"].rpartition("/")[2]
    other, empty = write(f"other/{name}", CONTENT).parent, write("empty/none", b"").parent
    runs = [cli("validate", vector, "--draft", "0.0.1", "--content", each) for each in (bundled.CONTENT, other, empty)]
    assert [done.returncode for done in runs] == [0, 1, 2]


def test_no_credentials_are_sent_or_repeated(origin, monkeypatch, write):
    monkeypatch.setenv("NETRC", str(write("netrc", "default login me password hidden")))
    for path in ("moved", "absent"):
        vcon = external(origin.replace("//", "//me:hidden@") + path + "?signature=hidden")
        report = conformance.validate(vcon, fetch=True, ca_file=bundled.PKI / "root.pem")
        assert (report.valid, "hidden" in repr(report)) == (path == "moved" or None, False)
    assert set(AUTHORIZATIONS) == {None}


def test_an_untrusted_server_is_not_read(origin):
    report = conformance.validate(external(origin + "right"), fetch=True)
    assert report.valid is None
    assert "certificate is not trusted" in report.findings[0].message


def test_nothing_is_fetched_unless_asked(origin):
    assert conformance.validate(external(origin + "unasked")).valid
    assert "/unasked" not in REQUESTED
