import random
from collections import Counter

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.indexer import Article, Progress, sampling
from rootdex.indexer.counting import batches
from rootdex.indexer.sampling import sample_articles


@pytest.fixture(autouse=True, scope="module")
def small_bounds():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampling, "LABELLED_SIZE", 200 * 63)
        patch.setattr(sampling, "UNLABELLED_SIZE", 50 * 63)
        patch.setattr(sampling, "LEAST_OF_CATEGORY", 10)
        patch.setattr(sampling, "batches", lambda articles, _: batches(articles, 100))
        yield


def archive(size):
    def article(at):
        category = "rare" if at % 200 == 1 else "" if at % 4 == 0 else "common"
        corrected = "2024-01-01" if at % 100 == 2 else None
        date = f"{2000 + at % 21}-03-01"
        return Article(str(at), f"word{at} shared", f"title{at}", category, date, None, corrected)

    return list(map(article, range(size)))


def words_by_id(sample):
    whole = sample.counts.title + sample.counts.text
    return {
        each.id: {sample.counts.words[word] for word in whole[[row]].indices}
        for row, each in enumerate(sample.examples)
    }


def sampled(articles):
    return sample_articles("tr", articles, Progress())


def test_a_small_archive_is_taken_whole_and_in_order():
    sample = sampled(archive(240))
    assert sample.is_whole
    assert [each.id for each in sample.examples] == list(map(str, range(240)))


def test_the_sample_is_bounded_and_keeps_what_matters():
    sample = sampled(archive(2000))
    kinds = Counter(each.categories for each in sample.examples)
    assert (sample.size, sample.names["common"]) == (2000, 1490)
    assert (kinds["rare",], kinds[()]) == (10, 50)
    assert 190 <= kinds["common",] <= 200
    assert sum(each.is_corrected for each in sample.examples) == 20
    years = Counter(each.date >= "2011" for each in sample.examples)
    assert years[True] > 2 * years[False]
    assert len(sample.counts.words) == 2 * len(sample.examples) + 1
    assert all(
        own == {f"word{at}", f"title{at}", "shared"} for at, own in words_by_id(sample).items()
    )


def test_it_hardly_changes_as_the_archive_grows():
    before, after = (words_by_id(sampled(archive(size))).keys() for size in (2000, 2100))
    assert len(before & after) > 0.85 * len(before)


@settings(max_examples=5)
@given(st.integers(), st.integers(200, 1500))
def test_the_order_of_the_articles_plays_no_part(seed, size):
    articles = archive(size)
    assert words_by_id(sampled(random.Random(seed).sample(articles, size))) == words_by_id(
        sampled(articles)
    )


@pytest.mark.parametrize("few", ["tags", "categories"])
def test_tags_and_categories_do_not_crowd_each_other_out(few):
    def article(at):
        has_tags = (at % 100 == 0) == (few == "tags")
        labels = {"extra": {"tags": "deprem"}} if has_tags else {"categories": "spor"}
        return Article(str(at), f"word{at} shared", f"title{at}", **labels)

    examples = sampled(map(article, range(4000))).examples
    assert len(examples) <= 240
    assert sum(bool(getattr(each, few)) for each in examples) == 40
