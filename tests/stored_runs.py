"""Runs for the tests of reports: real grading of small fakes, and a log that a stranger has filled with markup."""

import json
from functools import cache

import msgspec

from conformance.judge.faults import Difference, Fault
from conformance.operations import OPERATIONS
from conformance.results import log
from conformance.results.log import Footer, Header, Implementation, Input, Result, Run
from conformance.runner.examiner import Examiner
from conformance.util import bundled
from conformance.vectors.manifest import Vector
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set
from tests.miniatures import Miniature, reader

MARKUP = (
    "</script></pre>]]><img src=x onerror=alert(1)>\"'&amp; [a](x) **b** `c` \\| {{7*7}} ../../up"
    "\x00\x1b[31m\x85\u202e\uffff\n# end"
)
# The same, as every format has to show it.
SHOWN = MARKUP.split("\x00")[0] + r"\x00\x1b[31m\x85\u202e\uffff\n# end"


def header(**fields):
    plain = Header(log.FORMAT, log.VERSION, bundled.VERSION, "2026-01-02T03:04:05Z", 1, Selection())
    return msgspec.structs.replace(plain, **fields)


def whole_run(name, **operations):
    vectors = golden_set("core-04")
    claims = Implementation(name, "1.2", name, "test", "", ("core-04",), ("unsigned",), (), tuple(operations), {})
    run = Run(header(), [claims])
    for operation in OPERATIONS:
        examiner = Examiner(Miniature(operations), claims, vectors, operation)
        for result in examiner.results(list(vectors.vectors.values())):
            run.add(Input("core-04", vectors.vectors[result.vector], vectors.data[result.vector]))
            run.add(result)
    return run


@cache
def faithful():
    return whole_run("faithful", roundtrip=lambda data: reader(lambda document: None)(data) and data)


@cache
def lossy():
    """Drops `subject`, and nothing else."""

    def roundtrip(data):
        reader(lambda document: None)(data)
        document = json.loads(data)
        return json.dumps(document).encode() if document.pop("subject", None) is not None else data

    return whole_run("lossy", roundtrip=roundtrip)


def hostile(text=MARKUP):
    """Every string that a log's reader leaves free is `text`, in a known and in an unknown draft."""
    claims = Implementation(text, text, text, text, text, (text,), (text,), (text,), (text,), {text: text})
    run = Run(header(suite_version=text, started=text, vector_folders=(text,)), [claims])
    lost = Fault("data-lost", "error", text, text, text, text, text, Difference(text, text, text))
    refused = Fault("rejects-valid", "error", text, text, text, None)
    for draft in ("core-04", text):
        for name, outcome, fault in ((text, "ok", lost), (f"{text}2", "refused", refused)):
            vector = Vector(id=name, file=text, summary=text, section=text, pointer=text, valid=True, expect="accept")
            run.add(Input(draft, vector, text.encode() + b"\xff"))
            run.add(Result(text, "roundtrip", draft, name, "failed", outcome, text, (fault,), text.encode()))
    return run


def store(run, folder):
    folder.mkdir(parents=True, exist_ok=True)
    records = [*run.records(), *([] if run.footer else [Footer(len(run.results), 1.0)])]
    (folder / log.FILE_NAME).write_bytes(msgspec.json.Encoder().encode_lines(records))
    return folder


def baseline(path, name, *entries):
    listed = [{"implementation": name, **entry} for entry in entries]
    path.write_text(json.dumps({"format": "vcon-conformance-baseline", "version": 1, "entries": listed}))
    return path
