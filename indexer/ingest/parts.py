"""Spreads a labelling pipeline over several, where the cluster limits the size of each."""

from xxhash import xxh3_64_hexdigest

from rootdex.indexer.cluster import encode_json
from rootdex.indexer.ingest.pipeline_api import Json
from rootdex.indexer.ingest.scripts import PIECES, processor

LARGE_PART, SMALL_PART = 10_000_000, 1_000_000
"""Bytes. Amazon's small instances take 10 MiB a request, and Elasticsearch 1 MiB a pipeline. The
rest is for a description, a short script and the parts' names."""


def split(labelling: str, scorer: Json, rest: list[Json], room: int) -> dict[str, list[Json]]:
    """The processors of each pipeline by its name, the labelling one last.

    A part is named after its content, so the pieces of two models can never be mixed.
    """
    params = scorer["script"]["params"]

    def holding(pieces: list[str]) -> Json:
        return {"script": scorer["script"] | {"params": params | {"pieces": pieces}}}

    pieces = params["pieces"]
    sizes = [len(encode_json(piece)) for piece in pieces]
    beside_scorer = room - len(encode_json([holding([]), *rest]))
    parts = {}
    first = 0
    while first < len(pieces) and sum(sizes[first:]) > beside_scorer:
        end = first + 1
        while end < len(pieces) and sum(sizes[first : end + 1]) <= room:
            end += 1
        part = [processor(PIECES, {"first": first, "pieces": pieces[first:end]})]
        parts[f"{labelling}-{xxh3_64_hexdigest(encode_json(part))}"] = part
        first = end
    # A part that is missing costs an article its prediction, and must not reject it.
    calls = [{"pipeline": {"name": name, "ignore_failure": True}} for name in parts]
    return parts | {labelling: [*calls, holding(pieces[first:]), *rest]}
