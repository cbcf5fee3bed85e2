"""A Spanish archive, and articles in another language than their archive's."""

from rootdex.indexer import Archive, Article, Query
from support.archives import assert_labelled, put, samples, stored
from support.languages import IN_LANGUAGE, SPANISH, SPANISH_NEWS

FOREIGN = [Article("es", SPANISH, categories=("deportes",)), Article("en", IN_LANGUAGE["en"])]


def found(archive, query):
    return {hit["id"] for hit in archive.search(query)["hits"]}


def test_a_spanish_archive_is_searched_by_lemma(cluster, index_name):
    archive = Archive(index_name, cluster)
    articles = [
        Article(f"{category[0]}{number}", text, categories=(category,))
        for category, texts in SPANISH_NEWS.items()
        for number, text in enumerate(texts)
    ]
    assert archive.index(articles, "es").other_languages == {}
    archive.refresh(force=True)
    for typed in ("elección", "eleccion", "Elecciones"):
        assert found(archive, typed) == {"p0", "p1"}
    assert (found(archive, "año"), found(archive, "ano")) == ({"p3", "d2"}, {"d3"})
    assert found(archive, "sanchez") == {"p3"}
    theirs = cluster.request(
        "POST", index_name, "_count", body={"query": {"match": {"text": "ley"}}}
    )
    assert theirs["count"] == 2
    assert put(cluster, index_name, "new", {"text": "Gol del delantero"})["topic"] == "deportes"


def test_another_language_is_stored_counted_and_not_predicted(cluster, index_name):
    archive = Archive(index_name, cluster)
    report = archive.index([*samples("eu"), *FOREIGN], "eu")
    assert report.other_languages == {"es": 1, "en": 1}
    assert "deportes" not in archive.model().categories
    article = archive.article("es")
    assert (article["predicted_category"], article["topic"]) == (None, "deportes")
    assert found(archive, "aficionados") == {"es"}

    theirs = put(cluster, index_name, "theirs", {"text": f"{SPANISH} Taldea"})
    assert (theirs["other_language"], theirs["topic"]) == ("es", None)
    assert found(archive, Query(where=(("other_language", "es"),))) == {"es", "theirs"}
    refreshed = archive.refresh()
    assert (refreshed.outcome, refreshed.moved) == ("unchanged", 0)
    assert refreshed.other_languages == {"es": 2, "en": 1}
    assert archive.refresh().written == 0
    assert_labelled(archive)

    translated = put(cluster, index_name, "theirs", theirs | {"text": IN_LANGUAGE["eu"]})
    assert translated["other_language"] is None and translated["predicted_category"]


def test_the_language_is_judged_with_no_model_too(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index(FOREIGN[1:], "eu")
    archive.index([Article("later", SPANISH)])
    languages = {key: each["other_language"] for key, each in stored(cluster, index_name).items()}
    assert languages == {"en": "en", "later": "es"}
