"""The site over a Turkish and a Basque archive that have an id in common."""

import html
import re
from dataclasses import replace

import pytest

from rootdex.indexer import Archives, Article
from support.archives import samples
from support.site import serving, temporary_archive

SPANISH = (
    "El gobierno de la ciudad ha dicho que las obras del puerto no van a terminar este año, "
    "y que los vecinos de los barrios del norte tendrán que esperar hasta el verano."
)


@pytest.fixture(scope="module")
def basque(cluster):
    first, *rest = samples("eu")
    articles = [replace(first, id="tr-001"), *rest, Article("spanish", SPANISH)]
    with temporary_archive(cluster, articles, "eu") as made:
        yield made


@pytest.fixture(scope="module")
def client(archive, basque):
    with serving(Archives([archive, basque])) as served:
        yield served


def test_search_is_merged_or_narrowed(client, archive, basque):
    found = client.get("/api/search?where=id=tr-001").json()
    assert found == Archives([archive, basque]).search(where="id=tr-001")
    assert {hit["language"] for hit in found["hits"]} == {"tr", "eu"}
    narrowed = client.get("/api/search", params={"archive": basque.name}).json()
    assert narrowed["archives"] == {basque.name: 111}
    assert client.get("/api/health").json()["articles"] == 111 + archive.search()["total"]
    for path in ("/", "/api/search", "/api/health", "/model", "/try"):
        refused = client.get(path, params={"archive": "other"})
        assert (refused.status_code, basque.name in refused.text) == (400, True)


def test_an_id_that_both_have_is_never_guessed(client, basque):
    correction = {"id": "tr-001", "category": "x"}
    for refused in (
        client.get("/api/article?id=tr-001"),
        client.get("/article?id=tr-001"),
        client.post("/api/correct", json=correction),
        client.post("/api/correct?archive=other", json=correction | {"archive": basque.name}),
        client.post("/api/undo", json={"id": "tr-001"}),
        client.post("/article/correct?id=tr-001&seen=", data={"category": "x"}),
        client.post("/api/classify/batch", json={"articles": []}),
        client.get("/api/model"),
        client.get("/api/doubts"),
    ):
        assert (refused.status_code, "archive" in refused.text) == (400, True)
    assert client.get("/api/article?id=spanish").json()["text"] == SPANISH
    assert client.get("/api/article?id=none").status_code == 404


def test_a_hit_is_corrected_and_undone_in_its_own_archive(client, archive, basque):
    def address(pattern, page):
        return html.unescape(re.search(f'"({pattern}[^"]*)"', page.text)[1])

    before = [each.article("tr-001")["category"] for each in (archive, basque)]
    hits = client.get("/?where=id=tr-001")
    page = client.get(address(rf"/article\?id=tr-001&amp;archive={basque.name}", hits))
    action = address("/article/correct", page)
    page = client.post(action, data={"category": "berria", "create": "1"}, follow_redirects=True)
    after = [each.article("tr-001")["category"] for each in (archive, basque)]
    assert after == [before[0], "berria"]
    client.post(address("/article/undo", page))
    assert basque.article("tr-001")["category"] == before[1]


def test_review_and_model_pages_show_one_archive(client, archive, basque):
    for each, asked in ((archive, {}), (basque, {"archive": basque.name})):
        assert each.model().version in client.get("/model", params=asked).text
        each.review_queue(1)
        cards = re.findall("correct.*?archive=(.*?)&", client.get("/review", params=asked).text)
        assert set(cards) == {each.name}


def test_a_text_goes_to_the_archive_of_its_language(client, archive, basque):
    for each in (archive, basque):
        text = samples(each.language)[0].text
        assert client.post("/api/classify", json={"text": text}).json()["archive"] == each.name
        assert f"<small>{each.name} ·" in client.post("/try", data={"text": text}).text
    unsettled = client.post("/try", data={"text": "1234"})
    assert (unsettled.status_code, "1234</textarea>" in unsettled.text) == (400, True)


def test_another_language_is_named_and_gets_no_category(client, basque):
    asked = {"archive": basque.name, "text": SPANISH}
    batch = {"archive": basque.name, "articles": [{"text": SPANISH}]}
    for answer in (
        client.post("/api/classify", json=asked).json(),
        client.post("/api/classify/batch", json=batch).json()["predictions"][0],
        client.get("/api/search?where=other_language=es").json()["hits"][0],
    ):
        assert (answer["predicted_category"], answer["other_language"]) == (None, "es")
    for page in (client.post("/try", data=asked), client.get("/article?id=spanish")):
        assert "is in <strong>Spanish</strong>" in page.text
    assert "In Spanish" in client.get("/?q=gobierno").text
