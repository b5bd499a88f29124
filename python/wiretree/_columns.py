"""Messages in a binary column, such as Kafka's values or a database's blobs."""

from collections.abc import Iterable
from typing import TypeAlias, Unpack

import pyarrow

from wiretree import _native, _tables
from wiretree._options import DecodeOptions, EncodeOptions, settings
from wiretree._schema import Schema, native_type
from wiretree._tables import Table

Column: TypeAlias = _tables.ArrowArray | _tables.ArrowStream | Iterable[bytes | None]


def decode(column: Column, schema: Schema, **options: Unpack[DecodeOptions]) -> pyarrow.RecordBatch:
    """A row for each encoded message. A null gives a row of nulls; see `decode_struct`."""
    how = settings(options, DecodeOptions)
    return _tables.only_batch(_native.decode(_binary(column), native_type(schema), how, as_struct=False))


def decode_struct(column: Column, schema: Schema, **options: Unpack[DecodeOptions]) -> pyarrow.StructArray:
    """As `decode`, but as one column. A null stays null, also through `encode`, and so differs from an empty message."""
    return decode_with(column, schema, settings(options, DecodeOptions))


def decode_with(column: Column, schema: Schema, how: _native.Settings) -> pyarrow.StructArray:
    return _tables.only_batch(_native.decode(_binary(column), native_type(schema), how, as_struct=True))[0]


def encode(table: Table, schema: Schema, **options: Unpack[EncodeOptions]) -> pyarrow.LargeBinaryArray:
    """The encoded message of each row of a table, or of each value of a column of structs."""
    encoder = _native.Encoder(native_type(schema), settings(options, EncodeOptions))
    if not (hasattr(table, "__arrow_c_stream__") or hasattr(table, "__arrow_c_array__")):
        raise TypeError(f"expected a table with the Arrow interface, not {type(table).__name__}")
    # To Arrow's C interface, a table is a column of structs that has no nulls.
    rows = _chunked(table)
    if not pyarrow.types.is_struct(rows.type):
        raise TypeError(f"expected a table or a column of structs, not a column of {rows.type}")
    chunks = rows.chunks or [pyarrow.array([], rows.type)]
    encoded = [_tables.only_batch(encoder.encode(_tables.of_column(chunk)))[0] for chunk in chunks]
    return encoded[0] if len(encoded) == 1 else pyarrow.concat_arrays(encoded)


def _chunked(column: _tables.ArrowArray | _tables.ArrowStream) -> pyarrow.ChunkedArray:
    return pyarrow.chunked_array(column if hasattr(column, "__arrow_c_stream__") else [pyarrow.array(column)])


def _binary(column: Column) -> pyarrow.RecordBatch:
    if isinstance(column, bytes | bytearray | memoryview | str):
        raise TypeError("expected a column of messages; put a single one in a list")
    if not (hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__")):
        return _tables.of_column(pyarrow.array(column, pyarrow.large_binary()))
    values = _chunked(column)  # type: ignore[arg-type]
    kind = values.type.value_type if pyarrow.types.is_dictionary(values.type) else values.type
    if "binary" not in str(kind).partition("<")[0] and not pyarrow.types.is_null(kind):
        raise TypeError(f"expected a binary column, not one of {values.type}")
    values = values.cast(pyarrow.large_binary())
    return _tables.of_column(values.chunk(0) if values.num_chunks == 1 else values.combine_chunks())
