"""The heap that each small archive takes on a node with the default settings.

python -m benchmarks.heap LANGUAGE [--archives N] [--articles FILE]
Each archive gets the demo's articles, or the file's, and then a search and another client's write.
"""

import argparse
import subprocess
import time
from importlib.resources import files
from pathlib import Path

import psutil

from rootdex.indexer import Archive, read_articles
from rootdex.indexer.cluster import Cluster
from tests.support.servers import temporary_node


def live_megabytes(pid: int) -> float:
    """Asking for a histogram collects the garbage first."""
    command = [Path(psutil.Process(pid).exe()).with_name("jcmd"), str(pid), "GC.class_histogram"]
    subprocess.check_output(command)
    time.sleep(2)  # equal strings are merged after a collection, in the background
    rows = [line.split() for line in subprocess.check_output(command, text=True).splitlines()]
    # Fillers stand in gaps that the collector did not trouble to close.
    return (
        sum(int(row[2]) for row in rows if row[3:] and row[2].isdigit() and "Filler" not in row[3])
        / 1e6
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("--archives", type=int, default=10, help="After one that is not counted.")
    parser.add_argument("--articles", type=Path)
    given = parser.parse_args()
    demo = files("rootdex.indexer").joinpath("samples", f"{given.language}.jsonl")
    articles = list(read_articles([given.articles or str(demo)]))
    with temporary_node() as node:
        running = node.start()
        cluster = Cluster(running.url)

        def add(name: str) -> None:
            archive = Archive(name, cluster)
            archive.index(articles, given.language)
            archive.search(articles[0].text.split()[0])
            cluster.request("POST", name, "_doc", body={"text": articles[0].text})

        add("first")
        before = live_megabytes(running.pid)
        for number in range(given.archives):
            add(f"small-{number}")
        after = live_megabytes(running.pid)
        most = cluster.request("GET", "_cluster", "stats")["nodes"]["jvm"]["mem"][
            "heap_max_in_bytes"
        ]
    print(f"{(after - before) / given.archives:.1f} MB for each archive.")
    print(f"With {given.archives + 1}, the node holds {after:,.0f} MB of {most / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
