import pytest

# Painting in software is much of the cost, and half scale has a quarter of the pixels.
DESKTOP = {
    "device_scale_factor": 0.5,
    "locale": "en-US",
    "reduced_motion": "reduce",
    "viewport": {"width": 1000, "height": 640},
}


@pytest.fixture(scope="module")
def profiles(browser):
    """Browser contexts by their options. A new one costs seconds, so tests share them and clear up after."""
    return {}


@pytest.fixture
def open_page(browser, profiles, server):
    """An uncaught error in a page, or anything that its Content-Security-Policy blocks, fails the test."""
    pages, faults = [], []

    def open_one(origin=server.url, **options):
        options = DESKTOP | options | {"base_url": f"{origin}/"}
        if repr(options) not in profiles:
            profiles[repr(options)] = browser.new_context(**options)
            profiles[repr(options)].new_page()  # Keeps the window open between tests.
        page = profiles[repr(options)].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        pages.append(page)
        return page

    yield open_one
    for page in pages:
        if not page.is_closed():
            page.evaluate("localStorage.clear()")
            page.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
