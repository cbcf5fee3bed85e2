"""Carries out agencies' notices that a story must go, whether or not it has arrived yet."""

from rootdex.indexer.article import Withdrawal
from rootdex.indexer.cluster import Action
from rootdex.indexer.jobs.spool import Spool
from rootdex.indexer.jobs.versions import outlasts
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.storage.history import History
from rootdex.indexer.storage.store import Store, require_accepted


def carry_out(store: Store, notices: Spool[Withdrawal]) -> int:
    """Gives the number of articles removed."""
    history, removed = History(store), 0
    for some in notices.batches():
        hits = store.fetch([{"_id": each.id} for each in some])
        stored = {hit["_id"]: article_of(store.metadata, hit) for hit in hits}
        earlier = history.withdrawn([each.id for each in some if each.id not in stored])
        known = earlier | stored
        valid = [each for each in some if not (each.id in known and outlasts(known[each.id], each))]
        # First, so that no kill leaves an article deleted but free to return.
        history.withdraw(valid)
        gone = [each.id for each in valid if each.id in stored]
        require_accepted(store.write(Action("delete", each) for each in gone))
        removed += len(gone)
    return removed
