"""Whole runs: beside a plain pytest suite, through each transport, and at ten times the size."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.commands import OURS, RIVALS, _peak_megabytes
from benchmarks.inputs import conversation, encoded
from benchmarks.timing import Row, Work, best_seconds, command, seconds
from conformance.diagnosis.features import forget_features
from conformance.operations import OPERATIONS
from conformance.results.log import Result, Run
from conformance.results.reading import read_run
from conformance.results.summary import summarise
from conformance.util import bundled

_TEMPLATES = bundled.ADAPTERS / "templates"
_FLAWED = Path(__file__).parent / "flawed" / "shim.py"
_READING = ("--operation", "validate", "--operation", "roundtrip")
# About as many as a draft has golden ones.
_VECTORS = 1500
_IMPLEMENTATIONS = 3
# As many as 0.1.0 has golden ones for roundtrip.
_STORED = 700
# They come to about 267 KB.
_DIALOGS = 1500
# Without -P, Python would take the package from the current folder.
_MODULE = ("-P", "-m", "conformance")
# Release 0.1.0 has these adapters too, and lacks these operations.
_EIGHT = (
    *("reference", "vcon-lib", "vcon-lib-0.9.6", "vcon-lib-0.3.10"),
    *("pydantic-vcon", "python-vcon", "example-store", "example-store-faulty"),
)
_NEWER_OPERATIONS = ("read", "append")
_STORE = """name = "store"
drafts = ["core-04"]
[http]
store.path = "/vcons"
fetch.path = "/vcons/{uuid}"
delete.path = "/vcons/{uuid}"
"""


def _run(out: Path, *arguments: object) -> Work:
    return command([OURS, "run", *arguments, "--draft", "core-04", "--out", out], (0, 1))


def beside_pytest(schema: Path, scratch: Path) -> Iterator[Row]:
    """The same shim through an import adapter, and imported by a plain pytest suite.

    That suite is timed on just the vectors that we send, and also on its own choice, which has no large ones.
    """
    pytest = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", "-c", RIVALS / "pytest.ini"]
    # The export has the large vectors as files, so the plain suite need not make them.
    command([OURS, "vectors", "export", scratch / "export", "--draft", "core-04"])()
    os.environ.update(SCHEMA=str(schema), VECTORS=str(scratch / "export" / "core-04"))
    (run := _run(scratch / "run", RIVALS / "adapter.toml", *_READING))()
    (sent := scratch / "sent.json").write_text(json.dumps([each.test[1:] for each in _answered(scratch / "run")]))
    # Given no path, pytest would search the working directory and run the plain suite as well.
    (no_tests := scratch / "no-tests").mkdir()
    vectors = ["--vcon-adapter", RIVALS / "adapter.toml", "-k", "validate or roundtrip"]
    ours, same, smaller, plug_in = best_seconds(
        run,
        command(["env", f"SENT={sent}", *pytest, RIVALS / "plain_suite.py"], (0, 1)),
        command([*pytest, RIVALS / "plain_suite.py"], (0, 1)),
        command([*pytest, no_tests, *vectors], (0, 1)),
        rounds=3,
    )
    rival = "pytest, jsonschema and DeepDiff"
    for work, taken, target in (("`run` through an import adapter", ours, "5"), ("Our pytest plug-in", plug_in, "1")):
        yield Row(work, f"{rival}, on the same vectors", taken, same, "s", target)
        yield Row(work, f"{rival}, without the large vectors", taken, smaller, "s")


def _answered(out: Path) -> list[Result]:
    return [result for result in read_run(out).results if result.outcome]


def _milliseconds_a_vector(out: Path, *arguments: object) -> tuple[float, int]:
    """Of the whole command, its start included, and the number of vectors that were sent."""
    (taken,) = best_seconds(_run(out, *arguments), rounds=1)
    sent = len(_answered(out))
    return 1e3 * taken / sent, sent


def for_each_vector(scratch: Path) -> Iterator[Row]:
    for adapter in ("reference", "vcon-lib"):
        ours, _ = _milliseconds_a_vector(scratch / "run", adapter)
        yield Row(f"`run {adapter}`, all operations, for each vector", "the budget", ours, 2, "ms", "1")
    imported, _ = _milliseconds_a_vector(scratch / "run", _TEMPLATES / "python", *_READING)
    transports: dict[str, list[object]] = {
        "process (the Node template)": [_TEMPLATES / "node"],
        "HTTP (the example store, section 4.2)": ["example-store", "--section", "4.2"],
        "CLI (the template, section 4.2)": [_TEMPLATES / "cli", "--section", "4.2"],
    }
    for name, arguments in transports.items():
        if arguments == [_TEMPLATES / "node"] and not shutil.which("node"):
            print(f"Left out, since node is not on PATH: {name}", file=sys.stderr)
            continue
        ours, sent = _milliseconds_a_vector(scratch / "run", *arguments, *_READING)
        yield Row(f"Each of {sent:,} vectors through {name}", "import (the Python template)", ours, imported, "ms")


def _beside_release(old: Path, scratch: Path, *arguments: object, rounds: int) -> list[tuple[float, int]]:
    """For this code and then for release 0.1.0, the seconds of one `run` and the number of vectors that it sent."""
    outs = {sys.executable: scratch / "ours", str(old): scratch / "old"}
    works = (command([python, *_MODULE, "run", *arguments, "--out", out], (0, 1)) for python, out in outs.items())
    counts = (len(_answered(out)) for out in outs.values())
    return list(zip(best_seconds(*works, rounds=rounds), counts, strict=True))


def _generated_by(old: Path, folder: Path) -> list[object]:
    """The options that select vectors which both releases can read."""
    command([old, *_MODULE, "generate", "--count", _STORED, "--out", folder])()
    return ["--vectors", folder, "--vector", "generated.*"]


def on_all_cores(old: Path | None, scratch: Path) -> Iterator[Row]:
    """Each release with its own adapters and vectors, and then with the same ones."""
    if old is None:
        return
    operations = [f"--operation={name}" for name in OPERATIONS if name not in _NEWER_OPERATIONS]
    for work, adapters in (("`run` with eight adapters", _EIGHT), ("`run reference` on all its drafts", _EIGHT[:1])):
        (ours, sent), (theirs, fewer) = _beside_release(old, scratch, *adapters, *operations, rounds=1)
        yield Row(f"{work}, {sent:,} vectors", f"release 0.1.0, {fewer:,} vectors", ours, theirs, "s", "1.5")
    alike = [_flawed(scratch, f"alike-{number}") for number in range(len(_EIGHT))]
    selection = *_READING, *_generated_by(old, scratch / "alike")
    (ours, _), (theirs, _) = _beside_release(old, scratch, *alike, *selection, rounds=3)
    yield Row(
        f"`run` with eight small adapters, on the same {_STORED} vectors", "release 0.1.0", ours, theirs, "s", "1.5"
    )


def over_http(old: Path | None, scratch: Path) -> Iterator[Row]:
    """Both releases with the same server and vectors. Today's example store keeps connections, and 0.1.0's does not."""
    if old is None:
        return
    selection = "--operation", "roundtrip", *_generated_by(old, scratch / "stored")
    stores = ("keeps", sys.executable, "conformance.util.bundled"), ("closes", str(old), "conformance.bundled")
    for habit, python, module in stores:
        asking = f"from {module} import ADAPTERS; print(ADAPTERS / 'example-store/store.py', end='')"
        store = subprocess.check_output([python, "-P", "-c", asking], text=True)
        server = json.dumps([python, store, "{port}", "{scratch}/vcons.sqlite"])
        (manifest := scratch / "store.toml").write_text(f"{_STORE}server.command = {server}")
        (ours, _), (theirs, _) = _beside_release(old, scratch, manifest, *selection, rounds=3)
        work = f"`roundtrip` of {_STORED} vectors over HTTP, with a server that {habit} connections"
        yield Row(work, "release 0.1.0", ours, theirs, "s", "2")


def narrowing(scratch: Path) -> Iterator[Row]:
    """A user's own vCon that is refused for a word in one dialog, and for its size, which no edit can make small."""
    document = conversation(_DIALOGS)
    document["dialog"][_DIALOGS * 2 // 3]["body"] += " unwelcome"
    (own := scratch / "own").mkdir()
    size = (own / "call.vcon").write_bytes(encoded(document))
    for cause, option in (("one word", 'refuse = "unwelcome"'), ("its size", 'most_bytes = "100000"')):
        run = [OURS, "run", _flawed(scratch, "picky", f"options.{option}"), "--operation", "roundtrip"]
        run += "--vectors", own, "--vector", "own.*", "--out", scratch / "narrowed"
        work = f"Shrinking {size / 1000:.0f} KB, refused for {cause}"
        yield Row(work, "the budget", best_seconds(command(run, (1,)), rounds=2)[0], 5, "s", "1")
        yield Row(f"{work}: peak memory", "the budget", _peak_megabytes(*run), 150, "MB", "1")


def _flawed(scratch: Path, name: str, options: str = "") -> Path:
    path = scratch / f"{name}.toml"
    path.write_text(f'name = "{name}"\ndrafts = ["core-04"]\nimport.file = {json.dumps(str(_FLAWED))}\n{options}')
    return path


def growth(scratch: Path) -> Iterator[Row]:
    """Ten times the input beside ten times the time of the smaller one, so 1 is linear."""
    flawed = partial(_flawed, scratch)

    def generated(count: int) -> list[object]:
        # An invalid document comes with its valid twin.
        folder = scratch / f"generated-{count}"
        command([OURS, "generate", "--invalid", "--count", count // 2, "--out", folder])()
        return [flawed("losing"), "--vectors", folder, "--vector", "generated.*"]

    refusing = [flawed(f"refusing-{n}", 'options.refuse = "party_history"') for n in range(10 * _IMPLEMENTATIONS)]
    yield from _growth("vectors", _VECTORS, scratch, generated(10 * _VECTORS), generated(_VECTORS))
    yield from _growth("implementations", _IMPLEMENTATIONS, scratch, [*refusing], [*refusing[:_IMPLEMENTATIONS]])


def _summarise_afresh(run: Run) -> None:
    forget_features()
    summarise(run)


def _growth(what: str, usual: int, scratch: Path, large: list[object], small: list[object]) -> Iterator[Row]:
    def row(work: str, *works: Work, rounds: int = 1) -> Row:
        more, fewer = (min(seconds(each) for _ in range(rounds)) for each in works)
        return Row(f"{work}, {10 * usual:,} {what}", f"10 times {usual:,}", more, 10 * fewer, "s", "about 1")

    outs = scratch / f"many-{what}", scratch / f"few-{what}"
    yield row("`run`", _run(outs[0], *large, *_READING), _run(outs[1], *small, *_READING))
    # Both logs have the same documents, so a side that found their features cached would seem several times as fast.
    yield row("Summary", *(partial(_summarise_afresh, read_run(out)) for out in outs), rounds=3)
    yield row(
        "HTML report", *(command([OURS, "report", out, "--format", "html", "--output", f"{out}.html"]) for out in outs)
    )
