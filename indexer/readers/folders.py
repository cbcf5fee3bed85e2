"""Which files of a folder are articles, in what order, and under which category."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path, PurePosixPath

from rootdex.indexer.readers.columns import fold, listed_words

_NOT_ARTICLES = re.compile(
    r"\.(jpe?g|png|gif|webp|svg|ico|bmp|tiff?|avif|mp[34]|webm|css|js|woff2?|ttf|db|ini|lnk|bak)$"
    r"|^(readme|licen[cs]e|benioku|irakurri)(\.\w+)?$|^rootdex-rejects|^~\$|~$",
    re.IGNORECASE,
)
# Browsers put a saved page's pictures and frames in a folder with such an ending.
_PAGE_PARTS = ("_files", "_dosyalar", "_fitxategiak", "_archivos")
_HOLDERS = listed_words("holders")
_YEAR = re.compile(r"(19|20)\d\d(\D?\d\d){0,2}")


def spelled(name: str) -> str:
    """A file's name as valid text, even if it was made on a system that did not use UTF-8."""
    raw = name.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1254", "replace")


def natural_order(name: str) -> list[str]:
    """Sorts 2.txt before 10.txt."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def is_clutter(path: PurePosixPath) -> bool:
    return bool(_NOT_ARTICLES.search(path.name))


def page_parts(names: list[str]) -> set[str]:
    """The folders that would belong to the saved pages among `names`."""
    pages = (name.rpartition(".")[0] for name in names if name.endswith((".html", ".htm")))
    return {page + ending for page in pages for ending in _PAGE_PARTS}


def walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[tuple[Path, str]]:
    """Each file, and its path below `folder`. A folder that cannot be listed comes as a file."""
    real = folder.resolve()
    if real in above:
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: natural_order(entry.name))
    except OSError:
        yield folder, ""
        return
    unwanted = page_parts([entry.name for entry in entries])
    for entry in entries:
        if is_hidden(entry.name) or entry.name in unwanted:
            continue
        if entry.is_dir():
            for file, inner in walk(folder / entry.name, above | {real}):
                yield file, f"{entry.name}/{inner}"
        elif entry.is_file() or entry.is_symlink():
            yield folder / entry.name, entry.name


def are_categories(paths: list[Path]) -> bool:
    """Whether the paths are what a shell makes of `news/*` or `news/*/*.txt`.

    A lone folder's own name, such as `inbox`, is no category.
    """
    folders = [path for path in paths if path.is_dir()]
    homes = {home.resolve() for home in folders or {path.parent for path in paths}}
    if len(homes) < 2 or len({home.parent for home in homes}) > 1:
        return False
    siblings = (each for each in next(iter(homes)).parent.iterdir() if not is_hidden(each.name))
    with suppress(OSError):
        if folders and homes == {each.resolve() for each in siblings if each.is_dir()}:
            return True
    return not any("/" in inner for folder in folders for _, inner in walk(folder))


def folder_category(path: PurePosixPath) -> str | None:
    """Its folders as a path, less a date and such holders as in `train/spor/2024/05/1.txt`."""
    names = path.parts[:-1]
    if any(map(_YEAR.fullmatch, names)):
        names = tuple(name for name in names if not (name.isdigit() or _YEAR.fullmatch(name)))
    parents = dropwhile(lambda name: fold(name) in _HOLDERS, names[:-1])
    return "/".join([*parents, *names[-1:]]) or None
