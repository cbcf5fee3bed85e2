"""The archive's nearest word to one that it lacks or hardly has."""

from string import ascii_lowercase

from rootdex.analysis.text.forms import folded, lower, words_in
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.names import Names, Usage, is_capitalised
from rootdex.indexer.search.readings import Reading
from rootdex.indexer.storage.filing import PREFIX_LENGTH
from rootdex.indexer.storage.vocabulary import Entry

_SHORTEST = 3
_LONG = 8  # from here a word may have two slips
# A spelling that the archive has is doubted only beside one that is this much commoner.
_COMMONER = 10
_MOST_SLIPS = 200  # a spelling that is written more often than this is no slip
_SAME_KIND = 300  # how much likelier a name is for a capitalised word, and a common word for others
_TRIED = 3


def better_spellings(lookup: Lookup, typed: str, reading: Reading) -> list[str]:
    """The likeliest first."""
    language, words = lookup.language, words_in(lookup.language, typed)
    if reading.kind not in ("root", "name") or len(words) != 1:
        return []
    (word,) = words
    key, plain = lower(language, reading.spelling), folded(language, word.spelling)
    own = Usage.of(lookup.spelled(reading.spelling)).total
    # A new form of a known root is no slip, unless its capital says that a name was meant.
    is_common = bool(reading.entries) and Names(lookup).common_root(key) is not None
    if is_common and (own or not is_capitalised(word)):
        return []
    found = own and (own if is_common else reading.occurrences)
    if len(plain) < _SHORTEST or not plain.isalpha() or found > _MOST_SLIPS:
        return []

    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    most = 2 if len(plain) >= _LONG and not reading.entries else 1
    near = lookup.words_near([plain] if own else _slips_at_start(plain))
    ranked = []
    for other, distance, _ in process.extract(
        plain, near, scorer=OSA.distance, score_cutoff=most, limit=None
    ):
        entries = [each for each in lookup.spelled_like(other) if each not in reading.entries]
        usage = Usage.of(entries)
        is_name = usage.mid_sentence * 5 > usage.total or usage.alone * 2 > usage.total
        # Where the typed word already finds something, only a name is likely to be the better one.
        if usage.total > found * _COMMONER and (is_name or own or not reading.entries):
            is_alike = is_name == is_capitalised(word)
            weight = usage.total * (_SAME_KIND if is_alike else 1)
            ranked.append((distance > 1, -weight, _usual_spelling(entries, is_name)))
    return [spelling for *_, spelling in sorted(ranked)[:_TRIED]]


def _slips_at_start(word: str) -> list[str]:
    """The starts that the word would have with one letter put right."""
    splits = [(word[:at], word[at:]) for at in range(min(len(word) + 1, PREFIX_LENGTH))]
    slips = [left + right[1:] for left, right in splits]
    slips += [left + right[1:2] + right[:1] + right[2:] for left, right in splits]
    for letter in ascii_lowercase:
        slips += [left + letter + right[skip:] for left, right in splits for skip in (0, 1)]
    return [word, *filter(None, slips)]


def _usual_spelling(entries: list[Entry], is_name: bool) -> str:
    def rank(entry: Entry) -> tuple[bool, int, str]:
        return is_capitalised(entry) != is_name, -entry.total, entry.spelling

    return min(entries, key=rank).spelling
