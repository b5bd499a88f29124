"""Files of records, and columns of encoded messages, in Spark. Every executor needs this package, and no schema file.

>>> wiretree.spark.register(spark)
>>> events = spark.read.format("wiretree").options(type="shop.Event", proto="shop.proto").load("/data/events-*.binpb")
"""

from wiretree.spark._functions import from_protobuf, to_protobuf
from wiretree.spark._source import register

__all__ = ["from_protobuf", "register", "to_protobuf"]
