"""Real Spark, with two executor processes, all on loopback. Starting it is slow, so the tests share one session."""

import os
import sys
from pathlib import Path

import pyarrow
import pyspark
import pytest
import wiretree
import wiretree.spark
from pyspark.sql import SparkSession, functions
from pyspark.sql.types import StructType
from support import PROTO, generated_class, read_delimited, read_tfrecord, sums
from wiretree.spark._writer import Writer

LOOPBACK = "127.0.0.1"
EVENT = {"type": "shop.Event", "proto": PROTO.name}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    # Short runs gain nothing from Java's optimising compiler.
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.executorEnv.PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.task.maxFailures": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "100",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", os.path.dirname(pyspark.__file__))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
        patch.setenv("SPARK_LOCAL_HOSTNAME", LOOPBACK)
        patch.chdir(folder)
        session = SparkSession.builder.config(map=settings).getOrCreate()
        patch.chdir(PROTO.parent)
        wiretree.spark.register(session)
    yield session
    session.stop()


@pytest.fixture(scope="module")
def frame(spark, shards):
    return spark.read.format("wiretree").options(**EVENT, split_size="64k").load(str(shards / "events-*.binpb"))


def test_spark_gives_the_sums(frame, shards, events):
    total = "aggregate({}, 0, (sum, it) -> sum + it)".format
    expressions = ["count(*)", "sum(id)", "sum(hash)", "sum(rating)", "count(rating)", "sum(geo.latitude)"]
    expressions += ["count_if(kind = 'VIEW')", f"sum({total('lines.count')})", f"sum({total('map_values(counts)')})"]
    *found, tasks = (
        frame.selectExpr("*", "spark_partition_id() as task")
        .selectExpr(*expressions, "max(unix_micros(at))", "count(distinct task)")
        .first()
    )
    assert tuple(found) == sums(events)
    assert tasks > len(list(shards.glob("events-*")))


def test_a_task_that_fails_once_leaves_no_duplicates(frame, events, Event, tmp_path):
    out, attempts = tmp_path / "out", tmp_path / "attempts"
    attempts.mkdir()
    out.mkdir()
    (out / "part-00000-of-an-earlier-job").write_bytes(b"replaced")

    batches = []

    @functions.arrow_udf("long")
    def fail_once(ids: pyarrow.Array) -> pyarrow.Array:
        task = pyspark.TaskContext.get()
        # A worker's parent is the daemon that its executor started.
        executor = Path(f"/proc/{os.getppid()}/stat").read_text().split()[3]
        (attempts / f"{task.partitionId()}-{task.attemptNumber()}").write_text(executor)
        batches.append(ids)
        if (task.partitionId(), task.attemptNumber(), len(batches)) == (1, 0, 5):
            raise OSError("the disk is gone")
        return ids

    writer = frame.withColumn("id", fail_once("id")).write.format("wiretree").options(**EVENT, framing="tfrecord")
    writer.mode("overwrite").save(str(out))

    success, *parts = sorted(out.iterdir())
    assert success.name == "_SUCCESS" and all(part.suffix == ".tfrecord" for part in parts)
    assert [event for part in parts for event in read_tfrecord(part, Event)] == events
    assert [attempt.name for attempt in attempts.glob("*-1")] == ["1-1"]
    assert len({attempt.read_text() for attempt in attempts.iterdir()}) == 2


def test_tfrecords_inside_records_fool_nobody_and_damage_fails_the_job(spark, schema, tmp_path):
    file = tmp_path / "nested.tfrecord"
    wiretree.write(pyarrow.table({"id": [-1] * 50}), file, schema)
    wiretree.write(pyarrow.table({"id": range(12), "token": [file.read_bytes()] * 12}), file, schema)
    source = spark.read.format("wiretree").options(**EVENT, split_size=5000, columns="id").load(f"file://{file}")
    assert source.columns == ["id"] and [row.id for row in source.collect()] == list(range(12))

    data = bytearray(file.read_bytes())
    offset = sum(16 + len(event.SerializeToString()) for event in read_tfrecord(file, generated_class(schema))[:8])
    data[offset] ^= 1
    file.write_bytes(data)
    with pytest.raises(Exception, match=f"nested.tfrecord: record 8, at byte {offset}: the checksum of the length"):
        source.collect()


def test_examples_have_the_same_columns_in_every_task(spark, tmp_path):
    schema = wiretree.Schema("tensorflow.Example")
    wiretree.write(pyarrow.table({"age": [[30]]}), tmp_path / "1.tfrecord", schema)
    wiretree.write(pyarrow.table({"late": [[b"x"]]}), tmp_path / "2.tfrecord", schema)
    source = spark.read.format("wiretree").option("type", schema.name).load(list(map(str, sorted(tmp_path.iterdir()))))
    assert [row.asDict() for row in source.collect()] == [{"age": [30], "late": None}, {"age": None, "late": [b"x"]}]


def test_a_binary_column_is_decoded_and_encoded(spark, schema, events, Event):
    values = spark.createDataFrame([(None,)] + [(event.SerializeToString(),) for event in events[:300]], "value binary")
    decoded = values.select(wiretree.spark.from_protobuf("value", schema).alias("event"))
    country = functions.col("event.geo.country")
    null, *rows = decoded.select(country, wiretree.spark.to_protobuf("event", schema)).collect()
    assert tuple(null) == (None, None)
    assert [Event.FromString(value) for _, value in rows] == events[:300]
    assert [country or "" for country, _ in rows] == [event.geo.country for event in events[:300]]


# What follows needs no session: Spark cannot be made to lose the report of an attempt that finished.


def writer_to(folder, schema, overwrite):
    return Writer(str(folder), schema, {}, StructType().add("id", "long"), overwrite)


def attempt(writer, id):
    return writer.write(iter([pyarrow.record_batch({"id": [id]})]))


def ids_in(folder, Event):
    return sorted(event.id for file in folder.glob("part-*") for event in read_delimited(file, Event))


def test_only_the_reported_attempts_of_a_job_that_succeeds_appear(schema, Event, tmp_path):
    for overwrite, id, expected in [(False, 1, [1]), (False, 2, [1, 2]), (True, 3, [3])]:
        writer, before = writer_to(tmp_path, schema, overwrite), ids_in(tmp_path, Event)
        _unreported, reported = attempt(writer, id), attempt(writer, id)
        assert ids_in(tmp_path, Event) == before
        writer.commit([reported])
        assert ids_in(tmp_path, Event) == expected

    aborted = writer_to(tmp_path, schema, overwrite=True)
    aborted.abort([attempt(aborted, 4), None])
    assert ids_in(tmp_path, Event) == [3] and len(os.listdir(tmp_path)) == 2


def test_a_folder_of_other_files_is_not_overwritten(schema, tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(FileExistsError, match="thesis.tex"):
        writer_to(tmp_path, schema, overwrite=True)
