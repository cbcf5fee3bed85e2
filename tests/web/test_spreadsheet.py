from io import BytesIO

import openpyxl
from hypothesis import example, given, settings, strategies as st

from rootdex.web import spreadsheet
from support.site import MARKUP, rows_in

PIECES = ["=", "+", "-", "@", "1", "007", "1e5", "SUM(A1)", "ğİı", "😀", "<r>", "</r>", "&", "\n"]
PIECES += ['"', ";", "\t", " ", "_x0041_", "\x01", "http://a.example", "2025-03-04", "{=1}"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
@example("<r><t>a</t></r>")
@settings(max_examples=60)
def test_text_stays_text(text):
    content = spreadsheet.workbook([{"id": text, f"{text}!": "x", "confidence": 0.5}])
    (row,) = rows_in(content)
    assert (row["id"], row[f"{text}!"], row["confidence"]) == (text, "x", 0.5)
    assert openpyxl.load_workbook(BytesIO(content)).active["A2"].data_type == "s"


def test_a_hit_is_a_readable_row(client):
    (row,) = rows_in(client.get("/download?q=zürafa").content)
    assert (row["id"], row["author"]) == (MARKUP.id, MARKUP.extra["author"])
    assert row["text"].startswith("“Zürafalar” Ankara’ya geldi.")


def test_every_copy_and_every_page_is_there(desk_client, desk, monkeypatch):
    monkeypatch.setattr(spreadsheet, "_PAGE", 25)
    rows = rows_in(desk_client.get("/download").content)
    assert sorted(row["id"] for row in rows) == sorted(each["id"] for each in desk.export())
    assert "gündem; dosya 0" in [row["tags"] for row in rows]


def test_a_long_text_is_cut_where_excel_would_refuse_it():
    (row,) = rows_in(spreadsheet.workbook([{"text": "😀" * 20_000}]))
    assert row["text"] == "😀" * 16_383 + "…"


def test_too_many_rows_are_refused_and_not_offered(client, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 100)
    reply = client.get("/download")
    assert (reply.status_code, "can have 100 articles" in reply.text) == (400, True)
    assert "Narrow to 100 to download" in client.get("/").text
