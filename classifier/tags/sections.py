"""A tagger's part of a model file."""

from typing import Any

import numpy as np

from rootdex.classifier.model.sections import (
    Section,
    array_of,
    is_sound,
    lookup_of,
    lookup_sections,
)
from rootdex.classifier.tags.evidence import KINDS, PLACES, SIGNS, Links
from rootdex.classifier.tags.report import TagReport
from rootdex.classifier.tags.tagger import Rule, Tagger

_KINDS_OF_LINKS = ("i1", "i4", "i4", "i1", "i4")


def pack_tagger(tagger: Tagger) -> tuple[dict[str, Any], list[bytes]]:
    """What goes in the header, and the sections."""
    layout = {
        "names": tagger.names,
        "weights": tagger.rule.weights,
        "strategies": tagger.lookup.columns.shape[1],
    }
    tables = zip((*tagger.rule[1:], *tagger.links), ("i4", "i4", *_KINDS_OF_LINKS), strict=True)
    arrays = [np.asarray(table, f"<{kind}").tobytes() for table, kind in tables]
    return layout, [*lookup_sections(tagger.lookup), *arrays]


def unpack_tagger(layout: dict[str, Any], sections: list[Section], report: TagReport) -> Tagger:
    entries, buckets, columns, thresholds, slopes, *links = sections
    cells = (array_of(table, "i4").reshape(-1, len(PLACES)) for table in (thresholds, slopes))
    tagger = Tagger(
        layout["names"],
        lookup_of(entries, buckets, columns, layout["strategies"]),
        Links(*(array_of(*each) for each in zip(links, _KINDS_OF_LINKS, strict=True))),
        Rule(tuple(layout["weights"]), *cells),
        report,
    )
    if not _is_consistent(tagger):
        raise ValueError("its tables of tags do not fit each other")
    return tagger


def _is_consistent(tagger: Tagger) -> bool:
    """Kernels check no bounds, so every index is checked here."""
    (idf, starts, slots, levels, divisors), tags = tagger.links, len(tagger.names)
    return bool(
        is_sound(tagger.lookup, len(idf))
        and len(starts) == len(idf) + 1
        and (np.diff(starts, prepend=0, append=len(slots)) >= 0).all()
        and len(levels) == len(slots)
        and ((slots >= 0) & (slots < tags * len(KINDS))).all()
        and len(divisors) == len(tagger.rule.thresholds) == len(tagger.rule.slopes) == tags
        and (divisors > 0).all()
        and len(tagger.rule.weights) == len(SIGNS)
    )
