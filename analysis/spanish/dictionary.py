"""simplemma's Spanish word list, asked with words that have lost their case and accents."""

from collections.abc import Iterator

from simplemma.strategies.dictionaries.dictionary_factory import _load_dictionary_from_disk

_ACCENTED = dict(zip("aeiou", "áéíóú", strict=True))
_PLAIN = str.maketrans("áéíóúü", "aeiouu")


def normalised(word: str) -> str:
    return word.lower().translate(_PLAIN)


class Dictionary:
    def __init__(self) -> None:
        self._lemmas = _load_dictionary_from_disk("es")

    def lemma(self, written: str) -> str:
        """Empty for a word that is not listed."""
        return self._lemmas.get(written.encode(), b"").decode()

    def lemmas(self) -> list[str]:
        return sorted(lemma.decode() for lemma in set(self._lemmas.values()))

    def entries(self, word: str) -> list[tuple[str, str]]:
        """Each listed spelling of a normalised word, with its lemma."""
        return [(each, lemma) for each in _spellings(word) if (lemma := self.lemma(each))]

    def is_verb(self, lemma: str) -> bool:
        return lemma.endswith(("ar", "er", "ir", "ír")) and any(
            self.lemma(form) == lemma for form in (f"{lemma[:-1]}mos", f"{lemma}emos")
        )

    def has_plural(self, written: str) -> bool:
        return self.lemma(f"{written}s") == written

    def has_adverb(self, lemma: str) -> bool:
        return bool(self.lemma(f"{lemma[:-1]}amente" if lemma[-1] == "o" else f"{lemma}mente"))


def _spellings(word: str) -> Iterator[str]:
    """A word has one acute accent at most, so trying each is quicker than folding the list."""
    has_diaeresis = "gue" in word or "gui" in word
    for each in (word, word.replace("gue", "güe").replace("gui", "güi"))[: 1 + has_diaeresis]:
        yield each
        for at, letter in enumerate(each):
            if letter in _ACCENTED:
                yield each[:at] + _ACCENTED[letter] + each[at + 1 :]
