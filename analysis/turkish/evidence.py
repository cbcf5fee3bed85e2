"""How common each root is, from simplemma's word list and zeyrek's list of frequent words."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import repeat
from math import log

import numpy as np
from simplemma.strategies.dictionaries.dictionary_factory import _load_dictionary_from_disk
from zeyrek.lexicon import RootLexicon

from rootdex.analysis.turkish.tables import Integers, encode, fingerprints

_PLAIN = (("I", "ı"), ("İ", "i"), ("â", "a"), ("Â", "a"), ("î", "i"), ("û", "u"))
# Shares of running text: of the most frequent word, of each listed form, and of any root.
_TOP_SHARE = 0.1
_FORM_SHARE = 2e-7
_LEAST_SHARE = 2e-7
_FORMS_OF_AN_INFLECTED_NAME = 4


def plain(text: str) -> str:
    """The dictionaries' spelling as the tokenizer would give it."""
    if not (text.isascii() and text.islower()):
        for letter, replacement in _PLAIN:
            text = text.replace(letter, replacement)
    return text.lower()


class Evidence:
    def __init__(self) -> None:
        listed = _load_dictionary_from_disk("tr")
        self._listed = listed
        self._forms = plain(b"\n".join(listed).decode())
        self._lemmas = plain(b"\n".join(listed.values()).decode()).split("\n")
        self._form_counts = Counter(self._lemmas)
        self._unquoted_counts = self._form_counts - Counter(
            plain(lemma.decode()) for form, lemma in listed.items() if b"'" in form
        )
        ranked = (RootLexicon.RESOURCES_DIR / "tr/first-10K").read_text("utf-8")
        words = [word.partition("'")[0] for word in plain(ranked).split()]
        self.common_words = [word for word in dict.fromkeys(words) if word.isalpha()]
        self._shares: dict[str, float] = defaultdict(float)
        for rank, word in enumerate(words, 10):
            lemma = self.lemma(word) or word
            self._shares[lemma] += _TOP_SHARE / rank  # Zipf's law.
            if lemma != word:
                self._shares[word] += _TOP_SHARE / rank / 4

    def lemma(self, word: str) -> str | None:
        """simplemma's lemma, if it lists the word."""
        lemma = self._listed.get(word.encode()) or self._listed.get(word.capitalize().encode())
        return plain(lemma.decode()) if lemma else None

    def forms(self, root: str) -> int:
        return self._form_counts.get(root, 0)

    def cost(self, root: str) -> int:
        share = self._shares.get(root, 0) + _FORM_SHARE * self.forms(root)
        return round(-10 * log(share + _LEAST_SHARE))

    def inflects(self, name: str) -> bool:
        """Whether a name is also written with suffixes and no apostrophe, as Türk is."""
        return self._unquoted_counts[name] >= _FORMS_OF_AN_INFLECTED_NAME

    def hints(self, root_numbers: Mapping[str, int]) -> tuple[Integers, Integers]:
        """The sorted fingerprints of simplemma's words, and the root that it gives for each."""
        roots = np.fromiter(map(root_numbers.get, self._lemmas, repeat(-1)), np.int64)
        pairs = fingerprints(encode(self._forms)).astype(np.int64) << 32 | roots
        pairs = np.sort(pairs[roots >= 0])
        return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
