"""The model that `index` trains for an archive that has none."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from rootdex.analysis.counts import WordCounts
from rootdex.classifier import Model, Settings, TooFewCategories, train
from rootdex.indexer.article import Article
from rootdex.indexer.counting import count_articles
from rootdex.indexer.jobs.check import first_model
from rootdex.indexer.jobs.refresh import refresh
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.answers import Answer
from rootdex.indexer.schema.labelling import answers_of
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store


class Learned(NamedTuple):
    live: Model | None
    is_new: bool = False
    accuracy: float | None = None


def can_teach(articles: Iterable[Article], settings: Settings) -> bool:
    return any(each.categories for each in articles)


def learn_from_input(
    store: Store,
    articles: Callable[[], Iterable[Article]],
    settings: Settings,
    create: Callable[[WordCounts], Store] | None,
) -> tuple[Store, Learned, Iterator[Answer] | None]:
    """For an archive with no articles yet, so that each is written once, with its prediction.

    `create` runs while the model trains. The answers are given only if all articles were counted.
    """
    counts, labels = count_articles(store.metadata.language, articles(), Progress())
    spellings = ModelRegistry(store).state().spellings.widened(labels)
    model = None
    with store.progress.task("Training"), ThreadPoolExecutor(1) as background:
        created = background.submit(create, counts) if create else None
        try:
            model = train(counts, list(map(spellings.topics, labels)), settings)
            model = first_model(model, store.progress)
        except TooFewCategories as error:
            if any(labels):
                store.progress.note(f"Indexing with no model. {error}")
        store = created.result() if created else store
    registry, learned = ModelRegistry(store), Learned(None)
    registry.learn_spellings(labels)
    if model:
        live = registry.publish(model, None).live
        if live and live != model.version:
            learned = Learned(registry.model(live))
        else:
            learned = Learned(model, True, model.report["holdout"]["accuracy"])
    return store, learned, iter(answers_of(learned.live, counts))


def learn_from_archive(store: Store, settings: Settings) -> Learned:
    """The articles that were there teach the first model too, and get their categories."""
    chosen = {name: value for name, value in vars(settings).items() if value is not None}
    try:
        done = refresh(store, chosen, force=False, dry_run=False)
    except TooFewCategories as error:
        store.progress.note(f"Indexed with no model. {error}")
        return Learned(None)
    live = ModelRegistry(store).model(done.model_version) if done.model_version else None
    return Learned(live, True, done.accuracy) if done.outcome == "published" else Learned(live)
