"""Whatever we parse ourselves gives a result or a SetupError. FUZZED_INPUTS sets how many inputs each test tries."""

import io
import json
import os
import random
import sys
import threading
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from conformance.cli.main import main
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts
from conformance.judge.exchange import Exchange
from conformance.judge.grading import grade, is_scored
from conformance.migration.api import migrate
from conformance.transports.interface import Answer, Request
from conformance.transports.manifest import load_manifest
from conformance.transports.worker import WorkerAdapter
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.validator.api import make_validator, validate_file
from conformance.vectors.identities import anchor, arguments_of
from conformance.vectors.sets import golden_set
from tests.editors import small_drafts
from tests.mutations import damage, damage_bytes
from tests.samples import data

COUNT = int(os.environ.get("FUZZED_INPUTS", 400))
SEED = int(os.environ.get("FUZZ_SEED", 0))


@pytest.fixture
def chance():
    return random.Random(SEED)


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """The exit status of a command that is run in this process, where an exception would fail the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments):
        status = main(list(map(str, arguments)))
        capsys.readouterr()
        return status

    return run


def small_vectors():
    sets = map(golden_set, (*revision_names(), *(draft.name for draft in extension_drafts())))
    return [(each, vector) for each in sets for vector in each.vectors.values() if len(each.data[vector.id]) < 20_000]


def test_documents(chance, tmp_path):
    key = arguments_of("recipient", "decrypt")["key"].encode()
    options = {"keys": [key], "anchors": [anchor().encode()], "content": bundled.CONTENT}
    validators = [make_validator(**options), make_validator(prior=data("conversation.contact-centre"))]
    validators += (make_validator(draft=draft) for draft in revision_names())
    vectors, path, verdicts = small_vectors(), tmp_path / "input", set()
    for _ in range(COUNT):
        vector_set, vector = chance.choice(vectors)
        path.write_bytes(damaged := damage(chance, vector_set.data[vector.id]))
        for validator in (validators[0], chance.choice(validators)):
            for report in validate_file(validator, str(path)):
                verdicts.add(msgspec.json.decode(msgspec.json.encode(report))["valid"])
        with suppress(SetupError):
            migrate(damaged, chance.choice(("core-04", "core-05")))
    assert verdicts >= {True, False}


def test_what_implementations_hand_back(chance):
    vectors, statuses = small_vectors(), set()
    by_operation = {}
    for vector_set, vector in vectors:
        for operation in vector.operations:
            if is_scored(operation, vector) and operation != "validate":
                by_operation.setdefault(operation, []).append((vector_set, vector))
    for _ in range(COUNT):
        operation = chance.choice(sorted(by_operation))
        vector_set, vector = chance.choice(by_operation[operation])
        other_set, other = chance.choice(vectors) if chance.random() < 0.4 else (vector_set, vector)
        returned = other_set.data[other.id]
        answer = Answer("ok", damage(chance, returned) if chance.random() < 0.8 else returned)
        result = grade(Exchange(vector_set, operation, vector, {vector.id: answer, vector.twin: answer}))
        statuses.add(msgspec.json.decode(msgspec.json.encode(result))["status"])
    assert statuses >= {"passed", "failed"}


@pytest.mark.parametrize("operation", ["build", "roundtrip", "append", "amend", "migrate"])
def test_faulty_extension_data_in_a_core_task_is_placed_in_a_section_of_core(operation):
    core, extension = golden_set("core-04"), golden_set("agent-session-00")
    vector = next(each for each in core.vectors.values() if is_scored(operation, each) and each.expect == "accept")
    for other in extension.vectors.values():
        answer = Answer("ok", extension.data[other.id])
        for fault in grade(Exchange(core, operation, vector, {vector.id: answer, vector.twin: answer})).faults:
            assert fault.rule in (None, *core.draft.rules) or fault.section == core.draft.extending_section


def test_manifests(chance, tmp_path):
    manifests, path = (
        [path.read_bytes() for path in sorted(bundled.ADAPTERS.rglob("adapter.toml"))],
        tmp_path / "a.toml",
    )
    loaded = 0
    for _ in range(COUNT):
        path.write_bytes(damage_bytes(chance, chance.choice(manifests)))
        with suppress(SetupError):
            loaded += bool(load_manifest(path))
    assert 0 < loaded < COUNT


def test_protocol_messages(chance, monkeypatch):
    class Child:
        """A worker in memory that answers each line, often with a damaged one, and then falls silent."""

        def __init__(self, *_):
            self.stdin = self.stdout = self
            self.ended, self.stderr_tail = threading.Event(), b""
            self.kill, self.wait = self.ended.set, lambda seconds: seconds is None and self.ended.wait()
            self.close_pipes = self.last_words = str

        def send(self, line, *_, timeout):
            call = json.loads(line)
            ready = {"protocol": 1, "operations": ["roundtrip"], "version": "1"}
            good = json.dumps(
                {"id": call["id"], "outcome": "ok", "document": "e30="} if "id" in call else ready
            ).encode()
            self.readline = io.BytesIO(damage(chance, good) if chance.random() < 0.7 else good).readline

    monkeypatch.setattr("conformance.transports.worker.Child", Child)
    monkeypatch.setattr("conformance.transports.worker.Pipes", lambda child, _: child)
    manifest = load_manifest(bundled.ADAPTERS / "reference/adapter.toml")
    adapter, outcomes = WorkerAdapter("process", manifest, ["none"], Path(), 10), set()
    for _ in range(COUNT):
        try:
            outcomes.add(adapter.call(Request("roundtrip", b"{}")).outcome)
        except SetupError:
            adapter.close()
    assert outcomes >= {"ok", "crash"}


FAULTY = """
    import json

    def roundtrip(document):
        vcon = json.loads(document)
        if "tel" not in vcon["parties"][0]:
            raise ValueError("no")
        return json.dumps(vcon | {"subject": "other"}).encode()

    def validate(document):
        pass
