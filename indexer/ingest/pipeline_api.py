"""The requests about an archive's pipelines, any of which a cluster may refuse."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from rootdex.indexer.cluster import ClusterError, Denied, NotFound, Unreachable, WriteBlocked
from rootdex.indexer.storage.store import Store

Json = dict[str, Any]


class PipelineRefused(ClusterError):  # noqa: N818
    """The cluster does not allow this pipeline: for its size, its scripts or the user's role."""


class Installed(NamedTuple):
    description: str
    calls: set[str]


def is_part(name: str, labelling: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(labelling)}-[0-9a-f]{{16}}", name))


def names_model(description: str, version: str | None) -> bool:
    return f"model {version}," in description


def installed_pipelines(store: Store) -> dict[str, Installed]:
    outer, labelling = store.metadata.pipeline, store.metadata.labelling_pipeline
    try:
        reply = _request(store, "GET", f"{outer}*", filter_path="**.description,**.pipeline.name")
    except NotFound:
        return {}
    return {
        name: Installed(
            each.get("description", ""),
            {step["pipeline"]["name"] for step in each.get("processors", ()) if "pipeline" in step},
        )
        for name, each in (reply or {}).items()
        if name in (outer, labelling) or is_part(name, labelling)
    }


def put_pipeline(store: Store, name: str, description: str, processors: list[Json]) -> None:
    _request(store, "PUT", name, body={"description": description, "processors": processors})


def delete_pipeline(store: Store, name: str) -> None:
    with suppress(NotFound):
        _request(store, "DELETE", name)


def require_ingest_node(store: Store) -> None:
    """A cluster with none stores pipelines, and then rejects every write that needs one."""
    with suppress(Denied, NotFound):
        reply = store.cluster.request("GET", "_nodes", "ingest:true", "process")
        if not reply["_nodes"]["total"]:
            raise PipelineRefused("No node has the role `ingest`. Add it to `node.roles` of one.")


def _request(store: Store, method: str, name: str, **options: Any) -> Any:
    try:
        return store.cluster.request(method, "_ingest", "pipeline", name, **options)
    except ClusterError as error:
        is_absent = isinstance(error, NotFound) and method != "PUT"
        if is_absent or isinstance(error, Unreachable | WriteBlocked) or error.status is None:
            raise
        raise PipelineRefused(str(error), error.status, error.kind) from error
