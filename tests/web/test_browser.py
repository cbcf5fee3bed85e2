"""The pages in Chromium, used as a journalist would."""

import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from support.site import MARKUP, MARKUP_CATEGORY, MISLABELLED, serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, installed), None))


@pytest.fixture
def page(browser, client):
    """A script error, or anything that the content policy had to block, fails the test."""
    faults = []
    with browser.new_context(base_url=str(client.base_url)) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        yield opened
    assert faults == []


def facet(page, name):
    return page.get_by_role("checkbox", name=re.compile(rf"^{re.escape(name)} \d"))


def follow(page, act):
    with page.expect_navigation():
        act()


def test_search_marks_every_form_and_opens_by_keyboard(page, archive):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("ogrenci")
    follow(page, lambda: page.keyboard.press("Enter"))
    found = archive.search("öğrenci")
    assert page.url.endswith("/?q=ogrenci")
    expect(page.locator("#total")).to_have_text(str(found["total"]))
    forms = {text.lower() for text in page.locator(".hit mark").all_inner_texts()}
    assert len(forms) > 2
    assert all(form.startswith("öğrenci") for form in forms)
    title = page.locator(".hit h3").nth(1).inner_text()
    page.keyboard.type("jjjk")
    follow(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator("h1")).to_have_text(title)
    expect(page.locator(".story :is(h1, .prose) mark.match").first).to_contain_text("ğrenci")


def test_facets_combine_and_live_in_the_url(page, archive):
    counts = archive.categories()
    page.goto("/")
    follow(page, facet(page, "spor").click)
    expect(facet(page, "spor")).to_be_focused()
    facet(page, "ekonomi").focus()
    follow(page, lambda: page.keyboard.press(" "))
    both = [counts["spor"], counts["ekonomi"]]
    expect(page.locator("#total")).to_have_text(str(sum(sum(each.values()) for each in both)))
    follow(page, facet(page, "Predicted").click)
    page.reload()
    expect(page.locator(".hit .predicted")).to_have_count(sum(each["model"] for each in both))
    expect(facet(page, "spor")).to_be_checked()
    expect(facet(page, "spor")).to_contain_text(str(counts["spor"]["model"]))
    follow(page, page.get_by_text("Clear all").click)
    expect(page.locator("#total")).to_have_text(str(archive.search()["total"]))


def test_dates_and_fields_filter(page, archive):
    period = archive.search(facets=("date",))["facets"]["date"][0]
    page.goto("/")
    follow(page, page.locator(".histogram a").first.click)
    expect(page.locator("#total")).to_have_text(str(period["count"]))
    page.get_by_label("From date").fill("2025-03")
    page.get_by_label("To date").fill("2025-04")
    follow(page, page.get_by_label("Filter by date").click)
    total = str(archive.search(date_from="2025-03", date_to="2025-04")["total"])
    expect(page.locator("#total")).to_have_text(total)
    page.get_by_label("Field", exact=True).fill("source")
    page.get_by_label("Value").fill("other")
    follow(page, page.get_by_label("Filter by field").click)
    expect(page.locator("#total")).to_have_text("0")
    follow(page, page.get_by_text("source: other").click)
    expect(page.locator("#total")).to_have_text(total)


def test_paging_goes_forth_and_back(page, archive):
    titles = [hit["title"] for hit in archive.search(sort="oldest", size=40)["hits"]]
    page.goto("/")
    follow(page, page.get_by_text("Oldest").click)
    follow(page, page.get_by_text("Next →").click)
    expect(page.locator(".paging")).to_contain_text("21–40 of")
    follow(page, page.locator(".hit a").first.click)
    follow(page, page.get_by_text("← Results").click)
    expect(page.locator(".hit h3")).to_have_text(titles[20:])
    follow(page, page.get_by_text("← Previous").click)
    expect(page.locator(".hit h3")).to_have_text(titles[:20])


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_correction_shows_in_facets_and_is_undone(
    browser, client, archive, predicted, has_scripts
):
    address = f"/article?id={predicted['id']}"
    with browser.new_page(base_url=str(client.base_url), java_script_enabled=has_scripts) as page:
        page.goto(address)
        expect(page.locator("#verdict")).to_contain_text("Predicted with")
        expect(page.locator(".prose mark.for").first).to_be_visible()
        runner_up = page.locator("#choices .odds bdi").nth(1)
        name = runner_up.inner_text()
        count = sum(archive.categories()[name].values())
        follow(page, runner_up.click)
        expect(page.locator(".verdict")).to_have_text(name)
        page.goto("/")
        expect(facet(page, name).locator(".figure")).to_have_text(str(count + 1))
        page.goto(address)
        follow(page, page.get_by_role("button", name="Undo").click)
        assert archive.article(predicted["id"])["category"] is None
        follow(page, page.get_by_role("button", name="Confirm").click)
    assert archive.article(predicted["id"])["category"] == predicted["topic"]
    archive.undo_correction(predicted["id"])


