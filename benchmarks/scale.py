"""Time and peak memory of each command on a corpus and on a larger one. The node is apart.

python -m benchmarks.scale FOLDER LARGER_FOLDER LANGUAGE
Both files of each folder are used, with their categories. The cluster is the usual one.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scratch import scratch_name
from benchmarks.timing import Timing, rootdex
from rootdex.indexer.cluster import connect


def timings(folder: str, language: str) -> Iterator[tuple[str, Timing]]:
    train, dev = (Path(folder, name) for name in ("train.jsonl.gz", "dev.jsonl.gz"))
    cluster = connect()
    with tempfile.TemporaryDirectory() as work:
        model = Path(work, "model")
        yield "train", rootdex("train", train, dev, "-l", language, "--output", model)
        yield "classify", rootdex("classify", train, dev, "--model", model)
    with scratch_name(cluster) as name:
        yield "index, training first", rootdex("index", dev, "-l", language, "-i", name)
        yield "index with a model", rootdex("index", train, "-i", name)
        yield "refresh", rootdex("refresh", "-i", name, "--force")


def main(folder: str, larger: str, language: str) -> None:
    list(timings(folder, language))  # so that the node and the caches are warm
    small = dict(timings(folder, language))
    for name, large in timings(larger, language):
        pair = "".join(f"{t.seconds:9.1f} s{t.megabytes:6.0f} MB" for t in (small[name], large))
        print(f"{name:24}{pair}{large.seconds / small[name].seconds:7.1f}x", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
