"""Spreads a labelling pipeline over several, none larger than Elasticsearch accepts."""

from xxhash import xxh3_64_hexdigest

from rootdex.indexer.cluster import encode_json
from rootdex.indexer.ingest.pipeline_api import Json
from rootdex.indexer.ingest.scripts import PIECES, processor

PART_BYTES = 1_000_000
"""Elasticsearch takes 1 MiB. The rest is for a description, a short script and the parts' names."""


def split(labelling: str, scorer: Json, rest: list[Json]) -> dict[str, list[Json]]:
    """The processors of each pipeline by its name, the labelling one last.

    A part is named after its content, so the pieces of two models can never be mixed.
    """
    params = scorer["script"]["params"]

    def holding(pieces: list[str]) -> Json:
        return {"script": scorer["script"] | {"params": params | {"pieces": pieces}}}

    pieces = params["pieces"]
    sizes = [len(encode_json(piece)) for piece in pieces]
    beside_scorer = PART_BYTES - len(encode_json([holding([]), *rest]))
    parts = {}
    first = 0
    while first < len(pieces) and sum(sizes[first:]) > beside_scorer:
        end = first + 1
        while end < len(pieces) and sum(sizes[first : end + 1]) <= PART_BYTES:
            end += 1
        part = [processor(PIECES, {"first": first, "pieces": pieces[first:end]})]
        parts[f"{labelling}-{xxh3_64_hexdigest(encode_json(part))}"] = part
        first = end
    # A part that is missing costs an article its prediction, and must not reject it.
    calls = [{"pipeline": {"name": name, "ignore_failure": True}} for name in parts]
    return parts | {labelling: [*calls, holding(pieces[first:]), *rest]}
