import pytest


@pytest.fixture
def open_page(browser, server):
    """Opens a page in a profile of its own. An uncaught error, or anything that the CSP blocks, fails the test."""
    contexts, faults = [], []

    def open_one(origin=server.url, **options):
        defaults = {"locale": "en-US", "reduced_motion": "reduce", "viewport": {"width": 1000, "height": 640}}
        contexts.append(browser.new_context(base_url=f"{origin}/", **(defaults | options)))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
