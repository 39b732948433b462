"""Whole runs: beside a plain pytest suite, through each transport, and at ten times the size."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.commands import OURS, RIVALS, _peak_megabytes
from benchmarks.inputs import conversation, encoded
from benchmarks.timing import Row, Work, best_seconds, command, seconds
from conformance.diagnosis.features import forget_features
from conformance.results.log import Run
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


def _run(out: Path, *arguments: object) -> Work:
    return command([OURS, "run", *arguments, "--draft", "core-04", "--out", out], (0, 1))


def beside_pytest(schema: Path, scratch: Path) -> Iterator[Row]:
    """The same shim through an import adapter, and imported by a plain pytest suite, which has no large vectors."""
    pytest = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", "-c", RIVALS / "pytest.ini"]
    os.environ.update(SCHEMA=str(schema), VECTORS=str(bundled.VECTORS / "core-04"))
    # Given no path, pytest would search the working directory and run the plain suite as well.
    (no_tests := scratch / "no-tests").mkdir()
    vectors = ["--vcon-adapter", RIVALS / "adapter.toml", "-k", "validate or roundtrip"]
    ours, plain, plug_in = best_seconds(
        _run(scratch / "run", RIVALS / "adapter.toml", *_READING),
        command([*pytest, RIVALS / "plain_suite.py"], (0, 1)),
        command([*pytest, no_tests, *vectors], (0, 1)),
        rounds=3,
    )
    yield Row("`run` through an import adapter", "pytest, jsonschema and DeepDiff", ours, plain, "s", "5")
    yield Row("The same through our pytest plug-in", "pytest, jsonschema and DeepDiff", plug_in, plain, "s", "1")


def _milliseconds_a_vector(out: Path, *arguments: object) -> tuple[float, int]:
    """Of the whole command, its start included, and the number of vectors that were sent."""
    (taken,) = best_seconds(_run(out, *arguments), rounds=1)
    sent = sum(result.outcome is not None for result in read_run(out).results)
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


def over_http(old: Path | None, scratch: Path) -> Iterator[Row]:
    """Each release with its example store, on the same vectors. `old` is the interpreter of release 0.1.0."""
    if old is None:
        return
    # Without -P, Python would take the package from the current folder.
    module, folder = ("-P", "-m", "conformance"), scratch / "stored"
    command([old, *module, "generate", "--count", _STORED, "--out", folder])()
    run = "run", "example-store", "--operation", "roundtrip", "--vectors", folder, "--vector", "generated.*", "--out"
    works = (command([python, *module, *run, scratch / f"http-{n}"]) for n, python in enumerate((sys.executable, old)))
    ours, theirs = best_seconds(*works, rounds=3)
    yield Row(f"`roundtrip` of {_STORED} vectors over HTTP", "release 0.1.0", ours, theirs, "s", "2")


def narrowing(scratch: Path) -> Iterator[Row]:
    """A user's own vCon that is refused for a word in one dialog, and for its size, which no edit can make small."""
    document = conversation(_DIALOGS)
    document["dialog"][_DIALOGS * 2 // 3]["body"] += " unwelcome"
    (own := scratch / "own").mkdir()
    size = (own / "call.vcon").write_bytes(encoded(document))
    for cause, option in (("one word", 'refuse = "unwelcome"'), ("its size", 'most_bytes = "100000"')):
        run = [OURS, "run", _flawed(scratch, "picky", f"options.{option}"), "--operation", "roundtrip"]
        run += "--vectors", own, "--vector", "own.*", "--out", scratch / "narrowed"
        work = f"Narrowing {size / 1000:.0f} KB, refused for {cause}"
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
