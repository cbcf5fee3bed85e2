"""Which words an archive uses as names, and where their stems end.

The evidence is how its articles write them: with a capital in mid-sentence, and above all alone,
where no neighbour explains the capital.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache
from typing import Literal, NamedTuple

from rootdex.analysis.language import Language
from rootdex.analysis.text.forms import Word, folded, lower, lower_cases
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.storage.vocabulary import Entry

Place = Literal["alone", "inside", "other"]
"""Of a word in its query. `inside` is after the first, among words in lower case, where no keyboard
or headline gives a capital."""

_SHORTEST_STEM = 3
_LONGEST_ACRONYM = 5
# Fewer may be a typing slip or a heading.
_SEVERAL = 3


class Usage(NamedTuple):
    total: int
    mid_sentence: int
    alone: int

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Usage":
        total = mid_sentence = alone = 0
        for entry in entries:
            total += entry.total
            mid_sentence += entry.mid_sentence
            alone += entry.alone
        return cls(total, mid_sentence, alone)

    @property
    def is_part_of_names(self) -> bool:
        """As `Bankası` is: it has its capital from the words around it."""
        return self.alone * 20 < self.mid_sentence


def is_capitalised(word: Entry | Word) -> bool:
    return word.spelling[0].isupper()


def is_acronym(word: Entry | Word) -> bool:
    return word.spelling.isupper() and len(word.spelling) > 1


@cache
def _listed_names(language: Language) -> Container[str]:
    return language.morphology().listed_names() if language.load_morphology else ()


class Names:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self._language = lookup, lookup.language
        load = self._language.load_morphology
        self._morphology = load() if load else None
        self.common_root = cache(self._common_root)
        self._stem = cache(self._stem_of)
        self._inflected = cache(self._inflected_forms)
        self._listed = _listed_names(self._language)

    def _common_root(self, word: str) -> str | None:
        """Its root, if the grammar reads it as a common word."""
        if self._morphology is None:
            return word
        root, word_class = self._morphology.lemmas([word])[0]
        return None if word_class in ("name", "acronym") else root

    def closed_root(self, word: str) -> str:
        """The word itself, unless it is a form of a pronoun or the like."""
        root, word_class = self._morphology.lemmas([word])[0] if self._morphology else (word, "")
        return root if word_class == "other" else word

    def family(self, word: Word) -> list[Entry]:
        """The capitalised forms of the name that the word would be, in all its cases."""
        key = lower(self._language, word.spelling)
        stem = key if word.has_ending or word.is_coined else self._stem(key)
        found = self._lookup.spelled(word.spelling if stem == key else stem)
        inflected = {
            entry: lower(self._language, entry.spelling) for entry in self._inflected(stem)
        }
        stems = {each: self._stem(each) for each in set(inflected.values())}
        found += [entry for entry, each in inflected.items() if stems[each] == stem]
        return [entry for entry in found if is_capitalised(entry)]

    def acronyms(self, word: Word) -> list[Entry]:
        """With `Nato` for NATO, but not `Eta` for ETA, whose capital only starts a sentence."""
        spelled = self._lookup.spelled(word.spelling)
        titled = [each for each in spelled if is_capitalised(each) and not is_acronym(each)]
        small = Usage.of(each for each in spelled if not is_capitalised(each))
        is_same = Usage.of(titled).mid_sentence >= max(small.total, 1)
        return [*filter(is_acronym, spelled), *(titled if is_same else ())]

    def is_only_a_name(self, key: str, rooted: list[Entry]) -> bool:
        """Whether neither the grammar nor the archive has a common word that is spelled so."""
        inflected = (
            each for each in rooted if not is_capitalised(each) and each.spelling not in each.roots
        )
        capitalised = Usage.of(filter(is_capitalised, rooted)).total
        return self.common_root(key) is None and Usage.of(inflected).total * 4 <= capitalised

    def meant(self, word: Word, common: list[Entry], place: Place) -> list[Entry] | None:
        """The name's forms, if a word that could be a `common` one is rather meant as a name."""
        key = lower(self._language, word.spelling)
        acronyms, family, strays = self.acronyms(word), self.family(word), self.strays(common)
        upper = {each for each in acronyms if is_acronym(each)}
        rest = set(common).difference(family, strays)
        short, name, others = Usage.of(upper), Usage.of(family), Usage.of(rest)

        if short.alone * 2 > short.total and short.alone > 2 * (
            others.total + name.total - short.total
        ):
            return acronyms  # however it is typed, since the archive has little else
        if is_acronym(word):
            is_usual = short.alone * 2 > short.total and short.alone * 50 > others.total
            if word.is_coined or is_usual or upper & strays:
                return acronyms
        if word.is_coined:
            return family
        if key in self._language.stop_words:
            return family if is_capitalised(word) and name.alone * 3 > name.total else None
        spelled = self._lookup.spelled(word.spelling)
        small = Usage.of(each for each in spelled if not is_capitalised(each)).total
        if not is_capitalised(word):
            is_name = Usage.of(strays.intersection(family)).alone > small or (
                name.alone >= _SEVERAL and name.mid_sentence > 3 * (small + others.total)
            )
        elif (
            key in self._listed
            and name.alone >= _SEVERAL
            and (word.has_ending or place == "inside")
        ):
            is_name = True
        elif (self.common_root(key) or key) == key:
            # A title such as Başbakan has its capital in other forms too, and stays one word.
            is_name = name.mid_sentence > max(4 * small, 5 * others.mid_sentence) and (
                name.mid_sentence > others.total
                if key in self._listed
                else name.alone >= others.total
            )
        else:
            is_name = self._is_not_inflected(key, Usage.of(spelled), small, name, place) or (
                name.alone > small and not name.is_part_of_names and self._is_apart(family, common)
            )
        return family if is_name else None

    def _is_not_inflected(
        self, key: str, own: Usage, small: int, name: Usage, place: Place
    ) -> bool:
        """For a capitalised word that the grammar takes for a root and an ending: Kat-ar."""
        if own.mid_sentence + own.alone < small:
            return False
        return key in self._listed or (
            place == "alone" and name.mid_sentence > max(4 * small, _SEVERAL)
        )

    def strays(self, common: list[Entry]) -> set[Entry]:
        """The forms of a root that are names or acronyms, and only look like its forms."""
        by_word = defaultdict(list)
        # Only a form that has stood alone can be a name, which spares looking at most of them.
        suspects = {entry.folded for entry in common if entry.alone or entry.is_coined}
        for entry in common:
            if entry.folded in suspects:
                by_word[lower(self._language, entry.spelling)].append(entry)
        found: set[Entry] = set()
        for key, entries in by_word.items():
            capitalised = list(filter(is_capitalised, entries))
            if not capitalised:
                continue
            name, short = Usage.of(capitalised), Usage.of(filter(is_acronym, entries))
            found.update(entry for entry in entries if entry.is_coined)
            # A dateline is in capitals too, but is mostly written as a name elsewhere.
            is_short = len(key) <= _LONGEST_ACRONYM and short.mid_sentence * 2 > name.mid_sentence
            if is_short and short.alone >= _SEVERAL and short.alone * 2 > short.total:
                found.update(filter(is_acronym, entries))
            if key in entries[0].roots or name.alone <= Usage.of(entries).total - name.total:
                continue
            if key in self._listed or (
                name.alone >= _SEVERAL
                and not name.is_part_of_names
                and self._is_apart(capitalised, common)
            ):
                found.update(capitalised)
        return found

    def _is_apart(self, forms: list[Entry], common: list[Entry]) -> bool:
        """`Türkler` is not: the root has a capital in its other forms too."""
        rest, own = Usage.of(set(common).difference(forms)), Usage.of(forms)
        return rest.mid_sentence * 2 < max(own.mid_sentence, own.alone)

    def _stem_of(self, key: str) -> str:
        """Of the stems that the word could have, the one that explains most of the archive's forms,
        unless a longer one is a name in its own right: `Irak` is not Ira-k beside `Iraken`."""
        stems = [
            key[:length]
            for length in range(len(key) - 1, _SHORTEST_STEM - 1, -1)
            if key[length:] in self._endings(key[:length])
        ]
        if not stems:
            return key
        forms = {stem: {*self._bare(stem), *self._inflected(stem)} for stem in (key, *stems)}
        best = max(
            forms,
            key=lambda stem: len(
                {folded(self._language, key), *(each.folded for each in forms[stem])}
            ),
        )
        for stem in forms:
            bare = self._bare(stem)
            if stem == best or any(entry.has_ending for entry in bare):
                return stem
            count = Usage.of(bare).total
            # A final -a may be the article, which the name's other cases do without.
            has_own_forms = (
                stem != f"{best}a" and Usage.of(forms[stem] - forms[best]).total * 10 > count
            )
            are_both_names = stem in self._listed and Usage.of(self._bare(best)).total * 10 > count
            if bare and (has_own_forms or are_both_names):
                return stem
        return best

    def _bare(self, stem: str) -> list[Entry]:
        return list(filter(is_capitalised, self._lookup.spelled(stem)))

    def _inflected_forms(self, stem: str) -> list[Entry]:
        """Capitalised forms that could be the stem with an ending straight after it."""
        if len(stem) < _SHORTEST_STEM or not (endings := self._endings(stem)):
            return []
        return [
            entry
            for entry in self._lookup.starting_with(stem)
            if is_capitalised(entry)
            and not entry.has_ending
            and any(
                key.startswith(stem) and key[len(stem) :] in endings and key != stem
                for key in lower_cases(self._language, entry.spelling)
            )
        ]

    def _endings(self, stem: str) -> Container[str]:
        """Where names take an apostrophe, the grammar finds those that were written without it."""
        return self._language.name_endings(stem) if self._language.name_endings else ()
