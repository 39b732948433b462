"""The page of an event, in a browser."""

import json
import os
from contextlib import chdir

import pytest

from conformance.cli.main import main
from conformance.interop import projector
from conformance.interop.event import reopened
from conformance.interop.grid import Memory
from tests.browser import expect
from tests.interop.teams import BUILDS, FORGETS, KEEPS
from tests.samples import data

pytestmark = pytest.mark.field
PROJECTOR = {"width": 1920, "height": 1080}
MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """In round 2, `mended` has stopped losing the subject, and `forgetful` has not."""
    folder = tmp_path_factory.mktemp("projector")
    refuses = f"def validate(data):\n    if b'onerror' in data:\n        raise ValueError({MARKUP!r})\n"
    with chdir(folder):
        os.mkdir("files")
        (folder / "files/a.vcon").write_text(json.dumps(json.loads(data("base.text")) | {"subject": MARKUP}))
        main(["interop", "--join", "event", "files"])
        for name, source in (
            ("mended", BUILDS + FORGETS),
            ("forgetful", FORGETS + refuses),
            ("mended", BUILDS + KEEPS),
        ):
            (folder / "shim.py").write_text(source)
            (folder / "team.toml").write_text(f'name = "{name}"\ndrafts = ["core-04"]\n[import]\nfile = "shim.py"')
            main(["interop", "--join", "event", "team.toml"])
        assert main(["report", "event", "--output", "grid.html"]) == 0
    return folder


def test_a_cell_leads_to_its_cause_its_diff_and_its_document(event, visit):
    page = visit(event / "grid.html", viewport=PROJECTOR)
    expect(page.locator("#grid_build")).to_be_in_viewport(ratio=1)
    expect(page.locator("aside")).to_contain_text("Fixed: mended (reader) §4.1.7: loses subject")
    expect(page.locator("#grid_build .up")).to_have_text(["▲1", "▲2"])
    page.locator("#grid_build").get_by_role("link", name="2/4").click()
    page.locator("#cell_build_mended_forgetful").get_by_text("loses subject").click()
    expect(page.locator("ins:visible")).to_have_text(["+ /subject: (absent)"] * 2)
    page.get_by_role("link", name="build.subject", exact=True).click()
    expect(page.locator("#documents pre:visible")).to_contain_text('"subject"')


def test_a_team_has_one_entry_for_each_cause_and_its_words_stay_text(event, visit):
    page = visit(event / "grid.html", viewport=PROJECTOR)
    page.locator(".teams").get_by_role("link", name="forgetful").click()
    entries = page.locator("#team_forgetful > details")
    expect(entries).to_have_count(2)
    entries.filter(has_text="refuses").locator("summary").click()
    expect(page.locator("pre:visible")).to_have_text(MARKUP)
    expect(page.locator("#team_mended")).to_contain_text("Nothing to fix.")


def test_a_page_that_follows_shows_the_news_and_keeps_what_is_open(event, visit, tmp_path):
    path, text = tmp_path / "grid.html", projector.render(*reopened(event / "event", Memory()), follows=True)
    path.write_text(text, "utf-8")
    page = visit(path, viewport={"width": 1920, "height": 300}, color_scheme="dark")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 3600"))
    page.reload()
    page.locator("#grid_build").get_by_role("link", name="2/4").click()
    page.locator("#cell_build_mended_forgetful").get_by_text("loses subject").click()
    page.wait_for_url("**_reader_*")
    scrolled = page.evaluate("scrollTo(0, 90), scrollY")
    path.write_text(text.replace("Round 2", "Round 3"), "utf-8")
    page.clock.fast_forward(5000)
    expect(page.locator("h1")).to_contain_text("Round 3")
    expect(page.locator("ins:visible")).to_have_count(2)
    page.wait_for_load_state()
    assert scrolled == 90
    page.wait_for_function("() => scrollY === 90")
