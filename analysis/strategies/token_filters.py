"""An analyzer as index settings, made of filters that every cluster has."""

from collections.abc import Sequence
from typing import Any

import orjson

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import Language
from rootdex.analysis.strategies.lexicon_filters import lexicon_filters, overriding
from rootdex.analysis.strategies.steps import BASES, CUTS, Filter, replacing
from rootdex.analysis.strategies.strategy import Strategy
from rootdex.analysis.text import markup
from rootdex.analysis.text.alphabet import MAX_WORD_LENGTH, alphabet_of, has_dotless_i, word_pattern
from rootdex.analysis.text.forms import JAVA_FORM_PATTERN

ANALYZER_NAME = "rootdex"
FORMS_ANALYZER = f"{ANALYZER_NAME}_forms"
CHOICES_ANALYZER = f"{ANALYZER_NAME}_choices"
"""For queries: reads `a|b c|d` as two places in a phrase, each with two forms that may fill it."""
MAX_BYTES = 5_000_000
_FIXED_BYTES = 250_000  # for the character tables, the stop lists and the layout


def analysis_settings(analyzer: Analyzer, vocabulary: Sequence[str] = ()) -> dict[str, Any]:
    """The `analysis` section that defines `ANALYZER_NAME`.

    `vocabulary` holds an archive's words, the commonest first. The cluster then gives as many of
    them as there is room for the very roots that Python does.
    """
    language = analyzer.language
    definitions: dict[str, Filter] = {}

    def named(definition: Filter) -> str:
        if "filter" in definition:
            definition = definition | {"filter": [named(each) for each in definition["filter"]]}
        name = f"{ANALYZER_NAME}_{len(definitions)}_{definition['type']}"
        definitions[name] = definition
        return name

    lower: Filter = {"type": "lowercase"}
    if has_dotless_i(language):
        lower["language"] = "turkish"
    names = [named(lower), named({"type": "truncate", "length": MAX_WORD_LENGTH})]
    tables = sum(strategy.needs_morphology for strategy in analyzer.strategies)
    lists = len(orjson.dumps(analyzer.word_lists.to_dict(), option=orjson.OPT_INDENT_2))
    room = (MAX_BYTES - _FIXED_BYTES - 2 * lists * len(analyzer.strategies)) // max(tables, 1)
    chains = [
        [named(each) for each in _strategy_filters(analyzer, strategy, vocabulary, room)]
        for strategy in analyzer.strategies
    ]
    if len(chains) == 1:
        names += chains[0]
    else:
        branches = [",".join(chain or names[:1]) for chain in chains]
        names.append(
            named({"type": "multiplexer", "filters": branches, "preserve_original": False})
        )
    character_filters = _character_filters(language)
    settings = {
        "char_filter": character_filters,
        "tokenizer": {
            ANALYZER_NAME: {"type": "pattern", "pattern": word_pattern(language), "group": 1}
        },
        "filter": definitions,
        "analyzer": {
            ANALYZER_NAME: {
                "type": "custom",
                "char_filter": list(character_filters),
                "tokenizer": ANALYZER_NAME,
                "filter": names,
            }
        },
    }
    if len(orjson.dumps(settings)) > MAX_BYTES:
        raise RootdexError(
            f"That analyzer would be over {MAX_BYTES // 10**6} MB. Join fewer strategies that "
            "need the lexicon, or shorten the word lists."
        )
    return settings


def with_form_analyzers(settings: dict[str, Any]) -> dict[str, Any]:
    """`analysis_settings`, and the analyzers of the fields that hold words as written."""
    rules = [f"{_escaped(old)}=>{_escaped(new)}" for old, new in markup.LEFTOVER_ENTITIES.items()]
    markup_filters = [*list(settings["char_filter"])[:-1], FORMS_ANALYZER]
    added = {
        "char_filter": {FORMS_ANALYZER: {"type": "mapping", "mappings": rules}},
        "tokenizer": {
            FORMS_ANALYZER: {"type": "pattern", "pattern": JAVA_FORM_PATTERN, "group": 0},
            CHOICES_ANALYZER: {"type": "pattern", "pattern": " "},
        },
        "filter": {
            CHOICES_ANALYZER: {
                "type": "pattern_capture",
                "patterns": ["([^|]+)"],
                "preserve_original": False,
            }
        },
        "analyzer": {
            FORMS_ANALYZER: {"char_filter": markup_filters, "tokenizer": FORMS_ANALYZER},
            CHOICES_ANALYZER: {"tokenizer": CHOICES_ANALYZER, "filter": [CHOICES_ANALYZER]},
        },
    }
    return {kind: settings[kind] | definitions for kind, definitions in added.items()}


def _strategy_filters(
    analyzer: Analyzer, strategy: Strategy, vocabulary: Sequence[str], max_bytes: int
) -> list[Filter]:
    language = analyzer.language
    filters: list[Filter] = []
    if stop := strategy.stop_words(language, analyzer.word_lists):
        filters.append({"type": "stop", "stopwords": sorted(stop)})
    filters += overriding(strategy.fixed_roots(analyzer.word_lists))
    own_filters = BASES[strategy.base].filters
    if own_filters and not strategy.word_classes:
        filters += own_filters(language)
    else:
        filters += lexicon_filters(language, strategy, vocabulary, max_bytes)
    cuts = (cut for cut in strategy.cuts if cut not in strategy.early_cuts)
    filters += [CUTS[cut].filter(language, number) for cut, number in cuts]
    if strategy.may_empty:
        filters.append({"type": "length", "min": 1})
    return filters


def _character_filters(language: Language) -> dict[str, Filter]:
    rewrites = alphabet_of(language).rewrites
    entities = {
        entity: "".join(rewrites.get(character, character) for character in text)
        for entity, text in markup.LEFTOVER_ENTITIES.items()
    }
    rules = [f"{_escaped(old)}=>{_escaped(new)}" for old, new in (rewrites | entities).items()]
    return {
        f"{ANALYZER_NAME}_inline_tags": replacing(markup.JOINING_PATTERN, ""),
        f"{ANALYZER_NAME}_other_tags": replacing(markup.SEPARATING_PATTERN, " "),
        f"{ANALYZER_NAME}_entities": {"type": "html_strip"},
        f"{ANALYZER_NAME}_letters": {"type": "mapping", "mappings": rules},
    }


def _escaped(text: str) -> str:
    return "".join(c if c.isalnum() else f"\\u{ord(c):04x}" for c in text)
