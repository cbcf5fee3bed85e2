"""A model as bytes: a mark, a format number, a checksum, a JSON header and plain arrays."""

import struct
from hashlib import sha256
from typing import Any

import numpy as np
import orjson

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.features.weighting import Weighting
from rootdex.classifier.model.scorer import Scorer
from rootdex.classifier.model.sections import array_of, is_sound, lookup_of, lookup_sections
from rootdex.classifier.tags.sections import pack_tagger, unpack_tagger
from rootdex.classifier.tags.tagger import Tagger

FORMAT = 2
"""Format 1 is the same, but never has a tagger."""
MARK = b"rootdex model\n"
_PRELUDE = struct.Struct(f"<{len(MARK)}sH32s")
_LENGTH = struct.Struct("<Q")


class BadModel(RootdexError):  # noqa: N818
    """The bytes are not a model that this release can use."""


def pack(header: dict[str, Any], scorer: Scorer, tagger: Tagger | None = None) -> bytes:
    weighting, lookup = scorer.weighting, scorer.lookup
    layout = {
        "tf": weighting.tf,
        "unit_length": weighting.unit_length,
        "top_terms": weighting.top_terms,
        "bend": scorer.exponent,  # the key that format 1 gave it
        "strategies": lookup.columns.shape[1],
    }
    tag_layout, tag_sections = pack_tagger(tagger) if tagger else (None, [])
    sections = [
        orjson.dumps(header | {"scorer": layout, "tagger": tag_layout}),
        *lookup_sections(lookup),
        scorer.title_columns.astype("<i4").tobytes(),
        weighting.term_weights.astype("<f4").tobytes(),
        scorer.levels.tobytes(),
        scorer.steps.astype("<f4").tobytes(),
        scorer.bias.astype("<f4").tobytes(),
        scorer.terms.encode(),
        *tag_sections,
    ]
    body = b"".join(part for section in sections for part in (_LENGTH.pack(len(section)), section))
    return _PRELUDE.pack(MARK, FORMAT, sha256(body).digest()) + body


def checksum(data: bytes) -> str:
    digest: bytes = _PRELUDE.unpack_from(data)[2]
    return digest.hex()


def unpack(data: bytes, name: str) -> tuple[dict[str, Any], Scorer, Tagger | None]:
    """`name` says in an error where the bytes came from."""
    if len(data) < _PRELUDE.size or not data.startswith(MARK):
        raise BadModel(f"{name} is not a rootdex model. Make one with `rootdex train`.")
    _, number, digest = _PRELUDE.unpack_from(data)
    if number > FORMAT:
        raise BadModel(
            f"{name} has model format {number}, and this rootdex reads up to {FORMAT}. "
            "Upgrade rootdex, or train the model again."
        )
    body = memoryview(data)[_PRELUDE.size :]
    try:
        if number < 1 or sha256(body).digest() != digest:
            raise ValueError("its checksum does not match")
        return _read(body)
    except (ValueError, TypeError, KeyError, struct.error) as error:
        raise BadModel(f"{name} is damaged ({error}). Copy it again, or train anew.") from error


def _read(body: memoryview) -> tuple[dict[str, Any], Scorer, Tagger | None]:
    sections = []
    while body:
        end = _LENGTH.size + _LENGTH.unpack_from(body)[0]
        sections.append(body[_LENGTH.size : end])
        body = body[end:]
    head, entries, buckets, columns, titles, term_weights, levels, steps, bias, terms, *rest = (
        sections
    )
    header = orjson.loads(head)
    layout = header.pop("scorer")
    scorer = Scorer(
        header["settings"]["language"],
        lookup_of(entries, buckets, columns, layout["strategies"]),
        array_of(titles, "i4"),
        Weighting(
            layout["tf"], array_of(term_weights, "f4"), layout["unit_length"], layout["top_terms"]
        ),
        array_of(levels, "i1").reshape(len(steps) // 4, len(header["categories"])),
        array_of(steps, "f4"),
        array_of(bias, "f4"),
        layout["bend"],
        str(terms, "utf-8"),
    )
    if not _is_consistent(scorer):
        raise ValueError("its tables do not fit each other")
    if (tag_layout := header.pop("tagger", None)) is None:
        return header, scorer, None
    return header, scorer, unpack_tagger(tag_layout, rest, header["report"]["tags"])


def _is_consistent(scorer: Scorer) -> bool:
    """Kernels check no bounds, so every index is checked here."""
    terms, (width, categories) = len(scorer.title_columns), scorer.levels.shape
    titled = scorer.title_columns[scorer.title_columns >= 0]
    return bool(
        len(scorer.steps) == len(scorer.weighting.term_weights) == width
        and len(scorer.bias) == categories
        and np.array_equal(titled, np.arange(terms, width))
        and terms <= width
        and is_sound(scorer.lookup, terms)
    )
