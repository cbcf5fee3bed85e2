"""Searching and reading."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support.browsing import PHONE, button, facet, follow
from support.site import MARKUP, MARKUP_CATEGORY, rows_in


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
    button(page, "Confirm").click()
    expect(page.locator(".done")).to_have_text(f"✓ {MARKUP_CATEGORY}")
    check()
    assert archive.article(MARKUP.id)["corrected_at"]
    archive.undo_correction(MARKUP.id)
    page.goto("/model")
    check()


def test_a_word_is_completed_and_a_misspelling_is_mended(page):
    page.goto("/")
    page.get_by_role("searchbox").press_sequentially("okul ogrenc")
    first = page.get_by_role("option").first
    expect(first).to_contain_text("okul öğrenci")
    offered = first.inner_text()
    page.keyboard.press("ArrowDown")
    follow(page, lambda: page.keyboard.press("Enter"))
    expect(page.get_by_role("searchbox")).to_have_value(offered)
    expect(page.locator(".readings")).to_contain_text("any form of öğrenci")
    page.goto("/?q=enflasyom")
    follow(page, page.locator("#suggestion a").click)
    expect(page.get_by_role("searchbox")).to_have_value("enflasyon")


def test_columns_are_offered_and_a_long_list_is_searched(editor, desk):
    editor.goto("/")
    follow(editor, facet(editor, "Iğdır").click)
    expect(facet(editor, "Iğdır")).to_be_focused()
    authors = editor.locator("[data-column=author]")
    authors.get_by_role("textbox").press_sequentially("r 10")
    expect(authors.get_by_role("checkbox")).to_have_count(1)
    follow(editor, facet(editor, "Yazar 10").click)
    total = desk.search(where={"city": "Iğdır", "author": "Yazar 10"})["total"]
    expect(editor.locator("#total")).to_have_text(str(total))
    assert total == 4
    follow(editor, editor.get_by_text("city: Iğdır").click)
    expect(editor.get_by_role("link", name="author: Yazar 10")).to_be_focused()


def test_copies_fold_and_an_article_leads_to_related_ones(editor):
    editor.goto("/?q=fırtına uyarısı")
    expect(editor.locator(".hit")).to_have_count(1)
    follow(editor, editor.get_by_text("3 copies").click)
    expect(editor.locator(".hit")).to_have_count(3)
    editor.goto("/article?id=tr-001")
    title = editor.locator("#related h3").first.inner_text()
    follow(editor, editor.locator("#related h3 a").first.click)
    expect(editor.locator("h1")).to_have_text(title)


@pytest.mark.parametrize("screen", [{}, {"viewport": PHONE}], ids=["wide", "phone"])
def test_the_date_chart_zooms_by_keyboard(visit, client, archive, screen):
    period = [each for each in archive.search(facets="date")["facets"]["date"] if each["count"]][1]
    page = visit(client.base_url, **screen)
    page.goto("/")
    if screen:
        page.locator(".filters > summary").click()
    facet(page, "Predicted").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    label = page.locator(".histogram a:focus .label")
    expect(label).to_have_text(f"Feb 2025 {period['count']}")
    expect(label).to_have_css("opacity", "1")
    follow(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator("#total")).to_have_text(str(period["count"]))
    expect(label).to_contain_text(re.compile(r"\d Feb 2025"))
    page.get_by_label("To date").fill("2025-04")
    follow(page, lambda: page.keyboard.press("Enter"))
    total = archive.search(date_from="2025-02", date_to="2025-04")["total"]
    expect(page.locator("#total")).to_have_text(str(total))
    expect(page.get_by_label("From date")).to_be_focused()


def test_back_and_results_return_to_the_very_place(page, archive):
    titles = [hit["title"] for hit in archive.search(sort="oldest", size=40)["hits"]]
    page.goto("/?where=source=model-written")
    follow(page, page.get_by_text("Oldest").click)
    follow(page, page.get_by_text("Next →").click)
    expect(page.locator(".paging")).to_contain_text("21–40 of")
    hit = page.locator(".hit h3 a").nth(12)
    hit.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    assert scroll > 1000
    for go_back in (page.go_back, page.get_by_text("← Results").click):
        follow(page, hit.click)
        follow(page, go_back)
        expect(hit).to_be_focused()
        assert page.evaluate("scrollY") == scroll
        expect(page.locator(".hit h3")).to_have_text(titles[20:])
        expect(page.locator(".chips")).to_contain_text("source: model-written")
    follow(page, page.get_by_text("← Previous").click)
    expect(page.locator(".hit h3")).to_have_text(titles[:20])


def test_back_shows_each_search_under_its_own_words(page):
    page.goto("/?q=maç")
    page.get_by_role("searchbox").fill("faiz")
    follow(page, lambda: page.keyboard.press("Enter"))
    page.go_back()
    expect(page.locator(".hit mark").first).to_contain_text("maç", ignore_case=True)
    expect(page.get_by_role("searchbox")).to_have_value("maç")


def test_results_download_in_their_order(page, archive):
    page.goto("/?q=öğrenci&sort=oldest")
    with page.expect_download() as saved:
        page.get_by_text("Download as a spreadsheet").click()
    rows = rows_in(saved.value.path().read_bytes())
    hits = archive.search("öğrenci", sort="oldest", size=100)["hits"]
    for name in ("id", "title", "text", "source"):
        assert [row[name] for row in rows] == [hit[name] for hit in hits]


def test_try_it_agrees_with_the_archive_and_survives_back(page, predicted):
    page.goto(f"/article?id={predicted['id']}")
    odds = page.locator(".odds").all_inner_texts()
    page.goto("/try")
    page.get_by_label("Title").fill(predicted["title"])
    page.get_by_label("Text").fill(predicted["text"])
    follow(page, button(page, "Analyse").click)
    follow(page, page.get_by_role("link", name="Model").click)
    page.go_back()
    expect(page.locator(".verdict")).to_have_text(predicted["topic"])
    assert page.locator(".odds").all_inner_texts() == odds
    expect(page.locator("#roots tbody th").first).to_have_text(
        predicted["title"].split()[0], ignore_case=True
    )


def test_a_cell_of_the_matrix_opens_its_articles(page):
    page.goto("/model")
    cell = page.locator(".matrix .right a").first
    count, name = int(cell.inner_text()), page.locator(".matrix tbody th").first.inner_text()
    follow(page, cell.click)
    expect(page.locator(".hit .topic")).to_have_text([name] * count)


def test_the_reference_runs_a_request(page):
    page.goto("/docs")
    endpoint = page.locator(".endpoint", has_text="/api/classify/batch")
    button(endpoint, "Run").click()
    expect(endpoint.locator(".reply")).to_contain_text('"predicted_category": "')
