"""Checks what `index` was asked for against the archive that is already there, if any."""

from dataclasses import dataclass, field
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import LANGUAGES, get_language
from rootdex.analysis.strategies.strategy import parse_strategies
from rootdex.analysis.word_lists import WordLists
from rootdex.classifier import Settings
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.jobs.policy import Policy
from rootdex.indexer.jobs.refresh import relabel, training_settings
from rootdex.indexer.jobs.upgrade import upgraded
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.mappings import Sizing
from rootdex.indexer.schema.metadata import Metadata, NoSuchArchive, read_metadata
from rootdex.indexer.storage.model_registry import ModelRegistry, State
from rootdex.indexer.storage.store import Store


@dataclass(frozen=True)
class IndexOptions:
    language: str | None
    strategy: str | None
    """For search, and for a first model."""
    word_lists: WordLists | None
    sizing: Sizing
    training: dict[str, Any]
    """Settings for the model alone."""
    replace: bool = False
    policy: Policy = field(default_factory=Policy)

    def new_archive(self, cluster: Cluster, name: str) -> Metadata:
        if not self.language:
            raise RootdexError(
                f"There is no index {name!r} yet, and a new one needs a language. "
                f"Add --language {' or --language '.join(LANGUAGES)}."
            )
        self.sizing.settings()
        language = get_language(self.language)
        if cluster.exists(index := f"{name}-000001") and not cluster.exists(name):
            raise RootdexError(
                f"A new archive {name!r} would be kept in {index}, which exists. If that is "
                f"the archive, give it the alias {name} again. If not, choose another name."
            )
        given = self.training | ({"strategy": self.strategy} if self.strategy else {})
        checked = Settings.from_dict({"language": self.language} | given).to_dict()
        metadata = Metadata(
            name,
            index,
            self.language,
            self.strategy or language.search_strategy,
            self.word_lists or WordLists(),
            analysis_version=language.analysis_version,
            first_settings={key: checked[key] for key, v in given.items() if v is not None},
        )
        return self.policy.over(metadata)

    def apply_policy(self, cluster: Cluster, name: str, progress: Progress) -> bool:
        """To the archive that is there. False if there is none."""
        try:
            store = Store(cluster, read_metadata(cluster, name), progress)
        except NoSuchArchive:
            return False
        if self.policy.over(store.metadata) != store.metadata:
            self.check_against(store)
            changed = self.policy.stored(upgraded(store))
            ModelRegistry(changed).learn_spellings([changed.metadata.closed_list.names])
            if changed.metadata.min_confidence != store.metadata.min_confidence:
                relabel(changed)
        return True

    def check_against(self, store: Store) -> None:
        metadata, name = store.metadata, store.metadata.name
        if self.language not in (None, metadata.language):
            raise RootdexError(
                f"The index {name} is in the language {metadata.language}, not {self.language}. "
                "Leave out --language, or give these articles an index of their own."
            )
        if metadata.adopted:
            raise RootdexError(
                f"{name} was adopted, so its documents have a shape of their own. Write to it "
                "with your own client, and its pipeline will classify each article."
            )
        own = metadata.analyzer and metadata.analyzer.strategies
        if (
            (self.strategy and parse_strategies(self.strategy) != own)
            or (
                self.word_lists and self.word_lists.over(metadata.word_lists) != metadata.word_lists
            )
            or _resizes(store, self.sizing)
        ):
            raise RootdexError(
                f"{name} exists with another strategy, word lists, shards or replicas. Leave "
                f"those options out, or change them first with `rootdex rebuild --index {name}`."
            )
        state = ModelRegistry(store).state()
        asked = self.settings(metadata, state)
        if state.live and asked != training_settings(metadata, state, {}):
            raise RootdexError(
                f"{name} has a model with other training options. Leave them out here, and give "
                f"them to `rootdex refresh --index {name}`."
            )

    def settings(self, metadata: Metadata, state: State) -> Settings:
        chosen = {"strategy": self.strategy} if self.strategy and not state.live else {}
        return training_settings(metadata, state, self.training | chosen)


def _resizes(store: Store, sizing: Sizing) -> bool:
    wanted = {f"index.{k}": str(v) for k, v in sizing.settings().items() if k.startswith("number")}
    return bool(wanted) and store.settings(*wanted) != wanted
