"""Tables as they come from and go to the native module."""

from typing import Protocol, TypeAlias

import pyarrow


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...


Table: TypeAlias = ArrowStream | ArrowArray
"""Such as a table, batch or reader of pyarrow, a frame of Polars or pandas, or a relation of DuckDB."""


def reader(table: Table) -> pyarrow.RecordBatchReader:
    # A reader over a generator raises that generator's own exceptions only if it is read directly.
    if isinstance(table, pyarrow.RecordBatchReader):
        return table
    if hasattr(table, "__arrow_c_stream__"):
        return pyarrow.RecordBatchReader.from_stream(table)
    if hasattr(table, "__arrow_c_array__"):
        return reader(pyarrow.table(table))
    raise TypeError(f"expected a table with the Arrow interface, not {type(table).__name__}")


def only_batch(stream: ArrowStream) -> pyarrow.RecordBatch:
    return pyarrow.RecordBatchReader.from_stream(stream).read_next_batch()


def of_column(column: pyarrow.Array) -> pyarrow.RecordBatch:
    """The native module takes and gives only batches, so a column travels as a batch that has no other."""
    return pyarrow.record_batch([column], names=["column"])
