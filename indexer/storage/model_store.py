"""The bytes of an archive's models.

A model's first document says how many parts it has. One without that number is whole.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from rootdex.indexer.cluster import Action, scroll
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store, require_accepted, unless_changed

if TYPE_CHECKING:
    from rootdex.classifier import Model

# Small instances of Amazon's service take 10 MiB a request.
_PART_CHARACTERS = 2_800_000


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def save_model(store: Store, model: "Model") -> None:
    side = SideIndex(store)
    identifier, text = f"{side.uid}-{model.version}", b64encode(model.to_bytes()).decode()
    first, *rest = (
        {"stored_at": now(), "model": text[start : start + _PART_CHARACTERS]}
        for start in range(0, len(text), _PART_CHARACTERS)
    )
    sources: list[dict[str, Any]] = [first | {"parts": 1 + len(rest)}, *rest]
    parts = zip(_part_ids(identifier, len(sources)), sources, strict=True)
    require_accepted(side.write(Action("index", key, source) for key, source in parts))


def load_model(store: Store, version: str) -> "Model":
    from rootdex.classifier import Model
    from rootdex.classifier.model.model_file import BadModel

    side, name = SideIndex(store), store.metadata.name
    remedy = f"`rootdex refresh --force --index {name}` trains and stores a model anew."
    try:
        found = side.get([identifier := f"{side.uid}-{version}"])
        ids = _part_ids(identifier, found[identifier]["_source"].get("parts", 1))
        found |= side.get(ids[1:])
        text = "".join(found[each]["_source"]["model"] for each in ids)
        return Model.from_bytes(b64decode(text), f"Model {version}")
    except BadModel as error:
        raise BadModel(f"{error} {remedy}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BadModel(
            f"Model {version} is missing from {side.name} or damaged. {remedy}"
        ) from error


def prune_models(store: Store, kept: Iterable[str]) -> None:
    # A recent stray may be another refresh's, about to be published.
    side = SideIndex(store)
    wanted = {f"{side.uid}-{version}" for version in kept}
    old = {"query": {"range": {"stored_at": {"lt": "now-1h"}}}}
    pages = scroll(store.cluster, side.name, old | {"_source": False, "seq_no_primary_term": True})
    hits = [hit for page in pages for hit in page if hit["_id"].partition("/")[0] not in wanted]
    side.write(Action("delete", hit["_id"], None, unless_changed(hit)) for hit in hits)


def _part_ids(identifier: str, parts: int) -> list[str]:
    return [identifier, *(f"{identifier}/{number}" for number in range(1, parts))]
