"""Pages in states that are awkward to reach with a browser."""

import re
import threading
import time

import pytest

from rootdex.indexer import Archive
from rootdex.indexer.cluster import Cluster
from support.archives import samples
from support.proxy import Answer, Before, FaultyProxy
from support.site import MISLABELLED, serving, temporary_archive


@pytest.mark.parametrize(
    ("target", "status", "shown"),
    [
        ("/?q=qqqq", 200, "Nothing matches “"),
        ("/?q=maç&category=yok&from=&to=&labelled_by=", 200, "under these filters"),
        ("/?q=maç&from=2026&to=2025", 400, "Swap the dates"),
        ("/?sort=best", 422, "That did not work"),
        ("/article?id=none", 404, "No such article"),
        ("/nothing", 404, "No such page"),
        ("/review?skip=500", 200, "Nothing left to review"),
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
        deadline = time.monotonic() + 60
        while MISLABELLED.title not in site.get("/review?queue=doubted").text:
            assert time.monotonic() < deadline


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
