from . import limits as limits
from .in_memory import read_records as read_records
from .options import ReadOptions as ReadOptions, Rejection as Rejection
from .reading import read_articles as read_articles
from .tracking import Preview as Preview, TrackedReading as TrackedReading, preview as preview
from .word_list_files import read_lines as read_lines, read_word_lists as read_word_lists
