"""Which language a text is in."""

from rootdex.analysis.detection.function_words import describe_languages, language_name
from rootdex.analysis.detection.likeliest import likeliest_languages

__all__ = ["describe_languages", "language_name", "likeliest_languages"]
