"""An operation takes one record and one check, and then works with vectors, a shim, the log and the reports."""

# ruff: noqa: F811

import json

from conformance.generation.sets import write_set
from conformance.judge.checks import CHECKS
from conformance.judge.faults import own_cause
from conformance.operations import OPERATIONS, Operation
from conformance.vectors.manifest import Vector
from tests.samples import data
from tests.small_suite import command, gaps_in  # noqa: F401


def check_count(exchange):
    is_right = int(exchange.returned) == len(json.loads(exchange.sent).get("parties", ()))
    return [] if is_right else [own_cause("data-changed", "4.1.10", "/parties", "count.wrong")]


def test_a_toy_operation(command, shim, monkeypatch, tmp_path):
    monkeypatch.setitem(OPERATIONS, "count", Operation("count", "vcon", "bytes", "reader", earns_role=False))
    monkeypatch.setitem(CHECKS, "count", check_count)
    about = {"summary": "Parties", "section": "4.1.10", "pointer": "/parties", "valid": True, "expect": "accept"}
    vector = Vector(id="count.parties", file="call.vcon", operations=("count",), **about)
    write_set(tmp_path / "set", "core-04", [(vector, data("base.text"))])
    right = shim("import json\ndef count(data): return str(len(json.loads(data)['parties']))", "right")
    wrong = shim("def count(data): return '99'", "wrong")

    assert command("run", right, wrong, "--vectors", "set", "--operation", "count", "--out", "out").status == 1
    found = {
        name: [(gap["operation"], gap["section"]) for gap in gaps] for name, gaps in gaps_in(tmp_path / "out").items()
    }
    assert found == {"right": [], "wrong": [("count", "4.1.10")]}
    assert all("count" in command("report", "out", "--format", form).out for form in ("html", "junit", "markdown"))
