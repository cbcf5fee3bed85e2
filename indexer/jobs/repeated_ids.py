"""The ids that an input has more than once, and the best version of each so far."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rootdex.indexer.article import Article
from rootdex.indexer.scratch import ScratchTable
from rootdex.indexer.storage.history import version_of

Choice = Callable[[Article, Article], tuple[Article, Article | None]]
"""From the best so far and the next: the new best, and the version that it beats, if any."""

_AT_ONCE = 1000


class RepeatedIds:
    """On disk, since two dumps of an archive repeat every id."""

    def __init__(self) -> None:
        self._table = ScratchTable("id BLOB UNIQUE, best BLOB, version TEXT, beaten TEXT")

    def __bool__(self) -> bool:
        return any(self._table.rows("SELECT 1 FROM kept LIMIT 1"))

    def notice(self, ids: Sequence[str]) -> None:
        statement = "INSERT OR IGNORE INTO kept VALUES (?, NULL, '', '')"
        self._table.run_for_each(statement, ([_key(each)] for each in ids))

    def set_aside(self, articles: Sequence[Article], choose: Choice) -> Iterator[Article]:
        """Gives those whose id comes only once."""
        for article in articles:
            key = _key(article.id)
            if not (found := list(self._table.rows("SELECT best FROM kept WHERE id = ?", key))):
                yield article
                continue
            # Only this process can write what is unpickled here.
            best, loser = (
                choose(pickle.loads(old), article) if (old := found[0][0]) else (article, None)
            )
            self._table.run(
                "UPDATE kept SET best = ?, version = ?, beaten = beaten || ? WHERE id = ?",
                pickle.dumps(best),
                version_of(best),
                f" {version_of(loser)}" if loser else "",
                key,
            )

    def chosen(self) -> Iterator[Article]:
        return (pickle.loads(best) for (best,) in self._table.rows("SELECT best FROM kept"))

    def beaten(self) -> Iterator[list[str]]:
        """In batches. A version that came back and won is not among them."""
        rows = self._table.rows("SELECT version, beaten FROM kept")
        versions = (each for best, beaten in rows for each in set(beaten.split()) - {best})
        while some := list(islice(versions, _AT_ONCE)):
            yield some


def _key(article_id: str) -> bytes:
    return article_id.encode(errors="surrogatepass")
