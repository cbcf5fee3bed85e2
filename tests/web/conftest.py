import pytest

from support.archives import samples
from support.site import MARKUP, MISLABELLED, serving, temporary_archive


@pytest.fixture(scope="module")
def archive(cluster):
    """One for each test file. Tests undo what they change in it."""
    with temporary_archive(cluster, [*samples(), MARKUP, MISLABELLED]) as made:
        yield made


@pytest.fixture(scope="module")
def client(archive):
    with serving(archive) as served:
        yield served


@pytest.fixture
def predicted(archive):
    """An article that no editor has labelled."""
    return archive.search(labelled_by="model")["hits"][0]
