import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Withdrawal
from support.wires import ID, WIRES, newsml

each_wire = pytest.mark.parametrize("wire", WIRES)


@each_wire
def test_a_story(read, wire):
    [article] = read("story", wire())
    assert (article.id, article.title, article.text) == (ID, "İhracat", "Fındık satışı arttı.")
    assert (article.date, article.categories) == ("2025-02-04T10:00:00+00:00", ("Ekonomi",))
    assert article.extra["tags"] == ["Ordu"]


@each_wire
@pytest.mark.parametrize(("status", "is_final"), [("canceled", True), ("withheld", False)])
def test_a_notice_has_no_text(read, wire, status, is_final):
    [notice] = read("story", wire(status=status))
    assert isinstance(notice, Withdrawal)
    assert (notice.id, notice.text, notice.is_final) == (ID, "", is_final)
    assert read("story", wire(status=status), keep_repeats=True) == []


@each_wire
def test_an_embargo_holds_until_its_end(read, wire):
    assert read("story", wire(embargo="2020-01-01T00:00:00Z"))
    with pytest.raises(RootdexError, match="was published"):
        read("story", wire(embargo="2190-01-01T00:00:00Z"))


def test_each_item_of_a_message_is_an_article(read):
    picture = newsml(identifier="c").replace("ninat:text", "ninat:picture")
    items = newsml("Bir</x:p><x:p>İki", identifier="a") + picture + newsml(identifier="b")
    articles = read("a.xml", f"<newsMessage><header/><itemSet>{items}</itemSet></newsMessage>")
    assert [(each.id, each.text[:7]) for each in articles] == [("a", "Bir\nİki"), ("b", "Fındık ")]


def test_a_bulk_file(sift, read):
    lines = [
        '{"index": {"_index": "news", "_id": "a"}}\n{"text": "Sel"}',
        '{"delete": {"_id": "b"}}',
        '{"update": {"_id": "a"}}\n{"doc": {"text": "Sel geçti"}}',
    ]
    articles = read("a.ndjson", "\n".join(lines))
    assert [(each.id, each.text) for each in articles] == [
        ("a", "Sel"),
        ("b", ""),
        ("a", "Sel geçti"),
    ]
    _, [rejection] = sift("a.ndjson", f'{lines[0]}\n{{"create": {{}}}}')
    assert "no document" in rejection.reason


@pytest.mark.parametrize("name", ["a.xml", "a"])
def test_xml_of_an_unknown_kind_is_no_page(read, name):
    with pytest.raises(RootdexError, match=r"unknown kind \(<NewsML>\)"):
        read(name, '<?xml version="1.0"?><NewsML><html><body><p>Haber</p></body></html></NewsML>')


@pytest.mark.parametrize("format", [None, "newsml"])
def test_entities_are_refused(read, format):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(RootdexError, match="defines XML entities"):
        read("a.xml", f"<!DOCTYPE newsItem [{entities}]>{newsml('&e9;')}", format=format)
