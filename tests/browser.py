"""Fixtures for the tests of pages, in the Chromium that is on PATH."""

import shutil
from contextlib import ExitStack
from itertools import count

import pytest

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
# The browser's own traffic. Playwright turns off the rest of it.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-sync", "--disable-component-update"]
VISITS = count()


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
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        browser.new_page()
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards holds the page to no request, error, dialog or breach of its policy.

    A new tab costs more than most tests. So without options there is one tab, and each visit loads the file anew in it.
    """
    troubles = []

    def open_page(path, fragment="", viewport=DESKTOP, **options):
        def note_request(request):
            if not request.url.startswith("file:") or not request.is_navigation_request():
                troubles.append(request)

        def note(trouble):
            troubles.append(trouble)

        page = browser.new_page(**options) if options else browser.contexts[0].pages[0]
        if options:
            stack.callback(page.close)
        for event, listener in (("console", note), ("pageerror", note), ("dialog", note), ("request", note_request)):
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        page.set_viewport_size(viewport)
        page.emulate_media(media="screen")
        # With another query it is another document, whatever the tab shows now.
        page.goto(f"{path.as_uri()}?{next(VISITS)}{fragment}")
        return page

    with ExitStack() as stack:
        yield open_page
    assert troubles == []
