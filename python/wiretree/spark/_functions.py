from typing import Unpack

import pyarrow
from pyspark.sql import Column
from pyspark.sql.functions import arrow_udf
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import BinaryType

from wiretree._columns import decode_with, encode
from wiretree._options import DecodeOptions, EncodeOptions, settings
from wiretree._schema import Schema


def from_protobuf(column: Column | str, schema: Schema, **options: Unpack[DecodeOptions]) -> Column:
    """A struct for each encoded message, and null for null.

    Spark needs the type before it sees a value, so TensorFlow's Examples stay nested.
    """
    options["nested_examples"] = True

    def from_protobuf(values: pyarrow.Array) -> pyarrow.Array:
        return decode_with(values, schema, settings(options, DecodeOptions, for_spark=True))

    struct = from_protobuf(pyarrow.array([], pyarrow.binary())).type
    return arrow_udf(from_protobuf, from_arrow_type(struct))(column)


def to_protobuf(column: Column | str, schema: Schema, **options: Unpack[EncodeOptions]) -> Column:
    """The encoded message of each struct, and null for null."""
    # A mistake in the options is reported here, and not by every task.
    settings(options, EncodeOptions)

    def to_protobuf(rows: pyarrow.Array) -> pyarrow.Array:
        return encode(rows, schema, **options).cast(pyarrow.binary())

    return arrow_udf(to_protobuf, BinaryType())(column)