"""


def test_logs(chance, command, shim, tmp_path):
    assert command("run", shim(FAULTY), "--rule", "party.did.syntax", "--vector", "party.did.*", "--out", "good") == 1
    lines, statuses = (tmp_path / "good/results.jsonl").read_bytes().splitlines(), set()
    for number in range(COUNT // 4):
        at = chance.choice((0, 1, chance.randrange(len(lines)), chance.randrange(len(lines))))
        (tmp_path / "log.jsonl").write_bytes(
            b"\n".join([*lines[:at], damage(chance, lines[at]), *lines[at + 1 :]]) + b"\n"
        )
        formats = [("report", "log.jsonl", "--format", name) for name in ("markdown", "junit", "html", "statement")]
        others = [
            ("compare", "good", "log.jsonl"),
            ("spec", "report", "log.jsonl"),
            ("merge", "log.jsonl", "--out", number),
        ]
        statuses.add(command(*chance.choice(formats + others)))
    assert statuses >= {0, 2}


def test_draft_text(chance, command, tmp_path):
    statuses = set()
    for _ in range(COUNT // 4):
        name, text = chance.choice(sorted(small_drafts.FORMATS.items()))
        (tmp_path / name).write_bytes(damage_bytes(chance, text.encode()))
        statuses.add(command("spec", chance.choice(("check", "coverage")), name, "--draft", "core-04"))
    assert statuses >= {1, 2}


posix = pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")


def limited(name, size):
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (size, size))


@posix
@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda gzip: gzip(b"0" * 2**24) * 200, "256 MiB"),
        (lambda gzip: gzip(b"{\n") + gzip(b" " * 2**24 + b"\n") * 200, "256 MiB"),
        (lambda gzip: gzip(b"{}\n{}\n") + gzip(b"\n" * 2**24) * 200, "blank lines"),
        (lambda _: b"[" * 10**7, "200 levels"),
        (lambda _: b'{"a":' * 10**6, "200 levels"),
    ],
)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory(cli, write, make, limit):
    import gzip

    write("large.vcon", make(gzip.compress))
    done = cli("validate", "large.vcon", preexec_fn=limited("RLIMIT_DATA", 2**30))
    assert done.returncode == 2
    assert limit in done.stderr


@posix
def test_a_full_disk_leaves_the_earlier_run_whole_and_this_one_partial(cli, shim, tmp_path):
    manifest = shim(FAULTY)
    cli("run", manifest, "--section", "4.2.6", "--out", "out")
    earlier = (tmp_path / "out/results.jsonl").read_bytes()
    done = cli("run", manifest, "--out", "out", preexec_fn=limited("RLIMIT_FSIZE", 100_000))
    assert (done.returncode, done.stdout) == (2, "")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["earlier", "results.jsonl.partial"]
    assert [path.read_bytes() for path in tmp_path.glob("out/earlier/*/results.jsonl")] == [earlier]
    assert "cut short" in cli("report", "out").stderr
    assert cli("run", manifest, "--out", "out", "--resume").returncode == 1
