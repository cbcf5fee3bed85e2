"""How common each root is, from simplemma's word list and zeyrek's list of frequent words."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from itertools import repeat
from math import log

import numpy as np
from simplemma.strategies.dictionaries.dictionary_factory import _load_dictionary_from_disk
from zeyrek.lexicon import RootLexicon

from rootdex.analysis.turkish.automaton import Integers, encode, fingerprints

_PLAIN = (("I", "ı"), ("İ", "i"), ("â", "a"), ("Â", "a"), ("î", "i"), ("û", "u"))
# Shares of running text: Zipf's constant, that of each listed form, and that of any root.
_ZIPF = 0.1
_FORM_SHARE = 2e-7
_LEAST_SHARE = 2e-7
# A word that could be a root or a form of another, such as `gelecek`, counts this much as a root.
_OWN_PART = 0.25
_APOSTROPHE = ord("'")
_FORMS_OF_A_WORD_THAT_INFLECTS = 4
_QUOTED_FORMS_OF_A_NAME = 12
_NOT_INFLECTION = ("li", "lı", "lu", "lü", "siz", "sız", "suz", "süz", "c", "ç", "la", "le")


def plain(text: str) -> str:
    """The dictionaries' spelling as the tokenizer would give it."""
    if not (text.isascii() and text.islower()):
        for letter, replacement in _PLAIN:
            text = text.replace(letter, replacement)
    return text.lower()


class Evidence:
    def __init__(self, names: Container[str], compounds: Mapping[str, str]) -> None:
        """`compounds` fixes the lemmas that are half a word, such as cezaev for cezaevi."""
        self._compounds = compounds
        self._listed = listed = _load_dictionary_from_disk("tr")
        self._forms = plain(b"\n".join(listed).decode())
        lemmas = plain(b"\n".join(listed.values()).decode()).split("\n")
        self._lemmas = list(map(compounds.get, lemmas, lemmas))
        self._form_counts = Counter(self._lemmas)
        self._quoted_counts = Counter(
            lemma for form, lemma in zip(listed, self._lemmas, strict=True) if _APOSTROPHE in form
        )
        self._before_apostrophe = Counter(
            form.partition("'")[0] for form in self._forms.split("\n") if "'" in form
        )

        ranked = (RootLexicon.RESOURCES_DIR / "tr/first-10K").read_text("utf-8").split()
        written = [word.partition("'")[0] for word in ranked]
        words = list(map(plain, written))
        self.common_words = [word for word in dict.fromkeys(words) if word.isalpha()]
        self.common_names = {word for word in words if word in names} - set(written)
        self.common_lower_case = set(filter(str.islower, ranked))
        self._shares: dict[str, float] = defaultdict(float)
        self._bare_shares: dict[str, float] = defaultdict(float)
        self._inflected_shares: dict[str, float] = defaultdict(float)
        for rank, word in enumerate(words, 10):
            share = _ZIPF / rank
            lemma = word if word in self.common_names else self.lemma(word) or word
            self._shares[lemma] += share
            self._bare_shares[word] += share
            if lemma != word:
                self._shares[word] += share * _OWN_PART
                ending = word[len(lemma) :]
                if ending.startswith(("lar", "ler")) or not ending.startswith(_NOT_INFLECTION):
                    self._inflected_shares[lemma] += share

    def lemma(self, word: str) -> str | None:
        """simplemma's lemma, if it lists the word."""
        lemma = self._listed.get(word.encode()) or self._listed.get(word.capitalize().encode())
        if lemma is None:
            return None
        spelled = plain(lemma.decode())
        return self._compounds.get(spelled, spelled)

    def cost(self, root: str) -> int:
        share = self._shares.get(root, 0) + _FORM_SHARE * self._form_counts.get(root, 0)
        return round(-10 * log(share + _LEAST_SHARE))

    def is_used(self, root: str) -> bool:
        return root in self._form_counts or root.encode() in self._listed

    def inflects(self, root: str) -> bool:
        """Whether a root has forms of its own with no apostrophe, as Türk has."""
        unquoted = self._form_counts.get(root, 0) - self._quoted_counts.get(root, 0)
        return unquoted >= _FORMS_OF_A_WORD_THAT_INFLECTS

    def takes_apostrophe(self, word: str) -> bool:
        """Whether a word has as many forms with an apostrophe as a name has: Katar'ın, Katar'a."""
        return self._before_apostrophe[word] >= _QUOTED_FORMS_OF_A_NAME

    def stands_bare(self, root: str) -> bool:
        """Whether a common root seldom has a suffix, which marks an adjective or adverb."""
        return self._bare_shares.get(root, 0) > 2 * self._inflected_shares.get(root, 0)

    def hints(self, root_numbers: Mapping[str, int]) -> tuple[Integers, Integers]:
        """The sorted fingerprints of simplemma's words, and the root that it gives for each."""
        roots = np.fromiter(map(root_numbers.get, self._lemmas, repeat(-1)), np.int64)
        pairs = fingerprints(encode(self._forms)).astype(np.int64) << 32 | roots
        pairs = np.sort(pairs[roots >= 0])
        return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
