import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rootdex.indexer import Archive, Query
from support.archives import samples
from support.site import MARKUP, MISLABELLED, serving, temporary_archive

SPORT = "Takım maçı son dakikada attığı golle kazandı."


def eventually(ask):
    deadline = time.monotonic() + 60
    while not (answer := ask()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return answer


def test_every_parameter_reaches_the_search(client, archive):
    asked = {"q": "takım fiyat", "category": ["spor", "ekonomi"], "from": "2025-02", "to": "2025"}
    asked |= {"where": "source=model-written", "labelled_by": "editor", "sort": "oldest", "size": 3}
    found = client.get("/api/search", params=asked | {"facet": ["topic", "date"]}).json()
    where = (("source", "model-written"),)
    filters = ("spor", "ekonomi"), "2025-02", "2025", where, "editor"
    query = Query("takım fiyat", *filters, "oldest", 3, facets=("topic", "date"))
    assert found == archive.search(query)
    assert len(found["hits"]) == 3


def test_cursors_reach_every_article_once(client):
    ids, after = [], ""
    while after is not None:
        found = client.get("/api/search", params={"size": 25, "after": after}).json()
        ids += [hit["id"] for hit in found["hits"]]
        after = found["next"]
    assert len(ids) == len(set(ids)) == found["total"] == len(samples()) + 2


def test_many_clients_get_their_own_answers(client, archive):
    expected = {words: archive.search(words) for words in ("maç", "öğrenci", "fiyat", "hasta")}
    asked = list(expected) * 32
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda q: client.get("/api/search", params={"q": q}).json(), asked))
    assert answers == [expected[words] for words in asked]


@pytest.mark.parametrize(
    ("target", "status", "cause"),
    [
        ("/api/search?from=dün", 400, "is not a date"),
        ("/api/search?where=author", 400, "FIELD=VALUE"),
        ("/api/search?after=x", 400, "page link is damaged"),
        ("/api/search?q=" + "a" * 2001, 400, "2,000 characters"),
        ("/api/search?size=1001", 422, "'size'"),
        ("/api/search?sort=best", 422, "'newest'"),
        ("/api/article?id=..", 404, "no article '..'"),
        ("/api/nothing", 404, "Nothing is at this address"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_names_its_cause(client, target, status, cause):
    reply = client.get(target)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True)


def test_a_blank_id_filter_matches_nothing(client):
    assert client.get("/api/search?where=id=").json()["total"] == 0


def test_a_body_that_is_not_json_is_explained(client):
    assert "application/json" in client.post("/api/classify", data={"text": "a"}).json()["error"]


def test_one_text_is_classified_with_reasons(client, archive):
    found = client.post("/api/classify", json={"text": SPORT}).json()
    assert (found["predicted_category"], found["model_version"]) == (
        "spor",
        archive.model().version,
    )
    assert found["confidence"] > found["runners_up"][0][1]
    assert any("takım" in evidence["words"] for evidence in found["terms_for"])


def test_a_batch_keeps_its_order_and_ids(client):
    articles = [{"id": 7, "text": SPORT}, {"text": ""}, {"id": "7", "text": "", "title": "Faiz"}]
    found = client.post("/api/classify/batch", json={"articles": articles}).json()["predictions"]
    answers = [(each["id"], each["predicted_category"]) for each in found]
    assert answers == [(7, "spor"), (None, None), ("7", "ekonomi")]


def test_analyze_gives_each_strategys_term(client):
    (word,) = client.post("/api/analyze", json={"text": "Kitapları"}).json()
    assert (word["terms"]["surface"], word["terms"]["lemma"]) == ("kitapları", "kitap")
    assert word["candidates"][0] == ["kitap", "noun"]


def test_a_repeated_correction_can_still_be_undone(client):
    for _ in range(2):
        changed = client.post("/api/correct", json={"id": MARKUP.id, "category": ["SPOR", "yeni"]})
    assert changed.json()["topic"] == ["spor", "yeni"]
    assert "spor, yeni" in client.get("/article", params={"id": MARKUP.id}).text
    assert client.get("/api/search?q=zürafa").json()["facets"]["topic"] == {"spor": 1, "yeni": 1}
    undone = client.post("/api/undo", json={"id": MARKUP.id}).json()
    assert (undone["category"], undone["corrected_at"]) == (MARKUP.categories[0], None)
    assert client.post("/api/undo", json={"id": MARKUP.id}).status_code == 400


def test_a_wrong_label_is_the_most_doubted(client):
    first = eventually(lambda: client.get("/api/doubts").json()["articles"])[0]
    assert (first["id"], first["_doubt"]["suggestion"]) == (MISLABELLED.id, "spor")


def test_corrections_train_a_first_model_that_is_used_without_a_restart(cluster):
    articles = [each for each in samples("eu") if each.categories][:20]
    labels = {article.id: article.categories[0] for article in articles}
    articles = [replace(article, categories=()) for article in articles]
    text = {"text": articles[0].text}
    with (
        temporary_archive(cluster, articles, "eu") as archive,
        # The server has its own view of the archive, as it would in its own process.
        serving(Archive(archive.name, cluster)) as client,
    ):
        assert client.post("/api/classify", json=text).status_code == 409
        for address in ("/model", "/review"):
            assert "No model yet" in client.get(address).text
        for reply in (client.post("/try", data=text), client.get("/article?id=eu-001")):
            assert "There is no model yet" in reply.text
        for article_id, label in labels.items():
            client.post("/api/correct", json={"id": article_id, "category": label})
        archive.refresh()
        version = eventually(lambda: client.get("/api/health").json()["model_version"])
        assert version == archive.model().version
        answer = client.post("/api/classify", json=text).json()
        assert answer["predicted_category"] == labels[articles[0].id]
        assert client.get("/api/model").json()["report"]["articles"] == len(articles)
