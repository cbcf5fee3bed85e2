"""Several archives, searched as one."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.archive import Archive
from rootdex.indexer.cluster import Cluster, connect
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.documents import StoredArticle
from rootdex.indexer.schema.metadata import check_name
from rootdex.indexer.search.column_list import summaries
from rootdex.indexer.search.completion import completions
from rootdex.indexer.search.query import Query, with_plain_dates
from rootdex.indexer.search.results import ColumnSummary, SearchResult
from rootdex.indexer.search.searching import Search, SearchState
from rootdex.indexer.search.topics import shared_spellings

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

Record = TypeVar("Record", bound=StoredArticle)


class Archives:
    """Each reads a query in its own language. Safe to share by threads."""

    def __init__(
        self,
        names: str | Iterable[str | Archive],
        cluster: "Cluster | OpenSearch | str | None" = None,
        progress: Progress | None = None,
    ) -> None:
        """`names` is a list, or a string with commas. An `Archive` in it keeps its own cluster."""
        given = archive_names(names) if isinstance(names, str) else list(names)
        listed = _checked([each.name if isinstance(each, Archive) else each for each in given])
        if not isinstance(cluster, Cluster) and any(isinstance(each, str) for each in given):
            cluster = connect(cluster, progress or Progress())
        self._archives = {
            name: each if isinstance(each, Archive) else Archive(name, cluster, progress)
            for name, each in zip(listed, given, strict=True)
        }

    @property
    def names(self) -> list[str]:
        return list(self._archives)

    def __iter__(self) -> Iterator[Archive]:
        return iter(self._archives.values())

    def __len__(self) -> int:
        return len(self._archives)

    def __getitem__(self, name: str) -> Archive:
        if name not in self._archives:
            raise RootdexError(
                f"Unknown archive {str(name)[:80]!r}. Use one of: {', '.join(self.names)}."
            )
        return self._archives[name]

    def search(self, query: Query | str = "", **options: Any) -> SearchResult:
        """As `Archive.search`. Hits and readings also say their `archive` and `language`."""
        return Search(self._states(), Query.of(query, **options), _with_origin).result()

    def columns(self) -> list[ColumnSummary]:
        """The other columns of any of them, the likely facets first."""
        return summaries([searchable for searchable, _ in self._states().values()])

    def complete(self, text: str, size: int = 8) -> list[str]:
        """Queries that finish the last word of `text`, the commonest first."""
        return completions([searchable for searchable, _ in self._states().values()], text, size)

    def engine_query(self, query: Query | str = "", **options: Any) -> dict[str, Any]:
        """The body that `search` sends to each archive, by its name."""
        return Search(self._states(), Query.of(query, **options)).bodies()

    def export(self, query: Query | str = "", **options: Any) -> Iterator[StoredArticle]:
        """Every article that the search finds, one archive after another."""
        archives = {name: state[0].store.metadata for name, state in self._states().items()}
        asked = with_plain_dates(Query.of(query, **options), archives.values())
        for name, metadata in archives.items():
            if metadata.day_field or not asked.has_dates:
                for article in self[name].export(asked):
                    yield _with_origin(article, name, metadata.language)

    def category_name(self, label: str) -> str:
        """The name under which a label appears in the merged facet."""
        own = [each.search_state()[1] for each in self]
        shared = shared_spellings(own)
        if not shared.knows(label):  # it may be the old name of a category
            label = next((each.of(label) for each in own if each.knows(label)), label)
        return shared.of(label)

    def _states(self) -> dict[str, SearchState]:
        states = {name: archive.search_state() for name, archive in self._archives.items()}
        seen: dict[object, str] = {}
        for name, (searchable, _) in states.items():
            store = searchable.store
            if (
                other := seen.setdefault((*store.cluster.urls, store.metadata.index), name)
            ) != name:
                raise RootdexError(f"{other} and {name} are the same archive. Leave one out.")
        return states


def archive_names(listed: str) -> list[str]:
    """From names with commas between them."""
    return _checked([name.strip() for name in listed.split(",")])


def _checked(names: list[str]) -> list[str]:
    if not (names and all(isinstance(name, str) and name for name in names)):
        raise RootdexError("An archive's name is missing. List them as in news-eu,news-es.")
    for name in map(check_name, names):
        if names.count(name) > 1:
            raise RootdexError(f"The archive {name} is named twice. Name each one once.")
    return names


def _with_origin(article: Record, archive: str, language: str) -> Record:
    """A column with one of these names and another value becomes `original_NAME`."""
    record: dict[str, Any] = dict(article)
    for name, value in (("archive", archive), ("language", language)):
        if record.get(name, value) != value:
            free = name
            while free in record:
                free = f"original_{free}"
            record[free] = record[name]
        record[name] = value
    return cast(Record, record)
