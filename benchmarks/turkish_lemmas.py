"""Turkish lemma accuracy beside simplemma, and speed from cold beside zeyrek and akana.

Run as `python -m benchmarks.turkish_lemmas DATA_FOLDER`, with akana installed. The folder holds
`lemmas/tr.tsv.gz` (word, lemma, word class) and `tr-news/train.jsonl.gz`.
"""

import gzip
import json
import logging
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

Analyse = Callable[[Sequence[str]], object]

ZEYREK_SAMPLE = 5_000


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


def count_words(path: Path) -> Counter[str]:
    from rootdex.analysis import Analyzer

    with gzip.open(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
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
    counts = count_words(folder / "tr-news/train.jsonl.gz")
    report_ascii(counts)
    report_speed(list(counts))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
