"""Maps the fields that an index lacks if the first release adopted it, since no rebuild will."""

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.schema.answers import ADDED_PROPERTIES
from rootdex.indexer.schema.bookkeeping import BOOKKEEPING_MAPPING
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata, read_mapping, stored_metadata

_FIELDS = ("other_language", "predicted_tags")


def map_later_fields(cluster: Cluster, metadata: Metadata) -> None:
    """A strict mapping would reject every labelled article, and a dynamic one guess the type."""
    if not metadata.adopted or metadata.spares_own_writes:  # only this release sets the second
        return
    index, mapping = read_mapping(cluster, metadata.index)
    wanted = {metadata.fields.added(name): ADDED_PROPERTIES[name] for name in _FIELDS}
    found = {name: mapping.get("properties", {}).get(name) for name in wanted}
    if found == wanted or stored_metadata(index, mapping) is None:
        return
    for name in (name for name, mapped in found.items() if mapped not in (None, wanted[name])):
        raise RootdexError(
            f"{metadata.name} has a field {name} of its own, which this release would overwrite. "
            "Rename it, or index the articles with `rootdex index` under another name."
        )
    properties = wanted | {BOOKKEEPING: BOOKKEEPING_MAPPING}
    cluster.request("PUT", index, "_mapping", body={"properties": properties})
