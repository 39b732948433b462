"""The Python calls: validating and comparing."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import fastjsonschema
import jsonschema_rs
import orjson
from deepdiff.diff import DeepDiff

import conformance
from benchmarks.inputs import conversation, encoded, with_media
from benchmarks.timing import Row, best_seconds
from conformance.documents.diff import diff
from conformance.extensions.discovery import get_draft


def validating(schema: Path, corpus: Path) -> Iterator[Row]:
    compiled, native = (
        fastjsonschema.compile(json.loads(schema.read_bytes())),
        jsonschema_rs.validator_for(json.loads(schema.read_bytes())),
    )

    def with_fastjsonschema(data: bytes) -> None:
        with suppress(fastjsonschema.JsonSchemaException):
            compiled(json.loads(data))

    def with_jsonschema_rs(data: bytes) -> None:
        native.is_valid(orjson.loads(data))

    def each(check: Callable[[bytes], object], documents: list[bytes]) -> None:
        for data in documents:
            check(data)

    for name, documents in (
        ("1 KB", [encoded(conversation(3))]),
        ("200 dialogs", [encoded(conversation(200))]),
        ("the corpus", [path.read_bytes() for path in sorted(corpus.glob("*/*"))]),
    ):
        checks: tuple[Callable[[bytes], object], ...] = (conformance.validate, with_fastjsonschema, with_jsonschema_rs)
        ours, python, rust = (
            1e6 * time for time in best_seconds(*(partial(each, check, documents) for check in checks))
        )
        yield Row(f"Validate {name}", "json.loads and fastjsonschema", ours, python, "µs", "2")
        yield Row(f"Validate {name}", "orjson and jsonschema-rs", ours, rust, "µs")

    # Only faulty documents get advice, so the last input alone is timed without it.
    checks = (partial(conformance.validate, advice=False), with_fastjsonschema)
    ours, python = (1e6 * time for time in best_seconds(*(partial(each, check, documents) for check in checks)))
    yield Row(f"Validate {name}, without advice", "json.loads and fastjsonschema", ours, python, "µs")


def comparing() -> Iterator[Row]:
    for name, dialogs in (("1 KB", 3), ("200 dialogs", 200)):
        sent, same, changed = (json.loads(encoded(conversation(dialogs))) for _ in range(3))
        changed["dialog"][-1]["body"] += "!"
        for state, returned in (("equal", same), ("one change", changed)):
            ours, theirs = best_seconds(partial(diff, get_draft(), sent, returned), partial(DeepDiff, sent, returned))
            yield Row(f"Diff {name}, {state}", "DeepDiff", 1e6 * ours, 1e6 * theirs, "µs", "20")


def large_media() -> Iterator[Row]:
    data = with_media(100)
    ours, theirs = best_seconds(partial(conformance.validate, data), partial(json.loads, data), rounds=3)
    yield Row("Validate 100 MB of inline media", "json.loads", 1e3 * ours, 1e3 * theirs, "ms", "0.5")


def growth() -> Iterator[Row]:
    """Ten times the input beside ten times the time of the smaller one, so 1 is linear."""

    def faulty(dialogs: int) -> bytes:
        document = conversation(dialogs)
        for dialog in document["dialog"]:
            dialog |= {"start": "today", "mimetype": "text/plain", "parties": [7]}
        return encoded(document)

    for name, make in (("dialogs", lambda count: encoded(conversation(count))), ("faulty dialogs", faulty)):
        large, small = best_seconds(
            *(partial(conformance.validate, make(count)) for count in (20_000, 2_000)), rounds=5
        )
        yield Row(f"Validate 20,000 {name}", "10 times 2,000", 1e3 * large, 1e4 * small, "ms", "about 1")
