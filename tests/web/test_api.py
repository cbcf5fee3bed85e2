import html
import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rootdex.indexer import Archive, Query
from support.archives import samples
from support.site import MARKUP, MISLABELLED, eventually, serving, temporary_archive

SPORT = "Takım maçı son dakikada attığı golle kazandı."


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
        ("/api/search?query=x", 422, "Use `q`."),
        ("/api/search?topic=spor", 422, "Use `category`."),
        ("/api/search?page=2", 422, "pass a reply's `next` as `after`"),
        ("/api/search?Facets=date", 422, "Use `facet`."),
        ("/api/search?q=a&q=b", 422, "Give it once"),
        ("/api/search?facet=sorce", 400, "'source'"),
        ("/api/health?verbose", 422, "This request takes: archive."),
        ("/api/article", 422, "'id' is missing. Give it a value."),
        ("/api/doubts?size=x", 422, "'size' must be a whole number."),
        ("/api/correct", 405, "/docs lists the methods"),
        ("/api/article?id=..", 404, "no article '..'"),
        ("/api/nothing", 404, "Nothing is at this address"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_names_its_cause(client, target, status, cause):
    reply = client.get(target)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"id": "a"}, "'category' is missing."),
        ({"id": "a", "categories": ["spor"]}, "Unknown field 'categories'. Use `category`."),
        ({"id": 1, "category": "spor"}, "'id' must be a string."),
        ({"id": "a", "category": "x" * 201}, "'category' can have 200 characters."),
        ([], "must be a JSON object"),
    ],
)
def test_a_bad_body_names_its_cause(client, body, cause):
    assert cause in client.post("/api/correct", json=body).json()["error"]


def test_a_cursor_from_another_order_is_refused(client):
    cursor = client.get("/api/search?sort=oldest").json()["next"]
    reply = client.get("/api/search", params={"sort": "confidence", "after": cursor})
    assert (reply.status_code, "first page" in reply.json()["error"]) == (400, True)


def test_columns_are_listed_counted_and_searched(desk_client):
    likely = [c["name"] for c in desk_client.get("/api/columns").json()["columns"] if c["is_facet"]]
    assert sorted(likely) == ["author", "city", "tags"]
    found = desk_client.get("/api/search?facet=city&facet=author&facet_size=3").json()
    assert found["facets"]["city"] == {"İzmir": 37, "Iğdır": 37, "Van": 36}
    assert found["more"] == {"city": 0, "author": 8}
    found = desk_client.get("/api/search?facet=city&facet_search=zm").json()
    assert found["facets"] == {"city": {"İzmir": 37}}


def test_a_write_that_saw_an_older_label_is_refused_with_the_new_one(desk_client):
    first = eventually(lambda: desk_client.get("/api/review?size=1").json()["articles"])[0]
    named = {"id": first["id"], "seen": first["_state"]}
    made = desk_client.post("/api/correct", json=named | {"category": "spor"}).json()
    for refused in (
        desk_client.post("/api/correct", json=named | {"category": "ekonomi"}),
        desk_client.post("/api/undo", json=named),
    ):
        present = refused.json()["article"]
        assert (refused.status_code, present["category"]) == (409, "spor")
        assert present["_state"] == made["_state"]
    undone = desk_client.post("/api/undo", json=named | {"seen": made["_state"]}).json()
    assert undone["category"] is None


def test_every_command_in_the_reference_runs_and_leaves_the_archive_as_it_was(client, archive):
    before = list(archive.export())
    commands = re.findall('<pre class="command">(.*?)</pre>', client.get("/docs").text)
    assert len(commands) == len(client.get("/openapi.json").json()["paths"])
    for _, url, *options in (shlex.split(html.unescape(each)) for each in commands):
        reply = client.post(url, json=json.loads(options[-1])) if options else client.get(url)
        assert reply.is_success, reply.text
    assert sorted(archive.export(), key=str) == sorted(before, key=str)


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
        assert "No model yet" in client.get("/model").text
        assert eventually(lambda: client.get("/review").text.count('class="card"')) == 10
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
