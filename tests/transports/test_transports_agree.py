import json

from tests.transports.every_transport import TRANSPORTS, connect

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


def test_one_faulty_implementation_has_the_same_gaps_through_every_transport(cli, write, tmp_path):
    manifests = [connect(write, transport, FAULTY) for transport in TRANSPORTS]
    selection = [part for name in ("schema", "vendor", "product") for part in ("--vector", f"analysis.{name}.*")]

    done = cli("run", *manifests, *selection, "--out", "out")

    assert done.returncode == 1, done.stderr
    fields = ("kind", "severity", "operation", "section", "pointer", "vectors")
    first, *others = (
        [[gap[name] for name in fields] for gap in each["gaps"]]
        for each in json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    )
    assert {"data-lost", "accepts-invalid", "rejects-valid"} <= {gap[0] for gap in first}
    assert others == [first] * 3
