"""Runs for the tests of reports: real grading of small fakes, and a log that a stranger has filled with markup."""

import json
from functools import cache

import msgspec

from conformance.judge.faults import Difference, Fault
from conformance.results import log
from conformance.results.log import Footer, Header, Implementation, Input, Result, Run
from conformance.runner.plan import Plan
from conformance.util import bundled
from conformance.vectors.manifest import Vector
from conformance.vectors.selection import Selection
from tests.miniatures import driven_whole, reader, target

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
    run = driven_whole(Plan([target(name=name, claims={"version": "1.2"}, **operations)]), large=True)
    run.header, run.footer = header(), None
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
    claims = Implementation(
        text, text, text, text, text, (text, "core-04"), (text,), (text,), (text, "roundtrip"), {text: text}
    )
    run = Run(header(suite_version=text, started=text, vector_folders=(text,)), [claims])
    lost = Fault(
        "data-lost", "error", text, text, text, (text,), {text: text}, text, Difference(text, text, text), finding=text
    )
    refused = Fault("rejects-valid", "error", text, text, "refused", None)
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
