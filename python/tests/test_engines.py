"""pyarrow, DuckDB and Polars find what Python's protobuf does, and give the messages back."""

import duckdb
import polars
import pyarrow
import pyarrow.parquet
import pytest
import wiretree
from support import parsed, read_delimited, sums


@pytest.fixture
def records(shards, schema):
    return wiretree.read(shards / "events-*.binpb", schema)


def test_duckdb_gives_the_sums(records, events):
    query = """
        select count(*), sum(id), sum(hash), sum(rating), count(rating), sum(geo.latitude), count_if(kind = 'VIEW'),
            sum(list_sum([line.count for line in lines])), sum(list_sum(map_values(counts))), max(epoch_us("at"::timestamptz))
        from records"""
    assert duckdb.sql(query).fetchall() == [sums(events)]
    assert duckdb.sql("select count(*) from records a join records b using (id)").fetchall() == [(len(events),)]


def test_polars_gives_the_sums(records, events):
    frame, column = polars.DataFrame(records), polars.col
    expressions = [
        polars.len(),
        column("id").sum(),
        column("hash").cast(polars.Int128).sum(),
        column("rating").cast(polars.Int64).sum(),
        column("rating").count(),
        column("geo").struct.field("latitude").sum(),
        (column("kind") == "VIEW").sum(),
        column("lines").explode().struct.field("count").sum(),
        column("counts")
        .cast(polars.List(polars.Struct({"key": polars.String, "value": polars.Int32})))
        .explode()
        .struct.field("value")
        .sum(),
        column("at").dt.epoch("us").max(),
    ]
    assert tuple(frame.select(expression).item() for expression in expressions) == sums(events)


def through_pyarrow(file):
    return pyarrow.parquet.read_table(file)


def rewritten_by_duckdb(file):
    duckdb.read_parquet(str(file)).write_parquet(str(file.with_stem("duckdb")))
    return duckdb.read_parquet(str(file.with_stem("duckdb")))


def rewritten_by_polars(file):
    polars.read_parquet(file).write_parquet(file.with_stem("polars"))
    return polars.read_parquet(file.with_stem("polars"))


# Parquet has no type for durations, and DuckDB does not read the note in which Arrow keeps their unit.
@pytest.mark.parametrize(
    ("load", "time"), [(through_pyarrow, "ns"), (rewritten_by_polars, "ns"), (rewritten_by_duckdb, "struct")]
)
def test_the_dataset_comes_back_from_parquet_equal(load, time, shards, schema, events, Event, tmp_path):
    records = wiretree.read(shards, schema, time=time)
    pyarrow.parquet.write_table(pyarrow.table(records), tmp_path / "events.parquet")
    assert wiretree.write(load(tmp_path / "events.parquet"), tmp_path / "back.binpb", schema) == len(events)
    assert read_delimited(tmp_path / "back.binpb", Event) == events


@pytest.mark.parametrize(
    "take", [pyarrow.table, polars.DataFrame, lambda it: duckdb.from_arrow(it).query("t", "from t")]
)
def test_what_an_engine_holds_is_encoded_equal(take, records, schema, events, Event):
    assert parsed(wiretree.encode(take(records), schema), Event) == events


@pytest.mark.parametrize(
    "take", [pyarrow.table, polars.DataFrame, lambda it: duckdb.from_arrow(it).max("id").fetchall()]
)
def test_no_engine_takes_damage_for_the_end(take, shards, schema, tmp_path):
    cut = tmp_path / "cut.binpb"
    cut.write_bytes((shards / "events-0.binpb").read_bytes()[:-1])
    with pytest.raises(Exception, match=r"cut.binpb: record 2999, at byte \d+: the input ends 1 byte early"):
        take(wiretree.read([shards, cut], schema, framing="delimited"))
