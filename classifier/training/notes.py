"""What a user should hear of a closed list after training."""

from collections.abc import Iterable, Iterator

from rootdex.classifier.categories import parents_of
from rootdex.classifier.category_list import category_list, describe_names
from rootdex.classifier.model.model import Model
from rootdex.classifier.training.training import ENOUGH_LABELS


def training_notes(model: Model, labels: Iterable[str]) -> Iterator[str]:
    listed = category_list(model.settings.categories)
    if refused := listed.refusals(labels):
        yield (
            f"Not on the list of categories, and so not learned: {describe_names(refused)}. "
            "Mend those labels, or add them to the list."
        )
    learned = {name for each in model.categories for name in (each, *parents_of(each))}
    if missing := [name for name in listed.hints if name not in learned]:
        yield (
            f"Nothing to learn from for {describe_names(dict.fromkeys(missing))}. "
            f"Label some articles so. Up to {ENOUGH_LABELS:,} labels in all, hint words that "
            "unlabelled articles have will do."
        )
