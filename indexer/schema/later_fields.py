"""Maps the field that an index lacks if the first release adopted it, since no rebuild will."""

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.schema.answers import ADDED_PROPERTIES
from rootdex.indexer.schema.metadata import Metadata, read_mapping, stored_metadata

_FIELD = "other_language"


def map_later_fields(cluster: Cluster, metadata: Metadata) -> None:
    """A strict mapping would reject every labelled article, and a dynamic one guess the type."""
    if not metadata.adopted or metadata.spares_own_writes:  # only this release sets the second
        return
    index, mapping = read_mapping(cluster, metadata.index)
    name, wanted = metadata.fields.added(_FIELD), ADDED_PROPERTIES[_FIELD]
    found = mapping.get("properties", {}).get(name)
    if found == wanted or stored_metadata(index, mapping) is None:
        return
    if found:
        raise RootdexError(
            f"{metadata.name} has a field {name} of its own, which this release would overwrite. "
            "Rename it, or index the articles with `rootdex index` under another name."
        )
    cluster.request("PUT", index, "_mapping", body={"properties": {name: wanted}})
