import gzip
import os
import pickle

import pyarrow
import pytest
import wiretree
from support import generated_class, parsed, write_delimited


def ids(records):
    return pyarrow.table(records)["id"].to_pylist()


def test_files_folders_and_patterns_are_read_in_order_and_any_number_of_times(shards, schema, events, monkeypatch):
    monkeypatch.chdir(shards)
    every = [wiretree.read(paths, schema) for paths in (".", "*", "**", sorted(shards.glob("events-*")))]
    monkeypatch.undo()
    for records in [*every, every[0], pickle.loads(pickle.dumps(every[0]))]:
        assert ids(records) == list(range(len(events)))
    assert pyarrow.Table.from_batches(every[0], every[0].schema) == pyarrow.table(every[0])
    assert ids(wiretree.read(shards, schema, threads=1)) == ids(every[0])


def test_a_file_of_one_record_is_never_mistaken_for_a_message(schema, events, tmp_path):
    refused = 0
    for event in events[:500]:
        try:
            assert ids(wiretree.read(write_delimited(tmp_path / "one.binpb", [event]), schema)) == [event.id]
        except (pyarrow.ArrowInvalid, OSError) as error:
            assert "reads both as one message and as a stream of records" in str(error)
            refused += 1
    assert refused < 50


def test_what_names_no_file_is_an_error(shards, schema, tmp_path):
    for paths in [shards / "event-*.binpb", [shards, shards / "missing.binpb"], tmp_path]:
        with pytest.raises(FileNotFoundError, match="No file matches"):
            wiretree.read(paths, schema)
    with pytest.raises(ValueError, match="no file is named"):
        wiretree.read([], schema)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="Not a regular file"):
        wiretree.read(tmp_path / "pipe", schema)


def test_a_file_that_has_gone_is_an_error_of_the_system(schema, events, tmp_path):
    file = write_delimited(tmp_path / "a[1].binpb", events[:9])
    records = wiretree.read(file, schema)
    assert ids(records) == list(range(9))
    file.unlink()
    with pytest.raises(FileNotFoundError, match=r"a\[1\].binpb"):
        list(records)


def test_layouts_are_found(shards, schema, tmp_path):
    (tmp_path / "1.binpb.gz").write_bytes(gzip.compress((shards / "events-0.binpb").read_bytes()))
    (tmp_path / "2.binpb.gz").write_bytes(gzip.compress(b""))
    (tmp_path / "3.jsonl").write_text('{"id": "3000"}\n{"id": 3001}\n')
    assert ids(wiretree.read(tmp_path, schema)) == list(range(3002))


def test_a_shard_is_no_lone_message(tmp_path):
    (tmp_path / "a.proto").write_text('syntax = "proto3"; message A { string a = 1; string b = 2; string c = 3; }')
    schema, file = wiretree.Schema("A", proto=tmp_path / "a.proto"), tmp_path / "one.binpb"
    # The record's length is also the tag of `b`, and the tag of `a` is then a length that fits.
    rows = [{"a": "123456789", "b": "", "c": "12345"}]
    with pytest.warns(UserWarning, match='pass framing="delimited"'):
        wiretree.write(pyarrow.Table.from_pylist(rows), file, schema)
    shard = file.rename(tmp_path / "part-00000-of-00001.binpb")
    assert pyarrow.table(wiretree.read(shard, schema)).to_pylist() == rows


def test_columns_are_chosen_by_path(shards, schema):
    columns = wiretree.read(shards, schema, columns=["geo.country", "id"]).schema
    assert columns.names == ["geo", "id"] and [field.name for field in columns.field("geo").type] == ["country"]
    with pytest.raises(wiretree.Error, match="cuntry"):
        wiretree.read(shards, schema, columns=["geo.cuntry"])


def test_an_error_says_where(schema, Event, tmp_path):
    file = write_delimited(tmp_path / "bad.binpb", [Event(id=1), Event(lines=[{}, {"item": "tea"}])])
    file.write_bytes(file.read_bytes().replace(b"tea", b"t\xffa"))
    with pytest.raises(wiretree.Error, match=r"bad.binpb: record 1, at byte 8, in lines\[1\].item: ") as raised:
        list(wiretree.read(file, schema, framing="delimited"))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.record, error.offset, error.field) == (str(file), 1, 8, "lines[1].item")


def test_what_has_no_column_is_refused_and_the_remedy_works(schema, Event, tmp_path):
    newer, late = Event.FromString(b"\x08\x01\xf8\x07\x05"), Event(at={"seconds": 2 * 10**11})
    for event, remedy, options in [
        (newer, "keep_unknown_fields=True", {"keep_unknown_fields": True}),
        (late, 'time="us"', {"time": "us"}),
    ]:
        file = write_delimited(tmp_path / "events.binpb", [Event(id=1), event])
        with pytest.raises(wiretree.Error, match=f"events.binpb: row 1.*pass {remedy}"):
            list(wiretree.read(file, schema, framing="delimited"))
        records = wiretree.read(file, schema, framing="delimited", **options)
        assert parsed(wiretree.encode(records, schema), Event) == [Event(id=1), event]


def test_a_feature_of_the_last_example_gets_its_column(tmp_path):
    schema = wiretree.Schema("tensorflow.Example")
    Example = generated_class(schema)
    examples = [Example(features={"feature": {"age": {"int64_list": {"value": [age]}}}}) for age in range(1000)]
    examples[-1].features.feature["late"].bytes_list.value.append(b"x")
    write_delimited(tmp_path / "1.binpb", examples[:500])
    write_delimited(tmp_path / "2.binpb", examples[500:])
    read = pyarrow.table(pickle.loads(pickle.dumps(wiretree.read(tmp_path, schema))))
    decoded = wiretree.decode([example.SerializeToString() for example in examples], schema, allow_loss=True)
    for table in read, decoded:
        assert table.to_pylist()[-2:] == [{"age": [998], "late": None}, {"age": [999], "late": [b"x"]}]
        assert parsed(wiretree.encode(table, schema), Example) == examples
    assert wiretree.read(tmp_path, schema, nested_examples=True).schema.names == ["features"]


def test_wrong_options_are_refused(shards, schema):
    with pytest.raises(TypeError, match="there is no option 'colums'"):
        wiretree.read(shards, schema, colums=["id"])
    with pytest.raises(TypeError, match="columns is a list of paths"):
        wiretree.read(shards, schema, columns="id")
    with pytest.raises(ValueError, match="framing is one of none, delimited, "):
        wiretree.read(shards, schema, framing="varint")
    with pytest.raises(TypeError, match="expected a wiretree.Schema"):
        wiretree.read(shards, "shop.Event")
