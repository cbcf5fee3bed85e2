"""How the end of a stem decides the spelling of the next suffix."""

import re
from functools import cache
from typing import Literal, NamedTuple

VOWELS = "aeıioöuü"
_HIGH_VOWEL = dict(zip(VOWELS, "ıiıiuüuü", strict=True))
_FRONTED = {"ı": "i", "u": "ü"}
_VOICELESS = "çfhkpsştqx"
_DEVOICED = {"c": "ç", "d": "t"}
_TURKISH_ONLY = re.compile("[çğöşüi]")
# Letters, clusters and breaches of vowel harmony that a Turkish word with ı does not have.
_FOREIGN = re.compile(
    r"[qwx\d]|^[^aeıou]{2}|[eou][^aeıou]*ı|ı[^aeıou]*[eou]|a[^aeıou]+o|aı|ıa|c[hk]|[pst]h"
)

Follower = Literal["anything", "vowel", "no vowel"]


class Sound(NamedTuple):
    harmony: str
    """The high vowel that a suffix takes here."""
    last: Literal["vowel", "voiced", "voiceless"]
    follower: Follower = "anything"
    """`kitab` needs a vowel after it, and `kitap` takes none."""

    def fronted(self) -> "Sound":
        """For loans such as saat, which take front vowels after a back one."""
        return self._replace(harmony=_FRONTED.get(self.harmony, self.harmony))


def sound_of(spoken: str, harmony: str = "i", follower: Follower = "anything") -> Sound:
    """`harmony` carries over where `spoken` has no vowel."""
    for letter in reversed(spoken):
        if letter in _HIGH_VOWEL:
            harmony = _HIGH_VOWEL[letter]
            break
    if spoken[-1] in VOWELS:
        return Sound(harmony, "vowel", follower)
    return Sound(harmony, "voiceless" if spoken[-1] in _VOICELESS else "voiced", follower)


def dotted(name: str) -> str:
    """Undoes what Turkish casing does to a foreign name: TWITTER came as twıtter."""
    if "ı" in name and not _TURKISH_ONLY.search(name) and _FOREIGN.search(name):
        return name.replace("ı", "i")
    return name


@cache
def attach(template: str, before: Sound) -> tuple[str, Sound] | None:
    """The spelling of a suffix and the sound after it, or None where it cannot follow.

    Templates are in zeyrek's notation. `A` and `I` harmonise, and drop at the start after a
    vowel. `+y` appears only after a vowel, and `>d` is devoiced after a voiceless consonant.
    No vowel may follow `~k`, and one must follow `!ğ`.
    """
    spelling, sound, mark = "", before, ""
    follower: Follower = "anything"
    for symbol in template:
        if symbol in "+>~!":
            mark = symbol
            continue
        letter = symbol
        if symbol in "AI":
            letter = sound.harmony if symbol == "I" else "a" if sound.harmony in "ıu" else "e"
            if not spelling and sound.last == "vowel":
                letter = ""
        elif mark == "+" and sound.last != "vowel":
            letter = ""
        elif mark == ">" and sound.last == "voiceless":
            letter = _DEVOICED[symbol]
        elif mark in ("~", "!"):
            follower = "no vowel" if mark == "~" else "vowel"
        mark = ""
        if letter:
            spelling += letter
            sound = sound_of(letter, sound.harmony, follower)
    if not spelling or before.follower == ("no vowel" if spelling[0] in VOWELS else "vowel"):
        return None
    return spelling, sound
