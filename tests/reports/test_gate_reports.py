"""What a run against a baseline tells a terminal, GitHub, JUnit and Allure."""

import io
import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import msgspec
import pytest
from markdown_it import MarkdownIt

from conformance.reports.ci import allure, annotations, gate_page, junit
from conformance.reports.style import Style
from conformance.reports.terminal import gate_lines
from conformance.results.gating.baseline import Baseline, FamilyReason
from conformance.results.gating.gate import gate
from conformance.results.gating.updating import updated
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven, target
from tests.snapshots import assert_snapshot
from tests.stored_runs import SHOWN, hostile

VECTORS = ("vcon.subject.plain", "vcon.subject.empty", "party.name.plain", "base.minimal")


@cache
def run(*faults):
    def roundtrip(data):
        vcon = json.loads(data)
        if "refuses subject" in faults and "subject" in vcon:
            raise ValueError("no subject here")
        if "loses subject" in faults or ("loses empty subject" in faults and vcon.get("subject") == ""):
            vcon.pop("subject", None)
        if "loses name" in faults and vcon.get("parties"):
            vcon["parties"][0].pop("name", None)
        return json.dumps(vcon)

    plan = Plan([target(name="mine", roundtrip=roundtrip)], selection=Selection(vectors=VECTORS))
    return driven(plan)


def held(before, after, fail_on_stale=False, **members):
    baseline = msgspec.structs.replace(updated(Baseline(), views_of([before])), **members)
    return gate(baseline, views_of([after], baseline), fail_on_stale)


def printed(outcome, verbosity="short"):
    style = Style(io.StringIO())
    style.width = 100
    return gate_lines.render(outcome, style, verbosity, Path("out"), Path("known.json"))


def crowd(count):
    """A run with so many gaps, each full of markup."""
    log = hostile()
    first = log.results[0]
    faults = (msgspec.structs.replace(first.faults[0], cause=(str(n),), pointer=f"/{n}") for n in range(count))
    return replace(log, results=[msgspec.structs.replace(first, faults=tuple(faults))])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("green", ["loses name"], ["loses name"]),
        ("red", ["loses name"], ["loses name", "loses subject"]),
        ("spread", ["loses empty subject"], ["loses subject"]),
        ("uncovered", ["refuses subject", "loses subject"], ["loses subject"]),
    ],
)
def test_snapshots(name, before, after):
    outcome = held(run(*before), run(*after))
    views = [each.view for each in outcome.gates]
    page = gate_page.render(outcome).partition("</summary>")[0]
    text = "\n".join([*printed(outcome), "-" * 20, annotations.render(views, outcome) + "-" * 20, page, ""])
    for gap in views[0].gaps:
        text = text.replace(gap.command, "COMMAND").replace(str(Path("out", gap.input)), f"out/{gap.input}")
    assert_snapshot(f"gate-{name}", text)
    assert outcome.passes == (name in ("green", "uncovered")) and len(printed(outcome)) < 30


def test_hundreds_of_new_gaps_keep_to_the_limits_of_the_terminal_and_of_github():
    outcome = gate(Baseline(), views_of([crowd(150), crowd(100)]))
    lines = printed(outcome)
    assert 40 < len(lines) <= 80 and "250 new" in " ".join(lines[:3]) and "more: " in "".join(lines)
    assert len(printed(outcome, "verbose")) > 250 and len(printed(outcome, "quiet")) == 1

    commands = annotations.render([], outcome).splitlines()
    parts = [re.fullmatch(r"::(error|notice) title=([^:,]+)::(.+)", each).groups() for each in commands]
    assert [level for level, *_ in parts] == ["error"] * 9 + ["notice"] and parts[8][1].startswith("242 more")
    assert all(len(unquote(title)) <= 255 and len(unquote(text).encode()) <= 4096 for _, title, text in parts)
    assert all(each.isprintable() for each in commands) and SHOWN in unquote(parts[0][2])

    page = gate_page.render(outcome)
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert len(page.encode()) < 2**20 and "<img" not in html and html.count("<details") == html.count("</details>")


