"""The languages that an article can be found to be in, and the words that show each."""

from collections.abc import Mapping
from functools import cache

from rootdex.analysis.language import LANGUAGES, get_language

# Languages that rootdex does not analyse, but that its users' outlets also publish in.
_FOREIGN = {
    "en": (
        "English",
        """about after against all also an and are as at be because been before being between but by
        can could did does during for from had has have he her his how if in into is it its more
        most not of on only or other our out over said says she should since some than that the
        their them there these they this those through to under up was we were what when where which
        while who why will with would you your""",
    ),
    "fr": (
        "French",
        """afin ainsi alors apres au aussi autre autres aux avaient avait avant avec avoir ce cela
        ces cet cette chez comme contre dans de deja depuis des deux dont du elle elles en encore
        entre est et etaient etait ete etre fait il ils je la le les leur leurs lors lui mais meme
        ne nous on ont ou par pas pendant peut plus pour quand que qui sa sans se selon sera ses son
        sont sous sur tous tout toute toutes tres un une vers vous""",
    ),
    "ca": (
        "Catalan",
        """aixi aixo al als altre altres amb aquest aquesta aquestes aquests cada com contra de del
        dels des despres durant el els en encara entre es esta estan fins ha han havia hi ho ja la
        les li mentre mes molt no nomes per pero perque quan que qui se segons sense ser seu seus
        seva seves si sobre son tambe tot tots un una va van""",
    ),
    "pt": (
        "Portuguese",
        """ainda ao aos apos as ate com como contra da das de depois desde do dos durante ela ele
        eles em entre essa esse esta este foi foram ha isso ja mais mas muito na nao nas no nos num
        numa onde os ou para pela pelo por porque quando que sao se sem ser seu seus sobre sua suas
        tambem tem um uma""",
    ),
    "it": (
        "Italian",
        """agli ai al alla alle anche ancora che chi ci come con contro cui da dal dalla degli dei
        del della delle di dopo due ed essere fra gli ha hanno il in la le lo loro ma nei nel nella
        non per perche piu quando quello questa questo se senza si sono stata stato su sua sul sulla
        suo tra tutti un una""",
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
    """The languages, `own` first, and for each word a bit for each language that has it."""
    lists = {code: _stop_words(code) for code in (own, *LANGUAGES)}
    lists |= {
        code: set(words.split()) for code, (_, words) in _FOREIGN.items() if code not in lists
    }
    bits: dict[str, int] = {}
    for number, words in enumerate(lists.values()):
        # A single letter may be an initial, or part of a word that is s p a c e d out.
        for word in sorted(each for each in words if len(each) > 1):
            bits[word] = bits.get(word, 0) | 1 << number
    return tuple(lists), bits


def _stop_words(code: str) -> set[str]:
    """Also without the language's own letters, as a typist or another alphabet leaves them."""
    # It loads numpy, which `--help` can do without.
    from rootdex.analysis.text.alphabet import ascii_table

    language = get_language(code)
    plain = ascii_table(language)
    return {*language.stop_words, *(word.translate(plain) for word in language.stop_words)}