def test_predictions_are_reviewed_by_keyboard(page, archive):
    hits = archive.search(labelled_by="model", sort="confidence", size=11)["hits"]
    page.goto("/review")
    # Confirm one, choose for the next and take that back, pass it over, and name a category.
    page.keyboard.type("12ujoYeni\n")
    expect(page.locator(".card").nth(2)).to_contain_text("✓ Yeni")
    labels = [archive.article(hit["id"])["category"] for hit in hits[:4]]
    assert labels == [hits[0]["topic"], None, "Yeni", None]
    expect(page.locator(".card").nth(3)).to_be_focused()
    follow(page, page.locator("#next-batch").click)
    expect(page.locator(".card h2").first).to_have_text(hits[10]["title"])
    for hit in (hits[0], hits[2]):
        archive.undo_correction(hit["id"])


def test_a_doubted_label_is_changed_by_keyboard(page, archive):
    page.goto("/review?queue=doubted")
    card = page.locator(".card").first
    expect(card).to_be_focused()
    expect(card.locator("h2")).to_have_text(MISLABELLED.title)
    page.keyboard.press("2")
    expect(card).to_contain_text("✓ spor")
    page.reload()
    expect(page.locator("main")).not_to_contain_text(MISLABELLED.title)
    assert archive.undo_correction(MISLABELLED.id)["category"] == "ekonomi"


def test_a_decision_that_was_not_saved_says_so(page):
    page.goto("/review")
    page.route("**/api/correct", lambda route: route.abort())
    page.keyboard.press("1")
    expect(page.locator(".card").first).to_contain_text("Not saved")
    expect(page.locator("#decided")).to_have_text("0")


def test_markup_stays_text(page, archive):
    def check():
        assert page.locator("main :is(script, img, i, [onload], [href^=javascript])").count() == 0
        assert page.evaluate("window.ran") is None
        expect(page.locator("main")).to_contain_text(MARKUP_CATEGORY)

    title = "Zürafa <script>window.ran=1</script> Çorum’da"
    page.goto("/?" + urlencode({"q": 'zürafa "><img src=x>'}))
    follow(page, facet(page, MARKUP_CATEGORY).click)
    expect(page.locator(".hit h3")).to_have_text(title)
    expect(page.locator(".hit p mark").first).to_have_text("Zürafalar")
    check()
    follow(page, page.locator(".hit h3 a").click)
    expect(page.locator("h1")).to_have_text(title)
    expect(page.locator(".prose p").first).to_have_text("“Zürafalar” Ankara’ya geldi.")
    expect(page.locator(".prose p").last).to_contain_text("<svg onload=window.ran=1> 3 < 5")
    follow(page, page.get_by_role("button", name="Confirm").click)
    check()
    assert archive.article(MARKUP.id)["corrected_at"]
    archive.undo_correction(MARKUP.id)
    page.goto("/model")
    check()


def test_a_pasted_text_shows_roots_and_a_category(page):
    page.goto("/try")
    page.get_by_label("Text").fill("Takımın golleri maçı kazandırdı.")
    follow(page, page.get_by_role("button", name="Analyse").click)
    expect(page.locator(".verdict")).to_have_text("spor")
    row = page.locator("#roots tr", has_text="golleri")
    expect(row.get_by_role("cell", name="gol", exact=True).first).to_be_visible()


def test_every_page_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    article = "/article?" + urlencode({"id": MARKUP.id})
    for address in (article, "/review", "/model", "/try", "/docs", "/?q=zürafa", "/"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, address
    expect(facet(page, "spor")).to_be_hidden()
    page.locator(".filters > summary").click()
    expect(facet(page, "spor")).to_be_visible()


def test_signing_in_leads_back_to_the_link(page, archive):
    token = "a token for the tests"
    with serving(archive, token) as client:
        page.goto(f"{client.base_url}?q=maç")
        for typed in ("wrong", token):
            page.get_by_label("Token").fill(typed)
            follow(page, page.get_by_role("button", name="Sign in").click)
        expect(page.get_by_role("searchbox")).to_have_value("maç")
        follow(page, page.get_by_text("Sign out").click)
        expect(page.locator("h1")).to_have_text("Sign in")
