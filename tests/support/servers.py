"""Real servers for tests: a container where Docker answers, else the embedded node."""

import os
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import HttpWaitStrategy

import docker
from rootdex.indexer.cluster import NotFound
from rootdex.indexer.node import Node
from rootdex.indexer.node.lifecycle import DEFAULT_VERSION


def docker_answers():
    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


def search_server():
    """A context manager that gives the URL of a new, empty cluster."""
    if version := os.environ.get("ROOTDEX_TEST_ELASTICSEARCH"):
        image = f"docker.elastic.co/elasticsearch/elasticsearch:{version}"
        return container(
            image, {"xpack.security.enabled": "false", "ES_JAVA_OPTS": "-Xms1g -Xmx1g"}
        )
    if docker_answers():
        version = os.environ.get("ROOTDEX_OPENSEARCH_VERSION") or DEFAULT_VERSION
        settings = {"DISABLE_SECURITY_PLUGIN": "true", "DISABLE_INSTALL_DEMO_CONFIG": "true"}
        return container(f"opensearchproject/opensearch:{version}", settings)
    return embedded_server()


@contextmanager
def container(image, settings):
    server = DockerContainer(image).with_bind_ports(9200, ("127.0.0.1", None))
    server.with_envs(**settings, **{"discovery.type": "single-node"})
    server.waiting_for(HttpWaitStrategy(9200, "/_cluster/health").with_startup_timeout(240))
    with server:
        yield f"http://{server.get_container_host_ip()}:{server.get_exposed_port(9200)}"


@contextmanager
def embedded_server():
    with temporary_node() as node:
        yield node.start().url


@contextmanager
def temporary_node(remote_store=False, settings=None, **options):
    """A node, not yet started, that is stopped and deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="rootdex-node-") as home:
        # Root's node can then reach its files without a mount.
        Path(home).chmod(0o755)
        settings = (settings or {}) | (_remote_store(Path(home)) if remote_store else {})
        node = Node(Path(home), settings=settings, **options)
        try:
            yield node
        finally:
            node.stop()


def _remote_store(home):
    """A folder stands in for the object store."""
    folder, remote = str(home / "node/tmp/remote"), "node.attr.remote_store"
    kinds = {f"{remote}.{kind}.repository": "store" for kind in ("segment", "translog", "state")}
    place = {"type": "fs", "settings.location": folder}
    repository = {f"{remote}.repository.store.{key}": value for key, value in place.items()}
    return {"path.repo": folder} | kinds | repository


def named(cluster, name):
    """The indexes and pipelines whose names start with `name`."""
    found = list(cluster.request("GET", f"{name}*", "_alias", expand_wildcards="all"))
    with suppress(NotFound):
        found += cluster.request("GET", "_ingest", "pipeline", f"{name}*")
    return sorted(found)


def delete_named(cluster, name):
    """Delete the indexes and pipelines whose names hold `name`."""
    # Elasticsearch deletes indexes only by their full names.
    for index in cluster.request("GET", f"*{name}*", "_alias", expand_wildcards="all"):
        cluster.request("DELETE", index)
    with suppress(NotFound):
        cluster.request("DELETE", "_ingest", "pipeline", f"*{name}*")
