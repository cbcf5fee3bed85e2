"""What the lexicon's capitals and circumflexes say, which normalised words have lost."""

import re
from collections.abc import Collection
from typing import Any

from zeyrek.attributes import RootAttribute

from rootdex.analysis.turkish.evidence import Evidence, plain
from rootdex.analysis.turkish.stems import is_name, name_spelling

# The marks in lâ, lû, kû and î come and go with the spelling guides, and seldom part two words.
_TELLING_MARK = re.compile("(?<!l)â|(?<![kl])û")


def list_names(items: Collection[Any], evidence: Evidence) -> list[str]:
    """Both as the tokenizer gives a name and as its root: fıfa and fifa.

    The lexicon lacks names that are also words (Katar), and has words that only began a sentence
    (Kadar). Their forms with an apostrophe tell the two apart.
    """
    names = {
        spelling
        for item in items
        if is_name(item)
        for spelling in (plain(item.root), name_spelling(item))
    }
    names -= evidence.common_lower_case
    names.update(filter(evidence.takes_apostrophe, (plain(item.root) for item in items)))
    return sorted(filter(str.isalpha, names))


def list_accented(items: Collection[Any], evidence: Evidence) -> list[str]:
    """Headwords such as kâr, whose plain spelling is a headword too, and no pointer to them."""
    words = {
        item.lemma
        for item in items
        if item.lemma.islower() and not item.ref_item and RootAttribute.Ext not in item.attributes
    }
    return sorted(
        word
        for word in words
        if _TELLING_MARK.search(word) and plain(word) in words and evidence.is_used(plain(word))
    )
