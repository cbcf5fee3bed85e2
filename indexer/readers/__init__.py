"""Reads articles from files in the forms that archives really come in."""

from rootdex.indexer.readers.options import ReadOptions, Rejection
from rootdex.indexer.readers.reading import read_articles

__all__ = ["ReadOptions", "Rejection", "read_articles"]
