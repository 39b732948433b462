"""Fixtures for the tests of pages, in the Chromium that is on PATH."""

import shutil

import pytest

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
# The browser's own traffic. Playwright turns off the rest of it.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-sync", "--disable-component-update"]


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not on PATH")


def expect(subject):
    """Playwright is imported late, since only these tests need it."""
    from playwright.sync_api import expect

    return expect(subject)


@pytest.fixture(scope="module")
def browser():
    """It lasts only for a module, since Playwright's event loop would be in the way of other tests' loops."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards holds the page to no request, error, dialog or breach of its policy."""
    pages, troubles = [], []

    def open_page(path, fragment="", viewport=DESKTOP, **options):
        page = browser.new_page(viewport=viewport, **options)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or troubles.append(request))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert troubles == []
