import json
from contextlib import suppress

import orjson
import pytest
from hypothesis import given, strategies as st

from rootdex.indexer.storage import vector_replies
from rootdex.indexer.storage.vector_replies import parse_reply

awkward = st.just("terms") | st.text('aç中1"\\{}:,', min_size=1, max_size=6)
vectors = st.none() | st.dictionaries(awkward, st.integers(1, 10**6), max_size=5)


@pytest.mark.parametrize("compiled", [False, True])
@given(st.lists(st.tuples(awkward, vectors), max_size=4), st.booleans())
def test_extraction_agrees_with_a_json_parser(compiled, documents, reformatted):
    def reply(terms_of):
        def document(name, vector):
            found = {} if vector is None else {"roots.surface": {"terms": terms_of(vector)}}
            return {"_id": name, "term_vectors": found}

        return {"docs": [document(*pair) for pair in documents]}

    whole = reply(lambda vector: {word: {"term_freq": n} for word, n in vector.items()})
    kernel = vector_replies._extract
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            kernel, "sized", lambda _: kernel.compiled() if compiled else kernel.interpreted
        )
        parsed = parse_reply(
            json.dumps(whole, indent=1).encode() if reformatted else orjson.dumps(whole)
        )
    words, counts, lengths = parsed.pop("terms")
    present = [vector for _, vector in documents if vector is not None]
    assert parsed == reply(lambda vector: {})
    assert words.split() == [word for vector in present for word in vector]
    assert counts.tolist() == [count for vector in present for count in vector.values()]
    assert lengths.tolist() == list(map(len, present))


@given(st.lists(st.sampled_from(['"terms"', '"', ":", "{", "}", "\\", "7", ","]), min_size=1))
def test_a_broken_reply_stays_within_the_buffers(pieces):
    kernel = vector_replies._extract
    with pytest.MonkeyPatch.context() as patch, suppress(ValueError):
        patch.setattr(kernel, "sized", lambda _: kernel.interpreted)  # which checks its indexes
        assert parse_reply("".join(pieces).encode()) is not None
