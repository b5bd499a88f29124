import polars
import pyarrow
import pytest
import wiretree
from support import parsed


@pytest.fixture(scope="module")
def values(events):
    return [event.SerializeToString() for event in events[:200]]


@pytest.mark.parametrize(
    "column_of",
    [
        list,
        iter,
        pyarrow.array,
        lambda values: pyarrow.array([b"\xff", *values], pyarrow.large_binary())[1:],
        lambda values: pyarrow.array(values, pyarrow.binary_view()),
        lambda values: pyarrow.array(values).dictionary_encode(),
        lambda values: pyarrow.chunked_array([values[:7], [], values[7:]], pyarrow.binary()),
        polars.Series,
    ],
)
def test_any_binary_column_comes_back_equal(column_of, values, schema, events, Event):
    batch = wiretree.decode(column_of(values), schema)
    batch.validate(full=True)
    assert parsed(wiretree.encode(batch, schema), Event) == events[:200]


def test_slices_are_encoded_from_their_start(values, schema, events, Event):
    for rows in wiretree.decode(values, schema), wiretree.decode_struct(values, schema):
        assert parsed(wiretree.encode(rows[13:77], schema), Event) == events[13:77]
        assert len(wiretree.encode(rows[:0], schema)) == 0


def test_a_null_differs_from_an_empty_message(schema):
    values = [b"\x08\x01", None, b""]
    assert wiretree.decode(values, schema)["id"].to_pylist() == [1, None, 0]
    assert wiretree.encode(wiretree.decode_struct(values, schema), schema).to_pylist() == values


def test_the_header_of_kafkas_schema_registry_is_passed_over(schema):
    header = b"\0\0\0\0\x07\0"
    assert wiretree.decode([None, header + b"\x08\x05", header], schema)["id"].to_pylist() == [None, 5, 0]
    with pytest.raises(wiretree.Error, match="record 1: expected the envelope confluent"):
        wiretree.decode([header, b"\x08\x05"], schema)


def test_errors_count_rows_across_chunks(schema):
    with pytest.raises(wiretree.Error) as raised:
        wiretree.decode(pyarrow.chunked_array([[b"", b""], [b"", b"\x2a\x03\x0a\x01\xff"]]), schema)
    assert (raised.value.record, raised.value.field) == (3, "geo.country")
    with pytest.raises(wiretree.Error) as raised:
        wiretree.encode(pyarrow.table({"rating": pyarrow.chunked_array([[1, 2], [3, -4]])}), schema)
    assert (raised.value.record, raised.value.field) == (3, "rating")


def test_what_is_no_column_of_messages_is_refused(schema):
    for column in b"\x08\x01", pyarrow.array(["CAE="]), pyarrow.table({"value": [b""]}):
        with pytest.raises(TypeError, match="expected a"):
            wiretree.decode(column, schema)
    for table in {"id": [1]}, pyarrow.array([1]):
        with pytest.raises(TypeError, match="expected a table"):
            wiretree.encode(table, schema)
