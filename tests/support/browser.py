"""A real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


# Playwright keeps an event loop running in this thread, so it must not outlive the module that needs it.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test on an uncaught error in the page."""
    errors = []
    with browser.new_context() as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
    assert not errors
