from datetime import date

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers.dates import readings


def table(*dates):
    return "text;date\n" + "".join(f"haber {n};{day}\n" for n, day in enumerate(dates))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2025-07-23", "2025-07-23"),
        ("2025-07-23 00:00:00", "2025-07-23"),
        ("2025-07-23T21:06:00Z", "2025-07-23T21:06:00+00:00"),
        ("2025-07-23 21:06:00 +0300", "2025-07-23T21:06:00+03:00"),
        ("2025-07-23 21:06:00 UTC", "2025-07-23T21:06:00+00:00"),
        ("2025/7/3", "2025-07-03"),
        ("Wed, 23 Jul 2025 21:06:00 -0500", "2025-07-23T21:06:00-05:00"),
        ("Wed, 23 Jul 25 21:06 EDT", "2025-07-23T21:06:00-04:00"),
        ("Thu, 03 Dec 2015 12:22:42 GMT +0100", "2015-12-03T12:22:42+01:00"),
        ("Wed Jul 23 21:06:00 +0000 2025", "2025-07-23T21:06:00+00:00"),
        ("July 3rd, 2025 9:06 PM", "2025-07-03T21:06:00"),
        ("03.07.2025", "2025-07-03"),
        ("3.7.25", "2025-07-03"),
        ("03.07.2025 - 21.06", "2025-07-03T21:06:00"),
        ("21:06 - 03.07.2025", "2025-07-03T21:06:00"),
        ("21:06 - 3 Temmuz 2025", "2025-07-03T21:06:00"),
        ("3 ŞUBAT 2025 Pazartesi", "2025-02-03"),
        ("23 Ağu 2025, 21:06", "2025-08-23T21:06:00"),
        ("2025eko uztailaren 23a", "2025-07-23"),
        ("Osteguna, 2015(e)ko abenduak 3", "2015-12-03"),
        ("3 de marzo de 2025", "2025-03-03"),
        ("Martes, 4 de marzo de 2025, a las 21:06 h", "2025-03-04T21:06:00"),
        ("mar., 5 ago. 2025, 9:06 p. m.", "2025-08-05T21:06:00"),
        ("Mar 4, 2025", "2025-03-04"),
        ("1 ene 2025", "2025-01-01"),
        ("20250723", "2025-07-23"),
        ("45861", "2025-07-23"),
        ("1753304760", "2025-07-23T21:06:00+00:00"),
        ("1753304760000", "2025-07-23T21:06:00+00:00"),
        ("0000-00-00 00:00:00", None),
    ],
)
def test_forms(written, expected):
    assert readings(written, "tr") == {"": expected}


@pytest.mark.parametrize(
    "written",
    ["dün", "31.02.2025", "07.23.2025", "9999-12-31", "2025-13-01", "17", "2025-01-01T10:00+23:00"],
)
def test_what_is_no_date_is_rejected(sift, written):
    texts, [rejection] = sift("a.csv", table("2025-01-01", written))
    assert (texts, rejection.line) == (["haber 0"], 3)
    assert written in rejection.reason


@pytest.mark.parametrize(
    ("later", "expected"), [("25/02/2024", "2024-02-01"), ("2/25/2024", "2024-01-02")]
)
def test_a_later_row_shows_the_order(read, later, expected):
    articles = read("a.csv", table(*["01/02/2024"] * 500, later))
    assert [article.date for article in articles] == [expected] * 500 + ["2024-02-25"]


@pytest.mark.parametrize("others", [[], ["25/02/2024", "02/25/2024"]])
def test_the_order_is_never_guessed(read, others):
    with pytest.raises(RootdexError, match=r"line 2: .*01/02/2024.*--date-order dmy or mdy"):
        read("a.csv", table("01/02/2024", *others))


def test_named_order(read):
    assert read("a.csv", table("01/02/2024"), date_order="mdy")[0].date == "2024-01-02"


def test_basque_may_put_a_short_year_first(read):
    with pytest.raises(RootdexError, match="dmy or ymd"):
        read("a.csv", table("25/07/23"), language="eu")


def test_data_is_a_date_only_if_it_reads_as_one(read):
    dated, other = read("a.csv", "testua,data\nbat,2025/07/23\nbi,survey\n")
    assert (dated.date, other.date, other.extra) == ("2025-07-23", None, {"data": "survey"})


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y"]),
)
def test_the_true_day_is_among_the_readings(day, form):
    assert day.isoformat() in readings(day.strftime(form), "tr").values()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789:./-+ TZmay²٣", max_size=25))
def test_any_reading_is_iso(written):
    for reading in filter(None, readings(written, "eu").values()):
        assert 1500 <= date.fromisoformat(reading[:10]).year < 2200


def test_ago_is_not_always_august():
    assert readings("1 hour 20 minutes ago", "es") == {}
