import pytest

from support.archives import samples
from support.site import MARKUP, MISLABELLED, desk_articles, serving, temporary_archive


@pytest.fixture(scope="session")
def archive(cluster):
    """Tests undo what they change in it."""
    with temporary_archive(cluster, [*samples(), MARKUP, MISLABELLED]) as made:
        yield made


@pytest.fixture(scope="session")
def client(archive):
    with serving(archive) as served:
        yield served


@pytest.fixture(scope="session")
def desk(cluster):
    """Tests may leave the labels that they set in it."""
    with temporary_archive(cluster, list(desk_articles())) as made:
        yield made


@pytest.fixture(scope="session")
def desk_client(desk):
    with serving(desk) as served:
        yield served


@pytest.fixture
def predicted(archive):
    """An article that no editor has labelled."""
    return archive.search(labelled_by="model")["hits"][0]
