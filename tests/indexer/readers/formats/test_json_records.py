import json

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.formats import json_records

ONE, TWO = '{"text": "bir"}', '{"text": "iki"}'


@pytest.mark.parametrize(
    "content",
    [
        f"{ONE}\n\n \n{TWO}",
        f"{ONE},\n{TWO},\n",
        f"{ONE}{TWO}\n",
        f"[{ONE},{TWO}]",
        f"[\n{ONE},\n{TWO},\n]\n",
        f"[{ONE}][{TWO}]",
        '{\n  "text": "bir"\n}\n{\n  "text": "iki"\n}\n',
        f'{{"status": "ok", "articles": [{ONE}, {TWO}], "next": null}}',
        f'{{\n"hits": {{"total": 2, "hits": [\n{{"_source": {ONE}}}, {{"_source": {TWO}}}]}}}}',
        '{"text": "bir", "category": NaN}\n{"text": {"rendered": "iki"}}',
        '{"text": "bir", "items": [{"text": "yorum"}]}\n{"text": ["iki"]}',
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
def test_shapes(read, name, content):
    assert [(a.text, a.categories) for a in read(name, content)] == [("bir", ()), ("iki", ())]


@pytest.mark.parametrize("bad", ['{"text": "kes', '{"text": "a" "b"}', "17", '{"text": ""}'])
@pytest.mark.parametrize(("form", "line"), [("{}\n{}\n{}\n", 2), ("[\n{},\n{},\n{}\n]", 3)])
def test_a_bad_record_spares_the_rest(sift, bad, form, line):
    texts, [rejection] = sift("a.json", form.format(ONE, bad, TWO))
    assert (texts, rejection.line) == (["bir", "iki"], line)


@pytest.mark.parametrize("bad", ['{"text": "kes', "çöp", "[1, 2]", "{"])
def test_a_bad_first_line(sift, bad):
    texts, [rejection] = sift("a.jsonl", f"{bad}\n{ONE}\n{TWO}\n")
    assert (texts, rejection.line, rejection.record) == (["bir", "iki"], 1, bad)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(f"[{ONE},", "cut short"), (f'{{"data": [{ONE}], "more": [{TWO}]}}', "more than one list")],
)
def test_what_is_missing_is_reported(sift, content, reason):
    texts, [rejection] = sift("a.json", content)
    assert texts == ["bir"]
    assert reason in rejection.reason


def test_half_an_emoji_is_mended(read):
    [article] = read("a.jsonl", r'{"text": "gol \ud83d \ud83d\ude00", "k\udc00": ["\udc00"]}')
    assert (article.text, article.extra) == ("gol \ufffd 😀", {"k\ufffd": ["\ufffd"]})


@pytest.mark.parametrize("form", ["{}\n{}\n{}\n", "[{},{},{}]"])
@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ('"' + "ç" * 2 * limits.RECORD_SIZE + '"', "over 8 MB"),
        ("[" * 30 + "]" * 30, "nested"),
        ("[" * 100_000 + "]" * 100_000, "nested"),
    ],
    ids=["large", "deep", "very deep"],
)
def test_limits(sift, form, value, reason):
    texts, [rejection] = sift("a.json", form.format(ONE, f'{{"text": "a", "b": {value}}}', TWO))
    assert texts == ["bir", "iki"]
    assert reason in rejection.reason


@settings(derandomize=True, deadline=None, max_examples=60)
# Less the letters that show a text to be garbled.
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="ÃÄÅÂâðýþÐÝÞ")), min_size=1),
    st.sampled_from([None, 0, 2]),
    st.booleans(),
)
def test_any_array_reads_back(read, texts, indent, escaped):
    records = [
        {"id": number, "text": text, "tags": [True, 1.5]} for number, text in enumerate(texts)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "_WINDOW", 16)
        content = json.dumps(records, indent=indent, ensure_ascii=escaped)
        assert [article.text for article in read("a.json", content, keep_repeats=True)] == texts
