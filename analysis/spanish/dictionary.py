"""simplemma's Spanish word list, asked with words that have lost their case and accents."""

from collections import defaultdict
from collections.abc import Iterator

from rootdex.analysis.runtime.files import announce_build, cache_folder, read_cached, write_cached

# Raise it with the pinned version of simplemma.
_VERSION = 1
_START = 3
_ACCENTED = dict(zip("aeiou", "áéíóú", strict=True))
_PLAIN = str.maketrans("áéíóúü", "aeiouu")


def normalised(word: str) -> str:
    return word.lower().translate(_PLAIN)


class _Pages(dict[str, dict[str, str]]):
    """The words with each start and their lemmas, parsed when first asked for."""

    def __init__(self) -> None:
        path = cache_folder() / f"spanish-{_VERSION}"
        if (data := read_cached(path)) is None:
            write_cached(path, data := _listing())
        self.lines = {
            line[: line.index(b"\t")].decode()[:_START]: line for line in data.split(b"\n")
        }

    def __missing__(self, start: str) -> dict[str, str]:
        if start not in self.lines:
            return {}
        cells = self.lines[start].decode().split("\t")
        page = self[start] = dict(zip(cells[::2], cells[1::2], strict=True))
        return page


def _listing() -> bytes:
    """A line for each start, with words and lemmas in turn. simplemma's takes a second to read."""
    from simplemma.strategies.dictionaries.dictionary_factory import _load_dictionary_from_disk

    announce_build("Unpacking the Spanish word list")
    pages = defaultdict[str, list[bytes]](list)
    for word, lemma in _load_dictionary_from_disk("es").items():
        pages[word.decode()[:_START]] += word, lemma
    return b"\n".join(map(b"\t".join, pages.values()))


class Dictionary:
    def __init__(self) -> None:
        self._pages = _Pages()

    def lemma(self, written: str) -> str:
        """Empty for a word that is not listed."""
        return self._pages[written[:_START]].get(written, "")

    def lemmas(self) -> list[str]:
        lines = self._pages.lines.values()
        return sorted({lemma for line in lines for lemma in line.decode().split("\t")[1::2]})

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
