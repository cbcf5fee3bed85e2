"""An archive's stop words, protected words, overrides and synonyms."""

from collections.abc import Sequence
from dataclasses import replace

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.readers.word_list_files import parse_word_lists
from rootdex.indexer.search.searchable import SYNONYMS_NOTE
from rootdex.indexer.search.synonyms import tidy_rule
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store

LISTS = ("stop", "protected", "overrides", "synonyms")
MAX_SYNONYMS = 10_000


def listed_words(store: Store) -> dict[str, list[str]]:
    lists = store.metadata.word_lists
    overrides = [f"{word} => {root}" for word, root in lists.overrides]
    synonyms = sorted(read_note(SideIndex(store), SYNONYMS_NOTE))
    return dict(zip(LISTS, ([*lists.stop], [*lists.protected], overrides, synonyms), strict=True))


def change_synonyms(store: Store, added: Sequence[str], removed: Sequence[str]) -> None:
    new, old = ({tidy_rule(rule) for rule in rules} for rules in (added, removed))

    def edit(rules: dict[str, bool]) -> dict[str, bool]:
        _require_listed(old, set(rules), "synonyms")
        if len(kept := (rules.keys() | new) - old) > MAX_SYNONYMS:
            raise RootdexError(f"An archive can have {MAX_SYNONYMS:,} synonyms. Add fewer.")
        return dict.fromkeys(sorted(kept), True)

    change_note(SideIndex(store), SYNONYMS_NOTE, edit)


def changed_lists(
    store: Store, name: str, added: Sequence[str], removed: Sequence[str]
) -> WordLists:
    if name not in LISTS:
        raise RootdexError(f"There is no list {name!r}. Use one of: {', '.join(LISTS)}.")
    language, lists = store.metadata.language, store.metadata.word_lists
    new = parse_word_lists(language, **{name: [(name, entry) for entry in added]})
    # An override is removed by its word alone, or by its whole rule.
    old = set(
        parse_word_lists(language, [(name, each.partition("=>")[0]) for each in removed]).stop
    )
    if name == "overrides":
        _require_listed(old, set(dict(lists.overrides)), name)
        roots = dict(lists.overrides + new.overrides).items()
        return replace(lists, overrides=tuple(sorted(p for p in roots if p[0] not in old)))
    _require_listed(old, set(getattr(lists, name)), name)
    words = tuple(sorted({*getattr(lists, name), *getattr(new, name)} - old))
    return replace(lists, stop=words) if name == "stop" else replace(lists, protected=words)


def _require_listed(wanted: set[str], listed: set[str], name: str) -> None:
    if missing := sorted(wanted - listed):
        raise RootdexError(f"{missing[0]!r} is not in the list {name}. `rootdex words` shows it.")
