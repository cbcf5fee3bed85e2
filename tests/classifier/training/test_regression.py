import random
from functools import cache

import orjson
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.classifier.model.record import TrainingRecord
from rootdex.classifier.training.history import History
from rootdex.classifier.training.regression import compare
from support.news import items_of, trained_on
from support.synthetic import NAMES, synthetic

PAIRS = tuple(synthetic(800))


@cache
def history(pairs):
    record = trained_on(items_of(*pairs), strategy="surface").record
    return History.of(TrainingRecord.from_dict(orjson.loads(orjson.dumps(record.to_dict()))))


def fault_after(pairs):
    return compare(history(tuple(pairs)), history(PAIRS), "earlier").fault


def relabelled(change):
    return [(text, change(number, name)) for number, (text, name) in enumerate(PAIRS)]


CHANGES = {
    "rename": (lambda n, name: name[::-1], None),
    "merge": (lambda n, name: "beta" if name == "alfa" else name, None),
    "merge under a new name": (lambda n, name: "new" if name in NAMES[:2] else name, None),
    "split": (lambda n, name: "new" if name == "alfa" and n % 2 else name, None),
    "second label": (lambda n, name: (name, "new") if n % 10 == 0 else name, None),
    "poured into the largest": (lambda n, name: "alfa" if n % 2 else name, "worse"),
    "poured into a new one": (lambda n, name: "new" if n % 2 else name, "worse"),
    "swap": (lambda n, name: {"gama": "beta", "beta": "gama"}.get(name, name), "relabelled"),
}


@pytest.mark.parametrize(("change", "fault"), CHANGES.values(), ids=CHANGES)
def test_a_change_of_scheme_passes_and_damage_does_not(change, fault):
    assert fault_after(relabelled(change)) == fault


def test_a_merged_category_may_win_stories_from_the_small_ones():
    """Its articles are short, so the size of a category weighs heavily."""
    short = [(" ".join(text.split()[:6]), name) for text, name in synthetic(2000)]
    merged = [(text, "alfa" if name == "beta" else name) for text, name in short]
    found = compare(history(tuple(merged)), history(tuple(short)), "earlier")
    assert found.fault is None and found.categories["alfa"].articles == 0


def test_one_category_may_not_swallow_most_of_the_archive():
    def parts(number, name):
        return name if name == "delta" else f"{name}{number % 3}"

    merged = history(tuple(relabelled(lambda n, name: name if name == "delta" else "new")))
    found = compare(merged, history(tuple(relabelled(parts))), "earlier")
    assert found.fault == "relabelled"


def test_corrections_may_take_most_of_a_category():
    careless = relabelled(lambda n, name: "delta" if name == "gama" and n % 10 else name)
    assert compare(history(PAIRS), history(tuple(careless)), "earlier").fault is None


@settings(max_examples=15, derandomize=True)
@given(st.integers(1, 10**6), st.integers(0, 800), st.integers(0, 30))
def test_growth_with_some_deletions_and_slips_raises_no_alarm(seed, added, deleted):
    dice = random.Random(seed)
    kept = relabelled(lambda n, name: dice.choice(NAMES) if dice.random() < 0.01 else name)
    assert fault_after(kept[deleted:] + synthetic(added, seed)) is None
