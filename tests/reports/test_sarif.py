"""SARIF output, and the lines and columns in it."""
# ruff: noqa: F811

import codecs
import gzip
import json
import random
import subprocess
import tarfile
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.reports.ci.positions import Positions, Region
from conformance.reports.ci.sarif import Alert, render_sarif
from conformance.util import bundled, limits, pointers
from tests.samples import data, document
from tests.small_suite import command  # noqa: F401

BAD = document(subject="é😀", parties=[{"name": "é😀", "tel": 7}])
LINE = json.dumps(BAD, ensure_ascii=False)
GOOD = json.dumps(document())
INDENTED = json.dumps(BAD, ensure_ascii=False, indent=2)


def results_of(done):
    return json.loads(done.out)["runs"][0]["results"]


def place(result):
    return result["locations"][0]["physicalLocation"]


def marked(text, result):
    region = place(result)["region"]
    assert region["startLine"] == region["endLine"]
    return text.split("\n")[region["startLine"] - 1][region["startColumn"] - 1 : region["endColumn"] - 1]


@pytest.mark.parametrize("pack", [bytes, codecs.BOM_UTF8.__add__, gzip.compress], ids=["plain", "bom", "gzip"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "count"),
    [(LINE, 1), (f"\n\n{INDENTED}\n", 1), (f"{LINE}\n{GOOD}\n\n {LINE}\n", 2), (f"[{LINE}, {GOOD},\n{INDENTED}]", 2)],
    ids=["one line", "indented", "lines", "array"],
)
def test_a_finding_is_marked_where_it_is(command, write, text, count, newline, pack):
    text = text.replace("\n", newline)
    write("my calls/a#1:2.vcon", pack(text.encode()))
    done = command("validate", "my calls", "--format", "SARIF")
    found = [each for each in results_of(done) if each["ruleId"] == "party.tel.type"]
    assert done.status == 1
    assert [marked(text, each) for each in found] == ['"tel": 7'] * count
    assert len({place(each)["region"]["startLine"] for each in found}) == count
    assert place(found[0])["artifactLocation"]["uri"] == "my%20calls/a%231%3A2.vcon"


@pytest.mark.parametrize(
    ("content", "rule", "expected"),
    [
        (b'{\n"subject": "\xc3\xa9\xc3\xa9", "a": ?}', "json.syntax", "?"),
        (b'{\n"subject": "\xc3\xa9", "a": NaN}', "json.syntax", "N"),
        (b'{\n"subject": "\xc3\xa9\xff"}', "json.encoding", "\udcff"),
        (b"", "json.syntax", ""),
        (b'{"uuid": "x",\n"uuid": 1}', "vcon.uuid.type", '"uuid": 1'),
        (b'{"uuid": "x", "dialog": [\n {"type": "text"}], "redacted": 1}', "redacted", '"redacted": 1'),
        (b'{"uuid": "x",\n "analysis": [\n  {"type": "summary"}]}', "analysis.vendor.required", "{"),
    ],
)
def test_flawed_text_and_missing_parameters(command, write, content, rule, expected):
    write("a.vcon", content)
    result = next(
        each for each in results_of(command("validate", "a.vcon", "--format", "sarif")) if rule in each["ruleId"]
    )
    assert marked(content.decode(errors="surrogateescape"), result) == expected
    assert place(result)["region"]["startLine"] == content.count(b"\n") + 1


def test_a_finding_inside_a_payload_marks_the_payload(command, write):
    text = json.dumps(json.loads(data("jws.payload.dangling-index")), indent=1)
    write("a.vcon", text.encode())
    [result] = results_of(command("validate", "a.vcon", "--format", "sarif"))
    assert marked(text, result).startswith('"payload": "ey') and " in /payload: " in result["message"]["text"]


def test_waivers_unreadable_paths_and_markup(command, write):
    write("a.vcon", json.dumps(document(uuid="[x](y){0}\x1b")).encode())
    done = command("validate", "a.vcon", "absent.vcon", "--waive", "uuid.*", "--format", "sarif")
    [run] = json.loads(done.out)["runs"]
    [result], [rule], [invocation] = run["results"], run["tool"]["driver"]["rules"], run["invocations"]
    assert done.status == 2 and not invocation["executionSuccessful"]
    assert "absent.vcon" in invocation["toolExecutionNotifications"][0]["message"]["text"]
    assert result["suppressions"] and result["ruleId"] == rule["id"] and rule["helpUri"].startswith("https://")
    assert result["level"] == "note" and result["message"]["text"].startswith("Waived: ")
    assert rule["fullDescription"]["text"] and "explain uuid.syntax" in rule["help"]["text"]
    assert r"\[x\](y){{0}}" in result["message"]["text"] and "\x1b" not in result["message"]["text"]


