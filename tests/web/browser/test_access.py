"""Every page for every reader: by axe-core's rules, on a phone, and in each language."""

from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browsing import PHONE, facet, follow
from support.site import MARKUP, TOKEN, serving

PAGES = [
    "/?q=takım+golü&labelled_by=editor&from=2025&column=author",
    "/article?id=tr-001&q=takım",
    "/review",
    "/model",
    "/model/held-out?category=spor&predicted=spor",
    "/docs",
    "/nothing",
]


def violations(page):
    found = Axe().run(page).response["violations"]
    return [(page.url, each["id"], each["nodes"][0]["html"][:200]) for each in found]


@pytest.mark.parametrize(
    ("reader", "addresses"),
    [
        ({"locale": "tr"}, PAGES),
        ({"locale": "eu", "viewport": PHONE, "color_scheme": "dark"}, PAGES[:4]),
    ],
    ids=["wide", "dark phone"],
)
def test_axe_finds_no_fault(visit, desk_client, desk, reader, addresses):
    page, found = visit(desk_client.base_url, **reader), []
    desk.review_queue(1)
    for address in addresses:
        page.goto(address)
        found += violations(page)
    assert found == []


def test_axe_finds_no_fault_in_the_answers_to_forms(editor, desk):
    editor.goto("/try")
    editor.get_by_label("Text").fill("Takımın golleri maçı kazandırdı.")
    follow(editor, editor.locator(".try .primary").click)
    found = violations(editor)
    editor.goto("/article?id=tr-001")
    editor.get_by_label("Other categories").fill("ekonmi")
    editor.keyboard.press("Enter")
    expect(editor.get_by_text("Create ekonmi")).to_be_visible()
    found += violations(editor)
    with serving(desk, TOKEN) as locked:
        sign_in = editor.context.new_page()
        sign_in.goto(str(locked.base_url))
        assert found + violations(sign_in) == []


@pytest.mark.parametrize("language", ["eu", "es"])  # those with the longest words
def test_every_page_fits_a_phone(visit, client, language):
    page = visit(client.base_url, viewport=PHONE, locale=language)
    for address in [*PAGES, "/try", "/?q=zürafa", "/article?" + urlencode({"id": MARKUP.id})]:
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
    expect(page.locator(".verdict")).to_be_in_viewport()


def test_on_a_phone_a_filter_keeps_its_place(visit, client):
    page = visit(client.base_url, viewport=PHONE)
    page.goto("/")
    expect(facet(page, "spor")).to_be_hidden()
    page.locator(".filters > summary").click()
    page.evaluate("scrollTo(0, 150)")
    before = facet(page, "spor").bounding_box()["y"]
    follow(page, facet(page, "spor").click)
    expect(facet(page, "spor")).to_be_focused()
    assert facet(page, "spor").bounding_box()["y"] == pytest.approx(before, abs=1)


def test_the_switch_overrules_the_browser_and_keeps_the_page(visit, client):
    page = visit(client.base_url, locale="tr-TR")
    page.goto("/?q=derbi&sort=oldest")
    expect(page.locator("html")).to_have_attribute("lang", "tr")
    expect(page.locator(".hit .byline").first).to_contain_text("4 Oca 2025")
    follow(page, page.get_by_role("link", name="Español").click)
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.locator(".hit .byline").first).to_contain_text("4 ene 2025")
