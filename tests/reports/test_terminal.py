"""What a terminal shows of a run, a fuzzing run and an event, and what `explain` adds."""

import io
import json
import os
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from rich.cells import cell_len

from conformance.cli import fuzz
from conformance.cli.main import main
from conformance.interop import terminal as event_terminal
from conformance.interop.cells import Failure, Pairing
from conformance.interop.event import Event, Score
from conformance.interop.relay import Leg, RelayFault
from conformance.reports.style import Style
from conformance.reports.terminal import overview
from conformance.results.folder import save
from conformance.results.log import Footer
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven_whole, reader, target
from tests.small_suite import command  # noqa: F401
from tests.snapshots import SNAPSHOTS, assert_snapshot
from tests.stored_runs import header, hostile, store

OUT = Path("out")
# Named one by one, so that a new vector moves no snapshot.
VECTORS = """
base.minimal base.text base.recording base.analysis base.attachment base.recording-set vcon.critical.unsupported
vcon.subject.plain vcon.subject.markup vcon.subject.number party.org.plain party.org.object party.did.plain
party.did.segments party.did.number party.did.telephone party.name.object party.tel.number dialog.type.audio
attachment.party.past-end attachment.party.missing attachment.party.string dialog.duration.integer
"""


def sloppy_validate(data):
    if any("did" in party for party in json.loads(data).get("parties", ())):
        raise ValueError("did is not supported")


def sloppy_roundtrip(data):
    vcon = json.loads(data)
    vcon.pop("subject", None)
    for party in vcon.get("parties", ()):
        party.pop("org", None)
    for analysis in vcon.get("analysis", ()):
        analysis["vendor"] = 7
    return json.dumps(vcon)


def run_of(name, vectors=(), drafts=("core-04",), **operations):
    double = target(name=name, claims={"roles": (), "drafts": drafts}, **operations)
    run = driven_whole(Plan([double], selection=Selection(vectors=tuple(vectors))))
    run.header, run.footer = header(), Footer(len(run.results), 1.0)
    return run


@cache
def sloppy():
    return run_of("sloppy", VECTORS.split(), validate=sloppy_validate, roundtrip=sloppy_roundtrip)


@cache
def careful():
    return run_of("careful", VECTORS.split(), roundtrip=reader(lambda document: None))


@cache
def hopeless():
    """It has more gaps than any report has room for."""

    def drop(document):
        if any("did" in each for each in document.get("parties") or () if each):
            raise ValueError("no")
        for name in ("parties", "dialog", "analysis", "attachments"):
            for each in filter(None, document.get(name) or ()):
                each.update(dict.fromkeys(each, "変更"))

    vectors = ("base.*", "party.*.plain", "conversation.*", "party.tel.*")
    return run_of("長い名前の実装" * 8, vectors, ("core-04", "core-05"), validate=len, roundtrip=reader(drop))


def event(size):
    names = [f"library-{number}" for number in range(size)]

    def cell(writer, reader):
        lost = Failure("reader", "core-04", "4.1.7", "/subject", "loses subject", ("a", "b"))
        problems = (lost,) * (reader != names[0])
        return Pairing(
            "build", writer, reader, "fails" if problems else "works", "core-04", 9 - 2 * len(problems), 9, problems
        )

    fault = RelayFault("data-lost", "error", "4.1.7", "/subject", "loses subject")
    relay = [Leg(name, "passed on", (fault,) * (name != names[0])) for name in names]
    cells = [cell(writer, reader) for writer in names for reader in names]
    return Event("", 1, "", [], cells, relay, [Score(names[0], "1", "kit", 90, 0, 0)], [], [])


@pytest.fixture
def style(monkeypatch):
    def of_width(width=80):
        monkeypatch.setenv("COLUMNS", str(width))
        return Style(io.StringIO())

    return of_width


def assert_lines(name, lines):
    assert_snapshot(name, "\n".join(lines).replace(os.sep, "/") + "\n")


def assert_fits(lines, width):
    assert len(lines) <= 80 and [line for line in lines if cell_len(line) > width or not line.isprintable()] == []


@pytest.mark.parametrize(
    ("name", "runs", "width", "verbosity"),
    [
        ("run", [sloppy], 80, "short"),
        ("run-narrow", [sloppy], 50, "short"),
        ("run-several", [sloppy, careful], 80, "short"),
        ("run-quiet", [sloppy, careful], 80, "quiet"),
    ],
)
def test_a_run(style, name, runs, width, verbosity):
    assert_lines(name, overview.render(views_of([each() for each in runs]), OUT, style(width), verbosity))


