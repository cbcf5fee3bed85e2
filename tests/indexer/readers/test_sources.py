import gzip
import io
import zipfile

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import limits, read_articles

FILES = {
    "spor/2.txt": "Derbi bitti\n\nMaçta üç gol oldu.\n".encode("cp1254"),
    "spor/10.txt": b"Gol.",
    "sağlık/2024/05/1.txt": "Aşı.".encode("utf-16"),
    "spor/foto.jpg": b"\xff\xd8\xff",
    "spor/.DS_Store": b"\0\0\0",
    "README.md": b"About",
}
EXPECTED = [
    ("", "Aşı.", ("sağlık",)),
    ("Derbi bitti", "Derbi bitti\n\nMaçta üç gol oldu.", ("spor",)),
    ("", "Gol.", ("spor",)),
]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def lay_out(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def test_folders_are_categories(tmp_path):
    lay_out(tmp_path, FILES)
    (tmp_path / "spor" / "loop").symlink_to(tmp_path)
    assert [(a.title, a.text, a.categories) for a in read_articles([tmp_path])] == EXPECTED


@pytest.mark.parametrize("top", ["", "arşiv/"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_zip_reads_as_its_folder(read, top, pack):
    articles = read("a.zip", pack(zipped({top + name: data for name, data in FILES.items()})))
    assert [(a.title, a.text, a.categories) for a in articles] == EXPECTED


def test_a_named_folder_is_a_category_only_beside_others(tmp_path):
    lay_out(tmp_path, {"a/1.txt": b"bir", "b/1.txt": b"iki"})

    def categories(pattern):
        return [article.categories for article in read_articles(sorted(tmp_path.glob(pattern)))]

    assert categories("*") == categories("*/*.txt") == [("a",), ("b",)]
    assert categories("a") == categories("a/1.txt") == [()]


def test_names_from_turkish_windows(read):
    content = zipped({"saXlYk/1.txt": b"bir", "spor/1.txt": b"iki"})
    articles = read("a.zip", content.replace(b"saXlYk", "sağlık".encode("cp857")))
    assert articles[0].categories == ("sağlık",)


def test_a_cut_gzip_gives_what_it_has_and_says_so(sift):
    content = "".join(f'{{"text": "haber {number**3}"}}\n' for number in range(20_000))
    texts, [rejection] = sift("a.jsonl.gz", gzip.compress(content.encode())[:-2000])
    assert len(texts) > 15_000
    assert "cut short" in rejection.reason


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.jsonl": data})])
def test_unpacked_size_is_limited(sift, pack, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_ALLOWANCE", 1000)
    with pytest.raises(RootdexError, match="unpacks to over 250 times"):
        sift("a", pack(b" " * 4 * limits.MEGABYTE))


def test_packing_depth_is_limited(sift):
    content = b"haber"
    for _ in range(4):
        content = gzip.compress(content)
    with pytest.raises(RootdexError, match="packed more than 3 times"):
        sift("a.gz", content)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped({"a.txt": "haber"})[:40], "damaged"),
        ("a.docx", zipped({"[Content_Types].xml": "<Types/>"}), "workbook"),
        ("a.xz", b"\xfd7zXZ\0", "Unpack it first"),
        ("a.bin", bytes(range(256)) * 9, "not text"),
        ("a.xml", "<?xml version='1.0'?><urlset/>", "unknown kind"),
        ("a.parquet", "PAR1 and no more", "Parquet"),
    ],
)
def test_other_files_are_refused_by_name(sift, name, content, message):
    with pytest.raises(RootdexError, match=f"{name}: .*{message}"):
        sift(name, content)
