"""Makes corpora of other shapes from a real one, for `benchmarks.speed` and `benchmarks.scale`.

python -m benchmarks.shapes FOLDER headlines|long|many-categories|NUMBER OUTPUT_FOLDER
A number makes so many articles.
"""

import random
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from pathlib import Path

import orjson
from isal import igzip

from benchmarks.peers import Record, read_records

FILES = ("train.jsonl.gz", "dev.jsonl.gz")
_JOINED = 40
_CATEGORIES = 200
_GROWTH = 0.55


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


def enlarged(records: list[Record], size: int) -> Iterator[Record]:
    """So many articles: the real ones, and then new ones, each of two halves."""
    return islice(chain(records, _spliced(records)), size)


def _spliced(records: list[Record]) -> Iterator[Record]:
    """Each copy respells some of the words that occur once, so that the vocabulary grows as real
    text's does: about with the size to the power `_GROWTH`."""
    chance = random.Random(0)
    seen = Counter(word for record in records for word in record["text"].split())
    rare = [word for word, times in seen.items() if times == 1]
    groups = {group[0]["category"]: group for group in _by_category(records)}
    for copy in count(1):
        letters = "".join("bcdfgklmnp"[int(digit)] + "ae"[copy % 2] for digit in str(copy))
        new = round(len(seen) * ((copy + 1) ** _GROWTH - copy**_GROWTH))
        respelled = {w: w[:3] + letters + w[3:] for w in chance.sample(rare, min(new, len(rare)))}
        for record in records:
            other = chance.choice(groups[record["category"]])
            first, second = record["text"].split(), other["text"].split()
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
}


def main(folder: str, shape: str, output: str) -> None:
    Path(output).mkdir(parents=True, exist_ok=True)
    files = {name: read_records(Path(folder, name)) for name in FILES}
    total = sum(map(len, files.values()))
    for name, records in files.items():
        if shape in SHAPES:
            made = SHAPES[shape](records)
        else:
            made = enlarged(records, round(int(shape) * len(records) / total))
        with igzip.open(Path(output, name), "wb", 1) as stream:  # type: ignore[no-untyped-call]
            for record in made:
                stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


if __name__ == "__main__":
    main(*sys.argv[1:])
