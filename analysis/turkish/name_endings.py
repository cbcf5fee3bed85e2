"""The endings that a name or a number takes after an apostrophe."""

from itertools import product

# A, I, D and C follow the sounds before them.
_ENDINGS = """
    A I In nIn yA yI DA DAn DAki nA nI nDA nDAn nDAki lA ylA lAr lArI lArA lArIn lArDA lArDAn lI lIk
    lIlAr DIr DI yDI ymIş mIş ysA sA yken ken sI sIz CI CA nCA Im m n s IncI ncI Ar şAr gil ki
"""
_SPELLINGS = {"A": ("a", "e"), "I": ("ı", "i", "u", "ü"), "D": ("d", "t"), "C": ("c", "ç")}

APOSTROPHE_ENDINGS = frozenset(
    "".join(letters)
    for ending in _ENDINGS.split()
    for letters in product(*(_SPELLINGS.get(letter, letter) for letter in ending))
)
