"""Has TensorFlow write a SavedModel, TensorBoard logs in both of its styles, and tensors of every numeric type."""

import json
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.core.framework import summary_pb2, types_pb2

LOSSES = [1.5, 0.25, 0.0]


class Model(tf.Module):
    """Has as many kinds of object as are quick to save."""

    def __init__(self, vocabulary: Path) -> None:
        self.weights = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
        self.offset = tf.constant([0.5, 0.25])
        self.vocabulary = tf.saved_model.Asset(str(vocabulary))
        self.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), 0)

    @tf.function(input_signature=[tf.TensorSpec([None, 2])], autograph=False)
    def predict(self, x: tf.Tensor) -> dict[str, tf.Tensor]:
        scores = tf.cond(tf.reduce_sum(x) > 0, lambda: x @ self.weights, lambda: x) + self.offset
        return {"scores": scores, "sparse": tf.sparse.from_dense(scores)}

    @tf.function(input_signature=[tf.RaggedTensorSpec([None, None], tf.string)], autograph=False)
    def look_up(self, words: tf.RaggedTensor) -> tuple[tf.Tensor, None]:
        return self.table.lookup(words.values), None


def write_saved_model(folder: Path) -> None:
    (folder / "vocabulary.txt").write_text("a\n")
    model = Model(folder / "vocabulary.txt")
    tf.saved_model.save(model, str(folder / "saved"), signatures=model.predict.get_concrete_function())


def write_logs(folder: Path) -> None:
    def metadata(plugin: str) -> summary_pb2.SummaryMetadata:
        return summary_pb2.SummaryMetadata(plugin_data={"plugin_name": plugin})

    # What `tf.summary.scalar` and `tf.summary.text` do, which themselves need TensorBoard installed.
    with tf.summary.create_file_writer(str(folder / "logs/v2")).as_default():
        for step, loss in enumerate(LOSSES):
            tf.summary.write("loss", tf.constant(loss), step, metadata("scalars"))
            tf.summary.write("remark", tf.constant("fine"), step, metadata("text"))

    v1 = tf.compat.v1
    with tf.Graph().as_default() as graph, v1.Session() as session:
        value = v1.placeholder(tf.float32, [])
        v1.summary.scalar("loss", value)
        v1.summary.histogram("spread", [value, 1.0])
        v1.summary.image("picture", tf.zeros([1, 2, 2, 3]))
        v1.summary.audio("sound", tf.zeros([1, 8]), 8000)
        with v1.summary.FileWriter(str(folder / "logs/v1"), graph) as writer:
            writer.add_session_log(v1.SessionLog(status=v1.SessionLog.START))
            for step, loss in enumerate(LOSSES):
                writer.add_summary(session.run(v1.summary.merge_all(), {value: loss}), step)


def write_tensors(folder: Path) -> None:
    """A line for each tensor: its bytes in hex, and the parts of the elements that TensorFlow reads from them."""
    lines = []
    for name, number in types_pb2.DataType.items():
        if not 0 < number < 100 or name in ("DT_STRING", "DT_RESOURCE", "DT_VARIANT"):
            continue
        dtype = tf.as_dtype(number)
        stored = np.dtype(dtype.as_numpy_dtype)
        values = np.array([0, 1, -2, 3, -1]) * (1.5 + 1j if dtype.is_complex else 1.5 if dtype.is_floating else 1)
        array = values.astype(stored[0] if dtype.is_quantized else stored).view(stored)
        # A single element goes into a list, and several of most types into `tensor_content`.
        for tensor in (tf.make_tensor_proto(array[2:3], dtype, [2, 2]), tf.make_tensor_proto(array, dtype)):
            read = tf.make_ndarray(tensor).ravel().view(stored[0] if dtype.is_quantized else stored).tolist()
            parts = [[complex(value).real, complex(value).imag] for value in read]
            lines.append(json.dumps([tensor.SerializeToString().hex(), parts]))
    (folder / "tensors.jsonl").write_text("\n".join(lines))
