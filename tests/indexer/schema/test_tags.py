import pytest

from rootdex.indexer.article import Article
from rootdex.indexer.schema.tags import tags_of


@pytest.mark.parametrize(
    ("value", "tags"),
    [
        (None, ()),
        (" ", ()),
        ("seçim", ("seçim",)),
        ("seçim, meclis;oy|7,4", ("seçim", "meclis", "oy", "7,4")),
        (["a, b", " c ", "c", None, [2024]], ("a, b", "c", "2024")),
    ],
)
def test_an_articles_tags_are_a_list_or_a_cell(value, tags):
    assert tags_of(Article("1", "metin", extra={"tags": value})) == tags
