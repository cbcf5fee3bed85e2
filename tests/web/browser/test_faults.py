"""Saves that are slow or fail, a sign-in that ends, and a node that stops."""

import threading

import pytest
from playwright.sync_api import expect

from rootdex.indexer import Archive
from rootdex.indexer.cluster import Cluster
from support.archives import proxied, sample_archive
from support.browsing import button, card_ids, follow
from support.proxy import Answer, Before
from support.servers import temporary_node
from support.site import TOKEN, eventually, serving, tls_proxy


@pytest.fixture(scope="module")
def faulty(desk, cluster_url):
    """The desk's site, and the proxy through which it reaches the cluster."""
    with (
        proxied(desk.name, cluster_url, patience=0.05) as (archive, proxy),
        serving(archive) as site,
    ):
        yield site.base_url, proxy


@pytest.fixture
def review(visit, faulty):
    page = visit(faulty[0])
    page.goto("/review")
    page.locator(".card h2").first.click()  # a browser warns only those who have used the page
    yield page
    faulty[1].rule = None


def on_writes(fault):
    return lambda request: fault if request.path.endswith(("_bulk", "side-write")) else None


def warning_on_leaving(page, answer):
    kinds = []
    page.once("dialog", lambda dialog: (kinds.append(dialog.type), getattr(dialog, answer)()))
    page.get_by_role("link", name="Try it").click()
    return kinds


def test_slow_saves_warn_whoever_leaves_and_are_made_all_the_same(review, faulty, desk):
    ids, released = card_ids(review), threading.Event()
    faulty[1].rule = on_writes(Before(lambda: released.wait(60)))
    review.keyboard.type("11")
    expect(review.get_by_text("Saving…")).to_have_count(2)
    assert warning_on_leaving(review, "accept") == ["beforeunload"]
    expect(review.locator("h1")).to_have_text("Try it")
    released.set()
    assert eventually(lambda: all(desk.article(each)["category"] for each in ids[:2]))


def test_a_failed_save_is_tried_again_on_the_same_article(review, faulty, desk):
    ids, card = card_ids(review), review.locator(".card").first
    faulty[1].rule = on_writes(Answer(503))
    review.keyboard.press("1")
    expect(card).to_contain_text("Not saved. The cluster at")
    expect(card).to_be_focused()
    assert warning_on_leaving(review, "dismiss") == ["beforeunload"]
    faulty[1].rule = None
    card.press("1")
    expect(card).to_contain_text("✓")
    assert [bool(desk.article(each)["category"]) for each in ids[:2]] == [True, False]


def test_a_save_whose_answer_was_lost_is_no_conflict(review):
    card = review.locator(".card").first
    review.route("**/article/correct?*", lambda route: (route.fetch(), route.abort()), times=1)
    review.keyboard.press("1")
    expect(card).to_contain_text("The server did not answer")
    review.keyboard.press("1")
    expect(card).to_contain_text("✓")


def test_behind_a_tls_proxy_a_sign_in_starts_ends_and_loses_no_work(visit, desk):
    def sign_in(page, token=TOKEN):
        page.get_by_label("Token").fill(token)
        follow(page, button(page, "Sign in").click)

    with serving(desk, TOKEN) as site, tls_proxy(site.base_url.port) as url:
        page = visit(url, ignore_https_errors=True)
        page.goto("/review")
        sign_in(page, "wrong")
        sign_in(page)
        first, card = card_ids(page)[0], page.locator(".card").first
        (cookie,) = page.context.cookies()
        assert (cookie["secure"], cookie["httpOnly"], cookie["expires"] > 0) == (True, True, True)

        tab = page.context.new_page()
        tab.goto("/docs")
        expect(tab.locator(".command").first).to_contain_text(url)
        follow(tab, button(tab, "Sign out").click)
        page.context.add_cookies([cookie])
        card.press("1")
        expect(card).to_contain_text("Not saved. Your sign-in has ended.")
        with page.context.expect_page() as opened:
            card.get_by_role("link", name="Sign in").click()
        sign_in(opened.value)
        card.press("1")
        expect(card).to_contain_text("✓")
        assert desk.article(first)["category"]


def test_a_stopped_node_is_named_and_no_save_seems_made(visit, monkeypatch):
    monkeypatch.setenv("ROOTDEX_JAVA_OPTS", "-Xmx300m")
    with temporary_node() as node:
        url = node.start().url
        sample_archive("news", url, strategy="surface")
        with serving(Archive("news", Cluster([url], patience=0.05))) as site:
            page = visit(site.base_url, locale="es")
            page.goto("/article?id=tr-001")
            node.stop()
            button(page, "Confirmar").click()
            expect(page.locator(".outcome")).to_contain_text("No se ha guardado. El clúster")
            tab = page.context.new_page()
            assert tab.goto("/?q=maç").status == 503
            expect(tab.get_by_role("link", name="Reintentar")).to_be_visible()
            assert tab.goto("/docs").status == 200
