"""Editors at work, alone and beside each other."""

import re

import pytest
from playwright.sync_api import expect

from support.archives import edit
from support.browsing import button, card_ids, facet, follow
from support.site import MISLABELLED


@pytest.fixture
def unlabelled(desk):
    return desk.review_queue(1)[0]


def tick(page, name):
    return page.locator("#choices .odds", has_text=name)


def test_categories_are_added_replaced_and_removed(editor, desk, unlabelled):
    def labels_are(*names):
        expect(editor.locator(".done")).to_have_text(f"✓ {', '.join(names) or 'Label removed'}")
        assert desk.corrections(unlabelled["id"])[-1]["category"] == list(names)

    editor.goto(f"/article?id={unlabelled['id']}")
    first, second, *_ = editor.locator("#choices .odds bdi").all_inner_texts()
    tick(editor, first).dblclick()
    tick(editor, second).click()
    labels_are(first, second)
    expect(tick(editor, second)).to_be_focused()
    button(editor, f"Only {second}").click()
    labels_are(second)
    editor.get_by_label("Other categories").fill("SPOR, ekonomi")
    editor.keyboard.press("Enter")
    labels_are("spor", "ekonomi")
    button(editor, "Undo").click()
    labels_are(second)
    button(editor, "Remove the label").click()
    labels_are()


def test_plain_forms_ask_correct_and_undo(visit, desk_client, desk, unlabelled):
    page = visit(desk_client.base_url, java_script_enabled=False)
    address, count = f"/article?id={unlabelled['id']}", desk.categories()["ekonomi"]["editor"]
    page.goto(address)
    page.get_by_label("Other categories").fill("ekonmi")
    follow(page, button(page, "Set").click)
    expect(page.locator("main")).to_contain_text(
        "ekonmi would be a new category. Did you mean ekonomi?"
    )
    follow(page, button(page, "Use ekonomi").click)
    expect(page.locator(".verdict")).to_have_text("ekonomi")
    page.goto("/?labelled_by=editor")
    expect(facet(page, "ekonomi").locator(".figure")).to_have_text(str(count + 1))
    page.goto(address)
    follow(page, button(page, "Undo").click)
    assert desk.article(unlabelled["id"])["category"] is None


def test_neither_of_two_editors_undoes_the_others_work(
    editor, visit, desk_client, desk, unlabelled
):
    other = visit(desk_client.base_url)
    for page in (editor, other):
        page.goto(f"/article?id={unlabelled['id']}")
    first, second = editor.locator("#choices .odds bdi").all_inner_texts()[1:3]
    tick(editor, first).click()
    expect(editor.locator(".verdict")).to_have_text(first)
    button(other, "Confirm").click()
    expect(other.locator(".outcome")).to_contain_text(f"It is now {first}.")
    expect(other.locator(".verdict")).to_have_text(first)

    button(other, f"Only {second}").click()
    expect(other.locator(".verdict")).to_have_text(second)
    button(editor, "Undo").click()
    expect(editor.locator(".outcome")).to_contain_text(f"It is now {second}.")
    expect(editor.locator(".byline .topic").first).to_have_text(second)
    assert desk.article(unlabelled["id"])["category"] == second


def test_articles_are_reviewed_by_keyboard(editor, desk):
    editor.goto("/review")
    ids, cards = card_ids(editor), editor.locator(".card")
    first, second = cards.first.locator(".odds bdi").all_inner_texts()[:2]
    # Confirm one, choose for the next and take that back, pass it over, and name a category.
    editor.keyboard.type("12ujoYeni\n")
    expect(button(cards.nth(2), "Create Yeni")).to_be_focused()
    editor.keyboard.press("Enter")
    expect(cards.nth(2)).to_contain_text("✓ Yeni")
    expect(cards.nth(1)).to_contain_text("✓ Undone")
    expect(cards.nth(3)).to_be_focused()
    assert [desk.article(each)["category"] for each in ids[:4]] == [first, None, "Yeni", None]
    editor.keyboard.type("kkka2")
    expect(cards.first).to_contain_text(f"✓ {first}, {second}")
    editor.keyboard.press("u")
    button(cards.first, "Remove the label").click()
    expect(cards.first).to_contain_text("✓ Label removed")


def test_a_double_click_is_one_decision(editor, desk):
    editor.goto("/review")
    ids, card = card_ids(editor), editor.locator(".card").first
    for target, shown, count in ((".odds", "✓", 1), (".undo", "✓ Undone", 0)):
        box = card.locator(target).last.bounding_box()
        editor.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=40)
        expect(card.locator(".done")).to_contain_text(shown)
        expect(editor.locator("#decided")).to_have_text(str(count))
    assert [len(desk.corrections(each)) > 0 for each in ids[:3]] == [True, False, False]


def test_a_card_shows_what_another_editor_decided(editor, desk):
    editor.goto("/review")
    first, card = card_ids(editor)[0], editor.locator(".card").first
    desk.correct(first, "spor", "kültür")
    editor.keyboard.type("1u")
    expect(card).to_contain_text("It is now spor, kültür.")
    expect(card.locator(".undo")).to_be_hidden()
    assert desk.article(first)["category"] == ["spor", "kültür"]


def test_next_neither_skips_nor_repeats_while_others_work(editor, desk):
    waiting = {each["id"] for each in desk.review_queue(1000)}
    editor.goto("/review")
    shown = card_ids(editor)
    for each in shown[:3]:
        desk.correct(each, "spor")
    desk.refresh(force=True)
    while (onward := editor.locator("#next-batch")).inner_text().startswith("Next"):
        follow(editor, onward.click)
        shown += card_ids(editor)
    assert sorted(shown) == sorted(waiting)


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


def test_a_prediction_has_one_confidence(editor, desk, unlabelled):
    edit(desk.cluster, desk.name, {unlabelled["id"]: {"confidence": 0.123}})
    editor.goto(f"/article?id={unlabelled['id']}")
    places = (".story .byline", "#verdict", "#choices .odds")
    shown = [re.findall(r"\d+%", editor.locator(each).first.inner_text()) for each in places]
    assert shown == [["12%"]] * 3
