"""The training records of an archive's models. They are pruned with the models."""

from typing import TYPE_CHECKING

from rootdex.indexer.cluster import Action
from rootdex.indexer.storage.model_store import now
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import require_accepted

if TYPE_CHECKING:
    from rootdex.classifier.model.record import TrainingRecord


def record_name(version: str) -> str:
    return f"{version}-record"


def save_record(side: SideIndex, version: str, record: "TrainingRecord") -> None:
    source = {"stored_at": now(), "record": record.to_dict()}
    require_accepted(side.write([Action("index", f"{side.uid}-{record_name(version)}", source)]))


def load_record(side: SideIndex, version: str) -> "TrainingRecord | None":
    """None if it is missing or damaged, since the check can do without."""
    from rootdex.classifier.model.record import TrainingRecord

    try:
        (found,) = side.get([f"{side.uid}-{record_name(version)}"]).values()
        return TrainingRecord.from_dict(found["_source"]["record"])
    except (ValueError, KeyError, TypeError):
        return None
