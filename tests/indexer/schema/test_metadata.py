"""What a release has stored must open in every later one. Add new formats here; change none."""

import orjson
import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer import Archive
from rootdex.indexer.schema.fields import Fields
from rootdex.indexer.schema.metadata import FORMAT, read_metadata
from support.archives import put

META = """{
  "format": 1, "name": "NAME", "language": "tr", "strategy": null, "adopted": true,
  "uid": "0123456789abcdef0123456789abcdef", "earlier_pipeline": "theirs", "closing_for": null,
  "word_lists": {"stop": ["ve"], "protected": ["ankara"], "overrides": [["geldi", "gel"]]},
  "fields": {"title": null, "text": "story.body", "category": "section", "date": null,
             "url": null, "prefix": "rootdex_", "nested": ["story"]}
}"""
STATE = """{
  "live": "aaaaaaaaaaaa",
  "withdrawn": ["bbbbbbbbbbbb"],
  "spellings": {"commonest": {"spor": "Spor"}, "renames": {"futbol": "Spor"}},
  "versions": [{
    "version": "aaaaaaaaaaaa", "published_at": "2026-01-02T03:04:05.678+00:00", "articles": 90,
    "holdout": 90, "accuracy": 0.9, "macro_f1": 0.8,
    "settings": {"language": "tr", "strategy": "lemma", "classifier": "nb", "top_terms": null,
                 "tf": null, "idf": null, "min_df": 1, "max_df": null, "max_categories": null,
                 "max_terms": null, "title_weight": null,
                 "word_lists": {"stop": [], "protected": [], "overrides": []}}
  }]
}"""


def make_index(cluster, name, **changes):
    cluster.request("PUT", f"{name}.rootdex-models", body={"mappings": {"dynamic": False}})
    meta = orjson.loads(META.replace("NAME", name)) | changes
    cluster.request("PUT", name, body={"mappings": {"_meta": {"rootdex": meta}}})
    return Archive(name, cluster), meta["uid"]


def test_format_1_opens(cluster, index_name):
    archive, uid = make_index(cluster, index_name)
    put(cluster, f"{index_name}.rootdex-models", uid, orjson.loads(STATE))
    metadata = read_metadata(cluster, index_name)
    assert metadata.fields == Fields(
        None, "story.body", "section", None, None, "rootdex_", ("story",)
    )
    assert metadata.word_lists == WordLists(("ve",), ("ankara",), (("geldi", "gel"),))
    assert (archive.language, metadata.adopted, metadata.earlier_pipeline) == ("tr", True, "theirs")
    assert [(m["version"], m["accuracy"], m["live"]) for m in archive.models()] == [
        ("aaaaaaaaaaaa", 0.9, True)
    ]
    assert archive.category_name("FUTBOL") == "Spor"

    for number in range(10):
        section, body = [("futbol", "gol maç"), ("para", "borsa faiz")][number % 2]
        source = {"story": {"body": f"{body} {'abcdefghij'[number]}"}, "section": section}
        put(cluster, index_name, str(number), source)
    archive.refresh(force=True)
    assert (archive.model().settings.classifier, archive.model().categories) == (
        "nb",
        ["para", "Spor"],
    )


def test_a_newer_format_is_refused_by_every_way_in(cluster, index_name):
    archive, _ = make_index(cluster, index_name, format=FORMAT + 1, fields="changed", more=1)
    for command in (archive.search, archive.refresh, lambda: archive.adopt("tr")):
        with pytest.raises(RootdexError, match=rf"format {FORMAT + 1}.*Upgrade rootdex"):
            command()


def test_damaged_records_name_a_remedy(cluster, index_name):
    with pytest.raises(RootdexError, match="Restore it"):
        make_index(cluster, f"{index_name}-b", fields=None)[0].search()
    archive, uid = make_index(cluster, index_name)
    put(cluster, f"{index_name}.rootdex-models", uid, {"live": "a"})
    with pytest.raises(RootdexError, match="Delete that index"):
        archive.models()
