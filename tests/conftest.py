import os
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "rootdex",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("rootdex")


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Keeps tests away from the user's own node, cluster and credentials."""
    from rootdex.indexer.node import Node

    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("URL", "USER", "PASSWORD", "API_KEY", "AWS_REGION", "CA_FILE"):
            patch.delenv(f"ROOTDEX_{name}", raising=False)
        patch.setenv("ROOTDEX_HOME", str(home))
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield
    Node(home).stop()


@pytest.fixture(scope="session")
def cluster_url():
    if url := os.environ.get("ROOTDEX_TEST_URL"):
        yield url
    else:
        from support.servers import search_server

        with search_server() as url:
            yield url


@pytest.fixture(scope="session")
def cluster(cluster_url):
    from rootdex.indexer.cluster import Cluster

    return Cluster([cluster_url])


@pytest.fixture
def index_name(cluster):
    """A new name. Indexes and pipelines that hold it are deleted after the test."""
    from support.servers import delete_named

    name = f"test-{uuid4().hex[:12]}"
    yield name
    delete_named(cluster, name)
