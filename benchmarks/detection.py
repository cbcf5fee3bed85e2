"""How often articles are taken to be in another language, rightly and wrongly.

python -m benchmarks.detection DATA_FOLDER [PART]
Reads PART.jsonl.gz (train by default) of each folder named like tr-news. It also lists the
articles that are flagged in their own language.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers import read_records
from rootdex.analysis import LANGUAGES, get_language, likeliest_languages
from rootdex.analysis.counts import count_words

_PLAIN = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
_FIRST_WORDS = 30
_CHOSEN_AMONG = 2000

# From a title and a text to the text that is judged.
SHAPES: dict[str, Callable[[str, str], str]] = {
    "whole": lambda title, text: f"{title}\n{text}",
    "30 words": lambda _, text: " ".join(text.split()[:_FIRST_WORDS]),
    "headline": lambda title, _: title,
    "ASCII": lambda title, text: f"{title}\n{text}".translate(_PLAIN),
    "capitals": lambda title, text: f"{title}\n{text}".replace("i", "İ").upper(),
}
_TURKISH_ONLY = ("ASCII", "capitals")


def measure(path: Path) -> None:
    own, records = path.parent.name.split("-")[0], read_records(path)
    for shape, reshaped in SHAPES.items():
        texts = [reshaped(each.get("title", ""), each["text"]) for each in records]
        texts = [text for text in texts if text.strip()]
        if not texts or (shape in _TURKISH_ONLY and own != "tr"):
            continue
        found = {code: count_words(code, texts).other_languages for code in LANGUAGES}
        flagged = [pair for pair in zip(found.pop(own), texts, strict=True) if pair[0]]
        caught = (f"in {code} {each.count(own) / len(texts):6.1%}" for code, each in found.items())
        chosen = likeliest_languages(texts[:_CHOSEN_AMONG], list(LANGUAGES))
        print(
            f"{path.parent.name:10}{shape:10}{len(texts):7,}  flagged {len(flagged):3}  caught",
            *caught,
            f" chosen as {get_language(own).name} {chosen.count(own) / len(chosen):6.1%}",
            flush=True,
        )
        for code, text in flagged if shape in ("whole", "headline") else ():
            print(f"    {code}: {' '.join(text.split())[:200]}")


def main(data: str, part: str = "train") -> None:
    for path in sorted(Path(data).glob(f"*/{part}.jsonl.gz")):
        if path.parent.name.split("-")[0] in LANGUAGES:
            measure(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
