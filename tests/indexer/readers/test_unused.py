"""Nothing that a file or an option gives is dropped in silence."""

import json

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Progress
from rootdex.indexer.readers import ReadOptions, preview, read_articles, read_records


class Notes(Progress, list):
    note = list.append


def one(record, **options):
    [article] = read_records([record], ReadOptions(**options))
    return article


@pytest.mark.parametrize(
    "columns",
    [
        {"eklenme": "04.02.2025"},
        {"crawled": "2025-03-01", "first_seen": "2025-03-02", "went_public": "2025-02-04"},
        {"updated_at": "2025-03-01", "gun": "4 Şubat 2025", "score": "3-1", "views": 20250301},
    ],
)
def test_an_obvious_date_is_used(columns):
    assert one({"text": "Kar"} | columns).date == "2025-02-04"
    assert one({"text": "Kar"} | columns, date_column="none").date is None


def test_other_dates_and_long_text_are_named(save):
    record = {"text": "Kar", "a": "2025-02-04", "b": "2025-02-05", "devam": "uzun yazı " * 30}
    found = preview([save("a.jsonl", json.dumps(record))], ReadOptions(), notes := Notes())
    assert "date" not in found["first_articles"][0]
    assert [note.split(",")[0] for note in notes] == [
        "The column 'devam' holds long text",
        "The column 'a' holds dates",
        "The column 'b' holds dates",
    ]


@pytest.mark.parametrize(
    ("spot", "text"),
    [("Yollar kapalı", "Yollar kapalı\n<p>Kar yağdı.</p>"), ("Kar yağ […]", None), (None, None)],
)
def test_a_lead_is_searched_with_the_body(spot, text):
    record = {"metin": "<p>Kar yağdı.</p>", "spot": spot}
    assert one(record).text == (text or record["metin"])
    assert one(record).id == one(record, summary_column="none").id
    assert one(record, summary_column="none").text == record["metin"]


def test_options_take_dotted_paths():
    record = {"story": {"body": "Kar"}, "desks": [{"ad": "a"}, {"ad": "b"}], "keys": "x"}
    article = one(record, text_column="story.body", category_column="desks.ad", tags_column="keys")
    assert (article.text, article.categories, article.extra["tags"]) == ("Kar", ("a", "b"), ["x"])


def test_an_option_that_fits_no_file_is_refused(save):
    options, text = ReadOptions(title_column="ad"), save("a.txt", "Kar yağdı.")
    for paths in ([text], [text.parent]):
        with pytest.raises(RootdexError, match="--title-column does not apply"):
            list(read_articles(paths, options))
    assert len(list(read_articles([text, save("a.csv", "ad,metin\nx,y\n")], options))) == 2


def test_a_guessed_date_that_is_ambiguous_is_named(save):
    path = save("a.csv", "metin,eklenme\nKar,01/02/2025\n")
    assert preview([path], ReadOptions(), notes := Notes())["articles"] == 1
    assert "'eklenme' holds dates" in notes[0]
