"""Has TensorFlow write its schemas, TFRecord files, recorded sources, dumps, a model and logs into a folder."""

import sys
import zlib
from pathlib import Path

import faults
import tensorflow as tf
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from models import write_logs, write_saved_model, write_tensors
from tensorflow.core.example import example_pb2
from tensorflow.core.protobuf import debug_event_pb2, debug_pb2, fingerprint_pb2, saved_model_pb2
from tensorflow.core.util import event_pb2
from tensorflow.python.debug.lib import debug_events_reader, source_remote

MODES = ["NO_TENSOR", "CURT_HEALTH", "CONCISE_HEALTH", "FULL_HEALTH", "SHAPE", "FULL_TENSOR"]
TEXTS = ["", "\n", "a\nb\n", "a\r\nb", "\ufeffé\n\n", "a\n\r\r\nb", "".join(map(chr, range(0x2100)))]


def write_schemas(folder):
    modules = (example_pb2, debug_pb2, debug_event_pb2, event_pb2, fingerprint_pb2, saved_model_pb2)
    files, waiting = {}, [module.DESCRIPTOR for module in modules]
    while waiting:
        file = waiting.pop()
        files[file.name] = file
        waiting += file.dependencies
    schemas = FileDescriptorSet()
    for file in files.values():
        schemas.file.add().ParseFromString(file.serialized_pb)
    (folder / "schemas.binpb").write_bytes(schemas.SerializeToString())


def write_examples(folder):
    for compression in ("", "GZIP", "ZLIB"):
        with tf.io.TFRecordWriter(str(folder / f"examples.{compression or 'PLAIN'}"), compression) as writer:
            for index in range(400):
                example = tf.train.Example()
                example.features.feature["id"].int64_list.value.append(-index)
                example.features.feature["image"].bytes_list.value.append(bytes([index % 256]) * index * 5)
                example.features.feature["score"].float_list.value.append(index / 4)
                writer.write(example.SerializeToString(deterministic=True))


def write_sources(folder):
    sources = debug_pb2.DebuggedSourceFiles()
    for index, text in enumerate(TEXTS):
        path = folder / f"source{index}.py"
        path.write_bytes(text.encode())
        source_remote._load_debugged_source_file(str(path), sources.source_files.add())
    (folder / "sources.binpb").write_bytes(sources.SerializeToString())


def describe(dump):
    """What TensorFlow's own reader finds in a dump, one line for each thing."""

    def stack(frames):
        return " ".join(f"{path}:{line}:{function}" for path, line, function in frames)

    with debug_events_reader.DebugDataReader(str(dump)) as reader:
        reader.update()
        yield f"run {reader.tfdbg_run_id()} {reader.tensorflow_version()}"
        for host, path in reader.source_file_list():
            yield f"source {host} {path} {zlib.crc32(chr(10).join(reader.source_lines(host, path)).encode())}"
        for op in reader.graph_op_digests():
            graph = reader.graph_by_id(op.graph_id)
            frames = stack(reader.read_graph_op_creation_stack_trace(op)[1])
            yield f"op {graph.name} {graph.outer_graph_id} {op.op_name} {op.op_type} {','.join(op.input_names or [])} {frames}"
        for execution in reader.executions():
            yield f"execution {execution.op_type} {stack(reader.read_execution_stack_trace(execution)[1])}"
        for trace in reader.graph_execution_traces(digest=True):
            yield f"trace {trace.graph_id} {trace.op_name}:{trace.output_slot} {trace.op_type}"


def write_dumps(folder):
    for mode in MODES:
        tf.debugging.experimental.enable_dump_debug_info(str(folder / mode), mode, circular_buffer_size=-1)
        faults.run()
        tf.debugging.experimental.disable_dump_debug_info()
    for size in (3, 10, 20, 45):
        tf.debugging.experimental.enable_dump_debug_info(str(folder / f"last{size}"), "FULL_HEALTH", size)
        faults.run()
        tf.debugging.experimental.disable_dump_debug_info()
    (folder / "FULL_HEALTH.txt").write_text("\n".join(describe(folder / "FULL_HEALTH")))


if __name__ == "__main__":
    for write in (write_schemas, write_examples, write_sources, write_dumps):
        write(Path(sys.argv[1]))
    for write in (write_saved_model, write_logs, write_tensors):
        write(Path(sys.argv[1]))
