from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import Analyzer, RootdexError, WordLists
from rootdex.analysis.counts import count_words
from rootdex.classifier import Settings, train
from rootdex.indexer import Archive, Article, Sizing
from rootdex.indexer.jobs.archive_scan import scan_in_parts
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.metadata import read_metadata
from rootdex.indexer.storage.store import Store
from support.archives import FOOTBALL, assert_labelled, proxied, sample_archive, samples, stored


def by_word(counts, matrix, row):
    line = matrix[[row]]
    return Counter({counts.words[at]: n for at, n in zip(line.indices, line.data, strict=True)})


@pytest.mark.parametrize("shards", [1, 3])
@pytest.mark.parametrize("language", ["tr", "eu"])
def test_term_vectors_give_the_analyzers_counts(cluster, index_name, language, shards, monkeypatch):
    odd = Article("odd", f"<b>İZMİR'de</b> 3,5 Жук {'a' * 300} izmir", "İzmir İzmir", ("x",))
    articles = [*samples(language), odd, Article("bare", "", "Yalnız başlık")]
    Archive(index_name, cluster).index(articles, language, sizing=Sizing(shards))

    with monkeypatch.context() as patch:
        # Any article that was counted from its text would now have no row.
        patch.setattr("rootdex.analysis.counts.WordCounter.add", lambda *arguments: None)
        [found] = scan_in_parts(Store(cluster, read_metadata(cluster, index_name), Progress()))
    direct = count_words(language, [a.text for a in articles], [a.title for a in articles])
    rows = {entry.id: row for row, entry in enumerate(found.entries)}
    for row, article in enumerate(articles):
        for zone in ("title", "text"):
            pulled = by_word(found.counts, getattr(found.counts, zone), rows[article.id])
            assert pulled == by_word(direct, getattr(direct, zone), row)
    from_files = train(direct, [a.categories for a in articles], Settings(language))
    assert Archive(index_name, cluster).refresh(force=True).model_version == from_files.version


def test_each_article_is_written_once_with_its_prediction(cluster_url, index_name):
    with proxied(index_name, cluster_url) as (archive, proxy):
        report = archive.index(samples(), "tr")
        sent = [i for r in proxy.requests if r.path.endswith("_bulk") for i in r.bulk_ids()]
        assert sorted(sent) == sorted(article.id for article in samples())
        assert (report.written, report.trained) == (len(samples()), True)
        assert_labelled(archive)


def test_a_second_run_makes_no_copies_and_takes_changes(cluster, index_name):
    archive = sample_archive(index_name, cluster)
    changed = [replace(samples()[0], text="Zeytinler toplandı."), *samples()[1:]]
    report = archive.index([*changed, Article("new", FOOTBALL)])
    assert (report.written, report.unchanged, report.trained) == (2, len(samples()) - 1, False)
    assert archive.search()["total"] == len(samples()) + 1
    assert archive.search("zeytin toplamak")["hits"][0]["id"] == samples()[0].id
    assert archive.article("new")["topic"] == "spor"


@pytest.mark.parametrize("categories", [(), ("spor",)])
def test_articles_that_cannot_train_a_model_are_still_searchable(cluster, index_name, categories):
    archive = Archive(index_name, cluster)
    report = archive.index([Article("a", FOOTBALL, categories=categories)], "tr")
    assert report.model_version is None
    assert archive.search("taraftar")["total"] == 1
    with pytest.raises(RootdexError, match="categor"):
        archive.refresh()


def test_each_strategy_has_a_root_field_and_the_lists_travel(cluster, index_name):
    lists = WordLists.of("tr", protected=["taraftarlar"])
    strategy = "longest+stop,first4"
    sample_archive(index_name, cluster, strategy=strategy, word_lists=lists)
    later = Archive(index_name, cluster)
    later.index([Article("a", FOOTBALL, "Derbi")])
    roots = stored(cluster, index_name)["a"]["roots"]
    assert list(roots) == ["surface", "longest+stop", "surface+first4"]
    for name, terms in roots.items():
        assert terms.split() == Analyzer("tr", name, lists).terms(f"Derbi {FOOTBALL}")
    assert "taraftarlar" in roots["longest+stop"]
    assert (later.model().settings.strategy, later.model().settings.word_lists) == (strategy, lists)


def test_no_column_breaks_the_mapping(cluster, index_name):
    archive = Archive(index_name, cluster)
    names = st.sampled_from(["", ".", "a..b", "_id", "_source", "title.x", "roots", "topic", "n"])
    scalars = st.none() | st.booleans() | st.integers(-9, 9) | st.text("aİ <", max_size=3)
    values = st.recursive(scalars, lambda v: st.lists(v) | st.dictionaries(names, v), max_leaves=4)

    @settings(max_examples=25)
    @given(st.dictionaries(names, values, max_size=4))
    def kept(extra):
        assert not archive.index([Article("a", "metin", extra=extra)], "tr").rejected
        (record,) = archive.export()
        assert {name: record.get(f"original_{name}", record.get(name)) for name in extra} == extra

    kept()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "eu"}, "is in the language tr, not eu"),
        ({"strategy": "snowball"}, "rootdex rebuild"),
        ({"sizing": Sizing(shards=2)}, "rootdex rebuild"),
        ({"classifier": "nb"}, "rootdex refresh"),
    ],
)
def test_options_that_differ_from_the_index_are_refused(cluster, index_name, options, message):
    archive = sample_archive(index_name, cluster, strategy="surface")
    with pytest.raises(RootdexError, match=message):
        archive.index([Article("a", FOOTBALL)], **options)
    assert archive.search()["total"] == len(samples())


def test_an_index_that_rootdex_did_not_make_is_left_alone(cluster, index_name):
    cluster.request("PUT", index_name, "_doc", "1", body={"text": "theirs"})
    with pytest.raises(RootdexError, match="did not make"):
        sample_archive(index_name, cluster)
    assert stored(cluster, index_name) == {"1": {"text": "theirs"}}


@pytest.mark.parametrize("name", ["News", "a,b", "news*", "_all", "../x", ""])
def test_a_name_is_never_a_pattern(cluster, name):
    with pytest.raises(RootdexError, match="cannot name an index"):
        Archive(name, cluster)


def test_a_first_model_that_comes_later_takes_the_index_strategy(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index([Article("a", FOOTBALL)], "tr", strategy="snowball")
    archive.index(samples())
    assert archive.model().settings.strategy == "snowball"


def test_a_config_is_for_the_model_and_a_rebuild_for_search(cluster, index_name):
    archive = Archive(index_name, cluster)
    config = {"strategy": "surface+first4", "word_lists": WordLists.of("tr", ["öğrenci"])}
    archive.index(samples(), "tr", config=config)
    assert (archive.strategy, archive.word_lists) == ("lemma", WordLists())
    assert archive.search("ogrenci")["total"] > 0
    model = archive.model()
    assert (model.settings.strategy, model.settings.word_lists) == tuple(config.values())

    archive.rebuild("longest")
    assert archive.refresh().outcome == "unchanged"
    assert (archive.strategy, archive.model().version) == ("longest", model.version)


def test_a_later_first_model_has_the_options_of_index_and_not_of_a_rebuild(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index([Article("a", "Yalnız bir haber")], "tr", classifier="nb")
    archive.rebuild("longest")
    archive.index(samples())
    assert (archive.model().settings.classifier, archive.model().settings.strategy) == ("nb", None)
