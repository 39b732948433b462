"""Reports in the programs that people open them with: Chromium and the Allure command line, both on PATH."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest

from conformance.reports import allure, html
from conformance.results.view import views_of
from conformance.vectors.sets import write_new_files
from tests.stored_runs import MARKUP, SHOWN, faithful, hostile, lossy

pytestmark = pytest.mark.field

# The browser's own traffic. Playwright turns off the rest of it.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-sync", "--disable-component-update"]


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def matrix(tmp_path_factory):
    path = tmp_path_factory.mktemp("html") / "report.html"
    path.write_text(html.render(views_of([faithful(), lossy()])), "utf-8")
    return path


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards holds the page to no request, error, dialog or breach of its policy."""
    pages, troubles = [], []

    def open_page(path, fragment="", **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.set_default_timeout(15_000)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or troubles.append(request))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert troubles == []


def test_a_red_cell_leads_to_the_evidence_and_so_does_its_address(visit, matrix):
    page = visit(matrix)
    page.click(".heat td.failed a")
    page.wait_for_selector(".gap[open]")
    for each in (page, visit(matrix, "#" + page.url.partition("#")[2])):
        shown = each.inner_text(".section .gap:target")
        assert all(part in shown for part in ("+ /subject: (absent)", "vcon-conformance run lossy", '"subject"'))


def test_search_filters_and_keys(visit, matrix):
    page = visit(matrix)
    everything = page.inner_text("#count")
    page.keyboard.press("/")
    page.keyboard.type("DATA-LOST")
    page.keyboard.press("Enter")
    assert page.inner_text("#count") == "0 requirements, 1 gap"
    for key in ("j", "j", "j", "k", "j", "Enter"):
        page.keyboard.press(key)
    assert page.is_visible(".gap .command")
    page.select_option("#implementation", label="faithful 1.2")
    assert page.locator(".section:visible").count() == 0
    page.keyboard.press("Escape")
    assert page.inner_text("#count") == everything
    for status in ("untestable", "not claimed"):
        page.select_option("#implementation", label="lossy 1.2")
        page.select_option("#state", status)
        expected = sum(each.status == status for each in views_of([lossy()])[0].coverage["core-04"])
        assert page.locator(".requirement:visible").count() == expected > 0


def test_it_reads_without_javascript(visit, matrix):
    page = visit(matrix, java_script_enabled=False)
    assert "failed" in page.inner_text(".verdicts") and "earned" in page.inner_text(".verdicts")
    assert not page.is_visible("#search")
    page.click(".heat td.failed a")
    page.click(".gap > summary")
    assert page.is_visible(".gap .command")


def test_it_fits_a_phone_and_follows_the_theme_but_prints_light(visit, matrix):
    page = visit(matrix, viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.click(".heat td.failed a")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def is_light():
        return page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"

    assert not is_light()
    page.click("#theme")
    assert is_light()
    page.click("#theme")
    page.emulate_media(media="print")
    assert is_light()


def test_markup_stays_text(visit, tmp_path):
    path = tmp_path / "hostile.html"
    path.write_text(html.render(views_of([hostile()])), "utf-8")
    page = visit(path)
    page.click(".heat td.failed a")
    assert SHOWN in page.inner_text(".gap:target")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => '#' + element.id)")
    assert len(ids) == len(set(ids))
    assert {
        link for link in links if not link.startswith(("https://datatracker.ietf.org/", "data:application/"))
    } <= set(ids)
    with page.expect_download() as download:
        page.click(".gap:target a[download]")
    assert download.value.path().read_bytes() == MARKUP.encode() + b"\xff"


def test_allure_renders_the_results(tmp_path):
    run = replace(lossy(), results=[result for result in lossy().results if result.vector.startswith("vcon.subject.")])
    columns = views_of([run, hostile()])
    write_new_files(tmp_path / "results", allure.render(columns))
    subprocess.run([program("allure"), "generate", "results", "-o", "site"], cwd=tmp_path, check=True, timeout=300)
    statistic = json.loads((tmp_path / "site/widgets/summary.json").read_bytes())["statistic"]
    statuses = [result.status for column in columns for result in column.results]
    assert (statistic["total"], statistic["failed"]) == (len(statuses), statuses.count("failed"))
    drafts = json.loads((tmp_path / "site/data/behaviors.json").read_bytes())["children"]
    assert "§4.1.7 subject" in [section["name"] for draft in drafts for section in draft["children"]]
    assert any(b"+ /subject: (absent)" in path.read_bytes() for path in tmp_path.glob("site/data/attachments/*"))
