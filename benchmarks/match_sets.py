"""Whether a word finds the articles that were meant, and no others.

    python -m benchmarks.match_sets FOLDER [--language tr] [--every N] [--worst N]

The folder has LANGUAGE-docs.jsonl.gz, and LANGUAGE-queries.jsonl.gz with each word's `text` and all
its `relevant` ids. A query is flooded when it has ten hits or more, and three times as many as it
should. One with no hit has a precision of 0.
"""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.search_peers import indexed, json_lines
from rootdex.indexer import Article


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", action="append")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--worst", type=int, default=0)
    arguments = parser.parse_args()
    print(f"{'':14}{'precision':>10}{'recall':>8}{'flooded':>9}")
    for language in arguments.language or ("tr", "eu"):
        documents = json_lines(arguments.folder / f"{language}-docs.jsonl.gz")
        queries = json_lines(arguments.folder / f"{language}-queries.jsonl.gz")[:: arguments.every]
        with indexed([Article(each["id"], each["text"]) for each in documents], language) as peers:
            for name, search in (("built-in", peers.built_in), ("rootdex", peers.rootdex)):
                rows = []
                for query in queries:
                    found, meant = set(search(query["text"], len(documents))[1]), query["relevant"]
                    right = len(found.intersection(meant))
                    is_flooded = len(found) >= max(10, 3 * len(meant))
                    scores = right / max(len(found), 1), right / len(meant), is_flooded
                    rows.append((*scores, f"{query['text']} {len(found)}/{len(meant)}"))
                precision, recall, flooded = (
                    100 * fmean(row[at] for row in rows) for at in range(3)
                )
                print(
                    f"{language} {name:11}{precision:10.1f}{recall:8.1f}{flooded:9.2f}", flush=True
                )
        for column in (0, 1) if arguments.worst else ():
            worst = sorted(rows, key=lambda row: row[column])[: arguments.worst]
            print(
                f"Hits/meant, by {('precision', 'recall')[column]}:",
                *(row[3] for row in worst),
                sep=" | ",
            )


if __name__ == "__main__":
    main()
