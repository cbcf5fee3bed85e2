"""Basque match sets, and lemma accuracy, `nouns` and speed from cold beside three peers.

Run as `python -m benchmarks.basque_lemmas DATA_FOLDER`. The folder holds `lemmas/eu.tsv.gz` (word,
lemma, word class), `match-sets/` and `eu-bhtc/train.jsonl.gz`. The peers need Debian's
`apertium-eu-es`, `hunspell-eu` and `libhunspell-dev`, and the `lemma-peers` extra.
"""

import gzip
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import compress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.turkish_lemmas import Analyse, timed

APERTIUM = Path("/usr/share/apertium/apertium-eu-es")
XUXEN = Path("/usr/share/hunspell/eu")
HUNSPELL_SAMPLE = 3_000
NOUNS = {"NOUN", "PROPN"}


def snowball(words: Sequence[str]) -> list[str]:
    return list(import_module("Stemmer").Stemmer("basque").stemWords(words))


def load_hunspell() -> Callable[[Sequence[str]], list[str]]:
    speller = import_module("hunspell").HunSpell(f"{XUXEN}.dic", f"{XUXEN}.aff")
    return lambda words: [(speller.stem(word) or [word.encode()])[0].decode() for word in words]


def load_rootdex() -> Analyse:
    from rootdex.analysis.basque.morphology import load

    return load().lemmas


def load_rootdex_readings() -> Analyse:
    from rootdex.analysis.basque.morphology import load

    return load().readings


def piped(command: list[str], text: str) -> str:
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", check=True
    ).stdout


def apertium(words: Sequence[str]) -> tuple[list[str], list[bool]]:
    """Each word's lemma and whether it is a noun. An unknown word counts as a name."""
    stream = "".join(re.sub(r"[^\w.,-]", "", word) + " \0" for word in words)
    stream = piped(["lt-proc", "-z", str(APERTIUM / "eu-es.automorf.bin")], stream)
    # The tagger passes over brackets, and so sees each word in its context.
    tagger = ["apertium-tagger", "-g", str(APERTIUM / "eu-es.prob")]
    stream = piped(tagger, stream.replace("\0", "[|]"))
    lemmas, nouns = [], []
    for answer in stream.split("[|]")[: len(words)]:
        units = re.findall(r"\^\*?(?:ba(?:<\w+>)+\+)?([^<$]*)(?:<(\w+)>)?", answer)
        # The data writes the verb ukan as edun.
        lemmas.append(" ".join("edun" if lemma == "ukan" else lemma for lemma, _ in units))
        nouns.append(any(tag in {"n", "np", ""} for _, tag in units))
    return lemmas, nouns


def percent(hits: Sequence[float]) -> str:
    return f"{100 * sum(hits) / len(hits):6.2f}"


def json_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def report_match_sets(folder: Path) -> None:
    """As `benchmarks.match_sets`, but by lemmas alone, with no cluster."""
    from rootdex.analysis import Analyzer

    lemmas, surface = Analyzer("eu", "lemma"), Analyzer("eu", "surface")
    sentences = json_lines(folder / "eu-docs.jsonl.gz")
    queries = json_lines(folder / "eu-queries.jsonl.gz")
    half = len(sentences) // 2
    print("Match sets: precision, recall, flooded queries")
    for name, part in (
        ("all", sentences),
        ("first half", sentences[:half]),
        ("second half", sentences[half:]),
    ):
        holding, forms = defaultdict(set), set()
        for sentence in part:
            forms.update(surface.terms(sentence["text"]))
            for term in lemmas.terms(sentence["text"]):
                holding[term].add(sentence["id"])
        ids = {sentence["id"] for sentence in part}
        rows = []
        for query in queries:
            meant = ids.intersection(query["relevant"])
            if meant and forms.issuperset(surface.terms(query["text"])):
                found = ids.intersection(*(holding[term] for term in lemmas.terms(query["text"])))
                right = len(found & meant)
                is_flooded = len(found) >= max(10, 3 * len(meant))
                rows.append((right / max(len(found), 1), right / len(meant), is_flooded))
        print(f"  {name:18}", *map(percent, zip(*rows, strict=True)), f" of {len(rows):,}")


def report_accuracy(path: Path) -> None:
    from rootdex.analysis import Analyzer

    with gzip.open(path, "rt", encoding="utf-8") as lines:
        words, gold, tags = zip(*(line.rstrip("\n").split("\t") for line in lines), strict=True)
    # Every lemma is normalised alike, so that no tool loses by its capitals, accents or hyphens.
    normalise = Analyzer("eu", "surface").terms_of
    distinct = sorted(set(words))
    stems = dict(zip(distinct, load_hunspell()(distinct), strict=True))
    apertium_lemmas, apertium_nouns = apertium(words)
    answers = {
        "rootdex": Analyzer("eu", "lemma").terms_of(words),
        "Apertium": normalise(apertium_lemmas),
        "hunspell": normalise([stems[word] for word in words]),
        "Snowball": [snowball(terms) for terms in normalise(words)],
    }
    half = len(words) // 2
    nominal = [tag in NOUNS or tag == "ADJ" for tag in tags]
    print(f"Lemma accuracy on {len(words):,} words: all, nominals; the same on the second half")
    for name, found in answers.items():
        right = [terms == lemma for terms, lemma in zip(found, normalise(gold), strict=True)]
        parts = []
        for start in 0, half:
            parts += [right[start:], list(compress(right[start:], nominal[start:]))]
        print(f"  {name:18}", *map(percent, parts))

    is_noun = [tag in NOUNS for tag in tags]
    kept = [bool(terms) for terms in Analyzer("eu", "lemma+nouns").terms_of(words)]
    print("Nouns and names: precision, recall; the same on the second half")
    for name, chosen in ("rootdex", kept), ("Apertium", apertium_nouns):
        parts = []
        for start in 0, half:
            truth, guess = is_noun[start:], chosen[start:]
            parts += [list(compress(truth, guess)), list(compress(guess, truth))]
        print(f"  {name:18}", *map(percent, parts))


def report_speed(path: Path) -> None:
    from rootdex.analysis import Analyzer

    texts = [article["text"] for article in json_lines(path)]
    words = sorted({word for terms in Analyzer("eu", "surface").terms_of(texts) for word in terms})
    random.Random(0).shuffle(words)
    print("Distinct words a CPU second in a new process: analysis alone, with loading")
    for name, load, sample in (
        ("rootdex", load_rootdex, words),
        ("rootdex readings", load_rootdex_readings, words),
        ("hunspell", load_hunspell, words[:HUNSPELL_SAMPLE]),
    ):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            loading, working = process.submit(timed, load, sample).result()
        working *= len(words) / len(sample)
        rates = (len(words) / working, len(words) / (loading + working))
        print(f"  {name:18}", *(f"{rate:9,.0f}" for rate in rates), f" on {len(sample):,} words")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report_match_sets(Path(sys.argv[1], "match-sets"))
    report_accuracy(Path(sys.argv[1], "lemmas/eu.tsv.gz"))
    report_speed(Path(sys.argv[1], "eu-bhtc/train.jsonl.gz"))
