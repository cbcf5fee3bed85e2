"""Prints the seconds that a freshly loaded model takes over a file's texts.

python -m benchmarks.first_pass rootdex|PEER MODEL ARTICLES LANGUAGE
"""

import sys
import time
from pathlib import Path

from benchmarks.peers import PEERS, read_records, whole_texts


def main(name: str, path: str, articles: str, language: str) -> None:
    texts = whole_texts(read_records(Path(articles)))
    if name == "rootdex":
        from rootdex.classifier import Model

        predict = Model.load(path).predict
    else:
        peer = PEERS[name](language)
        peer.load(Path(path))
        predict = peer.predict
    started = time.perf_counter()
    predict(texts)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
