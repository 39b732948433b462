"""A user's own vCons are all judged or named as left out, and their values stay private."""

import json
import stat

import pytest

from tests.samples import document

ADDRESS, WORDS, KEY = "jane.roe@clinic.example", "the biopsy was positive", "patient-4711"
PICKY = """
    import json

    def roundtrip(data):
        vcon = json.loads(data)
        for party in vcon.get("parties") or ():
            if "clinic" in str((party or {}).get("mailto")):
                raise ValueError(f"bad address {party['mailto'].upper()}")
        for analysis in vcon.get("analysis") or ():
            if "biopsy" in str((analysis or {}).get("body")):
                analysis["body"] = {name: "" for name in analysis["body"]}
        if "biopsy" in str(vcon.get("subject")):
            vcon["created_at"] = vcon["subject"]
        return json.dumps(vcon).encode()
"""
HANDS_BACK = "def roundtrip(data): return data"
OWN = ("--vectors", "calls", "--vector", "own.*", "--out", "out")


def implementation(tmp_path):
    return json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]


@pytest.fixture
def calls(write):
    refused, changed, invalid = document(), document(), document(subject=WORDS)
    refused["parties"][0]["mailto"] = ADDRESS
    changed["analysis"][0] |= {"encoding": "json", "mediatype": "application/json", "body": {KEY: WORDS}}
    return [write(f"calls/{n}.vcon", json.dumps(each)) for n, each in enumerate((refused, changed, invalid))]


def has_a_value(text):
    return any(value in text.lower() for value in (ADDRESS, WORDS, KEY))


def test_no_value_reaches_a_message_a_log_a_baseline_or_a_report(cli, shim, calls, tmp_path):
    import base64

    done = cli("run", shim(PICKY), *OWN)
    assert done.returncode == 1 and not has_a_value(done.stdout + done.stderr)
    assert {gap["pointer"] for gap in implementation(tmp_path)["gaps"]} >= {"/parties/*/mailto", "/analysis/*/body"}
    cli("baseline", "out", "--output", "out/known.json")
    for name in ("report.html", "report.xml", "report.md"):
        cli("report", "out", "--output", f"out/{name}")
    cli("report", "out", "--format", "allure", "--output", "out/allure")
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert [path.name for path in files if has_a_value(path.read_text())] == []
    records = map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
    encoded = (record.get(name) for record in records for name in ("data", "output"))
    assert not any(has_a_value(base64.b64decode(each).decode()) for each in encoded if each)


def test_values_are_shown_on_request_and_to_nobody_who_cannot_read_the_source(cli, shim, calls, tmp_path):
    calls[0].chmod(0o600)
    done = cli("run", shim(PICKY), *OWN, "--show-values")
    cli("report", "out", "--output", "out/report.html")
    assert ADDRESS in done.stdout and WORDS in (tmp_path / "out/report.html").read_text()
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "out").rglob("*.*")} == {0o600}


def test_the_relay_of_an_own_vcon_keeps_its_values_too(cli, shim, calls, tmp_path):
    for call in calls:
        done = cli("interop", shim(PICKY), "--relay", call, "--out", "event")
        written = "".join(path.read_text() for path in (tmp_path / "event").glob("*.*"))
        assert done.returncode == 1 and not has_a_value(done.stdout + written)
        assert json.loads((tmp_path / "event/answers.json").read_text())["participants"][0]["answers"] == {}


def test_what_is_not_sent_is_named(cli, shim, write, tmp_path):
    write("calls/new.vcon", json.dumps(document()))
    write("calls/old.vcon", json.dumps(document("base.text", "0.0.2", vcon="0.0.2")))
    write("calls/notes.txt", "")
    cli("generate", "--count", 2, "--draft", "core-05", "--out", "calls/generated")
    done = cli("run", shim(HANDS_BACK), *OWN)
    assert all(name in done.stdout for name in ("old.vcon", "notes.txt", "2 vectors are for core-05"))
    assert implementation(tmp_path)["own"]["sent"] == 1


def test_loose_files_beside_a_set_and_names_that_differ_in_case_are_all_sent(cli, shim, write, tmp_path):
    cli("generate", "--count", 2, "--out", "calls")
    for name in ("Call.vcon", "call.vcon"):
        write(f"calls/{name}", json.dumps(document(subject=name)))
    files = len(list(tmp_path.glob("calls/*.vcon")))
    cli("run", shim(HANDS_BACK), *OWN, "--vector", "generated.*")
    assert sum(row["passed"] for row in implementation(tmp_path)["operations"]) == files


REFUSES = """
    import json

    def roundtrip(data):
        vcon = json.loads(data)
        if %s:
            raise ValueError("no")
        return data
"""


@pytest.mark.parametrize(
    ("condition", "severity"),
    [('vcon.get("redacted") == {}', "warning"), ('vcon.get("subject") == "Mine"', "error")],
    ids=["for the warning", "for something valid"],
)
def test_refusing_valid_vcons_that_have_a_warning_is_a_gap(cli, shim, write, tmp_path, condition, severity):
    for number in range(20):
        write(f"calls/{number}.vcon", json.dumps(document(subject="Mine", redacted={})))
    done = cli("run", shim(REFUSES % condition), *OWN, "--vector", "base.minimal")
    (gap,) = implementation(tmp_path)["gaps"]
    assert (gap["kind"], gap["severity"], done.returncode) == ("rejects-valid", severity, severity == "error")
    assert "Refused: 20 valid." in done.stdout
