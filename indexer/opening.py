"""Checks what `index` was asked for against the archive that is already there, if any."""

from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.strategy import parse_strategies
from rootdex.analysis.word_lists import WordLists
from rootdex.classifier import Settings
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.layout import DEFAULT_STRATEGY, Layout, NoSuchArchive, read_layout
from rootdex.indexer.mappings import Sizing
from rootdex.indexer.progress import Progress
from rootdex.indexer.refreshing import training_settings
from rootdex.indexer.registry import Registry, State
from rootdex.indexer.store import Store


def open_for_indexing(
    cluster: Cluster,
    name: str,
    progress: Progress,
    language: str | None,
    word_lists: WordLists | None,
    sizing: Sizing | None,
    changes: dict[str, Any],
) -> tuple[Store, Settings, Sizing | None]:
    """The store, the settings for a first model, and a sizing if the index is yet to be made."""
    sizing = sizing or Sizing()
    try:
        layout = read_layout(cluster, name)
    except NoSuchArchive:
        if not language:
            raise RootdexError(
                f"There is no index {name!r} yet, and a new one needs a language. "
                "Add --language tr or --language eu."
            ) from None
        sizing.settings()
        strategy = changes.get("strategy") or DEFAULT_STRATEGY
        layout = Layout(name, f"{name}-000001", language, strategy, word_lists or WordLists())
        if cluster.exists(layout.index) and not cluster.exists(name):
            raise RootdexError(
                f"A new archive {name!r} would be kept in {layout.index}, which exists. If that is "
                f"the archive, give it the alias {name} again. If not, choose another name."
            ) from None
        return Store(cluster, layout, progress), training_settings(layout, State(), changes), sizing

    store = Store(cluster, layout, progress)
    if language not in (None, layout.language):
        raise RootdexError(
            f"The index {name} is in the language {layout.language}, not {language}. Leave out "
            "--language, or give these articles an index of their own."
        )
    if layout.adopted:
        raise RootdexError(
            f"{name} was adopted, so its documents have a shape of their own. Write to it with "
            "your own client, and its pipeline will classify each article."
        )
    store.require_writable()
    state = Registry(store).state()
    strategy = changes.get("strategy")
    if strategy and parse_strategies(strategy) == parse_strategies(layout.strategy or strategy):
        strategy = None
    settings = training_settings(layout, state, changes)
    if strategy or word_lists not in (None, layout.word_lists) or _resizes(store, sizing):
        raise RootdexError(
            f"{name} exists with another strategy, word lists, shards or replicas. Leave those "
            f"options out, or change them first with `rootdex rebuild --index {name}`."
        )
    others = {key: value for key, value in changes.items() if key != "strategy"}
    if state.live and training_settings(layout, state, others) != training_settings(
        layout, state, {}
    ):
        raise RootdexError(
            f"{name} has a model with other training options. Leave them out here, and give them "
            f"to `rootdex refresh --index {name}`."
        )
    return store, settings, None


def _resizes(store: Store, sizing: Sizing) -> bool:
    wanted = {f"index.{k}": str(v) for k, v in sizing.settings().items() if k.startswith("number")}
    return bool(wanted) and store.settings(*wanted) != wanted
