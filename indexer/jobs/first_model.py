"""The model that `index` trains for an archive that has none."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from rootdex.analysis.counts import WordCounts
from rootdex.classifier import Model, Settings, TooFewCategories
from rootdex.indexer.article import Article
from rootdex.indexer.jobs.check import first_model
from rootdex.indexer.jobs.refresh import learn, refresh
from rootdex.indexer.progress import Progress
from rootdex.indexer.sampling import Example, sample_articles
from rootdex.indexer.schema.answers import Answer
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store


class Learned(NamedTuple):
    live: Model | None
    is_new: bool = False
    accuracy: float | None = None


def can_teach(articles: Iterable[Article], settings: Settings) -> bool:
    return bool(settings.categories) or any(Example.of(each).is_labelled for each in articles)


def learn_from_input(
    store: Store,
    articles: Callable[[], Iterable[Article]],
    settings: Settings,
    create: Callable[[WordCounts], Store] | None,
) -> tuple[Store, Learned, Iterator[Answer] | None]:
    """For an archive with no articles yet, so that each is written once, with its prediction.

    `create` runs while the model trains. The answers are given only if all articles were counted.
    """
    sample = sample_articles(store.metadata.language, articles(), Progress())
    spellings = ModelRegistry(store).state().spellings
    spellings = spellings.recounted(sample.names, store.metadata.closed_list.names)
    model = None
    with ThreadPoolExecutor(1) as background:
        created = background.submit(create, sample.counts) if create else None
        try:
            model = first_model(learn(store, sample, spellings, settings), store.progress)
        except TooFewCategories as error:
            if sample.names or settings.categories:
                store.progress.note(f"Indexing with no model. {error}")
        store = created.result() if created else store
    registry, learned = ModelRegistry(store), Learned(None)
    state = registry.learn_spellings([list(spellings.commonest.values())])
    if model:
        live = registry.publish(model, None).live
        if live and live != model.version:
            learned = Learned(registry.model(live))
        else:
            learned = Learned(model, True, model.report["holdout"]["accuracy"])
    if not sample.is_whole:
        return store, learned, None
    labeller = Labeller.of(store.metadata, state, learned.live)
    return (
        store,
        learned,
        iter(labeller.answers_of(sample.counts, (e.tags for e in sample.examples))),
    )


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
