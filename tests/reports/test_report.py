import json
from dataclasses import replace
from xml.etree import ElementTree

import msgspec
import pytest
from markdown_it import MarkdownIt

from conformance.cli.main import main
from conformance.reports import markdown
from conformance.results.gating.baseline import Baseline
from conformance.results.log import Footer
from conformance.results.view import views_of
from conformance.util import stored
from conformance.vectors.selection import Selection
from tests.stored_runs import MARKUP, SHOWN, baseline, faithful, header, hostile, lossy, store

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def report(tmp_path, capsys, monkeypatch):
    """Stores the runs among its arguments, and gives the command's status with its output or else its complaint."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        words = [
            store(each, tmp_path / f"run{n}") if hasattr(each, "results") else each for n, each in enumerate(arguments)
        ]
        status = main(["report", *map(str, words)])
        captured = capsys.readouterr()
        return status, captured.out or captured.err

    return run


@pytest.fixture
def waived(tmp_path):
    (gap,) = views_of([lossy()])[0].gaps
    known = {"id": gap.id, "section": gap.section, "message": gap.message, "reason": "kept in another store"}
    return baseline(tmp_path / "known.json", "lossy", known, {"id": "gone", "message": "long fixed"})


def inline_tokens(page):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(page)
    return [token for block in blocks for token in block.children or ()]


def test_junit_has_a_case_for_each_result(report):
    status, page = report(lossy(), "--format", "JUnit")
    root = ElementTree.fromstring(page)
    results = [result for result in lossy().results if not result.control]
    cases = {(case.get("classname"), case.get("name")) for case in root.iter("testcase")}
    assert status == 0
    assert cases == {(f"lossy.core-04.{result.operation}", result.vector) for result in results}
    assert int(root.get("tests")) == len(results)
    assert int(root.get("failures")) == sum(result.status == "failed" for result in results) > 0
    skipped = sum(int(suite.get("skipped")) for suite in root)
    assert skipped == sum(result.status not in ("passed", "failed") for result in results)
    assert float(root.get("time")) == pytest.approx(1, abs=0.01) and root.get("skipped") is None
    failure = next(root.iter("failure"))
    assert "§4.1.7 data-lost" in failure.get("message")
    assert all(part in failure.text for part in ("+ /subject: (absent)", "vcon-conformance run lossy"))


def test_markdown_begins_with_one_matrix_of_all_runs(report, waived):
    _, page = report(faithful(), lossy(), lossy(), "--baseline", waived)
    page = page.partition("</summary>\n\n")[2]
    rows = [row.split(" | ")[:2] for row in page.split("\n\n")[3].splitlines()[2:]]
    assert [row.split(" | ")[-7] for row in page.split("\n\n")[2].splitlines()[2:]] == ["✅ earned", *["❌ failed"] * 2]
    assert rows == [
        ["| faithful 1.2", "conforms as store"],
        ["| lossy 1.2", "does not conform"],
        ["| lossy 1.2 (2)", "does not conform"],
    ]
    assert "**Waived:** kept in another store" in page
    assert "waived, not seen" in page


def test_markdown_shares_out_the_room_of_a_job_summary():
    def crowded(name):
        run = hostile(name * 300)
        many = [msgspec.structs.replace(run.results[0].faults[0], cause=str(number)) for number in range(400)]
        return replace(run, results=[msgspec.structs.replace(run.results[0], faults=tuple(many))])

    page = markdown.render(views_of([crowded("é"), crowded("ü")]))
    assert 900_000 < len(page.encode()) < 2**20
    assert page.count("No room for") == page.count("</details>") == 2


def test_allure_results_are_filed_by_cause_with_their_evidence(report, tmp_path):
    run = replace(lossy(), results=[result for result in lossy().results if result.status == "failed"])
    assert report(run, "--format", "allure", "--output", "out")[0] == 0
    cases = [json.loads(path.read_bytes()) for path in tmp_path.glob("out/*-result.json")]
    assert len(cases) == len({case["historyId"] for case in cases}) == len(run.results)
    for case in cases:
        labels = {label["name"]: label["value"] for label in case["labels"]}
        files = {each["name"]: (tmp_path / "out" / each["source"]).read_bytes() for each in case["attachments"]}
        assert (case["status"], labels["epic"], labels["feature"]) == ("failed", "core-04", "§4.1.7 subject")
        assert files["input"] == run.inputs["core-04", case["name"]].data
        assert "subject" not in json.loads(files["output"])
        assert b"+ /subject: (absent)" in files["diff"]


@pytest.mark.parametrize("form", ["html", "junit", "markdown", "annotations", "badge", "statement"])
def test_no_control_character_gets_through(report, form):
    status, page = report(hostile(), "--format", form)
    assert status == 0
    assert {char for char in page if not char.isprintable()} <= {"\n", "\N{NO-BREAK SPACE}"}


@pytest.mark.parametrize("form", ["junit", "badge"])
def test_markup_stays_text_in_xml(report, form):
    root = ElementTree.fromstring(report(hostile(), "--format", form)[1])
    assert not [element for element in root.iter() if "img" in element.tag]
    assert SHOWN in "".join(root.itertext())


def test_markup_stays_text_in_html(report):
    page = report(hostile(), "--format", "html")[1]
    assert "<img" not in page
    assert page.count("</script>") == 1
    assert "does not know the draft &lt;/script&gt;" in page


@pytest.mark.parametrize(
    ("text", "shown", "kind"),
    [(MARKUP, SHOWN, "text"), (f"`{MARKUP} @all https://a.invalid", f"`{SHOWN} @all https://a.invalid", "code_inline")],
)
def test_markup_stays_text_in_markdown(report, text, shown, kind):
    tokens = inline_tokens(report(hostile(text))[1])
    assert {token.type for token in tokens} <= {"text", "code_inline", "link_open", "link_close"}
    assert all(
        token.attrs["href"].startswith("https://datatracker.ietf.org/") for token in tokens if token.type == "link_open"
    )
    assert any(token.type == kind and token.content == f"{shown} {shown}" for token in tokens)


def test_names_in_a_log_never_become_paths(report, tmp_path):
    assert report(hostile(), "--format", "allure", "--output", "a/b/out")[0] == 0
    written = [path for path in tmp_path.glob("a/**/*") if path.is_file()]
    assert {path.parent for path in written} == {tmp_path / "a/b/out"}
    cases = [json.loads(path.read_bytes()) for path in written if path.name.endswith("-result.json")]
    assert {case["name"] for case in cases} == {SHOWN, f"{SHOWN}2"}


def test_a_statement_is_borne_out_by_its_log(report, tmp_path):
    assert report(faithful(), "--output", "new/statement.json") == (0, "")
    stated = json.loads((tmp_path / "new/statement.json").read_text())
    assert list(stated)[:2] == ["format", "version"]
    assert (stated["verdict"], stated["assessment"], stated["drafts"]) == ("conforms", "self-assessed", ["core-04"])
    (tmp_path / "saved.json").write_bytes(b"\xef\xbb\xbf" + json.dumps(stated, indent=1).replace("\n", "\r\n").encode())
    reordered = replace(faithful(), results=faithful().results[::-1])
    status, said = report(reordered, lossy(), "--check", "saved.json")
    assert status == 0
    assert "On vCon core-04: conforms as store." in said
    assert "are the golden ones" in said


def test_a_failing_run_says_so_whatever_is_waived(report, waived):
    stated = json.loads(report(lossy(), "--format", "statement", "--baseline", waived)[1])
    assert stated["verdict"] == "does not conform"
    assert [(each["reason"], each["open"]) for each in stated["waivers"]] == [
        ("kept in another store", True),
        ("", False),
    ]
    badge = ElementTree.fromstring(report(lossy(), "--format", "badge", "--baseline", waived)[1])
    texts = [element.text for element in badge.iter(f"{SVG}text")]
    assert texts == ["lossy 1.2", "vCon core-04", "fails as store", "self-assessed, 2 waivers"]
    assert json.loads(badge.find(f"{SVG}metadata").text) == stated


def test_each_edit_of_a_statement_is_named(report, tmp_path, waived):
    stated = json.loads(report(lossy(), "--format", "statement", "--baseline", waived)[1])
    edits = {"verdict": "conforms", "implementation_version": "2", "certified_by": "somebody"}
    (tmp_path / "edited.json").write_text(json.dumps(stated | edits))
    status, said = report("run0", "--check", "edited.json")
    assert status == 1
    assert {line.split(":")[0].strip() for line in said.splitlines() if line.startswith("  ")} == set(edits)


def test_a_repeat_is_told_from_an_edit(report, tmp_path):
    stated = json.loads(report(lossy(), "--format", "statement")[1]) | {"started": "2020", "results_digest": "0"}
    for edits, is_repeat in (({}, True), ({"errors": 0}, False)):
        (tmp_path / "other.json").write_text(json.dumps(stated | edits))
        status, said = report("run0", "--check", "other.json")
        assert (status, "from another run" in said) == (1, is_repeat)


def test_other_vectors_are_not_taken_for_the_golden_ones(report):
    key = "core-04", "base.minimal"
    eased = replace(
        faithful(), inputs=faithful().inputs | {key: msgspec.structs.replace(faithful().inputs[key], data=b"{}")}
    )
    report(eased, "--output", "eased.json")
    status, said = report("run0", "--check", "eased.json")
    assert (status, "NOT the golden ones" in said) == (0, True)
    status, said = report(faithful(), "--check", "eased.json")
    assert (status, "vectors_digest" in said) == (1, True)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda run: replace(run, header=header(selection=Selection(sections=("4",)))), "was filtered"),
        (lambda run: replace(run, header=header(selection=Selection(shard=(1, 2)))), "one shard"),
        (lambda run: replace(run, results=[each for each in run.results if each.status != "failed"]), "the run lacks"),
        (lambda run: replace(run, footer=Footer(1, 1.0)), "results are missing"),
    ],
)
def test_part_of_a_run_yields_no_statement_or_badge(report, tmp_path, change, reason):
    for name in ("statement.json", "badge.svg"):
        status, said = report(change(lossy()), "--output", name)
        assert (status, reason in said, (tmp_path / name).exists()) == (2, True, False)


def test_a_report_replaces_no_record_that_is_not_its_input(report, tmp_path):
    other = store(hostile(), tmp_path / "other") / "results.jsonl"
    baseline = tmp_path / "known.json"
    baseline.write_bytes(stored.encode(Baseline()))
    for path in (other, baseline):
        before = path.read_bytes()
        status, _ = report(hostile(), "--output", str(path))
        assert (status, path.read_bytes()) == (2, before)


def test_an_interrupted_run_yields_nothing(report, tmp_path):
    log = store(hostile(), tmp_path / "cut") / "results.jsonl"
    log.write_bytes(log.read_bytes()[:-10])
    status, said = report("cut", "--format", "badge")
    assert (status, "cut short" in said) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--output", "run0/../run0/results.jsonl"], "another record"),
        (["--check", "badge.svg"], "is a badge"),
        (["--format", "allure"], "name a folder"),
        (["--output", "badge.PNG"], "a badge is .svg"),
        (["--format", "badge"], "choose with --implementation"),
        (["--implementation", "secnod"], "did you mean second?"),
        (["--check", "run0/results.jsonl", "--format", "html"], "takes neither"),
        (["--check", "absent.json"], "no such file"),
        (["--output", "run0"], "Is a directory"),
    ],
)
def test_a_slip_gets_one_message(report, arguments, reason):
    status, said = report(hostile("first"), hostile("second"), *arguments)
    assert (status, reason in said, said.count("\n")) == (2, True, 1)