def test_verbose_has_every_gap_with_its_evidence_and_ends_with_the_verdict(style):
    (view,) = views_of([hopeless()])
    lines = overview.render([view], OUT, style(), "verbose")
    assert [line.removeprefix("  repeat  ") for line in lines if "  repeat  " in line] == [g.command for g in view.gaps]
    assert lines[-1].endswith(f"does not conform: {view.gap_counts()}.")


@pytest.mark.parametrize("width", [30, 80, 131])
def test_any_number_of_implementations_fits_and_ends_with_the_verdict(style, width):
    views = views_of([hopeless(), sloppy(), careful(), hostile()])
    for shown in (views[:1], views[3:], views, views[1:3] * 30):
        lines = overview.render(shown, Path("a long way/" * 20), style(width))
        assert_fits(lines, width)
        assert lines[-1] == overview.verdict_line(shown, style(width)) and "--verbose" in "".join(lines[-9:])


def test_each_gap_is_shown_or_counted_and_errors_come_before_warnings(style):
    (view,) = views_of([hopeless()])
    lines = overview.render([view], OUT, style(50))
    harmful = [gap for gap in view.gaps if gap.harm != "leniency"]
    shown = [gap for line in lines for gap in harmful if line.endswith(gap.id)]
    counted = sum(map(int, re.findall(r"(\d+)\s+not\s+shown", " ".join(lines))))
    assert counted and len(shown) + counted == len(harmful) and shown == [gap for gap in harmful if gap in shown]
    assert {gap.severity for gap in shown} == {"error"} and {gap.harm for gap in shown} == {g.harm for g in harmful}


def test_a_break_in_a_line_makes_no_command_for_a_ci_runner(style):
    lines = style(30).wrap(f"{'a' * 28} ::error::one {'b' * 40}", indent=2)
    assert_fits(lines, 30)
    assert not any(line.lstrip().startswith("::") for line in lines) and "error::one" in "".join(lines)


def test_an_event(style):
    assert_lines("interop", event_terminal.render(event(3), OUT, style()))
    assert_lines("interop-narrow", event_terminal.render(event(8), OUT, style(50)))
    assert event_terminal.render(event(3), OUT, style(), "quiet") == event_terminal.render(event(3), OUT, style())[-1:]
    assert_fits(event_terminal.render(event(40), OUT, style()), 80)


def test_fuzzing(command, monkeypatch):  # noqa: F811
    doubles = {"sloppy": sloppy_roundtrip, "careful": lambda data: data}
    monkeypatch.setattr(fuzz, "find_target", lambda name, _: target(name=name, roundtrip=doubles[name]))
    short, quiet = (command("fuzz", *doubles, "--count", 6, "--out", OUT, *more) for more in ((), ("--quiet",)))
    assert_fits(short.out.splitlines(), 80)
    assert "    careful: keeps it intact" in short.out.splitlines()
    assert_lines("fuzz-ending", short.out.splitlines()[-6:])
    assert (short.status, quiet.status, len(quiet.out.splitlines())) == (1, 1, 2)


def test_merge_takes_the_same_options(command):  # noqa: F811
    done = command("merge", store(sloppy(), Path("part")), "--quiet")
    assert (done.status, done.out) == (1, (SNAPSHOTS / "run-quiet.txt").read_text("utf-8").splitlines(True)[0])


def test_the_summary_has_families_and_what_each_fix_clears(tmp_path):
    save(tmp_path, sloppy())
    (summary,) = json.loads((tmp_path / "summary.json").read_text())["implementations"]
    refusal = next(gap for gap in summary["gaps"] if gap["harm"] == "refusal")
    # It is on two valid vectors, and two invalid ones are made from one of those.
    assert (refusal["clears"], refusal["hides"], refusal["family"]) == (2, 2, None)
    types = next(each for each in summary["families"] if each["key"] == "type-checks")
    assert types["gaps"] == [gap["id"] for gap in summary["gaps"] if gap["family"] == "type-checks"]
    assert (types["words"], types["clears"]) == ("5 type checks", 5)


def test_a_vector_that_has_two_errors_is_cleared_by_neither_fix():
    def drop(document):
        document.pop("subject", None)
        document["created_at"] = "2001-01-01T00:00:00Z"

    (view,) = views_of([run_of("two", ("base.minimal", "vcon.subject.plain"), roundtrip=reader(drop))])
    assert [(gap.pointer, len(gap.vectors), gap.clears) for gap in view.gaps] == [
        ("/created_at", 2, 1),
        ("/subject", 1, 0),
    ]
    assert view.fixes.clears(view.gaps) == 2


