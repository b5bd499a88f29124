import gzip
import os

import pyarrow
import pytest
import wiretree
from support import read_delimited, read_tfrecord

TABLE = pyarrow.table({"id": [1, 2, 3]})


def test_the_name_and_the_options_tell_the_layout(shards, schema, events, Event, tmp_path):
    records = wiretree.read(shards, schema)
    assert wiretree.write(records, tmp_path / "a.tfrecord.gz", schema) == len(events)
    wiretree.write(records, tmp_path / "b", schema, framing="tfrecord")
    assert gzip.decompress((tmp_path / "a.tfrecord.gz").read_bytes()) == (tmp_path / "b").read_bytes()
    assert read_tfrecord(tmp_path / "b", Event) == events


@pytest.mark.parametrize("name", ["out.parquet", "out.csv.gz", "out.jsonl"])
def test_a_name_that_promises_something_else_is_refused(name, schema, tmp_path):
    with pytest.raises(wiretree.Error, match="this writes"):
        wiretree.write(TABLE, tmp_path / name, schema)
    assert os.listdir(tmp_path) == []


def test_no_rows_are_read_back_as_none(schema, tmp_path):
    assert wiretree.write(TABLE[:0], tmp_path / "out.binpb", schema) == 0
    assert pyarrow.table(wiretree.read(tmp_path, schema)).num_rows == 0


def test_a_layout_that_cannot_be_found_again_is_told(schema, tmp_path):
    with pytest.warns(UserWarning, match='pass compression="zlib"'):
        wiretree.write(TABLE, tmp_path / "out.binpb", schema, compression="zlib")


def interrupted():
    yield from TABLE.to_batches()
    raise KeyboardInterrupt


@pytest.mark.parametrize("old", [None, b"the only copy"])
@pytest.mark.parametrize(
    ("table", "error", "words"),
    [
        (lambda: pyarrow.table({"rating": pyarrow.chunked_array([[1], [-1]])}), wiretree.Error, "row 1, in rating"),
        (lambda: pyarrow.table({"id": [1], "colour": [2]})[:0], wiretree.Error, "colour.*allow_loss=True"),
        (lambda: pyarrow.RecordBatchReader.from_batches(TABLE.schema, interrupted()), KeyboardInterrupt, None),
    ],
)
def test_a_failure_leaves_the_folder_as_it_was(old, table, error, words, schema, tmp_path):
    if old:
        (tmp_path / "out.binpb").write_bytes(old)
    with pytest.raises(error, match=words):
        wiretree.write(table(), tmp_path / "out.binpb", schema)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ([old] if old else [])


def test_a_file_can_replace_itself_and_keeps_its_access_and_links(shards, schema, events, Event, tmp_path):
    file, link = tmp_path / "events.binpb", tmp_path / "link.binpb"
    file.write_bytes((shards / "events-0.binpb").read_bytes())
    file.chmod(0o640)
    link.symlink_to(file)
    wiretree.write(wiretree.read([link, shards / "events-2.binpb"], schema), link, schema)
    assert read_delimited(file, Event) == events[:3001]
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o640

    file.chmod(0o440)
    with pytest.raises(PermissionError, match="read-only"):
        wiretree.write(TABLE, file, schema)
    with pytest.raises(FileNotFoundError, match="missing/out.binpb"):
        wiretree.write(TABLE, tmp_path / "missing/out.binpb", schema)
