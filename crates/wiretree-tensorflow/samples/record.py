"""Makes the other samples in this folder. Needs TensorFlow.

`dump` is what TensorFlow records for `train.py`, with neutral paths and host name, and without the text of
TensorFlow's own files. `logs` has one run as TensorFlow 2 writes scalars, and one as TensorFlow 1 and PyTorch do.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tensorflow as tf
from tensorflow.core.protobuf.debug_event_pb2 import DebugEvent
from tensorflow.core.util.event_pb2 import Event

HERE = Path(__file__).resolve().parent
HOST = "trainer"
LOG_START = 1798232968
REVIEWS = [
    ("A quiet, patient film that earns its ending.", 1, [0.08, 0.92]),
    ("Two hours of people explaining the plot.", 0, [0.81, 0.19]),
    ("The dog was good.", 1, [0.46, 0.54]),
]


def make_neutral(event: DebugEvent) -> DebugEvent:
    if event.HasField("source_file"):
        source = event.source_file
        source.host_name = HOST
        _, installed, within = source.file_path.rpartition("/site-packages/")
        if installed:
            source.file_path = f"/opt/venv/lib/python3.11/site-packages/{within}"
            source.ClearField("lines")
        else:
            source.file_path = f"/srv/demo/{Path(source.file_path).name}"
    for kind in ("execution", "graph_op_creation"):
        if event.HasField(kind):
            getattr(event, kind).code_location.host_name = HOST
    return event


def record_dump() -> None:
    shutil.rmtree(HERE / "dump", ignore_errors=True)
    (HERE / "dump").mkdir()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, HERE / "train.py", folder], check=True)
        for file in Path(folder).iterdir():
            seconds = file.name.split(".")[1]
            with tf.io.TFRecordWriter(str(HERE / f"dump/tfdbg_events.{seconds}.{HOST}{file.suffix}")) as writer:
                for record in tf.data.TFRecordDataset(str(file)):
                    writer.write(make_neutral(DebugEvent.FromString(record.numpy())).SerializeToString())


def record_reviews() -> None:
    with tf.io.TFRecordWriter(str(HERE / "reviews.tfrecord")) as writer:
        for text, label, scores in REVIEWS:
            example = tf.train.Example()
            example.features.feature["text"].bytes_list.value.append(text.encode())
            example.features.feature["label"].int64_list.value.append(label)
            example.features.feature["scores"].float_list.value.extend(scores)
            writer.write(example.SerializeToString(deterministic=True))


def record_logs() -> None:
    for run, losses in (("train", [1.0, 0.5, 0.25]), ("validation", [1.25, 0.75])):
        (HERE / "logs" / run).mkdir(parents=True, exist_ok=True)
        with tf.io.TFRecordWriter(str(HERE / f"logs/{run}/events.out.tfevents.{LOG_START}.{HOST}")) as writer:
            writer.write(Event(wall_time=LOG_START, file_version="brain.Event:2").SerializeToString())
            for step, loss in enumerate(losses):
                event = Event(wall_time=LOG_START + step + 0.5, step=step)
                value = event.summary.value.add(tag="loss")
                if run == "train":
                    value.tensor.CopyFrom(tf.make_tensor_proto(loss))
                    value.metadata.plugin_data.plugin_name = "scalars"
                else:
                    value.simple_value = loss
                writer.write(event.SerializeToString())


record_dump()
record_reviews()
record_logs()
