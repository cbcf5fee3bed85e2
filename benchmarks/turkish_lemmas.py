"""Turkish lemma accuracy beside simplemma, and speed from cold beside zeyrek and akana.

Run as `python -m benchmarks.turkish_lemmas DATA_FOLDER`, with akana installed. The folder holds
`lemmas/tr.tsv.gz` (word, lemma, word class), `match-sets/tr-docs.jsonl.gz`,
`match-sets/tr-queries.jsonl.gz` and `tr-news/train.jsonl.gz`.
"""

import gzip
import json
import logging
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any

Analyse = Callable[[Sequence[str]], object]

ZEYREK_SAMPLE = 5_000
# A query is flooded if it has this many hits, and this many times too many.
FLOOD_HITS = 10
FLOOD_RATIO = 3


def load_rootdex() -> Analyse:
    from rootdex.analysis.turkish.morphology import load

    return load().lemmas


def load_rootdex_readings() -> Analyse:
    from rootdex.analysis.turkish.morphology import load

    return load().readings


def load_zeyrek() -> Analyse:
    logging.disable()  # It logs every analysis.
    analyzer = import_module("zeyrek").MorphAnalyzer().analyzer
    return lambda words: sum(len(analyzer.analyze(word)) for word in words)


def load_akana() -> Analyse:
    morphology = import_module("akana").Morphology()
    return lambda words: sum(len(morphology.analyze(word)) for word in words)


def timed(load: Callable[[], Analyse], words: Sequence[str]) -> tuple[float, float]:
    """CPU seconds to load and to analyse."""
    start = time.process_time()
    analyse = load()
    loaded = time.process_time()
    analyse(words)
    return loaded - start, time.process_time() - loaded


def report_accuracy(path: Path) -> None:
    import simplemma

    from rootdex.analysis import Analyzer

    with gzip.open(path, "rt", encoding="utf-8") as lines:
        words, gold, _ = zip(*(line.rstrip("\n").split("\t") for line in lines), strict=True)
    answers = {
        "rootdex": Analyzer("tr", "lemma").terms_of(words),
        # The peer gets the same normalised words, which helps it with capitals and apostrophes.
        "simplemma": [
            [simplemma.lemmatize(term, "tr").replace("İ", "i").lower() for term in terms]
            for terms in Analyzer("tr", "surface").terms_of(words)
        ],
    }
    print(f"Lemma accuracy on {len(words):,} words: all, first half, second half")
    for name, found in answers.items():
        right = ["-".join(terms) == lemma for terms, lemma in zip(found, gold, strict=True)]
        parts = (right, right[: len(right) // 2], right[len(right) // 2 :])
        print(f"  {name:18}", *(f"{100 * sum(part) / len(part):6.2f}" for part in parts))


def report_match_sets(folder: Path) -> None:
    """Each query is a word form, and should find the sentences that hold its lemma."""
    from rootdex.analysis import Analyzer

    analyzer = Analyzer("tr", "lemma")
    sentences = read_lines(folder / "tr-docs.jsonl.gz")
    queries = read_lines(folder / "tr-queries.jsonl.gz")
    holders = defaultdict(set)
    for sentence in sentences:
        for term in analyzer.terms(sentence["text"]):
            holders[term].add(sentence["id"])
    precision = recall = flooded = 0.0
    for query in queries:
        sets = [holders[term] for term in analyzer.terms(query["text"])]
        hits, relevant = set.intersection(*sets or [set()]), set(query["relevant"])
        precision += len(hits & relevant) / max(len(hits), 1)
        recall += len(hits & relevant) / len(relevant)
        flooded += len(hits) >= max(FLOOD_HITS, FLOOD_RATIO * len(relevant))
    print(f"Hit sets of {len(queries):,} queries: mean precision, mean recall, share flooded")
    figures = (f"{100 * total / len(queries):6.2f}" for total in (precision, recall, flooded))
    print(f"  {'rootdex':18}", *figures)


def read_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def count_words(path: Path) -> Counter[str]:
    from rootdex.analysis import Analyzer

    texts = [article["text"] for article in read_lines(path)]
    return Counter(word for words in Analyzer("tr", "surface").terms_of(texts) for word in words)


def report_ascii(counts: Counter[str]) -> None:
    from rootdex.analysis import Analyzer

    analyzer = Analyzer("tr", "lemma+ascii")
    [proper] = analyzer.word_terms(list(counts))
    [typed] = analyzer.word_terms(Analyzer("tr", "surface+ascii").word_terms(list(counts))[0])
    same = sum(n for n, a, b in zip(counts.values(), proper, typed, strict=True) if a == b)
    print(f"Same term when typed without Turkish letters: {same / counts.total():.2%} of tokens")


def report_speed(words: list[str]) -> None:
    print("Distinct words a CPU second in a new process: analysis alone, with loading")
    for name, load, sample in (
        ("rootdex", load_rootdex, words),
        ("rootdex readings", load_rootdex_readings, words),
        ("akana", load_akana, words),
        ("zeyrek", load_zeyrek, random.Random(0).sample(words, min(ZEYREK_SAMPLE, len(words)))),
    ):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            loading, working = process.submit(timed, load, sample).result()
        working *= len(words) / len(sample)
        rates = (len(words) / working, len(words) / (loading + working))
        print(f"  {name:18}", *(f"{rate:9,.0f}" for rate in rates), f" on {len(sample):,} words")


def main(folder: Path) -> None:
    report_accuracy(folder / "lemmas/tr.tsv.gz")
    report_match_sets(folder / "match-sets")
    counts = count_words(folder / "tr-news/train.jsonl.gz")
    report_ascii(counts)
    report_speed(list(counts))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
