"""Totals for the commonest names, and suggestions for their misspellings.

    python -m benchmarks.names FOLDER LANGUAGE [--worst]

The folder has train.jsonl.gz and dev.jsonl.gz. Nothing of rootdex decides what a name is: it is a
word that has a capital in nine of ten of its uses in mid-sentence, and in Basque is no inflected
form of another word. An article has it if it has that
word with a capital, bare or with an ending. Each of the 200 commonest is searched for bare and in
its commonest inflected form, and is right if the total is within a fifth. Each name of five letters
or more is also misspelt five times by one random edit, into something that no article has.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Container
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.search_peers import Peers, indexed
from rootdex.indexer import Article, read_articles

NAMES, MISSPELLINGS = 200, 5
WORD = re.compile(r"(?<=(.{2}))\b([^\W\d_]{2,})(?:['’\x92]([^\W\d_]+))?", re.DOTALL)
ACCENTS = str.maketrans("áéíóúàèâîû", "aeiouaeaiu")
LETTERS = {"tr": "abcçdefgğhıijklmnoöprsştuüvyz", "eu": "abdefghijklmnoprstuxz"}
# The Basque cases. Turkish sets its own apart with an apostrophe.
_GENITIVE, _PLACE = "(en|ekin|entzat|ekiko|enga[a-z]+)", "(ko|tik|ra|rako|raino)"
_FURTHER = "(a|ak|an|ek|en|ei|ar(en|i|ekin))?"
_VOWEL, _CONSONANT = f"k|ri|n|r{_GENITIVE}|{_PLACE}", f"ek|i|go|dik|{_GENITIVE}|e?{_PLACE}"
_ARTICLE = f"a|ak|ari|ar{_GENITIVE}|e?an|ei|etan|eta{_PLACE}"
AFTER_VOWEL, AFTER_CONSONANT, AFTER_NOUN = (
    re.compile(f"({endings})((?<=[kg]o){_FURTHER})?")
    for endings in (_VOWEL, f"r?({_CONSONANT})", f"r?({_VOWEL}|{_CONSONANT}|{_ARTICLE})")
)
PLACE = re.compile(f"{_PLACE}((?<=ko){_FURTHER})?")


class Name(NamedTuple):
    bare: str
    inflected: str | None
    articles: int


def small(word: str) -> str:
    return word.replace("İ", "i").replace("I", "i").replace("ı", "i").lower()


def basque_stems(form: str) -> set[str]:
    """The names that the form could be a case of."""
    stems = set()
    for stem, ending in ((form[:at], form[at:]) for at in range(2, len(form))):
        pattern = AFTER_VOWEL if stem[-1] in "aeiouy" else AFTER_CONSONANT
        if (AFTER_NOUN if stem.isupper() else pattern).fullmatch(ending):
            stems.add(stem)
        if PLACE.fullmatch(ending):  # a final -a may be the article: Bizkaia, Bizkaiko
            stems.add(f"{stem}a")
    return stems


def is_basque_noun(form: str, words: Container[str]) -> bool:
    """With an ending, as in Legebiltzarrean."""
    splits = ((form[:at].lower(), form[at:]) for at in range(4, len(form)))
    return any(stem in words and AFTER_NOUN.fullmatch(ending) for stem, ending in splits)


def commonest_names(articles: list[Article], language: str) -> tuple[list[Name], set[str]]:
    """And every word of the articles."""
    holders: dict[str, set[int]] = defaultdict(set)
    mid: Counter[str] = Counter()
    suffixed: dict[str, Counter[str]] = defaultdict(Counter)
    for number, article in enumerate(articles):
        for zone in (article.title, article.text):
            for before, word, ending in WORD.findall(f". {zone}".translate(ACCENTS)):
                holders[word].add(number)
                mid[word] += zone is article.text and before[0].islower() and before[1] == " "
                if ending:
                    suffixed[word][f"{word}'{ending}"] += 1
    uses: Counter[str] = Counter()
    for word, count in mid.items():
        uses[small(word)] += count * word.islower()
    words = {w for w in holders if w[0].isupper() and mid[w] >= max(1, 9 * uses[small(w)])}
    cases: dict[str, set[str]] = defaultdict(set)
    if language == "eu":
        stems = {w for w in holders if w.isupper() or (w[0].isupper() and mid[w] > uses[small(w)])}
        # `Bertan` at the start of a sentence is the common word, and no case of Berta.
        for form in (w for w in holders if w[0].isupper() and mid[w] >= uses[small(w)]):
            for stem in basque_stems(form) & stems:
                if form != f"{stem}n" or len(holders[form]) < 10 * len(holders[stem]):  # Martin
                    cases[stem].add(form)
        words -= set().union(*cases.values())
        words = {word for word in words if not is_basque_noun(word, holders)}
    capitals = {small(word): word for word in holders if word.isupper()}
    names = []
    for word in words:
        forms = {word, capitals.get(small(word), word), *cases[word]}
        suffixed[word].update({form: len(holders[form]) for form in sorted(cases[word])})
        commonest = [form for form, _ in suffixed[word].most_common(1)]
        names.append(
            Name(word, next(iter(commonest), None), len(set().union(*map(holders.get, forms))))
        )
    # TÜRKİYE is no other name than Türkiye.
    titled = {small(name.bare) for name in names if not name.bare.isupper()}
    names = [name for name in names if not (name.bare.isupper() and small(name.bare) in titled)]
    return sorted(names, key=lambda name: (-name.articles, name.bare))[:NAMES], set(
        map(small, holders)
    )


def misspelt(word: str, letters: str, dice: random.Random) -> str:
    at, letter = dice.randrange(len(word)), dice.choice(letters)
    head, tail = word[:at].lower(), word[at:].lower()
    edits = (tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[:1] + tail[2:])
    wrong = (head + dice.choice(edits)).replace("i\u0307", "i").replace("\u0307", "")
    return ("İ" if wrong[0] == "i" and "ı" in letters else wrong[0].upper()) + wrong[1:]


def report_totals(peers: Peers, names: list[Name], worst: bool) -> None:
    asked = [(text, name.articles) for name in names for text in name[:2] if text]
    for label, search in (("built-in", peers.built_in), ("rootdex", peers.rootdex)):
        totals = [(text, search(text, 0)[0], meant) for text, meant in asked]
        wrong = [f"{text} {n}/{meant}" for text, n, meant in totals if abs(n - meant) > meant / 5]
        print(f"{label:9} {1 - len(wrong) / len(asked):.1%} of {len(asked)} totals within a fifth")
    if worst:
        print(*wrong, sep=" | ")


def report_suggestions(peers: Peers, names: list[Name], known: set[str], worst: bool) -> None:
    dice, letters = random.Random(0), LETTERS[peers.archive.language]
    long = [name.bare for name in names if len(name.bare) >= 5]
    slips = [(misspelt(name, letters, dice), name) for name in long * MISSPELLINGS]
    tried = [
        (slip, name, peers.archive.search(slip, size=0)["suggestion"])
        for slip, name in slips
        if small(slip) not in known
    ]
    right = [small(found or "") == small(name) for _, name, found in tried]
    print(f"rootdex   {fmean(right):.1%} of {len(tried)} misspellings get the right suggestion")
    if worst:
        print(
            *(" ".join(map(str, row)) for row, ok in zip(tried, right, strict=True) if not ok),
            sep=" | ",
        )


def main(folder: str, language: str, *flags: str) -> None:
    articles = list(read_articles([Path(folder, f"{part}.jsonl.gz") for part in ("train", "dev")]))
    names, known = commonest_names(articles, language)
    with indexed(articles, language) as peers:
        report_totals(peers, names, "--worst" in flags)
        report_suggestions(peers, names, known, "--worst" in flags)


if __name__ == "__main__":
    main(*sys.argv[1:])
