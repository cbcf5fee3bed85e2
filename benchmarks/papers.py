"""Both papers' tables on their corpora's nearest relatives, and what 5,000 terms cost.

python -m benchmarks.papers DATA_FOLDER [shorter-roots] [lemmas] [tuning]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

# Table 1 of Çataltepe, Turan and Kesgin: all letters at 20% and 5%, then consonants.
MILLIYET_DIMENSIONS = {
    "longest+stop{}": (5294, 2027, 3418, 1343),
    "shortest+stop{}": (4416, 1691, 2806, 1029),
    "longest+stop{}+first4": (3627, 1583, 3187, 1315),
    "longest+stop{}+first3": (1746, 907, 2088, 1050),
    "longest+stop{}+first2": (319, 201, 374, 276),
}
COLUMNS = (("", 0.2), ("", 0.05), ("+consonants", 0.2), ("+consonants", 0.05))
MAX_TERMS = 5000


def rootdex(*arguments: object) -> str:
    command = [sys.executable, "-m", "rootdex.cli", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def files(folder: Path) -> tuple[Path, Path]:
    return folder / "train.jsonl.gz", folder / "dev.jsonl.gz"


def shorter_roots(data: Path) -> None:
    command = ("compare", *files(data / "tr-1150"), "--language", "tr", "--preset", "shorter-roots")
    print("With the paper's idf, n / df", rootdex(*command), sep="\n")
    print("With a logarithmic idf", rootdex(*command, "--idf", "log"), sep="\n")
    dimensions = {
        (each["settings"]["strategy"], each["settings"].get("top_terms")): each["dimensions"]
        for each in json.loads(rootdex(*command, "--json"))["results"]
    }
    print("Dimensions against the paper's (target: within 15%)")
    for root, published in MILLIYET_DIMENSIONS.items():
        ours = [dimensions[root.format(letters), share] for letters, share in COLUMNS]
        gaps = (f"{own / theirs - 1:+7.1%}" for own, theirs in zip(ours, published, strict=True))
        print(f"{root.format(''):<22}", *gaps)


def lemmas(data: Path) -> None:
    print(rootdex("compare", *files(data / "eu-bhtc"), "--language", "eu", "--preset", "lemmas"))


def tuning(data: Path) -> None:
    """Tuned on the train file alone, then scored on dev."""
    train, dev = files(data / "tr-news")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "tuned.json")
        print(rootdex("tune", train, "-l", "tr", "--max-terms", MAX_TERMS, "--output", config))
        whole, small = (
            json.loads(rootdex("evaluate", train, "--test", dev, "-l", "tr", "--json", *options))
            for options in ((), ("--config", config))
        )
    for name, found in (("Default", whole), ("Tuned", small)):
        print(
            f"{name} on dev: {found['accuracy']:.2%}, {found['dimensions']:,} terms, "
            f"{found['model_bytes']:,} bytes"
        )
    print(f"Points lost: {100 * (whole['accuracy'] - small['accuracy']):.2f} (target: at most 2)")


PARTS: dict[str, Callable[[Path], None]] = {
    "shorter-roots": shorter_roots,
    "lemmas": lemmas,
    "tuning": tuning,
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
