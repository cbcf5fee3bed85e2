"""Makes corpora of other shapes from a real one, for `benchmarks.speed` and `benchmarks.scale`.

python -m benchmarks.shapes FOLDER headlines|long|many-categories|tenfold OUTPUT_FOLDER
"""

import gzip
import random
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import orjson

from benchmarks.peers import Record, read_records

_JOINED = 40
_CATEGORIES = 200
_COPIES = 10


def headlines(records: list[Record]) -> Iterator[Record]:
    for record in records:
        text = record.get("title") or " ".join(record["text"].split()[:8])
        yield {"id": record["id"], "text": text, "category": record["category"]}


def long(records: list[Record]) -> Iterator[Record]:
    """Forty articles of a category as one."""
    for group in _by_category(records):
        for start in range(0, len(group), _JOINED):
            text = "\n".join(record["text"] for record in group[start : start + _JOINED])
            yield group[start] | {"text": text}


def many_categories(records: list[Record]) -> Iterator[Record]:
    """Each category is split by the first word, so that there is something to learn."""
    parts = -(-_CATEGORIES // len(_by_category(records)))
    for record in records:
        part = zlib.crc32(record["text"].partition(" ")[0].encode()) % parts
        yield record | {"category": f"{record['category']}-{part}"}


def tenfold(records: list[Record]) -> Iterator[Record]:
    """New articles, each of two halves. Each copy respells half of the words that occur once, so
    that the vocabulary grows as real text's does: about with the size to the power 0.55."""
    chance = random.Random(0)
    seen = Counter(word for record in records for word in record["text"].split())
    yield from records
    for copy in range(1, _COPIES):
        letters = "bcdfgklmnp"[copy] + "ae"[copy % 2]
        respelled = {
            word: word[:3] + letters + word[3:]
            for word, count in seen.items()
            if count == 1 and chance.random() < 0.5
        }
        for group in _by_category(records):
            for record in group:
                first, second = record["text"].split(), chance.choice(group)["text"].split()
                words = first[: len(first) // 2] + second[len(second) // 2 :]
                text = " ".join(map(respelled.get, words, words))
                yield record | {"id": f"{record['id']}-{copy}", "text": text}


def _by_category(records: list[Record]) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record["category"]].append(record)
    return list(groups.values())


SHAPES: dict[str, Callable[[list[Record]], Iterator[Record]]] = {
    "headlines": headlines,
    "long": long,
    "many-categories": many_categories,
    "tenfold": tenfold,
}


def main(folder: str, shape: str, output: str) -> None:
    Path(output).mkdir(parents=True, exist_ok=True)
    for name in ("train.jsonl.gz", "dev.jsonl.gz"):
        with gzip.open(Path(output, name), "wb", 1) as stream:
            for record in SHAPES[shape](read_records(Path(folder, name))):
                stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


if __name__ == "__main__":
    main(*sys.argv[1:])
