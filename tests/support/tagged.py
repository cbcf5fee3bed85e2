"""Model-written Turkish articles with tags. Most tags are named in the text, and one never is."""

import random
from functools import cache

from rootdex.analysis.counts import count_words
from rootdex.classifier import Model, Settings
from rootdex.classifier.tags.training import train_tagger
from support.news import sample_model, texts_and_titles

FORMS = {
    "deprem": ["deprem", "depremde", "depremin"],
    "Merkez Bankası": ["Merkez Bankası", "Merkez Bankası'nın"],
    "İzmir": ["İzmir", "İzmir'de", "İZMİR"],
    "kitap": ["kitap", "kitabı", "kitaplar"],
    "ogrenci": ["öğrenci", "öğrenciler"],
    "spor": ["gol hakem", "forvet gol", "hakem kaleci", "kaleci forvet"],
}


def tagged(size=200, seed=0):
    """Editors forget a tag now and then. The other words are made up."""
    dice, items = random.Random(seed), []
    for number in range(size):
        tags = dice.sample(sorted(FORMS), dice.choice([0, 1, 1, 2, 3]))
        words = [dice.choice(FORMS[tag]) for tag in tags for _ in range(dice.randint(1, 3))]
        words += [f"w{dice.randrange(300)}" for _ in range(20)]
        dice.shuffle(words)
        given = [tag for tag in tags if dice.random() < 0.95] or [f"tek{number}"]
        items.append({"title": " ".join(words[:4]), "text": " ".join(words[4:]), "tags": given})
    return items


def tagger_of(items, language="tr", **settings):
    counts = count_words(language, *texts_and_titles(items))
    return train_tagger(counts, [item["tags"] for item in items], Settings(language, **settings))


def tags_alone(items, language="tr", **settings):
    return Model.of_tags_alone(Settings(language), tagger_of(items, language, **settings))


@cache
def tagging_model(with_categories=False):
    model = tags_alone(tagged())
    return sample_model().with_tagger(model.tagger) if with_categories else model


def many_tags(count, seed=0):
    """Each tag has five articles, which name it."""
    dice = random.Random(seed)
    numbers = [number for _ in range(5) for number in dice.sample(range(count), count)]
    return [
        {
            "title": f"ad{own[0]}x",
            "text": " ".join([*(f"ad{n}x w{dice.randrange(5000)}" for n in own)]),
            "tags": [f"Ad{number}x" for number in own],
        }
        for own in (numbers[at : at + 6] for at in range(0, len(numbers), 6))
    ]