@pytest.fixture
def explain(command):  # noqa: F811
    """With a whole run in the default folder, a later repeat of it, and another tool's report."""
    part = replace(sloppy(), header=msgspec.structs.replace(header(), selection=Selection(vectors=("*",))))
    for age, (name, run) in enumerate({"whole": sloppy(), "part": part}.items()):
        Path("reports", name).mkdir(parents=True)
        save(Path("reports", name), run)
        os.utime(Path("reports", name, "summary.json"), (age, age))
    Path("reports/other").mkdir()
    Path("reports/other/summary.json").write_text("[]")
    return lambda *arguments: command("explain", *arguments)


def gap_id(pointer):
    return next(gap.id for gap in views_of([sloppy()])[0].gaps if gap.pointer == pointer)


def test_explain_a_gap_a_family_and_a_vector(explain):
    critical = views_of([sloppy()])[0].gaps[0].id
    assert_lines("explain-gap", explain(critical).out.splitlines())
    assert explain(critical[:5].upper(), "reports/whole").out == explain(critical).out
    assert_lines("explain-family", explain("type-checks").out.splitlines())
    assert_lines("explain-vector", explain("party.org.plain", "reports/whole").out.splitlines())


def test_explain_a_role_lists_what_it_still_needs(explain):
    page = explain("Store", "reports/whole/summary.json").out
    assert page.startswith(explain("store").out) and "core-04: failed, with " in page
    assert f"failed: loses subject ({gap_id('/subject')})" in page and " not run\n" in page


def test_explain_a_section(explain):
    page = explain("4.3.2").out
    assert (
        page == explain("§4.3.2.").out and "Requirement dialog-has-start" in page and "Rule dialog.start.type" in page
    )
    assert gap_id("/subject") in explain("4.1", "reports/whole").out.split("gaps in §4.1")[1]


def test_explain_suggests_what_was_meant(explain):
    subject = gap_id("/subject")
    slips = {f"{subject[:-1]}{'01'[subject[-1] == '0']}": subject, "4.3.99": "4.3", "base.minimel": "base.minimal"}
    for slip, meant in slips.items():
        done = explain(slip)
        assert (done.status, done.out) == (2, "") and done.err.endswith(f"did you mean {meant}?\n")


def test_a_badge_of_several_drafts_names_one_and_its_roles(tmp_path, capsys):
    wide = target(claims={"drafts": ("0.0.2", "core-02")}, roundtrip=lambda data: data)
    run = driven_whole(Plan([wide]), large=True)
    assert main(["report", str(store(run, tmp_path)), "--format", "badge"]) == 0
    badge = ElementTree.fromstring(capsys.readouterr().out)
    texts = [element.text for element in badge.iter("{http://www.w3.org/2000/svg}text")]
    assert texts[1:3] == ["vCon 0.0.2", "conforms as store"]
    assert "drafts" not in "".join(texts)


def test_a_fix_clears_as_many_vectors_as_then_stop_failing():
    vectors = ("base.analysis", "analysis.*")
    dropping = reader(lambda document: [each.pop("vendor", None) for each in document.get("analysis") or () if each])
    (view,) = views_of([run_of("lossy", vectors, roundtrip=dropping)])
    (gap,) = view.gaps
    assert gap.clears == sum(each.status == "failed" for each in view.results) < len(gap.vectors)


def test_a_long_name_leaves_room_for_the_verdict_and_a_gap_takes_two_lines(style):
    assert "… does not conform: " in overview.verdict_line(views_of([hopeless()]), style(60))
    lines = overview.render(views_of([sloppy()]), OUT, style())
    assert not any(first[:4].isspace() and second[:4].isspace() for first, second in pairwise(lines))


def test_explain_says_where_the_folder_goes(explain):
    done = explain("reports/whole", "refusal")
    assert done.status == 2 and done.err.endswith("`explain refusal reports/whole`\n")


def test_explain_gives_the_outcome_and_the_message_of_a_result_without_a_gap(command, tmp_path):  # noqa: F811
    def roundtrip(data):
        raise KeyError("parties\x1b[2J")

    store(run_of("mine", ["vcon.content.absent"], roundtrip=roundtrip), tmp_path / "out")
    page = command("explain", "vcon.content.absent", "out").out
    assert re.search(r"in roundtrip: inconclusive \(outcome: crash\)\n  said .*parties", page) and "\x1b" not in page
