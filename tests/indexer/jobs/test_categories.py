"""Closed lists, hints, sub-sections, tags and the least confidence, in a real archive."""

from dataclasses import replace

import pytest

from rootdex.analysis import RootdexError
from rootdex.classifier import UnknownCategory
from rootdex.indexer import Archive, Article, read_categories
from support.archives import FOOTBALL, edit, put, samples, stored
from support.tagged import tagged

HINTS = ["spor: maç gol takım", "ekonomi: fiyat şirket faiz", "sağlık: hasta doktor"]


def mixed():
    """Articles of three topics at once, of which no model is sure."""
    texts = [article.text[:60] for article in samples()]
    return [Article(f"m{at}", " ".join(texts[at::23][:3])) for at in range(40)]


def assert_pipeline_agrees(archive, cluster, fields):
    sources = list(stored(cluster, archive.name).values())
    docs = [
        {"_source": {k: s[k] for k in ("title", "text", "category", "tags") if k in s}}
        for s in sources
    ]
    pipeline = f"{archive.name}.rootdex"
    reply = cluster.request(
        "POST", "_ingest", "pipeline", pipeline, "_simulate", body={"docs": docs}
    )
    for source, scored in zip(sources, reply["docs"], strict=True):
        assert {f: scored["doc"]["_source"].get(f) for f in fields} == {
            f: source[f] for f in fields
        }
    return sources


def test_from_a_list_alone_to_editors_labels(cluster, index_name):
    archive = Archive(index_name, cluster)
    report = archive.index([replace(a, categories=()) for a in samples()], "tr", categories=HINTS)
    assert (report.trained, report.accuracy) == (True, None)
    assert archive.explain(FOOTBALL).category == "spor"
    # No stored prediction became a label, or the model would have changed.
    again = archive.refresh(force=True)
    assert (again.outcome, again.labelled, again.unlabelled) == ("unchanged", 0, 110)

    first, second, *_ = queue = [each["id"] for each in archive.review_queue(5)]
    with pytest.raises(UnknownCategory, match="Did you mean 'ekonomi'"):
        archive.correct(first, "ekonmi")
    assert archive.correct(first, "EKONOMİ")["topic"] == "ekonomi"
    assert [each["id"] for each in archive.review_queue(3, skip=[second])] == queue[2:]
    assert len(archive.review_queue(200)) == 109

    report = archive.index([Article("x", FOOTBALL, categories=("sopr",))])
    assert (report.refused_categories, report.new) == ({"sopr": "spor"}, 1)
    assert (archive.article("x")["category"], archive.article("x")["section"]) == (None, "sopr")
    assert archive.refresh().labelled == 1

    with pytest.raises(UnknownCategory):
        archive.rename_categories(["spor", "sağlık"], "yaşam")
    archive.rename_categories(["sağlık"], "tıp")
    archive.rebuild()
    assert Archive(index_name, cluster).closed_list() == ["spor", "ekonomi", "tıp"]
    archive.correct(second, "spor")
    archive.refresh(categories=[], force=True)
    assert archive.correct(first, "ekonmi")["_new_categories"] == {"ekonmi": "ekonomi"}
    archive.undo_correction(first)
    assert archive.new_categories(["SPOR", "magazin", "ekonmi"]) == {
        "magazin": None,
        "ekonmi": "ekonomi",
    }


def test_weak_guesses_are_stored_and_kept_out_of_the_facet(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index([*samples(), *mixed()], "tr", min_confidence=0.9)

    def guesses():
        sources = assert_pipeline_agrees(archive, cluster, ["topic", "predicted_category"])
        return [each for each in sources if not each.get("category")]

    shown = [each for each in guesses() if each["topic"]]
    assert 0 < len(shown) < len(guesses())
    assert all(each["predicted_category"] for each in guesses())
    assert shown == [each for each in guesses() if each["confidence"] >= 0.9]
    assert archive.search(size=0, labelled_by="model")["total"] == len(shown)
    assert archive.refresh().written == 0
    archive.index([Article("x", FOOTBALL)], min_confidence=0)
    assert all(each["topic"] for each in guesses())
    assert archive.refresh(min_confidence=1).written >= 20
    with pytest.raises(RootdexError, match="from 0 to 1"):
        archive.refresh(min_confidence=60)


def test_sub_sections_and_merges_agree_in_python_and_in_the_cluster(cluster, index_name):
    def split(at, article):  # at random, so that no model can be sure of the child
        return (
            replace(article, categories=(f"spor/{'ab'[at % 2]}",))
            if article.categories == ("spor",)
            else article
        )

    archive = Archive(index_name, cluster)
    archive.index(
        [*(split(*pair) for pair in enumerate(samples())), *mixed()], "tr", max_unlabelled=0
    )
    before = assert_pipeline_agrees(archive, cluster, ["topic", "predicted_category"])
    assert {"spor", "spor/a", "spor/b"} <= {each["predicted_category"] for each in before}
    matrix = archive.model_report()["holdout"]
    a, b = (list(matrix["categories"]).index(name) for name in ("spor/a", "spor/b"))
    cell = archive.held_out("spor/a", "spor/b")
    assert [each["category"] for each in cell] == ["spor/a"] * matrix["confusion"][a][b] != []

    archive.rename_categories(["spor"], "oyun")
    archive.rename_categories(["spor"], "spor")  # which only frees the name
    archive.rename_categories(["kültür", "sağlık", "teknoloji"], "yaşam")
    after = assert_pipeline_agrees(archive, cluster, ["topic", "predicted_category"])
    assert set(archive.model_report()["category_sizes"]) == {"ekonomi", "oyun/a", "oyun/b", "yaşam"}
    for each in after:
        found = archive.explain(each["text"], each["title"])
        assert (found.category, found.confidence) == (
            each["predicted_category"],
            pytest.approx(each["confidence"], abs=0.05),
        )
        assert found.confidence >= found.runners_up[0][1]


def test_an_archive_with_tags_and_no_sections(cluster, index_name):
    items = [
        {"id": str(at), "title": e["title"], "text": e["text"], "tags": e["tags"]}
        for at, e in enumerate(tagged())
    ]
    bare = [{k: v for k, v in each.items() if k != "tags"} for each in items[:20]]
    archive = Archive(index_name, cluster)
    assert archive.index([*bare, *items[20:]], "tr").trained
    report = archive.refresh(force=True)
    assert (report.outcome, report.written, report.accuracy) == ("unchanged", 0, None)
    assert report.tags["precision"] > 0.5 < report.tags["recall"]
    sources = assert_pipeline_agrees(archive, cluster, ["predicted_tags", "topic"])
    assert not any(each["predicted_tags"] for each in sources if each.get("tags"))
    assert sum(bool(each["predicted_tags"]) for each in sources) > 10

    key, source = next(
        (k, s) for k, s in stored(cluster, index_name).items() if s["predicted_tags"]
    )
    edit(cluster, index_name, {key: {"tags": ["own"]}})
    archive.refresh()
    assert (archive.article(key)["tags"], archive.article(key)["predicted_tags"]) == (["own"], None)
    assert put(cluster, index_name, "new", {"title": source["title"], "text": source["text"]})[
        "predicted_tags"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_the_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "list.txt"
    path.write_bytes('# Bölümler\r\n"spor : maç, gol"\r\n\r\n sağlık;;\r\n'.encode(encoding))
    assert read_categories(path, "tr") == ("spor: maç gol", "sağlık")
    path.write_text("spor\nekonomi, dünya\n")
    with pytest.raises(RootdexError, match=r"line 2.*one name a line"):
        read_categories(path, "tr")
