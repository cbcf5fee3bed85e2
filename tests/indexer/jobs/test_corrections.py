import pytest

from support.archives import FOOTBALL, edit, put, sample_archive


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
