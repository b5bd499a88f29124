"""Protocol Buffers records to Apache Arrow and back, for pyarrow, DuckDB, Polars and Spark.

>>> schema = wiretree.Schema("shop.Event", proto=["shop.proto"])
>>> table = pyarrow.table(wiretree.read("events-*.binpb", schema))
>>> wiretree.write(table, "events.tfrecord", schema)
"""

from wiretree._columns import decode, decode_struct, encode
from wiretree._error import Error
from wiretree._native import __version__
from wiretree._read import Records, read
from wiretree._schema import Schema
from wiretree._write import write

__all__ = ["Error", "Records", "Schema", "__version__", "decode", "decode_struct", "encode", "read", "write"]