def test_a_percent_sign_in_an_annotation_is_no_escape():
    outcome = gate(Baseline(), views_of([hostile("50%0A::error::x, y")]))
    title, message = annotations.render([], outcome).splitlines()[0].removeprefix("::error title=").split("::", 1)
    assert "50%0A::error::x, y" in unquote(title) and "50%0A::error::x, y" in unquote(message)


def cases_in(outcome):
    """The status and the message of each case that does not pass, on which JUnit and Allure have to agree."""
    views = [each.view for each in outcome.gates]
    cases = ElementTree.fromstring(junit.render(views, outcome)).iter("testcase")
    words = {"failure": "failed", "skipped": "skipped"}
    found = {(c.get("name"), words[e.tag], e.get("message")) for c in cases for e in c if e.tag in words}
    results = [json.loads(body) for name, body in allure.render(views, outcome).items() if name.endswith("result.json")]
    others = (each for each in results if each["status"] != "passed")
    assert found == {(each["name"], each["status"], each["statusDetails"]["message"]) for each in others}
    assert outcome.passes == all(status != "failed" for _, status, _ in found)
    return {(name, status): message for name, status, message in found if not message.startswith("not claimed")}


def test_a_family_gives_its_reason_to_known_gaps_and_to_no_other():
    families = (FamilyReason(implementation="mine", family="lost-parameters", reason="another store has them"),)
    cases = cases_in(held(run("loses name"), run("loses name", "loses subject"), families=families))
    assert cases["party.name.plain", "skipped"].endswith(": another store has them")
    assert "loses subject" in cases["vcon.subject.plain", "failed"]
    spread = cases_in(held(run("loses empty subject"), run("loses subject"), families=families))
    assert spread.keys() == {("vcon.subject.empty", "skipped"), ("vcon.subject.plain", "failed")}


def test_what_a_fix_uncovers_is_no_failure_unless_the_baseline_must_not_be_stale():
    runs = run("refuses subject", "loses subject"), run("loses subject")
    assert "uncovered" in cases_in(held(*runs))["vcon.subject.plain", "skipped"]
    assert "stale" in cases_in(held(*runs, fail_on_stale=True))["claims and verdict", "failed"]


def test_a_new_gap_that_also_shows_behind_a_known_refusal_is_told_once():
    def without_transfers(lost):
        def roundtrip(data):
            if b'"transfer"' in data:
                raise ValueError("no")
            return data.replace(lost, b'"x"')

        selection = Selection(vectors=("base.*", "conversation.consultative-transfer"))
        return driven(Plan([target(name="mine", roundtrip=roundtrip)], selection=selection))

    outcome = held(without_transfers(b"\0"), without_transfers(b'"tel"'))
    assert "uncovered" in {each.novelty for each in outcome.gates[0].standings.values()}
    assert [news.topic for news in outcome.gates[0].news] == ["new"]


def test_what_a_fix_uncovers_in_a_filtered_run_passes_and_is_folded_into_families():
    def lax(refused):
        def validate(data):
            if refused in data:
                raise ValueError("no")

        selection = Selection(vectors=("base.transfer", "table.transfer.*"))
        return driven(Plan([target(name="mine", claims={"roles": ()}, validate=validate)], selection=selection))

    outcome = held(lax(b'"transfer"'), lax(b"\0"))
    assert outcome.passes and re.search(r"have hidden\n  \d+ checks for forbidden", "\n".join(printed(outcome)))
    assert "accepts" not in "".join(printed(outcome)) and "accepts" in "".join(printed(outcome, "verbose"))


def test_a_checklist_follows_what_has_changed():
    def checked(roundtrip):
        selection = Selection(vectors=("base.minimal",), profile="storage")
        return driven(Plan([target(name="mine", roundtrip=roundtrip)], selection=selection))

    faithful, lossy = checked(lambda data: data), checked(lambda data: data.replace(b'"tel"', b'"x"'))
    for after, opening in ((faithful, "meets the baseline"), (lossy, "departs from the baseline")):
        lines = printed(held(faithful, after))
        assert opening in lines[0]
        assert len(lines) <= 80 and sum("listed faults found" in line for line in lines) == 1
    assert len(printed(gate(updated(Baseline(), views_of([faithful])), views_of([faithful] * 2)))) < 10