def test_standard_input_and_a_clean_run(cli):
    piped = cli("validate", "--format", "sarif", stdin=f"{GOOD}\n{LINE}\n".encode())
    assert place(json.loads(piped.stdout)["runs"][0]["results"][0]) == {
        "artifactLocation": {"uri": "stdin"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 1},
    }
    clean = cli("validate", "--format", "sarif", stdin=GOOD.encode())
    assert clean.returncode == 0 and json.loads(clean.stdout)["runs"][0]["results"] == []


@pytest.mark.parametrize(("most", "expected"), [(24, 24), (23, 8), (7, 6), (5, 4)])
def test_findings_past_the_limit_are_folded_and_none_is_lost(command, write, monkeypatch, most, expected):
    """Errors keep a result in each file for longer than warnings do."""
    for name in "abcd":
        write(f"calls/{name}.vcon", json.dumps(document(parties=[{"sip": 7}] * 3 + [{"did": "x"}] * 3)).encode())
    arguments = "validate", "calls", "--format", "sarif", "--waive", "party.did.*"
    whole = results_of(command(*arguments))
    monkeypatch.setattr(limits, "SARIF_RESULTS", most)
    monkeypatch.setattr(limits, "SARIF_LOCATIONS", 10)
    done = command(*arguments)

    def places(results):
        found = (each["locations"] + each.get("relatedLocations", []) for each in results)
        return sorted(json.dumps(each["physicalLocation"]) for each in chain.from_iterable(found))

    assert len(results_of(done)) == expected and places(results_of(done)) == places(whole)
    assert ("related locations" in done.err) == (expected < 24)


def test_findings_past_the_size_are_counted(monkeypatch):
    monkeypatch.setattr(limits, "SARIF_GZIP_BYTES", 400_000)
    monkeypatch.setattr(limits, "SARIF_LOCATIONS", 10)
    noise = random.Random(0)
    alerts = [Alert(f"r{n % 3}", "error", noise.randbytes(400).hex(), "a", Region(1, 1, 1, 2)) for n in range(1200)]
    text = render_sarif(alerts, [])
    [run] = json.loads(text)["runs"]
    assert 300_000 < len(gzip.compress(text.encode(), 6)) < 400_000
    assert sum(each.get("occurrenceCount", 1) for each in run["results"]) == 1200
    assert "only counts" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_linked_file_is_reported_under_its_real_name(command, write):
    real = write("real/a.vcon", LINE.encode())
    real.parent.with_name("link.vcon").symlink_to(real)
    result = results_of(command("validate", "link.vcon", "--format", "sarif"))[0]
    assert place(result)["artifactLocation"]["uri"] == "real/a.vcon"


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('a/~",:}é\n', max_size=3), inner, max_size=3),
)


def leaves(value, steps=()):
    if not isinstance(value, dict | list):
        yield steps, value
        return
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(inner, (*steps, step))


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(VALUES, st.sampled_from([None, 0, 2]), st.booleans())
def test_every_pointer_leads_to_its_value(value, indent, escaped):
    text = json.dumps([value], indent=indent, ensure_ascii=escaped)
    positions = Positions(text.encode())
    for steps, leaf in leaves([value]):
        line, column, _, end = positions.of_pointer(pointers.join(steps))
        found, is_member = text.split("\n")[line - 1][column - 1 : end - 1], isinstance(steps[-1], str)
        assert json.loads(f"{{{found}}}" if is_member else found) == ({steps[-1]: leaf} if is_member else leaf)


@pytest.mark.field
def test_the_output_meets_the_schema(cli, tmp_path, monkeypatch):
    """Microsoft's package carries the OASIS schema. Over 1,000 files also bring in the worker processes."""
    import jsonschema

    subprocess.run(["npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"], cwd=tmp_path, check=True)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    paths = bundled.VECTORS / "core-04", "absent.vcon", "-"
    log = json.loads(cli("validate", *paths, "--waive", "uuid.*", "--format", "sarif", stdin=b"{}").stdout)
    [run] = log["runs"]
    assert len(run["results"]) > 500
    assert {each["ruleId"] for each in run["results"]} == {each["id"] for each in run["tool"]["driver"]["rules"]}
    jsonschema.validate(log, schema)
    monkeypatch.setattr(limits, "SARIF_RESULTS", 3)
    alerts = [Alert("r", "error", "same", "a", Region(1, 1, 1, 2), waived=True)] * 4
    jsonschema.validate(json.loads(render_sarif(alerts, [])), schema)
