"""Pages in states that are awkward to reach with a browser."""

import re
import threading
from dataclasses import replace

import pytest

from rootdex.indexer import Archive, label_state
from rootdex.indexer.cluster import Cluster
from rootdex.web.pages.labels import typed_names
from support.archives import samples
from support.proxy import Answer, Before, FaultyProxy
from support.site import MISLABELLED, eventually, serving, temporary_archive


@pytest.mark.parametrize(
    ("target", "status", "shown"),
    [
        ("/?q=qqqq", 200, "Nothing matches “"),
        ("/?q=maç&category=yok&from=&to=&labelled_by=", 200, "under these filters"),
        ("/?q=maç&from=2026&to=2025", 400, "Swap the dates"),
        ("/?sort=best", 422, "That did not work"),
        ("/article?id=none", 404, "No such article"),
        ("/nothing", 404, "No such page"),
        ("/article", 422, "is missing. Give it a value."),
        ("/?category=ekonmi", 200, 'href="/?category=ekonomi"'),
        ("/?where=sorce=x", 200, 'href="/?where=source%3Dx"'),
        ("/review?after=lost", 200, "so they come again"),
        ("/model", 200, "Confusion matrix"),
        ("/docs", 200, "<code>rootdex search --json</code>"),
    ],
)
def test_each_state_is_explained(client, target, status, shown):
    reply = client.get(target)
    assert (reply.status_code, shown in reply.text) == (status, True)


def test_only_the_articles_own_address_leads_elsewhere(client):
    pages = ["/", "/review", "/model", "/try", "/docs", f"/article?id={MISLABELLED.id}"]
    text = "".join(client.get(each).text for each in pages)
    outside = re.findall(r'(?:href|src|action)="((?:\w+:|//)[^"]*)', text)
    assert outside == ["https://news.example/mac?a=1&amp;b=2"]


def test_a_bad_strategy_keeps_the_pasted_text(client):
    reply = client.post("/try", data={"text": "</textarea>kitap", "strategy": "lema"})
    assert reply.status_code == 400
    assert "Unknown step" in reply.text
    assert "&lt;/textarea&gt;kitap</textarea>" in reply.text


def test_a_cluster_that_is_down_gives_503_until_it_is_back(cluster_url, archive):
    with (
        FaultyProxy(cluster_url, lambda request: Answer(503)) as proxy,
        serving(Archive(archive.name, Cluster([proxy.url], patience=0.05))) as client,
    ):
        for target in ("/", "/review", "/model", "/article?id=a", "/api/doubts", "/api/health"):
            reply = client.get(target)
            assert (reply.status_code, "is not available" in reply.text) == (503, True)
        proxy.rule = None
        assert client.get("/api/health").json()["status"] == "ok"
        assert client.get("/api/doubts").status_code in (200, 202)


def test_slow_cross_validation_shows_progress_and_holds_up_nothing(cluster_url, archive):
    released = threading.Event()

    def hold(request):
        return Before(lambda: released.wait(60)) if "_mtermvectors" in request.path else None

    with FaultyProxy(cluster_url, hold) as proxy, serving(Archive(archive.name, proxy.url)) as site:
        assert "Checking the editors’ labels" in site.get("/review?queue=doubted").text
        assert site.get("/api/doubts").status_code == 202
        assert site.get("/?q=maç").status_code == 200
        released.set()
        assert eventually(lambda: MISLABELLED.title in site.get("/review?queue=doubted").text)


def test_a_renamed_category_has_its_new_name_everywhere(cluster):
    with temporary_archive(cluster, samples()) as archive, serving(archive) as client:
        archive.rename_categories(["spor"], "Müsabaka")
        text = {"text": "Takım maçı kazandı."}
        for reply in (
            client.get("/model"),
            client.post("/try", data=text),
            client.post("/api/classify", json=text),
            client.post("/api/classify/batch", json={"articles": [text]}),
        ):
            assert "Müsabaka" in reply.text


def test_an_empty_archive_is_called_empty(cluster):
    with (
        temporary_archive(cluster, samples()[:1], strategy="surface") as made,
        serving(made) as site,
    ):
        made.delete([samples()[0].id])
        for target in ("/", "/?q=maç", "/?category=spor", "/review", "/model", "/api/model"):
            text = site.get(target).text
            assert ("is empty" in text, f"FILE --index {made.name}" in text) == (True, True)
            assert not re.search("spelling|In no article|no category", text)


