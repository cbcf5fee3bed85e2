"""What search and refresh keep beside each article, in an object that only rootdex reads."""

import re

from xxhash import xxh3_64_hexdigest

from rootdex.indexer.article import Article
from rootdex.indexer.schema.columns import column_terms
from rootdex.indexer.schema.fields import BOOKKEEPING, DATE, KEYWORD, Source
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.stories import story_key

BOOKKEEPING_MAPPING = {
    "dynamic": False,
    "properties": {
        "id": KEYWORD,
        "labelled": {"type": "boolean"},
        "day": DATE,
        "where": KEYWORD | {"doc_values": False},
        "values": KEYWORD,
        "columns": KEYWORD,
        "story": {"type": "long"},
    },
}
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def bookkeeping_in(source: Source) -> Source:
    found = source.get(BOOKKEEPING)
    return found if isinstance(found, dict) else {}


def bookkeeping(metadata: Metadata, article: Article) -> Source:
    """What search and refresh need beside the article. Other clients' edits can outdate it."""
    # `_id` cannot be sorted on.
    kept: Source = {"id": article.id, "labelled": bool(article.categories)}
    kept["story"] = story_key(article)
    if metadata.strategy:
        kept["fingerprint"] = fingerprint(metadata, article)
    if not metadata.adopted:
        # The day as written, since the engine would move a late or early hour to UTC's day.
        day = _ISO_DAY.match(article.date or "")
        kept["day"] = day[0] if day else article.date
        kept |= column_terms(article)
    return kept


def fingerprint(metadata: Metadata, article: Article) -> str:
    """Of what the roots were made from. Stored, it also says that the vocabulary has the forms."""
    basis = metadata.index if metadata.analysis_version else metadata.strategy
    analysed = f"{basis}\0{article.title}\0{article.text}"
    return xxh3_64_hexdigest(analysed.encode("utf-16-le", "surrogatepass"))


def is_outdated(metadata: Metadata, source: Source, article: Article) -> bool:
    stored = bookkeeping_in(source)
    if metadata.strategy and not source.get(metadata.fields.added("roots")):
        return True
    return any(stored.get(key) != value for key, value in bookkeeping(metadata, article).items())
