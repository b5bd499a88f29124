"""Has TensorFlow read the TFRecord files and the dump in a folder, and prints what it finds."""

import sys
from pathlib import Path

import tensorflow as tf
from write import describe

folder = Path(sys.argv[1])
for compression in ("", "GZIP", "ZLIB"):
    records = tf.data.TFRecordDataset(str(folder / f"sequences.{compression or 'PLAIN'}"), compression)
    context, steps, _ = tf.io.parse_sequence_example(
        next(iter(records.batch(10_000))),
        {"name": tf.io.FixedLenFeature([], tf.string)},
        {"steps": tf.io.FixedLenSequenceFeature([], tf.int64)},
    )
    print(len(context["name"]), context["name"][-1].numpy().decode(), int(tf.reduce_sum(steps["steps"])))
print(*describe(folder / "dump"), sep="\n")
