"""The catalogues, the choice of language, and errors, dates and numbers in each."""

import html
import re
import tomllib
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from hypothesis import given, strategies as st
from starlette.requests import Request

from rootdex.indexer import Archive, label_state
from rootdex.indexer.cluster import Cluster
from rootdex.web.formats import Formats
from rootdex.web.translation import PAGE_LANGUAGES, language_of, read_catalogue, translator_for
from support.archives import samples
from support.proxy import Answer, FaultyProxy
from support.site import serving, temporary_archive

ROOT = Path(__file__).parents[2]
TRANSLATED = [code for code in PAGE_LANGUAGES if code != "en"]


@pytest.fixture(scope="module")
def messages():
    """Those in the source, each with its files."""
    mappings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["babel"][
        "mappings"
    ]
    methods = [(each["pattern"], each["method"]) for each in mappings]
    found = {}
    for path, _, message, *_ in extract_from_dir(ROOT / "web", methods):
        found.setdefault(message, set()).add(f"web/{path}")
    return found


def fixed_parts(message):
    """What a translation must keep: placeholders, and commands in backticks."""
    return set(re.findall(r"%\(\w+\)s|%|`[^`]*`", message)) | set(re.findall(r"%\(\w+\)s", message))


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_has_every_message_and_no_other(messages, language):
    catalogue = read_catalogue(language)
    entries = [each for each in catalogue if each.id]
    files = {each.id: {path for path, _ in each.locations} for each in entries}
    assert files == messages, "Run `make catalogues`."
    assert "model-written" in catalogue.header_comment
    for entry in entries:
        source, forms = (
            (entry.id[-1], entry.string) if entry.pluralizable else (entry.id, [entry.string])
        )
        assert not entry.fuzzy, source
        for form in forms:
            assert (bool(form), fixed_parts(form)) == (True, fixed_parts(source)), source


def test_no_template_has_words_outside_the_catalogues():
    names = {"rootdex", "API", "JSON", "url", "id"}
    for path in (ROOT / "web/templates").glob("*.html"):
        bare = re.sub(r"{{.*?}}|{%.*?%}|{#.*?#}", "", path.read_text("utf-8"), flags=re.S)
        shown = re.findall(r'(?:title|aria-label|placeholder)="([^"]*)"', bare)
        shown.append(re.sub(r"<[^>]*>", " ", bare))
        assert set(re.findall(r"[A-Za-z]{2,}", " ".join(shown))) <= names, path.name


@pytest.mark.parametrize(
    ("headers", "language"),
    [
        ({}, "en"),
        ({"accept-language": "tr-TR,tr;q=0.9,en;q=0.8"}, "tr"),
        ({"accept-language": "fr, es;q=0.5, EU-es;q=0.7"}, "eu"),
        ({"accept-language": "es;q=0, de, tr;q=x"}, "en"),
        ({"accept-language": "tr", "cookie": "rootdex-language=es"}, "es"),
        ({"accept-language": "tr", "cookie": "rootdex-language=../x"}, "tr"),
    ],
)
def test_the_language_is_the_switchs_or_the_browsers(headers, language):
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    assert language_of(Request({"type": "http", "headers": raw})) == language


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", "12,345|4 Mar 2025|87.5%|>99%|<1%|Jan 2025 – Mar 2025|2024"),
        ("tr", "12.345|4 Mar 2025|%87,5|>%99|<%1|Oca 2025 – Mar 2025|2024"),
        ("es", "12.345|4 mar 2025|87,5 %|>99 %|<1 %|ene 2025 – mar 2025|2024"),
        ("eu", "12.345|2025/03/04|% 87,5|>% 99|<% 1|2025 urt. – 2025 mar.|2024"),
    ],
)
def test_dates_and_numbers_follow_the_language(language, written):
    formats = Formats(translator := translator_for(language))
    shown = [
        translator.number(12345),
        formats.day("2025-03-04T10:00:00Z"),
        formats.percent(0.875, 1),
    ]
    shown += [formats.percent(0.999), formats.percent(0.001)]
    shown += [
        formats.period("2025-01-01", "2025-03-31"),
        formats.period("2024-01-01", "2024-12-31"),
    ]
    assert "|".join(shown).replace("\xa0", " ") == written


@given(st.sampled_from(PAGE_LANGUAGES), st.text("<>&\"'`%(s)\n a"))
def test_users_words_in_an_error_stay_text(language, words):
    shown = translator_for(language).error(f"No archive has an article <{words}. Check the id.")
    assert not re.search("[<>]", re.sub('</?(code|span)( lang="en")?>', "", shown))


def test_every_known_error_is_met_and_translated(messages, cluster, cluster_url, client, predicted):
    def change(site, path="correct", **form):
        named = {"id": predicted["id"], "seen": label_state(predicted)}
        return site.post(f"/article/{path}", params=named, data=form, headers=turkish)

    turkish = {"accept-language": "tr"}
    searches = ["from=dün", "from=03/04/2025", "from=2026&to=2025", "q=" + "a" * 2001, "q=a*"]
    searches += ["q=" + "+".join(f"k{n}" for n in range(200)), "q=" + "(" * 20 + "a", 'q="a+b"~999']
    searches += ["&".join(f"where=a={n}" for n in range(101)), "where=a", "after=x", "archive=x"]
    searches += ["sort=oldest&after=" + client.get("/api/search").json()["next"]]
    replies = [client.get(f"/?{each}", headers=turkish) for each in searches]
    replies += [
        client.get("/article?id=none", headers=turkish),
        client.post("/try", data={"text": "a", "strategy": "x"}, headers=turkish),
        change(client, "undo"),
        change(client, typed="a" * 201, create="1"),
    ]
    with temporary_archive(cluster, samples()[:1], strategy="surface") as bare:
        blocked = {"error": {"type": "cluster_block_exception", "reason": "read-only"}}
        with (
            FaultyProxy(cluster_url) as proxy,
            serving(Archive(bare.name, Cluster([proxy.url], patience=0.01))) as site,
        ):
            for fault in (None, Answer(503), Answer(403, blocked)):
                proxy.rule = lambda request, fault=fault: fault
                replies.append(site.get("/model", headers=turkish))
    text = re.sub("</?code>", "`", html.unescape("".join(each.text for each in replies)))
    assert '<span lang="en">' not in text
    for message in (each for each, files in messages.items() if "web/known_errors.py" in files):
        translated = translator_for("tr").messages.gettext(message)
        assert all(part in text for part in re.split(r"%\(\w+\)s", translated)), message
