"""Files and clusters: reading articles, and the archive that holds them."""

from typing import TYPE_CHECKING

from rootdex.analysis.exports import lazy_exports

if TYPE_CHECKING:
    from rootdex.indexer.archive import Archive
    from rootdex.indexer.article import Article
    from rootdex.indexer.mappings import Sizing
    from rootdex.indexer.query import Query
    from rootdex.indexer.readers import ReadOptions, read_articles

__all__ = ["Archive", "Article", "Query", "ReadOptions", "Sizing", "read_articles"]
__getattr__ = lazy_exports(
    __name__,
    {
        "Archive": "archive",
        "Article": "article",
        "Query": "query",
        "ReadOptions": "readers",
        "Sizing": "mappings",
        "read_articles": "readers",
    },
)
