"""`analyze` and `analyzer`."""

import sys
from dataclasses import asdict
from itertools import islice
from typing import Annotated

import orjson
import typer

from rootdex.cli.console import TerminalProgress, show, show_json
from rootdex.cli.options.common import AsJson, Language, WordListOptions
from rootdex.cli.options.input import InputOptions

Strategy = Annotated[
    str | None,
    typer.Option(
        "--strategy",
        "-s",
        help="A base and steps joined by +, such as longest+stop+first4. The default is lemma.",
    ),
]


def analyze(
    language: Language,
    word_lists: WordListOptions,
    text: Annotated[
        list[str] | None, typer.Argument(help="With none, each line of standard input.")
    ] = None,
    strategy: Strategy = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each word's candidates and the choice made.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the terms of a text.

    Example: rootdex analyze --language tr --strategy lemma "Öğrencilerin kitabı"
    """
    from rootdex.analysis import Analyzer
    from rootdex.indexer.readers import read_lines

    analyzer = Analyzer(language, strategy, word_lists.read(language))
    lines = iter([" ".join(text)]) if text and text != ["-"] else read_lines("-", language)
    while batch := list(islice(lines, 1 if sys.stdin and sys.stdin.isatty() else 20_000)):
        if not explain:
            for terms in analyzer.terms_of(batch):
                show_json(terms) if as_json else show(" ".join(terms))
            continue
        for words in map(analyzer.explain, batch):
            if as_json:
                show_json(
                    [asdict(w) | {"candidates": [c._asdict() for c in w.candidates]} for w in words]
                )
                continue
            for word in words:
                chosen = " ".join(term or "(dropped)" for term in word.terms.values())
                candidates = ", ".join(f"{root} ({kind})" for root, kind in word.candidates)
                show(f"{word.word} -> {chosen}\tcandidates: {candidates}")


def analyzer(
    language: Language,
    word_lists: WordListOptions,
    inputs: InputOptions,
    paths: Annotated[
        list[str] | None, typer.Argument(help="Articles whose vocabulary the filters should fit.")
    ] = None,
    strategy: Strategy = None,
) -> None:
    """Print a create-index body that defines a stock-filter analyzer named `rootdex`.

    Example: rootdex analyzer archive.jsonl --language tr --strategy lemma+ascii > body.json
    """
    from rootdex.analysis import Analyzer, analysis_settings
    from rootdex.indexer import sample_articles

    chosen = Analyzer(language, strategy, word_lists.read(language))

    def print_body(vocabulary: list[str]) -> None:
        body = {"settings": {"analysis": analysis_settings(chosen, vocabulary)}}
        print(orjson.dumps(body, option=orjson.OPT_INDENT_2).decode())

    if not paths:
        print_body([])
        return
    with inputs.read(paths, language) as articles:
        print_body(sample_articles(language, articles, TerminalProgress()).counts.commonest_words())


COMMANDS = [analyze, analyzer]
