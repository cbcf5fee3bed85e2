"""Make the Basque word list from the Xuxen spelling dictionary (Debian's `hunspell-eu`).

    python -m rootdex.analysis.basque.build_word_list /usr/share/hunspell/eu

Xuxen lists stems, not words, and names no word class. The suffixes that a stem accepts show both.
"""

import argparse
import gzip
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from rootdex.analysis.basque.function_words import ADVERBS, PARTICLES
from rootdex.analysis.basque.lexicon import Lexicon
from rootdex.analysis.basque.verbs import verbal_noun
from rootdex.analysis.basque.vocabulary import build_lexicon
from rootdex.analysis.basque.word_list import DOUBLING, SECTIONS, WORD_LIST
from rootdex.analysis.runtime.files import replacing

_CREDIT = """\
# Basque words by class, derived from the Xuxen dictionary for Hunspell (xuxen.eus).
# Copyright 2006-2007 Eleka Ingeniaritza Linguistikoa S.L.
# Copyright 2014-2015 Elhuyar Hizkuntza eta Teknologia
# Licence: GNU LGPL, version 3 or later. CREDIT.md, beside this file, lists the changes.
"""
# Xuxen's prefix flags: ba- marks a conjugated verb, which our grammar makes for itself.
_CONJUGATED = "1000"
_VERBAL = "1002"
# A dictionary has no frequencies, but the words that its compounds are made of are everyday ones.
_COMPOUNDS_OF_A_COMMON_WORD = 2
_PLAINLY_INFLECTED = 9
_PEOPLE = ("tar", "dar", "iar", "ista", "zale", "dun", "ari", "le")
_ADVERBS_IN_KO = {
    adverb + ending for adverb in (ADVERBS + PARTICLES).split() for ending in ("ko", "go")
}

Entry = tuple[str, set[str], set[str]]


def _entries(dictionary: Path) -> Iterator[Entry]:
    """Each stem, its flags, and the suffixes that it accepts ("0" if it can stand alone)."""
    suffixes: defaultdict[str, set[str]] = defaultdict(set)
    for line in dictionary.with_suffix(".aff").read_text("utf-8").splitlines():
        fields = line.split()
        if len(fields) > 4 and fields[0] == "SFX":
            suffixes[fields[1]].add(fields[3].partition("/")[0])
    for line in dictionary.with_suffix(".dic").read_text("utf-8").splitlines()[1:]:
        stem, _, listed = line.partition("/")
        flags = set(listed.split(","))
        yield stem, flags, set().union(*(suffixes[flag] for flag in flags)) or {"0"}


def _normalise(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.lower()).replace("n\u0303", "ñ")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _participle(stem: str, accepts: set[str]) -> str | None:
    if accepts & {"araz", "raz"} and accepts & {"da", "ta"} and "0" in accepts:
        return stem
    if "i" in accepts and "ik" not in accepts and accepts & {"araz", "te"}:
        return stem + "i"
    return next((stem + suffix for suffix in ("du", "tu") if suffix in accepts), None)


def _word_class(word: str, accepts: set[str]) -> str:
    if word != word.lower():
        return "acronym" if sum(map(str.isupper, word)) * 2 > len(word) else "name"
    if "tasun" in accepts:
        return "adjective"
    return "noun" if accepts & {"ak", "tzat"} else "other"


def _classes(entries: list[Entry]) -> dict[str, set[str]]:
    stems = {stem for stem, _, _ in entries}
    classes: defaultdict[str, set[str]] = defaultdict(set)
    for stem, flags, accepts in entries:
        word = _normalise(stem)
        if _CONJUGATED in flags or not word.isalpha() or len(word) < 2:
            continue
        if _VERBAL in flags and (participle := _participle(word, accepts)):
            classes["verb"].add(participle)
            continue
        # eliz and Bizkai are eliza and Bizkaia without their own -a, and take no -tzat.
        clipped = stem + "a" in stems and "tzat" not in accepts and "ren" not in accepts
        if "0" in accepts and not (clipped and accepts & {"ak", "tik"} and "i" not in accepts):
            word_class = _word_class(stem, accepts)
            # The shortest of these are symbols and abbreviations, which would fit many words.
            if len(word) >= {"name": 3, "other": 4}.get(word_class, 0):
                classes[word_class].add(word)
    # Words for people are listed as adjectives too, but news uses them as nouns.
    classes["adjective"] -= {word for word in classes["noun"] if word.endswith(_PEOPLE)}
    return classes


