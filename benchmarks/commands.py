"""Whole commands, from a cold start."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.inputs import conversation, encoded, with_media
from benchmarks.timing import Row, Work, best_seconds, command

RIVALS = Path(__file__).parent / "rivals"
_FILES = 20_000
_REAL_FILES = 2_000
_PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == 'darwin' else 1024))"
)


def _script(name: str) -> str:
    return shutil.which(name, path=Path(sys.executable).parent) or name


OURS = _script("vcon-conformance")


def _tree(folder: Path, size: int) -> list[Path]:
    files = [folder / f"{number // 1000}" / f"{number}.json" for number in range(size)]
    for number, file in enumerate(files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(encoded(conversation(2 + number % 5, seed=number)))
    return files


def _peak_megabytes(*arguments: object) -> float:
    return int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, *map(str, arguments)])) / 1e6


def validating(schema: Path, scratch: Path) -> Iterator[Row]:
    files = _tree(scratch / "tree", _FILES)
    checker = [_script("check-jsonschema"), "--schemafile", schema]
    ours, theirs = best_seconds(command([OURS, "validate", files[0]]), command([*checker, files[0]]))
    yield Row("`validate` on one file", "check-jsonschema", 1e3 * ours, 1e3 * theirs, "ms", "2")

    script = [sys.executable, RIVALS / "validate_folder.py"]
    rivals = {
        "a fastjsonschema script": (command([*script, "fastjsonschema", schema, scratch / "tree"]), "2"),
        "a jsonschema-rs script": (command([*script, "jsonschema-rs", schema, scratch / "tree"]), "1"),
    }
    whole_tree = command([OURS, "validate", scratch / "tree"])
    ours, *others = best_seconds(whole_tree, *(work for work, _ in rivals.values()), rounds=5)
    (slowest,) = best_seconds(command([*checker, *files]), rounds=1)
    yield Row(f"`validate` on {_FILES:,} files", "check-jsonschema", ours, slowest, "s", "10")
    for (name, (_, target)), theirs in zip(rivals.items(), others, strict=True):
        yield Row(f"`validate` on {_FILES:,} files", name, ours, theirs, "s", target)


def real_files(schema: Path, corpus: Path, old: Path | None, scratch: Path) -> Iterator[Row]:
    """The corpus, repeated. `old` is the interpreter of an environment that has release 0.1.0."""
    originals, folder = sorted(corpus.glob("*/*")), scratch / "real"
    for number in range(_REAL_FILES):
        repeat, index = divmod(number, len(originals))
        copy = folder / str(repeat) / originals[index].relative_to(corpus)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(originals[index], copy)
    ours, theirs = best_seconds(
        command([OURS, "validate", "--format", "summary", folder], (0, 1)),
        command([sys.executable, RIVALS / "list_errors.py", schema, folder]),
    )
    work = f"`validate --format summary` on {_REAL_FILES:,} real files"
    yield Row(work, "a jsonschema-rs script that counts all errors", ours, theirs, "s", "1")
    if old is None:
        return
    outputs = (scratch / "migrated" / str(number) for number in count())

    def migrating(python: object) -> Work:
        # Without -P, Python would take the package from the current folder.
        start = [python, "-P", "-m", "conformance", "migrate", folder, "--out"]
        return lambda: command([*start, next(outputs)], (0, 1))()

    ours, theirs = best_seconds(migrating(sys.executable), migrating(old), rounds=3)
    shutil.rmtree(scratch / "migrated")
    yield Row(f"`migrate` on {_REAL_FILES:,} real files", "release 0.1.0", ours, theirs, "s", "2")


def memory_and_growth(scratch: Path) -> Iterator[Row]:
    (scratch / "media.vcon").write_bytes(with_media(100))
    peak = _peak_megabytes(OURS, "validate", scratch / "media.vcon")
    yield Row("Peak memory, 100 MB of inline media", "4 times the file", peak, 400, "MB", "1")
    _tree(scratch / "large", 10 * _FILES)
    large, small = (_peak_megabytes(OURS, "validate", scratch / name) for name in ("large", "tree"))
    yield Row(f"Peak memory, {10 * _FILES:,} files", f"{_FILES:,} files", large, small, "MB", "about 1")
    large, small = best_seconds(*(command([OURS, "validate", scratch / name]) for name in ("large", "tree")), rounds=2)
    yield Row(f"`validate` on {10 * _FILES:,} files", f"10 times {_FILES:,}", large, 10 * small, "s", "about 1")
