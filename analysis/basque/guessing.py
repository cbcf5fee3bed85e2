"""Roots of words that are not in the list: numbers, names, and new derived words."""

import re

from rootdex.analysis.basque import declension
from rootdex.analysis.morphology import Reading

_NUMBER = re.compile(r"(.*\d)(\D*)")


def guess(word: str) -> Reading:
    if number := _NUMBER.fullmatch(word):
        return Reading(number[1], "other")
    for cut in range(3, len(word)):
        stem, ending = word[:cut], word[cut:]
        table = (
            declension.NAME_AFTER_VOWEL if stem[-1] in "aeiou" else declension.NAME_AFTER_CONSONANT
        )
        if table.get(ending, 9) <= 3:
            return Reading(stem, "name")
    return Reading(word, "name")
