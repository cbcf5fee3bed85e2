import pytest

from rootdex.indexer.readers import ReadOptions, read_articles


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    """Write a file in a new folder. Session-wide, so that property tests can use it."""

    def save(name, content):
        path = tmp_path_factory.mktemp("input") / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read(save):
    """The articles of a file that has no bad record."""

    def read(name, content, **options):
        return list(read_articles([save(name, content)], ReadOptions(**options)))

    return read


@pytest.fixture(scope="session")
def sift(save):
    """The texts that a file gives, and its rejections."""

    def sift(name, content, **options):
        rejections = []
        articles = read_articles([save(name, content)], ReadOptions(**options), rejections.append)
        return [article.text for article in articles], rejections

    return sift
