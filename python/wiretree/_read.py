from collections.abc import Iterator, Sequence
from typing import Unpack

import pyarrow

from wiretree import _native, _paths, _tables
from wiretree._options import ReadOptions, settings
from wiretree._schema import Schema, native_type


class Records:
    """The records of some files as a table, which `read` gives. Each use reads the files anew, a few batches at a time.

    pyarrow, DuckDB and Polars take it as it is, and iterating gives pyarrow's record batches.
    """

    def __init__(
        self, splits: Sequence["_native.Split"], schema: Schema, options: ReadOptions, mapping: _native.Mapping
    ) -> None:
        self._splits, self._schema, self._options, self._mapping = splits, schema, options, mapping

    @property
    def schema(self) -> pyarrow.Schema:
        """The columns."""
        return pyarrow.schema(self._mapping)

    def __iter__(self) -> Iterator[pyarrow.RecordBatch]:
        return map(_tables.only_batch, self._batches())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._batches().__arrow_c_stream__()

    def _batches(self) -> _native.Batches:
        return self._mapping.read(self._splits, settings(self._options, ReadOptions))

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self._splits, self._schema, self._options, self._mapping.options())

    def __repr__(self) -> str:
        return f"<wiretree.Records of {self._schema.name} in {len({path for path, _ in self._splits})} file(s)>"


def read(paths: _paths.Paths, schema: Schema, **options: Unpack[ReadOptions]) -> Records:
    """The records of files, folders or patterns such as `events-*.binpb`, each of which must name some file.

    Nothing is read yet, except that TensorFlow's Examples are searched for their features.
    """
    splits = [(path, None) for path in _paths.files(paths)]
    mapping = _native.Mapping.of_files(splits, native_type(schema), settings(options, ReadOptions))
    return Records(splits, schema, options, mapping)


def _restore(splits: Sequence["_native.Split"], schema: Schema, options: ReadOptions, mapping: bytes) -> Records:
    return Records(splits, schema, options, _native.Mapping(native_type(schema), mapping))
