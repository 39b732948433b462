import json
from functools import partial

from conformance.runner import plan
from tests.small_suite import command, small_set  # noqa: F401
from tests.transports.every_transport import TRANSPORTS, WITH_MCP, connect

FAULTY = """
    import json

    def validate(document):
        if any("product" in analysis for analysis in json.loads(document).get("analysis", [])):
            raise ValueError("no products")

    def roundtrip(document):
        vcon = json.loads(document)
        for analysis in vcon.get("analysis", []):
            analysis.pop("schema", None)
        return json.dumps(vcon).encode()
"""


def test_one_faulty_implementation_has_the_same_gaps_through_every_transport(command, write, tmp_path, monkeypatch):  # noqa: F811
    # To explain a refusal, a run sends all the valid vectors that it knows, and the CLI starts a process for each.
    monkeypatch.setattr(plan, "with_large_vectors", partial(small_set, starts=("analysis.", "base.")))
    manifests = [connect(write, transport, FAULTY) for transport in TRANSPORTS]
    selection = [part for name in ("schema", "vendor", "product") for part in ("--vector", f"analysis.{name}.*")]

    done = command("run", *manifests, *selection, "--out", "out")

    assert done.status == 1, done.err
    fields = ("kind", "severity", "operation", "section", "pointer", "vectors")
    first, *others = (
        [[gap[name] for name in fields] for gap in each["gaps"]]
        for each in json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    )
    assert {"data-lost", "accepts-invalid", "rejects-valid"} <= {gap[0] for gap in first}
    assert others == [first] * 3


# It ignores a date's offset, takes any hash for right, and replaces the parties in place of adding one.
MISREADS_AND_OVERWRITES = """
    import datetime, json

    def validate(document):
        json.loads(document)

    def roundtrip(document):
        return document

    def read(document, question, at, name, content):
        vcon = json.loads(document)
        if question == "uuid":
            return json.dumps(vcon["uuid"]).encode()
        if question == "hash" and content:
            return b"true"
        if question != "instant" or at:
            raise NotImplementedError
        return json.dumps(datetime.datetime.fromisoformat(vcon[name][:19] + "Z").timestamp()).encode()

    def append(document, addition):
        if not addition["people"]:
            raise NotImplementedError
        return json.dumps(json.loads(document) | {"parties": [{"tel": addition["people"][0].get("phone")}]}).encode()
"""


def test_read_and_append_have_the_same_gaps_and_omissions_through_every_transport(cli, write, tmp_path):
    manifests = [connect(write, transport, MISREADS_AND_OVERWRITES) for transport in WITH_MCP]
    names = ("read.instant.created*", "read.hash.recording.*", "append.party.second", "append.analysis.first")
    selection = [f"--vector={name}" for name in names]

    done = cli("run", *manifests, *selection, "--operation=read", "--operation=append", "--out", "out")

    assert done.returncode == 1, done.stderr
    results = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    fields = ("operation", "section", "kind", "severity", "pointer", "vectors")
    first, *others = ([[gap[name] for name in fields] for gap in each["gaps"]] for each in results)
    assert {("read", "2.2"), ("read", "2.4.2")} <= {(gap[0], gap[1]) for gap in first}
    assert "append" in {gap[0] for gap in first}
    assert others == [first] * 4
    assert [each["sections"] for each in results] == [results[0]["sections"]] * 5
    assert sum(row["not_claimed"] for row in results[0]["sections"]) >= 2
