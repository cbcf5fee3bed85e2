"""fastText and stock scikit-learn as their users run them, with nothing from rootdex.

python -m benchmarks.peers train PEER ARTICLES LANGUAGE MODEL
python -m benchmarks.peers classify PEER ARTICLES LANGUAGE MODEL
"""

import gzip
import os
import pickle
import random
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import orjson

Record = dict[str, Any]

_WORD = re.compile(r"\w+")
_LABEL = "__label__"


class Peer(Protocol):
    def fit(self, texts: Sequence[str], labels: Sequence[str]) -> None: ...
    def predict(self, texts: Sequence[str]) -> list[str]: ...
    def save(self, path: Path) -> None: ...
    def load(self, path: Path) -> None: ...


class ScikitLearn:
    """`TfidfVectorizer(sublinear_tf=True)` and `LinearSVC()`. It has no notion of language."""

    def __init__(self, language: str, cost: float = 1.0, **vectorizer: Any) -> None:
        self._cost, self._vectorizer = cost, vectorizer
        self._pipeline: Any = None

    def fit(self, texts: Sequence[str], labels: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        vectorizer = TfidfVectorizer(sublinear_tf=True, **self._vectorizer)
        self._pipeline = make_pipeline(vectorizer, LinearSVC(C=self._cost))
        self._pipeline.fit(texts, labels)

    def predict(self, texts: Sequence[str]) -> list[str]:
        return list(map(str, self._pipeline.predict(texts)))

    def save(self, path: Path) -> None:
        path.write_bytes(pickle.dumps(self._pipeline))

    def load(self, path: Path) -> None:
        self._pipeline = pickle.loads(path.read_bytes())


class FastText:
    """Lower-cased words with no punctuation, as its tutorial advises, on every core."""

    def __init__(self, language: str, **options: float) -> None:
        self._dotless = language == "tr"
        self._options = options
        self._model: Any = None

    def fit(self, texts: Sequence[str], labels: Sequence[str]) -> None:
        import fasttext

        lines = [
            f"{_LABEL}{label.encode().hex()} {self._clean(text)}\n"  # a label may hold no space
            for text, label in zip(texts, labels, strict=True)
        ]
        random.Random(0).shuffle(lines)  # it learns in file order
        epochs = min(max(200_000 // len(lines), 10), 50)  # more would overfit a large corpus
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            path.write_text("".join(lines), "utf-8")
            self._model = fasttext.train_supervised(
                str(path), epoch=epochs, thread=os.cpu_count(), verbose=0, **self._options
            )

    def predict(self, texts: Sequence[str]) -> list[str]:
        labels, _ = self._model.predict([self._clean(text) for text in texts])
        return [bytes.fromhex(best[0].removeprefix(_LABEL)).decode() for best in labels]

    def save(self, path: Path) -> None:
        self._model.save_model(str(path))

    def load(self, path: Path) -> None:
        import fasttext

        self._model = fasttext.load_model(str(path))

    def _clean(self, text: str) -> str:
        if self._dotless:
            text = text.replace("I", "ı").replace("İ", "i")
        return " ".join(_WORD.findall(text.lower()))


# Each takes the language.
PEERS: dict[str, Callable[[str], Peer]] = {
    "scikit-learn": ScikitLearn,
    "fasttext": partial(FastText, lr=0.5),
    "fasttext-subwords": partial(FastText, lr=1.0, minn=4, maxn=6, dim=50, bucket=500_000),
}
# Too slow to be a peer for speed.
STRONGER_PEERS: dict[str, Callable[[str], Peer]] = {
    "scikit-learn, characters": partial(
        ScikitLearn, cost=0.3, analyzer="char_wb", ngram_range=(3, 6)
    ),
}


def read_records(path: Path) -> list[Record]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [orjson.loads(line) for line in lines]


def whole_texts(records: Sequence[Record]) -> list[str]:
    return [f"{record.get('title', '')} {record['text']}" for record in records]


def main(action: str, name: str, articles: str, language: str, model: str) -> None:
    peer, records = PEERS[name](language), read_records(Path(articles))
    if action == "train":
        peer.fit(whole_texts(records), [record["category"] for record in records])
        peer.save(Path(model))
        return
    peer.load(Path(model))
    for record, category in zip(records, peer.predict(whole_texts(records)), strict=True):
        answer = {"id": record["id"], "predicted_category": category}
        sys.stdout.buffer.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))


if __name__ == "__main__":
    main(*sys.argv[1:])
