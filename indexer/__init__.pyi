from . import exact_json as exact_json
from .archive import Archive as Archive
from .archive_model import NoModel as NoModel
from .archives import Archives as Archives, archive_names as archive_names
from .article import Article as Article, Withdrawal as Withdrawal
from .category_file import read_categories as read_categories
from .counting import batches as batches, count_articles as count_articles
from .jobs.by_language import split_by_language as split_by_language
from .jobs.catalogue import ArchiveSummary as ArchiveSummary, list_archives as list_archives
from .jobs.corrections import StaleEdit as StaleEdit, label_state as label_state
from .jobs.doctor import Finding as Finding, examine as examine
from .jobs.edit import NoSuchArticle as NoSuchArticle
from .jobs.index import IndexReport as IndexReport
from .jobs.refresh_report import RefreshReport as RefreshReport, WriteBack as WriteBack
from .progress import Progress as Progress
from .readers import (
    ReadOptions as ReadOptions,
    read_articles as read_articles,
    read_records as read_records,
)
from .sampling import sample_articles as sample_articles
from .schema.columns import columns_of as columns_of
from .schema.documents import StoredArticle as StoredArticle
from .schema.mappings import Sizing as Sizing
from .schema.metadata import NoSuchArchive as NoSuchArchive, check_name as check_name
from .search.arguments import BadQuery as BadQuery, parse_where as parse_where
from .search.facets import FACETS as FACETS
from .search.query import (
    MAX_QUERY_CHARACTERS as MAX_QUERY_CHARACTERS,
    Query as Query,
)
from .search.results import (
    ColumnSummary as ColumnSummary,
    SearchHit as SearchHit,
    SearchResult as SearchResult,
)
from .search.topics import category_tree as category_tree
from .search.unknown import describe_unknown as describe_unknown
from .threads import map_ahead as map_ahead
