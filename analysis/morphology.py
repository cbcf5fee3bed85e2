"""What a language's morphology gives to the strategies."""

from collections.abc import Container, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

WordClass = Literal["noun", "name", "acronym", "verb", "adjective", "other"]


class Reading(NamedTuple):
    root: str
    word_class: WordClass


class Morphology(Protocol):
    """Takes normalised words. An answer depends on its word alone, and no root is empty."""

    def readings(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        """Every candidate of each word, the likeliest first, and at least one."""

    def lemmas(self, words: Sequence[str]) -> list[Reading]:
        """The first of each word's readings, which may be cheaper to find than all of them."""

    def listed_names(self) -> Container[str]:
        """The names and acronyms of the lexicon, also those that are common words too."""

    def accented_roots(self) -> Mapping[str, str]:
        """Where an accent that normalisation drops makes another word: `kâr` for kar."""

    # Stock filters cannot run a grammar. They look a word up, or else take its longest stem
    # that leaves a listed ending. These three say what to list.

    def stems(self) -> Mapping[str, Reading]:
        """Each spelling that a root has before an ending: `kitap` and `kitab` for kitap."""

    def endings(self) -> Sequence[str]:
        """Whole endings, such as `larından`, the most useful first."""

    def irregular_words(self) -> Sequence[str]:
        """Common words that stems and endings would get wrong, such as pronouns."""
