"""What training on a bounded sample costs: accuracy on dev as the bound is lowered.

python -m benchmarks.learning_curve DATA_FOLDER [CORPUS]
"""

import sys
from pathlib import Path
from unittest.mock import patch

from benchmarks.accuracy import counted, show
from benchmarks.peers import read_records
from rootdex.classifier import Settings, train
from rootdex.indexer import Progress, read_articles, sampling


def main(data: str, corpus: str = "tr-news") -> None:
    folder, language = Path(data, corpus), corpus.split("-")[0]
    articles, dev = (
        list(read_articles([folder / "train.jsonl.gz"])),
        read_records(folder / "dev.jsonl.gz"),
    )
    dev_counts, truth = counted(language, dev), [record["category"] for record in dev]
    print(f"{'articles':24} accuracy  macro-F1")
    for halvings in range(6, 0, -1):
        sizes = {"LABELLED_SIZE": sampling.LABELLED_SIZE >> halvings, "UNLABELLED_SIZE": 0}
        with patch.multiple(
            sampling, **sizes, LEAST_OF_CATEGORY=sampling.LEAST_OF_CATEGORY >> halvings
        ):
            sample = sampling.sample_articles(language, articles, Progress())
        model = train(
            sample.counts, [each.categories for each in sample.examples], Settings(language)
        )
        show(f"{len(sample.examples):,}", truth, model.probabilities_of(dev_counts).categories)


if __name__ == "__main__":
    main(*sys.argv[1:])
