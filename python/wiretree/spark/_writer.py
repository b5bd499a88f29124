"""One file for each partition, which readers see only once the whole job has succeeded.

Every attempt at a task writes a file of its own in a hidden folder. Spark reports one attempt for each partition, and only
those files are renamed, so an attempt that failed or was too slow leaves nothing.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow
from pyspark.sql.datasource import DataSourceArrowWriter, WriterCommitMessage
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from wiretree import _native
from wiretree._options import WriteOptions, settings
from wiretree._paths import is_hidden
from wiretree._schema import Schema, native_type
from wiretree._write import write_batches

_COMPRESSIONS = {"gzip": ".gz", "zlib": ".zz", "zstd": ".zst", "snappy": ".sz"}
_FORMATS = {"base64": ".b64", "hex": ".hex"}


@dataclass
class Attempt(WriterCommitMessage):
    file: Path


class Writer(DataSourceArrowWriter):
    def __init__(self, folder: str, schema: Schema, options: WriteOptions, columns: StructType, overwrite: bool):
        self._folder, self._schema, self._options = Path(folder), schema, options
        self._job = uuid.uuid4().hex
        self._staging = self._folder / f"_wiretree-{self._job}"
        self._replaced = _parts_in(self._folder) if overwrite else []
        self._output().check(to_arrow_schema(columns, timezone="UTC").empty_table())

    def write(self, iterator: Iterator[pyarrow.RecordBatch]) -> Attempt:
        self._staging.mkdir(parents=True, exist_ok=True)
        file = self._staging / uuid.uuid4().hex
        write_batches(iterator, self._output(), str(file))
        return Attempt(file)

    def commit(self, messages: list[WriterCommitMessage | None]) -> None:
        files = [message.file for message in messages if isinstance(message, Attempt) and message.file.exists()]
        if len(files) < len(messages):
            raise OSError(f"the driver lacks files that tasks wrote; every machine must share {self._folder}")
        self._folder.mkdir(parents=True, exist_ok=True)
        success = self._folder / "_SUCCESS"
        success.unlink(missing_ok=True)
        for index, file in enumerate(files):
            file.rename(self._folder / f"part-{index:05}-of-{len(files):05}-{self._job}{self._extension()}")
        # The old files go last, so that no failure can leave neither them nor the new ones.
        for file in self._replaced:
            file.unlink(missing_ok=True)
        success.touch()
        self._remove_staging()

    def abort(self, messages: list[WriterCommitMessage | None]) -> None:
        self._remove_staging()

    def _remove_staging(self) -> None:
        # An attempt that Spark has given up on may still be writing there.
        shutil.rmtree(self._staging, ignore_errors=True)

    def _output(self) -> _native.Output:
        name = os.path.join(self._folder, "part" + self._extension())
        return _native.Output(name, native_type(self._schema), settings(self._options, WriteOptions))

    def _extension(self) -> str:
        binary = ".tfrecord" if self._options.get("framing") == "tfrecord" else ".binpb"
        compression = _COMPRESSIONS.get(self._options.get("compression") or "", "")
        return _FORMATS.get(self._options.get("format") or "", binary) + compression


def _parts_in(folder: Path) -> list[Path]:
    entries = [entry for entry in folder.iterdir() if not is_hidden(entry.name)] if folder.exists() else []
    for entry in entries:
        if not (entry.name.startswith("part-") and entry.is_file()):
            raise FileExistsError(f"{folder} is not overwritten, because {entry.name} in it is no output of Spark's")
    return entries
