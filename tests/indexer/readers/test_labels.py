import json

import pytest
from hypothesis import given, strategies as st

from rootdex.indexer.readers import limits, read_articles, read_records


def labels(*cells):
    records = [{"text": f"Haber {number}", "label": cell} for number, cell in enumerate(cells)]
    return [article.categories for article in read_records(records)]


@pytest.mark.parametrize("cell", ["a#b", "a|b", "a; b", "a,b", "a, b", "['a', 'b']"])
def test_joined_labels_are_parted(cell):
    assert labels(cell, "b", "a")[0] == ("a", "b")


@pytest.mark.parametrize("cell", ["Kültür, sanat ve kitap", "C#", "1,5", "a/b", ["a;b"]])
def test_a_name_stays_whole(cell):
    assert labels("Kültür", cell)[1] == (cell if isinstance(cell, str) else cell[0],)


@pytest.mark.parametrize(
    "mark", [-1, "-1.0", "NA", "Uncategorized", "KATEGORİSİZ", "Sin categoría"]
)
def test_marks_for_no_label(mark):
    assert labels(mark, 0, 1) == [(), ("0",), ("1",)]


def test_minus_one_beside_one_alone_is_a_class():
    assert labels(1, -1, 1) == [("1",), ("-1",), ("1",)]


def test_punctuation_does_not_stick_to_a_label(read):
    [article] = read("a.txt", "__label__spor, __label__u.e.f.a;__label__para , kulüp, borsa")
    assert (article.categories, article.text) == (("spor", "u.e.f.a", "para"), "kulüp, borsa")


@given(
    st.lists(st.tuples(st.sampled_from("xyz"), st.sampled_from("abc")), min_size=1), st.booleans()
)
def test_a_story_filed_once_for_each_label_has_them_all(rows, with_ids):
    records = [
        {"text": text, "label": label} | ({"id": text} if with_ids else {}) for text, label in rows
    ]
    expected = {text: tuple(dict.fromkeys(b for a, b in rows if a == text)) for text, _ in rows}
    assert [(each.text, each.categories) for each in read_records(records)] == [*expected.items()]


def test_copies_too_far_apart_are_reported(sift, monkeypatch):
    monkeypatch.setattr(limits, "COPIES_APART", 1)
    texts, [rejection] = sift(
        "a.jsonl", "\n".join(json.dumps({"text": "x", "label": c}) for c in "ab")
    )
    assert texts == ["x"]
    assert "another category" in rejection.reason


def test_nested_folders_give_paths(tmp_path):
    for number, name in enumerate(["spor/diger/2024/05", "ekonomi/diger", "train/spor"]):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "1.txt").write_text(f"Haber {number}")
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        found = [article.categories for article in read_articles(paths)]
        assert found == [("ekonomi/diger",), ("spor/diger",), ("spor",)]
