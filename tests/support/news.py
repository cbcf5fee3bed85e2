"""The bundled samples, as the classifiers take them."""

import json
from functools import cache
from importlib.resources import files

from rootdex.analysis.counts import count_words
from rootdex.classifier import Settings, train


@cache
def labelled(language="tr"):
    lines = (files("rootdex.indexer") / "samples" / f"{language}.jsonl").read_text("utf-8")
    return tuple(item for item in map(json.loads, lines.splitlines()) if item.get("category"))


def texts_and_titles(items):
    return [item["text"] for item in items], [item.get("title", "") for item in items]


def counts_and_labels(items, language="tr"):
    labels = [item.get("category", ()) for item in items]
    return count_words(language, *texts_and_titles(items)), labels


def trained_on(items, language="tr", **settings):
    return train(*counts_and_labels(items, language), Settings(language, **settings))


@cache
def sample_model(language="tr", **settings):
    return trained_on(labelled(language), language, **settings)


def items_of(*pairs):
    """From pairs of text and category."""
    return [{"text": text, "category": category} for text, category in pairs]