def _is_with_article(word: str, stem: str) -> bool:
    return len(stem) > 4 and word.removeprefix(stem) in {"a", "ra"}


def _own_class(word: str, section: str, lexicon: Lexicon) -> str | None:
    """The class of a listed word in -ko that means more than the genitive of its base."""
    analyses = lexicon.analyses(word)
    _, _, stem, paradigm = min(analyses)
    # -zko makes adjectives (ustezko, alleged), and so does -ko after an adverb (oraingo, current).
    if word.removeprefix(stem).endswith("zko") or word in _ADVERBS_IN_KO:
        return "ko-adjective"
    # Siriako is listed as Syriac, but news means "of Syria".
    if section == "adjective" or any(other.word_class == "name" for *_, other in analyses):
        return None
    return "ko-noun" if paradigm.word_class in {"noun", "adjective"} else None


def _sort_inflected(sections: dict[str, list[str]]) -> None:
    """Xuxen lists forms such as urteko, lehian and egiteko, whose roots are other entries.

    They are dropped, except for the words in -ko that get a class of their own.
    """
    verbal_nouns = set(map(verbal_noun, sections["verb"]))
    verbal_nouns |= {noun + "ko" for noun in verbal_nouns}
    nominals = [*sections["frequent-noun"], *sections["noun"], *sections["adjective"]]
    # Short words and those in -iko only look like genitives: marko, politiko.
    genitives = {word for word in nominals if re.fullmatch(r".{3,}[^i]ko|.{3,}[nl]go", word)}
    doubtful = {
        "other": set(sections["other"]),
        # Egunkaria and Batasuna are plain words with their article.
        "name": {name for name in sections["name"] if re.fullmatch(r".{6,}a", name)},
        "adjective": genitives | verbal_nouns,
        "noun": genitives | verbal_nouns | {word for word in nominals if word.endswith("rra")},
        "frequent-noun": genitives
        | {noun for noun in verbal_nouns if noun.endswith(("tze", "ko"))},
    }
    lexicon = build_lexicon(
        {name: sorted(set(words) - doubtful.get(name, set())) for name, words in sections.items()}
    )
    for name, words in doubtful.items():
        inflected = {
            word
            for word in words.intersection(sections[name])
            for cost, _, stem, paradigm in lexicon.analyses(word)
            if cost <= _PLAINLY_INFLECTED
            and (paradigm.word_class in {"noun", "adjective", "verb"} or word in genitives)
            # An article explains only a long word: gerra is not ger+a.
            and (word[-1] != "a" or name == "other" or _is_with_article(word, stem))
        }
        sections[name] = [word for word in sections[name] if word not in inflected]
        for word in inflected & genitives if name != "other" else ():
            if own_class := _own_class(word, name, lexicon):
                sections[own_class] = sorted({*sections[own_class], word})


def build(dictionary: Path) -> str:
    """The text of the word list, from the path that a .dic and an .aff file share."""
    entries = list(_entries(dictionary))
    doubling = {_normalise(stem)[:-1] for stem, _, _ in entries if stem.endswith("rr")}
    doubling -= {stem for stem, _, accepts in entries if {"0", "a", "ean"} <= accepts}
    compounds = {stem for stem, _, accepts in entries if "-" in stem and "0" in accepts}
    uses = Counter(part for compound in compounds for part in compound.split("-"))
    sections: dict[str, list[str]] = {name: [] for name in SECTIONS}
    for word_class, words in _classes(entries).items():
        for word in sorted(words):
            common = word_class == "noun" and uses[word] >= _COMPOUNDS_OF_A_COMMON_WORD
            section = "frequent-noun" if common else word_class
            sections[section].append(word + DOUBLING if word in doubling else word)
    _sort_inflected(sections)
    return _CREDIT + "".join(
        "\n".join([f"[{name}]", *sections[name], ""]) for name in sorted(sections)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the Basque word list from Xuxen.")
    parser.add_argument("dictionary", type=Path, help="eu.dic, with eu.aff beside it")
    parser.add_argument("--output", type=Path, default=WORD_LIST)
    arguments = parser.parse_args()
    try:
        text = build(arguments.dictionary)
    except OSError as error:
        parser.error(f"Cannot read {error.filename}: {error.strerror}. Install hunspell-eu.")
    with replacing(arguments.output) as stream:
        stream.write(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
