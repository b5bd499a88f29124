"""The data source, and how it reads: the driver plans, and each task reads one split."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import pyarrow
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from wiretree import _native, _paths
from wiretree._options import ReadOptions, WriteOptions, settings
from wiretree._read import Records
from wiretree._schema import native_type
from wiretree.spark._options import SourceOptions
from wiretree.spark._writer import Writer


def register(spark: SparkSession) -> None:
    """Adds the data source "wiretree", for reading and writing. Relative paths start from the present working folder."""

    # Spark plans in processes of its own, which may run in another folder.
    class WiretreeSource(Source):
        folder = os.getcwd()

    spark.dataSource.register(WiretreeSource)


class Source(DataSource):
    folder: str

    @classmethod
    def name(cls) -> str:
        return "wiretree"

    def schema(self) -> StructType:
        return self._reader.columns

    def reader(self, schema: StructType) -> DataSourceReader:
        if schema.simpleString() != self._reader.columns.simpleString():
            raise ValueError("the message gives the schema; to read less of it, use the option 'columns'")
        return self._reader

    def writer(self, schema: StructType, overwrite: bool) -> Writer:
        options = SourceOptions(self.options, self.folder)
        [folder] = options.paths()
        return Writer(folder, options.schema(), options.keywords(WriteOptions), schema, overwrite)

    @cached_property
    def _reader(self) -> "Reader":
        return Reader(SourceOptions(self.options, self.folder))


class Reader(DataSourceReader):
    """It is pickled for the executors, with the schema as bytes and the columns that the driver settled."""

    def __init__(self, source: SourceOptions) -> None:
        self._schema, self._split_size = source.schema(), source.split_size()
        self._options: ReadOptions = source.keywords(ReadOptions)
        self._files = _paths.files(source.paths())
        how = settings(self._options, ReadOptions, for_spark=True)
        mapping = _native.Mapping.of_files([(file, None) for file in self._files], native_type(self._schema), how)
        self._mapping = mapping.options()
        self.columns = from_arrow_schema(pyarrow.schema(mapping))

    def partitions(self) -> list[InputPartition]:
        ty, how = native_type(self._schema), settings(self._options, ReadOptions)
        with ThreadPoolExecutor() as threads:
            plans = threads.map(lambda file: _native.plan(file, ty, how, self._split_size), self._files)
            return [InputPartition(split) for plan in plans for split in plan]

    def read(self, partition: InputPartition) -> Iterator[pyarrow.RecordBatch]:
        mapping = _native.Mapping(native_type(self._schema), self._mapping)
        # Spark already runs a task on each core.
        options: ReadOptions = {"threads": 1, **self._options}
        # The descriptors in the metadata are of no use to Spark.
        return (batch.replace_schema_metadata() for batch in Records([partition.value], self._schema, options, mapping))
