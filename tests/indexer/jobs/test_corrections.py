import pytest

from rootdex.indexer import StaleEdit, label_state
from support.archives import FOOTBALL, before, edit, proxied, put, sample_archive


@pytest.fixture
def archive(cluster, index_name):
    return sample_archive(index_name, cluster)


@pytest.mark.parametrize("theirs", [{}, {"category": "spor"}])
def test_a_correction_outlasts_another_clients_whole_document(archive, cluster, theirs):
    archive.correct("tr-001", "yerel")
    put(cluster, archive.name, "tr-001", {"text": FOOTBALL} | theirs)
    archive.refresh(force=True)
    found = archive.article("tr-001")
    assert (found["text"], found["category"], found["topic"]) == (FOOTBALL, "yerel", "yerel")
    assert "yerel" in archive.model().categories
    assert archive.undo_correction("tr-001")["topic"] == "spor"


def test_what_was_undone_or_corrected_later_does_not_return(archive, cluster):
    for article_id in ("tr-001", "tr-002"):
        archive.correct(article_id, "yerel")
    archive.undo_correction("tr-001")
    edit(cluster, archive.name, {"tr-002": {"category": "magazin", "corrected_at": "2099-01-01"}})
    archive.refresh()
    put(cluster, archive.name, "tr-002", {"text": FOOTBALL})
    archive.refresh()
    assert [archive.article(each)["category"] for each in ("tr-001", "tr-002")] == [
        "spor",
        "magazin",
    ]
    assert [each["category"] for each in archive.corrections("tr-001")] == [["yerel"], ["spor"]]
    assert [each["category"] for each in archive.corrections("tr-002")] == [["yerel"], ["magazin"]]


def test_a_correction_returns_under_its_categorys_new_name(archive, cluster):
    archive.correct("tr-001", "yerel")
    archive.rename_categories(["yerel"], "kent")
    put(cluster, archive.name, "tr-001", {"text": FOOTBALL})
    archive.refresh()
    assert archive.article("tr-001")["category"] == "kent"


def test_the_loser_of_a_race_is_told_and_stays_the_loser(archive, cluster, cluster_url):
    seen = label_state(archive.article("tr-001"))
    # The other editor's stamp is the earlier, and their write lands just before this one.
    theirs = {"tr-001": {"category": "yerel", "topic": "yerel", "corrected_at": "2020-01-01"}}
    rule = before(
        lambda r: r.path == f"/{archive.name}/_bulk", lambda: edit(cluster, archive.name, theirs)
    )
    with proxied(archive.name, cluster_url, rule) as (late, _), pytest.raises(StaleEdit) as stale:
        late.correct("tr-001", "ekonomi", seen=seen)
    assert stale.value.article["category"] == "yerel"
    archive.refresh(force=True)
    assert archive.article("tr-001")["category"] == "yerel"
