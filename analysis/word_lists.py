"""A user's own stop words, protected words and roots."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language


@dataclass(frozen=True)
class WordLists:
    """Normalised and sorted. Make one with `of`."""

    stop: tuple[str, ...] = ()
    """Dropped under every strategy."""
    protected: tuple[str, ...] = ()
    """Their own roots."""
    overrides: tuple[tuple[str, str], ...] = ()
    """Pairs of word and root."""

    @classmethod
    def of(
        cls,
        language: str,
        stop: Iterable[str] = (),
        protected: Iterable[str] = (),
        overrides: Mapping[str, str] | None = None,
    ) -> "WordLists":
        """From words as a person types them."""
        from rootdex.analysis.text.scanner import split_words

        def normalised(entry: str) -> str:
            words = split_words(get_language(language), entry)
            if len(words) != 1:
                raise RootdexError(
                    f"The word list entry {entry!r} is read as {len(words)} words. "
                    "Give one word an entry, with no spaces or hyphens."
                )
            return words[0]

        roots = {normalised(word): normalised(root) for word, root in (overrides or {}).items()}
        return cls(
            tuple(sorted(set(map(normalised, stop)))),
            tuple(sorted(set(map(normalised, protected)))),
            tuple(sorted(roots.items())),
        )

    def over(self, earlier: "WordLists") -> "WordLists":
        """These lists, and the earlier ones in place of those that are empty."""
        return WordLists(
            *(own or other for own, other in zip(astuple(self), astuple(earlier), strict=True))
        )

    def roots(self) -> dict[str, str]:
        """The words whose root the user has fixed."""
        return {word: word for word in self.protected} | dict(self.overrides)

    def to_dict(self) -> dict[str, Any]:
        overrides = [list(pair) for pair in self.overrides]
        return {"stop": list(self.stop), "protected": list(self.protected), "overrides": overrides}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "WordLists":
        overrides = tuple((word, root) for word, root in stored["overrides"])
        return cls(tuple(stored["stop"]), tuple(stored["protected"]), overrides)
