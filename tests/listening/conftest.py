import json
import pickle
import sys
from types import SimpleNamespace

import pytest

from conformance.cli.main import main

# Takes a list of connections. In each, bytes are sent, "read" awaits one answer, "shut" ends sending, and "hold"
# leaves the connection open.
CLIENT = """
import os, pickle, socket, sys
host, port = os.environ["VCON_LISTEN_URL"].removeprefix("http://").split(":")
answers, held = [], []
for steps in pickle.load(open("steps", "rb")):
    link = socket.create_connection((host, int(port)))
    stream = link.makefile("rb")
    for step in steps:
        if step == "read":
            status, size = int(stream.readline().split()[1]), 0
            while line := stream.readline().strip():
                size = int(line.split()[1]) if line.startswith(b"content-length") else size
            answers.append((status, stream.read(size)))
        elif step == "shut":
            link.shutdown(socket.SHUT_WR)
        elif step == "hold":
            held.append(link)
        else:
            link.sendall(step)
    if link not in held:
        stream.close(), link.close()
pickle.dump(answers, open("answers", "wb"))
print("said by the command")
sys.exit(int(sys.argv[1]))
"""
WHEN = "2025-03-04T10:00:00Z"


def vcon(number=1, **members):
    uuid = f"0195a1b2-c3d4-8e5f-832a-{number:012}"
    return {"vcon": "0.4.0", "uuid": uuid, "created_at": WHEN, "parties": [{"tel": "+12025550100"}], **members}


def text(**members):
    plain = {"type": "text", "start": WHEN, "parties": [0], "mediatype": "text/plain", "encoding": "none", "body": "Hi"}
    return {name: value for name, value in (plain | members).items() if value is not None}


def as_bytes(body):
    return body if isinstance(body, bytes) else json.dumps(body).encode()


def head(*headers, method="POST", path="/vcon"):
    return "\r\n".join((f"{method} {path} HTTP/1.1", "Host: here", *headers, "", "")).encode()


def request(body, *headers, **line):
    return head(f"Content-Length: {len(as_bytes(body))}", *headers, **line) + as_bytes(body)


def posting(*bodies, **line):
    return [step for body in bodies for step in (request(body, **line), "read")]


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Calls the command in this process."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = main(list(map(str, arguments)))
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, words=" ".join((out + err).split()))

    return call


@pytest.fixture
def listen(command, tmp_path):
    """Listens to a producer that makes these connections."""

    def run(*connections, options=(), out="out", exits=0):
        (tmp_path / "steps").write_bytes(pickle.dumps(connections))
        done = command("listen", "--out", out, *options, "--", sys.executable, "-IS", "-c", CLIENT, exits)
        done.answers = pickle.loads((tmp_path / "answers").read_bytes())
        done.statuses = [status for status, _ in done.answers]
        if (path := tmp_path / out / "summary.json").exists():
            done.summary = json.loads(path.read_bytes())["implementations"][0]
            done.gaps = {(gap["rules"] or [gap["code"]])[0]: gap for gap in done.summary["gaps"]}
            done.received = done.summary["claims"]["received"]
        return done

    return run
