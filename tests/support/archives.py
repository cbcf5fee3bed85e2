"""Small archives made from the bundled samples, and plain views of what they store."""

from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files
from urllib.parse import parse_qs, urlsplit

from rootdex.indexer import Archive, read_articles
from rootdex.indexer.cluster import Action, Cluster, bulk, scroll
from support.proxy import Before, FaultyProxy, path_for_rules

FOOTBALL = "Takımın golcüsü derbide iki gol attı, taraftarlar maçtan sonra galibiyeti kutladı."
_READS = ("_search", "scroll", "_count", "_mget", "_mtermvectors", "_refresh")


class Killed(BaseException):
    """Stands for the end of the process: no request gets through after it."""


class Dying(Cluster):
    """A connection whose process dies just before the first request that `fatal` accepts."""

    def __init__(self, url, fatal):
        super().__init__([url])
        self._fatal = fatal
        self._dead = False

    def attempt(self, method, *path, **options):
        self._dead = self._dead or self._fatal(method, path_for_rules("/" + "/".join(path)))
        if self._dead:
            raise Killed
        return super().attempt(method, *path, **options)


@cache
def samples(language="tr"):
    path = files("rootdex.indexer").joinpath("samples", f"{language}.jsonl")
    return tuple(read_articles([str(path)]))


def sample_archive(name, cluster, language="tr", **options):
    archive = Archive(name, cluster)
    archive.index(samples(language), language, **options)
    return archive


def reversed_labels():
    """The samples under other names, so that a model of them moves every prediction."""
    return [replace(a, categories=tuple(c[::-1] for c in a.categories)) for a in samples()]


def stored(cluster, name):
    """Each document's source by its id. No id may be there twice."""
    cluster.request("POST", name, "_refresh")
    hits = [hit for page in scroll(cluster, name, {}) for hit in page]
    sources = {hit["_id"]: hit["_source"] for hit in hits}
    assert len(sources) == len(hits)
    return sources


def put(cluster, name, identifier, source, **query):
    """Write as any client does, and give what was stored."""
    cluster.request("PUT", name, "_doc", identifier, body=source, refresh=True, **query)
    return cluster.request("GET", name, "_doc", identifier, routing=query.get("routing"))["_source"]


def edit(cluster, name, changes):
    """Partial updates in bulk, which no pipeline sees."""
    actions = [Action("update", key, {"doc": change}) for key, change in changes.items()]
    assert bulk(cluster, name, actions, refresh=True).written == len(actions)


def indexes_of(cluster, name):
    return sorted(cluster.request("GET", f"{name}*", "_alias", expand_wildcards="open"))


def assert_labelled(archive):
    """Every prediction is the live model's, and every topic the editor's or else that."""
    fresh = Archive(archive.name, archive.cluster)
    records = list(fresh.export())
    expected = fresh.model().predict([r["text"] for r in records], [r["title"] for r in records])
    assert records
    for record, predicted in zip(records, expected, strict=True):
        predicted = predicted and fresh.category_name(predicted)
        labels = record["category"] or []
        topics = [fresh.category_name(c) for c in ([labels] if isinstance(labels, str) else labels)]
        assert record["predicted_category"] == predicted, record["id"]
        assert record["topic"] == (topics if len(topics) > 1 else [*topics, predicted][0])


@contextmanager
def proxied(name, cluster_url, rule=None, **settings):
    """An archive whose requests pass a faulty proxy, and that proxy."""
    with FaultyProxy(cluster_url, rule) as proxy:
        yield Archive(name, Cluster([proxy.url], **settings)), proxy


def before(matches, action):
    """A proxy rule that calls `action` once, before the first request that `matches`."""
    turns = iter([Before(action)])
    return lambda request: next(turns, None) if matches(request) else None


def ending(suffix):
    return lambda request: request.path.endswith(suffix)


def parameters(request):
    return {name: values[0] for name, values in parse_qs(urlsplit(request.target).query).items()}


def writes(proxy):
    """The requests that could have changed something."""
    return [
        (request.method, request.path)
        for request in proxy.requests
        if request.method not in ("GET", "HEAD") and not request.path.endswith(_READS)
    ]
