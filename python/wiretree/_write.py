import contextlib
import errno
import os
import shutil
import stat
import uuid
import warnings
from collections.abc import Iterable, Iterator
from typing import Unpack

import pyarrow

from wiretree import _native, _tables
from wiretree._options import WriteOptions, settings
from wiretree._paths import Path
from wiretree._read import Records
from wiretree._schema import Schema, native_type


def write(table: _tables.Table, path: Path, schema: Schema, **options: Unpack[WriteOptions]) -> int:
    """Writes a record for each row, and says how many. The file appears, or replaces the old one, only when it is whole.

    Its name tells the framing and compression, as `.tfrecord.gz` does. Otherwise the records are `delimited`.
    """
    name = os.path.expanduser(path)
    output = _native.Output(name, native_type(schema), settings(options, WriteOptions))
    # Records are iterated directly, so that their errors stay `wiretree.Error`s.
    batches = table if isinstance(table, Records) else _tables.reader(table)
    output.check(batches.schema.empty_table())
    with _staged(name) as hidden:
        records, to_read = write_batches(batches, output, hidden)
    if to_read:
        warnings.warn(f"to read {name} back, pass {to_read}", stacklevel=2)
    return records


def write_batches(batches: Iterable[pyarrow.RecordBatch], output: _native.Output, file: str) -> tuple[int, str | None]:
    """Gives the number of records, and any options without which a reader would mistake their layout."""
    writer = output.open(file)
    try:
        for batch in batches:
            writer.write(batch)
        return writer.finish()
    finally:
        writer.close()


@contextlib.contextmanager
def _staged(name: str) -> Iterator[str]:
    """An empty file beside the target, which takes its place if the block succeeds and is removed otherwise."""
    target = os.path.realpath(name)
    old = os.stat(target) if os.path.exists(target) else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", name)
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", name)

    hidden = os.path.join(os.path.dirname(target), f".wiretree-{uuid.uuid4().hex}")
    try:
        # Until it has the old file's permissions, nobody else may open it.
        os.close(os.open(hidden, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600 if old else 0o666))
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None
    try:
        yield hidden
        if old:
            _inherit_access(target, old, hidden)
        os.replace(hidden, target)
    except BaseException:
        os.unlink(hidden)
        raise


def _inherit_access(target: str, old: os.stat_result, new: str) -> None:
    if os.name == "posix":
        # Only root may give a file away, but any member may keep its group.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with contextlib.suppress(PermissionError):
                os.chown(new, owner, group)
    shutil.copystat(target, new)
    os.utime(new)
    if os.stat(new).st_gid != old.st_gid:
        os.chmod(new, stat.S_IMODE(old.st_mode) & ~stat.S_IRWXG)