def test_every_command_on_a_page_names_the_archive(client, archive):
    commands = re.findall("<code>(rootdex .*?)</code>", client.get("/model").text)
    assert commands
    assert all(f"--index {archive.name}" in each for each in commands)


def test_typed_names_are_parted_unless_the_archive_has_them_whole(desk):
    desk.correct("tr-002", "Bilim, Teknik")
    typed = " spor,bilim, teknik ; yeni ad,, "
    assert typed_names(typed, desk) == ["spor", "bilim, teknik", "yeni ad"]
    desk.undo_correction("tr-002")


def test_a_section_includes_its_sub_sections(desk_client, desk):
    desk.correct("wire-0", "hava/fırtına")
    text = desk_client.get("/?category=hava").text
    assert '<strong id="total">1<' in text
    assert re.search(r'"depth-1"><a href="[^"]*hava%2Ff[^>]*><bdi lang="tr">fırtına<', text)
    desk.undo_correction("wire-0")


def test_a_model_from_a_closed_list_alone(cluster):
    articles = [replace(each, categories=()) for each in samples()]
    listed = {"categories": ["spor: maç gol takım", "ekonomi: faiz fiyat"], "min_confidence": 0.999}
    with temporary_archive(cluster, articles, **listed) as made, serving(made) as site:
        assert "No accuracy is known yet" in site.get("/model").text
        weakest = made.search(sort="confidence")["hits"][0]
        assert "below this archive’s minimum" in site.get(f"/article?id={weakest['id']}").text
        named = {"id": weakest["id"], "seen": label_state(weakest), "part": "card"}
        asked = site.post("/article/correct", params=named, data={"typed": "ekonmi"}).text
        assert ("is not on this archive’s list" in asked, "Create" in asked) == (True, False)
        assert 'value="ekonomi"' in asked
        refused = site.post("/api/correct", json={"id": weakest["id"], "category": "ekonmi"})
        assert (refused.status_code, "ekonomi" in refused.text) == (400, True)


def test_predicted_tags_are_told_from_the_editors(cluster):
    articles = [
        replace(
            each, categories=(), extra={"tags": list(each.categories)} if each.categories else {}
        )
        for each in samples()
    ]
    with temporary_archive(cluster, articles) as made, serving(made) as site:
        guessed = next(each for each in made.export() if each.get("predicted_tags"))
        assert "<li>Tags</li>" in site.get("/article?id=tr-001").text
        assert "<li>Predicted tags</li>" in site.get(f"/article?id={guessed['id']}").text
        asked = {"title": guessed["title"], "text": guessed["text"]}
        assert (
            site.post("/api/classify", json=asked).json()["predicted_tags"]
            == guessed["predicted_tags"]
        )
        assert "<li>Predicted tags</li>" in site.post("/try", data=asked).text
        assert "Recall of tags" in site.get("/model").text
        assert site.get("/review").status_code == 200


def test_an_adopted_index_needs_no_title_or_date(cluster, index_name):
    for number, article in enumerate(samples()[:30]):
        source = {"body": article.text, "desk": list(article.categories), "by": {"ids": [1, 2]}}
        cluster.request("PUT", index_name, "_doc", f"a/{number}", body=source)
    archive = Archive(index_name, cluster)
    archive.adopt("tr", text="body", category="desk")
    with serving(archive) as client:
        assert "<mark>takım</mark>" in client.get("/?q=takım").text
        assert '<strong id="total">30<' in client.get("/?where=by.ids=2").text
        assert 'match">takım</mark>' in client.get("/article?id=a/0&q=takımlar").text
        assert "Newest" not in client.get("/").text
        assert "has no date field" in client.get("/?sort=newest").text
        assert client.post("/try", data={"text": "kitap"}).status_code == 200


def test_a_column_that_has_just_gone_does_not_stop_the_search(client, archive, monkeypatch):
    monkeypatch.setattr(archive, "columns", lambda: [{"name": "gone", "is_facet": True}])
    assert "<mark>" in client.get("/?q=maç").text
