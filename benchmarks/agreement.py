"""How often the cluster's analyzer gives a token the term that Python gives it.

python -m benchmarks.agreement CORPUS_FOLDER LANGUAGE [STRATEGY...]
The analyzer is fitted to the folder's train file, or to nothing, and tried on its dev file.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import orjson

from benchmarks.scratch import scratch_name
from rootdex.analysis import Analyzer
from rootdex.analysis.strategies.token_filters import ANALYZER_NAME, analysis_settings
from rootdex.analysis.text.scanner import split_words
from rootdex.indexer.cluster import Cluster, connect
from rootdex.indexer.progress import Progress
from rootdex.indexer.readers import read_articles
from rootdex.indexer.sampling import sample_articles

ARTICLES = 1000
STRATEGIES = (
    "surface", "snowball+stop", "surface+stop+consonants+first3+ascii", "lemma", "lemma+ascii",
    "longest+stop", "shortest", "lemma+nouns", "surface+content",
)  # fmt: skip


def agreement(
    cluster: Cluster, analyzer: Analyzer, vocabulary: Sequence[str], texts: Sequence[str]
) -> tuple[float, int]:
    """The share of tokens with equal terms, and the definition's size in bytes."""
    settings = {
        "analysis": analysis_settings(analyzer, vocabulary),
        "analyze.max_token_count": 10**6,
    }
    equal = total = 0
    with scratch_name(cluster) as index:
        cluster.request("PUT", index, body={"settings": settings})
        for text in texts:
            body = {"analyzer": ANALYZER_NAME, "text": text}
            tokens = cluster.request("POST", index, "_analyze", body=body)["tokens"]
            theirs = {token["position"]: token["token"] for token in tokens}
            ours = analyzer.word_terms(split_words(analyzer.language, text))[0]
            equal += sum(term == theirs.get(place, "") for place, term in enumerate(ours))
            total += max(len(ours), max(theirs, default=-1) + 1)
    return equal / total, len(orjson.dumps(settings, option=orjson.OPT_INDENT_2))


def main(folder: str, language: str, *strategies: str) -> None:
    train = read_articles([Path(folder, "train.jsonl.gz")])
    vocabulary = sample_articles(language, train, Progress()).counts.commonest_words()
    texts = [article.text for article in read_articles([Path(folder, "dev.jsonl.gz")])]
    texts = texts[:: max(1, len(texts) // ARTICLES)]
    cluster = connect()
    print(f"{len(texts)} new articles\n{'strategy':40}{'fitted':>9}{'MB':>6}{'no archive':>12}")
    for strategy in strategies or STRATEGIES:
        analyzer = Analyzer(language, strategy)
        fitted, size = agreement(cluster, analyzer, vocabulary, texts)
        bare, _ = agreement(cluster, analyzer, (), texts)
        print(f"{strategy:40}{fitted:9.3%}{size / 1e6:6.2f}{bare:12.3%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
