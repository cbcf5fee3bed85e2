"""Parquet files."""

import os
from collections.abc import Iterator

import pyarrow
import pyarrow.parquet

from rootdex.indexer.readers import limits, packing
from rootdex.indexer.readers.records import BadFileError, Record
from rootdex.indexer.readers.sources import Source

# Few rows, since a value that is stored once may stand in every one of them.
_BATCH_ROWS = 64


def read_parquet(source: Source) -> Iterator[Record]:
    with packing.seekable(source.stream) as file:
        allowance = packing.Allowance(file.seek(0, os.SEEK_END))
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=limits.MEGABYTE, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            allowance.spend(sum(group.total_byte_size for group in groups))
            # pandas stores its row numbers under such a name.
            names = [n for n in table.schema_arrow.names if not n.startswith("__index_level_")]
            batches = table.iter_batches(_BATCH_ROWS, columns=names, use_threads=False)
            rows = (row for batch in batches for row in _in_microseconds(batch).to_pylist())
            for number, row in enumerate(rows, 1):
                yield Record(number, row)
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise BadFileError(
                f"It cannot be read as Parquet ({error}). Write it again."
            ) from error


def _in_microseconds(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
    """Python's dates cannot hold the nanoseconds that pandas writes."""
    for at, column in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(column.type) and column.type.unit == "ns":
            coarser = batch[at].cast(pyarrow.timestamp("us", column.type.tz), safe=False)
            batch = batch.set_column(at, column.name, coarser)
    return batch
