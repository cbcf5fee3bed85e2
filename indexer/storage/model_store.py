"""The bytes of an archive's models."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from rootdex.indexer.cluster import Action
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store, require_accepted

if TYPE_CHECKING:
    from rootdex.classifier import Model


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def save_model(store: Store, model: "Model") -> None:
    side = SideIndex(store)
    source = {"stored_at": now(), "model": b64encode(model.to_bytes()).decode()}
    require_accepted(side.write([Action("index", f"{side.uid}-{model.version}", source)]))


def load_model(store: Store, version: str) -> "Model":
    from rootdex.classifier import Model
    from rootdex.classifier.model.model_file import BadModel

    side, name = SideIndex(store), store.metadata.name
    remedy = f"`rootdex refresh --force --index {name}` trains and stores a model anew."
    try:
        (found,) = side.get([f"{side.uid}-{version}"]).values()
        return Model.from_bytes(b64decode(found["_source"]["model"]), f"Model {version}")
    except BadModel as error:
        raise BadModel(f"{error} {remedy}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BadModel(
            f"Model {version} is missing from {side.name} or damaged. {remedy}"
        ) from error


def prune_models(store: Store, kept: Iterable[str]) -> None:
    # A recent stray may be another refresh's, about to be published.
    side = SideIndex(store)
    listed = {"ids": {"values": [f"{side.uid}-{version}" for version in kept]}}
    old = {"range": {"stored_at": {"lt": "now-1h"}}}
    body = {"query": {"bool": {"filter": old, "must_not": listed}}}
    store.cluster.request("POST", side.name, "_delete_by_query", body=body, conflicts="proceed")
