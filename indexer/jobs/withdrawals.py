"""Carries out agencies' notices that a story must go, whether or not it has arrived yet."""

from collections.abc import Sequence

from rootdex.indexer.article import Article, Withdrawal
from rootdex.indexer.cluster import Action
from rootdex.indexer.jobs.versions import is_older
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.storage.history import History
from rootdex.indexer.storage.store import Store, require_accepted
from rootdex.indexer.threads import chunks


def carry_out(store: Store, notices: Sequence[Withdrawal]) -> int:
    """Gives the number of articles removed."""
    history, removed = History(store), 0
    for some in chunks(notices, 1000):
        hits = store.fetch([{"_id": each.id} for each in some])
        stored = {hit["_id"]: article_of(store.metadata, hit) for hit in hits}
        earlier = history.withdrawn([each.id for each in some if each.id not in stored])
        valid = [
            notice
            for notice in some
            if notice.is_final
            or not (
                (known := stored.get(notice.id) or earlier.get(notice.id)) and _beats(known, notice)
            )
        ]
        # First, so that no kill leaves an article deleted but free to return.
        history.withdraw(valid)
        gone = [each.id for each in valid if each.id in stored]
        require_accepted(store.write(Action("delete", each) for each in gone))
        removed += len(gone)
    return removed


def _beats(known: Article, notice: Withdrawal) -> bool:
    return (isinstance(known, Withdrawal) and known.is_final) or is_older(notice, known)
