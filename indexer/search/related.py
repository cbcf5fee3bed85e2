"""Articles on the same subject as another, by the engine's own `more_like_this`."""

from itertools import pairwise

from rootdex.analysis.text.forms import FORM
from rootdex.analysis.text.markup import strip_markup
from rootdex.indexer.schema.documents import StoredArticle, article_of, shown
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.search.arguments import BadQuery, as_size
from rootdex.indexer.search.folding import story_and_copies
from rootdex.indexer.storage.store import Hit, Store

MAX_RELATED = 100
_LONGEST = 20_000  # characters
_SPARE = 20  # to take the place of copies
_SHARED = 0.7  # of the shorter one's word pairs, in a copy that was edited
_LIKE = {
    "min_term_freq": 1,
    "min_doc_freq": 1,
    "max_query_terms": 40,
    "minimum_should_match": "10%",
}


def related(store: Store, hit: Hit, size: int) -> list[StoredArticle]:
    """The closest first, with one article for each story."""
    if as_size("size", size) > MAX_RELATED:
        raise BadQuery(f"An article has up to {MAX_RELATED} related ones. Ask for fewer.")
    metadata, fields = store.metadata, store.metadata.fields
    article = article_of(metadata, hit)
    # Each field's analyzer roots the words. The title comes twice, as it names the subject.
    like = f"{article.title}\n{article.title}\n{article.text}"[:_LONGEST]
    if not (size and like.strip()):
        return []
    clause = {"more_like_this": _LIKE | {"fields": [fields.text], "like": like}}
    body = {
        "query": {
            "bool": {"must": fields.within(fields.text, clause), "must_not": story_and_copies(hit)}
        },
        "sort": ["_score", f"{BOOKKEEPING}.id"],
        "size": size + _SPARE,
        "track_total_hits": False,
        "_source": {"excludes": [fields.added("roots")]},
    }
    found, told = [], [_pairs(article.text)]
    for other in (shown(metadata, each) for each in store.ask("_search", body)["hits"]["hits"]):
        pairs = _pairs(other["text"])
        if not any(len(pairs & each) > _SHARED * min(len(pairs), len(each)) for each in told):
            found.append(other)
            told.append(pairs)
            if len(found) == size:
                break
    return found


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(FORM.findall(strip_markup(text[:_LONGEST]).lower())))
