"""A run on several cores gives the log of a run on one, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import textwrap
from dataclasses import replace
from multiprocessing import get_context

import pytest

from conformance.results.reading import read_partial_run
from conformance.runner import run
from conformance.runner.plan import Plan
from conformance.transports.discovery import find_target
from conformance.transports.interface import timed_out
from conformance.transports.worker import WorkerAdapter
from conformance.util.errors import SetupError
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set, with_large_vectors
from tests.samples import encoded
from tests.transports.every_transport import connect
from tests.transports.processes import eventually, marked_environment, needs_proc, survivors

# Each copy notes which process has started it.
LIBRARY = """
import json, os, pathlib, time
pathlib.Path(f"started-by-{os.getppid()}").touch()
IS_IN_WORKER = os.getppid() != SUITE

def load(document):
    vcon = json.loads(document)
    if not isinstance(vcon, dict) or b'"mailto"' in document:
        raise ValueError("no")
    return vcon

def validate(document):
    load(document)

def roundtrip(document):
    return json.dumps({name: value for name, value in load(document).items() if name != "subject"})
"""
SOME = Selection(vectors=("base.text", "vcon.subject.p*", "party.mailto.*", "party.name.p*", "read.*uuid*"))


def some_vectors(draft):
    """After a refusal, a run sends all valid vectors as controls. With these few, that is quick."""
    whole, starts = golden_set(draft), ("base.", "vcon.subject.", "party.mailto.", "party.name.", "read.")
    return replace(whole, vectors={name: each for name, each in whole.vectors.items() if name.startswith(starts)})


@pytest.fixture
def library(write):
    def make(more="", name="mine", claims='drafts = ["core-04"]'):
        write(f"{name}/shim.py", f"SUITE = {os.getpid()}{LIBRARY}{textwrap.dedent(more)}")
        return write(f"{name}/adapter.toml", f'name = "{name}"\n{claims}\nimport.file = "shim.py"')

    return make


@pytest.fixture
def log_of(monkeypatch, tmp_path):
    """The lines of a run's log between the header and the footer, which have its times. No run is too small here."""
    monkeypatch.setattr(run, "_RESULTS_IN_A_START", 1)
    monkeypatch.setattr("conformance.runner.plan.with_large_vectors", some_vectors)

    def lines(jobs, *manifests, **options):
        selection = Selection(vectors=SOME.vectors + ("own.*",) * bool(options))
        plan = Plan([find_target(str(each)) for each in manifests], selection=selection, **options)
        folder, _ = run.execute(plan, tmp_path / f"on-{jobs}", jobs=jobs)
        return (folder / "results.jsonl").read_bytes().splitlines()[1:-1]

    return lines


def starters(manifest):
    return {int(path.name.rpartition("-")[2]) for path in manifest.parent.glob("started-by-*")}


def test_several_adapters_give_the_log_of_one_core(library, log_of, write):
    own = write("calls/a.vcon", encoded(subject="My private matter")).parent
    first, last = library(name="first"), library(name="last", claims='drafts = ["core-04", "core-02"]')
    alone = library(name="alone", claims='drafts = ["core-04"]\nconcurrency = 1')
    spread = log_of(2, first, alone, last, vector_folders=[own])

    assert starters(alone) == {os.getpid()}
    assert len((starters(first) | starters(last)) - {os.getpid()}) == 2 and os.getpid() not in starters(last)
    assert spread == log_of(1, first, alone, last, vector_folders=[own])
    assert b'"own.calls/a.vcon"' in b"".join(spread) and b"private" not in b"".join(spread)


@pytest.mark.parametrize("lacking", ["", "del roundtrip"])
def test_one_adapter_is_split_and_still_looks_behind_its_refusals(library, log_of, lacking):
    reading = f"def read(document, question):\n    load(document)\n    return 'null'\n{lacking}"
    manifest = library(reading, claims='drafts = ["core-04", "0.0.2"]')
    spread = log_of(3, manifest)
    assert len(starters(manifest)) == 3 and os.getpid() not in starters(manifest)
    assert spread == log_of(1, manifest)


def test_workers_that_are_spawned_as_on_macos_and_windows(library, log_of, monkeypatch, write):
    monkeypatch.setattr("conformance.runner.spreading.Process", get_context("spawn").Process)
    monkeypatch.setattr("conformance.runner.plan.with_large_vectors", with_large_vectors)
    manifest, folders = library("load = json.loads"), [write("calls/a.vcon", encoded()).parent]
    spread = log_of(2, manifest, vector_folders=folders)
    assert os.getpid() not in starters(manifest)
    assert spread == log_of(1, manifest, vector_folders=folders)


