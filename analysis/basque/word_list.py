"""The word list: gzipped UTF-8 text with a `[class]` line above each class's words."""

import gzip
import zlib
from pathlib import Path

from rootdex.analysis.errors import RootdexError

WORD_LIST = Path(__file__).parent / "data" / "words.txt.gz"
SECTIONS = (
    "frequent-noun", "noun", "ko-noun", "adjective", "ko-adjective",
    "verb", "name", "acronym", "other",
)  # fmt: skip
DOUBLING = "+"
"""Follows a final r that doubles before a vowel: `zakur+` makes zakurra, and `ur` makes ura."""


def read_word_list(path: Path) -> dict[str, list[str]]:
    remedy = "Fix it as docs/basque.md describes, or install rootdex again."
    try:
        text = gzip.decompress(path.read_bytes()).decode("utf-8-sig")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise RootdexError(f"Cannot read the Basque word list {path}: {error}. {remedy}") from error
    sections: dict[str, list[str]] = {name: [] for name in SECTIONS}
    for section in f"\n{text.lower()}".split("\n[")[1:]:
        name, _, words = section.partition("]")
        if name not in sections:
            raise RootdexError(
                f"{path} has the class [{name[:40]}], not one of {', '.join(SECTIONS)}. {remedy}"
            )
        sections[name] += words.split()
    if not any(sections.values()):
        raise RootdexError(f"{path} has no words under a line such as [noun]. {remedy}")
    return sections
