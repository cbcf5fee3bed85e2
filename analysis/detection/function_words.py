"""The languages that an article can be found to be in, and the words that show each."""

from collections.abc import Mapping
from functools import cache

from rootdex.analysis.language import LANGUAGES, get_language
from rootdex.analysis.text.alphabet import ascii_table

# Languages that rootdex does not analyse, but that its users' outlets also publish in.
_FOREIGN = {
    "en": (
        "English",
        """a about after against all also an and are as at be because been before being between
        but by can could did does during for from had has have he her his how if in into is it its
        more most not of on only or other our out over said says she should since some than that
        the their them there these they this those through to under up was we were what when where
        which while who why will with would you your""",
    ),
    "fr": (
        "French",
        """a afin ainsi alors apres au aussi autre autres aux avaient avait avant avec avoir ce cela
        ces cet cette chez comme contre dans de deja depuis des deux dont du elle elles en encore
        entre est et etaient etait ete etre fait il ils je la le les leur leurs lors lui mais meme
        ne nous on ont ou par pas pendant peut plus pour quand que qui sa sans se selon sera ses son
        sont sous sur tous tout toute toutes tres un une vers vous""",
    ),
    "de": (
        "German",
        """aber als am auch auf aus bei beim bis das dass dem den der des die diese dieser doch
        durch ein eine einem einen einer er es fur für gegen haben hat hatte ich ihre im in ist kann
        mehr mit nach nicht noch nur oder schon sei sein seine seit sich sie sind uber über um und
        unter vom von vor war wenn werden wie wir wird wurde wurden zu zum zur""",
    ),
}


def language_name(code: str) -> str:
    """In English. A code that is not known stands for itself."""
    if code in LANGUAGES:
        return get_language(code).name.title()
    return _FOREIGN[code][0] if code in _FOREIGN else code


def describe_languages(articles: Mapping[str, int]) -> str:
    """From articles by language: `120 in Spanish, 3 in English`."""
    codes = sorted(articles, key=lambda code: (-articles[code], code))
    return ", ".join(f"{articles[code]:,} in {language_name(code)}" for code in codes)


@cache
def function_words(own: str) -> tuple[tuple[str, ...], dict[str, int]]:
    """The languages, `own` first, and for each word a bit for each language that it speaks for.

    A word that `own` has speaks for no other: `de` and `en` are Turkish as well as Spanish.
    """
    lists = {code: _stop_words(code) for code in (own, *LANGUAGES)}
    lists |= {
        code: set(words.split()) for code, (_, words) in _FOREIGN.items() if code not in lists
    }
    bits: dict[str, int] = {}
    for number, words in enumerate(lists.values()):
        for word in sorted(words - lists[own] if number else words):
            bits[word] = bits.get(word, 0) | 1 << number
    return tuple(lists), bits


def _stop_words(code: str) -> set[str]:
    """Also without the language's own letters, as a typist or another alphabet leaves them."""
    language = get_language(code)
    plain = ascii_table(language)
    return {*language.stop_words, *(word.translate(plain) for word in language.stop_words)}
