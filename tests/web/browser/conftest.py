"""The pages in Chromium, used as a journalist would."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, installed), None))


@pytest.fixture
def visit(browser):
    """Opens a site in a browser of its own, as another person would.

    A script error, or anything that the content policy had to block, fails the test.
    """
    faults = []
    with ExitStack() as contexts:

        def opened(url, **options):
            context = browser.new_context(base_url=str(url), **{"locale": "en-GB"} | options)
            page = contexts.enter_context(context).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
            return page

        yield opened
    assert faults == []


@pytest.fixture
def page(visit, client):
    return visit(client.base_url)


@pytest.fixture
def editor(visit, desk_client):
    return visit(desk_client.base_url)