def test_a_small_run_starts_no_worker(library, tmp_path):
    run.execute(Plan([find_target(str(manifest := library()))], selection=SOME), tmp_path / "out", jobs=8)
    assert starters(manifest) == {os.getpid()}


HARMS = {
    "a port that is taken": "assert not IS_IN_WORKER",
    "a lock that is held": "load = None if IS_IN_WORKER else load",
    "a worker that is killed": "if IS_IN_WORKER: os.kill(os.getppid(), 9)",
    "a file that is shared": """
        def roundtrip(document, seen=set(), sound=roundtrip):
            is_harmed = IS_IN_WORKER and b'"subject"' in document and document not in seen
            seen.add(document)
            return b"{}" if is_harmed else sound(document)
    """,
}


@pytest.mark.parametrize("harm", HARMS)
def test_harm_from_another_copy_is_no_gap(library, log_of, harm, capsys):
    manifests = library(HARMS[harm]), library(name="unharmed")
    assert log_of(3, *manifests) == log_of(1, *manifests) and len(starters(manifests[0])) > 1
    assert ("put `concurrency = 1`" in capsys.readouterr().err) == (harm == "a file that is shared")


def test_a_time_out_beside_other_workers_is_no_gap(library, log_of, monkeypatch):
    suite, real = os.getpid(), WorkerAdapter.call

    def call(adapter, request):
        is_slow = os.getpid() != suite and request.operation == "roundtrip" and b'"mailto"' in request.document
        return timed_out(10) if is_slow else real(adapter, request)

    monkeypatch.setattr(WorkerAdapter, "call", call)
    assert log_of(2, library()) == log_of(1, library())


def test_an_outage_under_the_workers_is_no_gap_of_the_next_copy(library, log_of):
    dying = """
        def load(document, sound=load):
            if b'"mailto"' in document:
                pathlib.Path("gone").touch()
            if os.path.exists("gone"):
                raise ValueError("the backend is gone")
            return sound(document)
    """
    with pytest.raises(SetupError, match="the backend is gone"):
        log_of(2, library(dying))


@pytest.mark.parametrize(
    ("table", "is_alone", "copies"),
    [
        ('process.command = ["a"]', False, 8),
        ('process.command = ["a"]\nconcurrency = 1', True, 1),
        ('cli.validate.command = ["a"]', True, 1),
        ('mcp.command = ["a"]\nmcp.operations.validate = {tool = "a", arguments.a = "{text}"}', True, 1),
        ('http.url = "http://127.0.0.1:1"', True, 1),
        ('http.server.command = ["a", "{port}"]', False, 1),
        ('http.server.command = ["a"]\nhttp.url = "http://127.0.0.1:1"', True, 1),
        ('http.server.command = ["a", "{port}", "${DATABASE}"]', True, 1),
    ],
)
def test_what_may_run_side_by_side(write, table, is_alone, copies):
    route = '\nhttp.operations.validate.path = "/"' * table.startswith("http")
    manifest = find_target(str(write("a.toml", f'name = "a"\ndrafts = ["core-04"]\n{table}{route}'))).manifest
    assert (manifest.runs_alone, manifest.most_copies) == (is_alone, copies)


def test_a_command_can_ask_for_one_call_at_a_time(write):
    assert find_target(str(connect(write, "cli", "", "concurrency = 1"))).adapter(1).concurrency == 1


STALLING = """
    import os, time
    calls = []

    def validate(document):
        calls.append(1)
        if len(calls) == 200:
            if not os.fork():
                os.setsid()
                open(f"../stalled-{os.getpid()}", "w").close()
            time.sleep(600)

    def roundtrip(document):
        return validate(document) or document
"""


@needs_proc
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_the_suite(shim, tmp_path, ending):
    arguments = "run", shim(STALLING), "--jobs", "2", "--timeout", "600", "--out", "out"
    with subprocess.Popen(
        [sys.executable, "-m", "conformance", *arguments],
        cwd=tmp_path,
        env=marked_environment(tmp_path),
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as suite:
        have_stalled = eventually(lambda: len(list(tmp_path.glob("stalled-*"))) == 2)
        # Ctrl-C reaches the whole group.
        (os.killpg if ending == "SIGINT" else os.kill)(suite.pid, getattr(signal, ending))
        _, said = suite.communicate(timeout=60)

    assert have_stalled and b"Traceback" not in said and eventually(lambda: not survivors(tmp_path))
    assert suite.returncode == (130 if ending == "SIGINT" else -9)
    partial = read_partial_run(tmp_path / "out/results.jsonl.partial")
    assert len({each.key for each in partial.results}) == len(partial.results) and all(
        map(partial.input_of, partial.results)
    )
