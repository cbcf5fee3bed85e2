"""How common each root is, from simplemma's word list and zeyrek's list of frequent words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from itertools import repeat
from math import log

import numpy as np
from simplemma.strategies.dictionaries.dictionary_factory import _load_dictionary_from_disk
from zeyrek.lexicon import RootLexicon

from rootdex.analysis.turkish.automaton import Integers, encode, fingerprints
from rootdex.analysis.turkish.sounds import VOWELS

_PLAIN = (("I", "ı"), ("İ", "i"), ("â", "a"), ("Â", "a"), ("î", "i"), ("û", "u"))
# Shares of running text: Zipf's constant, that of each listed form, and that of any root.
_ZIPF = 0.1
_FORM_SHARE = 2e-7
_LEAST_SHARE = 2e-7
# One in ten of a verb's forms has -yor. With far fewer, its share goes by their number, squared.
_FORMS_FOR_EACH_PROGRESSIVE = 20
_PROGRESSIVE_SHARE = 1e-7
# A word that could be a root or a form of another, such as `gelecek`, counts this much as a root.
_OWN_PART = 0.25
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
        self._forms = plain(b"\n".join(listed).decode()).split("\n")
        lemmas = plain(b"\n".join(listed.values()).decode()).split("\n")
        self._lemmas = list(map(compounds.get, lemmas, lemmas))
        self._corrected: dict[str, str] = {}
        self._doubted: set[str] = set()
        self.quoted_endings: dict[str, list[str]] = {}
        """What follows each word after an apostrophe."""
        for form in self._forms:
            if "'" in form:
                word, _, ending = form.partition("'")
                self.quoted_endings.setdefault(word, []).append(ending)

        ranked = (RootLexicon.RESOURCES_DIR / "tr/first-10K").read_text("utf-8").split()
        written = [word.partition("'")[0] for word in ranked]
        self._ranked = words = list(map(plain, written))
        self.common_words = [word for word in dict.fromkeys(words) if word.isalpha()]
        self.common_names = {word for word in words if word in names} - set(written)
        self.common_lower_case = set(filter(str.islower, ranked))
        self._capital_shares = {
            plain(word): _ZIPF / rank for rank, word in enumerate(ranked, 10) if word.istitle()
        }
        self._count()

    def _count(self) -> None:
        self.form_counts = Counter(self._lemmas)
        self._quoted_counts = Counter(lemma for form, lemma in self._pairs() if "'" in form)
        progressives = [(form, lemma) for form, lemma in self._pairs() if "yor" in form]
        self._progressives = Counter(lemma for _, lemma in progressives)
        # The list files many verbs under their base, as it does çıkarıyor under çık.
        self._progressive_stems = Counter(form[: form.rfind("yor") - 1] for form, _ in progressives)
        self._shares: dict[str, float] = defaultdict(float)
        self._bare_shares: dict[str, float] = defaultdict(float)
        self._inflected_shares: dict[str, float] = defaultdict(float)
        for rank, word in enumerate(self._ranked, 10):
            share = _ZIPF / rank
            lemma = word if word in self.common_names else self.lemma(word) or word
            self._shares[lemma] += share
            self._bare_shares[word] += share
            if lemma != word:
                self._shares[word] += share * _OWN_PART
                ending = word[len(lemma) :]
                if ending.startswith(("lar", "ler")) or not ending.startswith(_NOT_INFLECTION):
                    self._inflected_shares[lemma] += share

    def _pairs(self) -> Iterator[tuple[str, str]]:
        return zip(self._forms, self._lemmas, strict=True)

    def forms(self, lemmas: Collection[str]) -> dict[str, list[str]]:
        """The listed forms of each of these lemmas."""
        forms: dict[str, list[str]] = {lemma: [] for lemma in lemmas}
        for form, lemma in self._pairs():
            if lemma in forms:
                forms[lemma].append(form)
        return forms

    def correct(self, lemmas: Mapping[str, str]) -> None:
        """Give these words other lemmas, and count again."""
        self._corrected |= lemmas
        self._lemmas = list(map(lemmas.get, self._forms, self._lemmas))
        unlisted = [word for word in lemmas if word.encode() not in self._listed]
        self._forms += unlisted
        self._lemmas += map(lemmas.__getitem__, unlisted)
        self._count()

    def doubt(self, words: Collection[str]) -> None:
        """Give no hint for these words, so that costs alone decide."""
        self._doubted.update(words)

    def lemma(self, word: str) -> str | None:
        """simplemma's lemma, if it lists the word."""
        if word in self._corrected:
            return self._corrected[word]
        lemma = self._listed.get(word.encode()) or self._listed.get(word.capitalize().encode())
        if lemma is None:
            return None
        spelled = plain(lemma.decode())
        return self._compounds.get(spelled, spelled)

    def cost(self, root: str) -> int:
        return _cost(self._shares.get(root, 0) + _FORM_SHARE * self.form_counts[root])

    def verb_cost(self, root: str) -> int:
        """Only verbs take -yor, which keeps yılmak from being as common as yıl, the year."""
        forms = max(self._progressives[root], self._progressive_stems[root.rstrip(VOWELS)])
        if forms * _FORMS_FOR_EACH_PROGRESSIVE >= self.form_counts[root]:
            return self.cost(root)
        return max(self.cost(root), _cost(_PROGRESSIVE_SHARE * forms**2))

    def share(self, word: str) -> float:
        """The share of running text that this very word has, if it is a common one."""
        return self._bare_shares.get(word, 0)

    def is_used(self, root: str) -> bool:
        return root in self.form_counts or root.encode() in self._listed

    def inflects(self, root: str) -> bool:
        """Whether a root has forms of its own with no apostrophe, as Türk has."""
        return self.unquoted_forms(root) >= _FORMS_OF_A_WORD_THAT_INFLECTS

    def unquoted_forms(self, root: str) -> int:
        return self.form_counts[root] - self._quoted_counts[root]

    def opens_sentences(self, word: str) -> bool:
        """Whether a common word that is no name has a capital a third of the time."""
        return 3 * self._capital_shares.get(word, 0) > self.share(word)

    def takes_apostrophe(self, word: str) -> bool:
        """Whether a word has as many forms with an apostrophe as a name has: Katar'ın, Katar'a."""
        return len(self.quoted_endings.get(word, ())) >= _QUOTED_FORMS_OF_A_NAME

    def stands_bare(self, root: str) -> bool:
        """Whether a common root seldom has a suffix, which marks an adjective or adverb."""
        return self._bare_shares.get(root, 0) > 2 * self._inflected_shares.get(root, 0)

    def hints(self, root_numbers: Mapping[str, int]) -> tuple[Integers, Integers]:
        """The sorted fingerprints of simplemma's words, and the root that it gives for each."""
        roots = np.fromiter(map(root_numbers.get, self._lemmas, repeat(-1)), np.int64)
        roots[np.fromiter(map(self._doubted.__contains__, self._forms), bool)] = -1
        pairs = fingerprints(encode("\n".join(self._forms))).astype(np.int64) << 32 | roots
        pairs = np.sort(pairs[roots >= 0])
        return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)


def _cost(share: float) -> int:
    return round(-10 * log(share + _LEAST_SHARE))
