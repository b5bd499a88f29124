//! The jobs, as a user of each tool would type them.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use oracles::{minilm, protobuf, python, tensorflow};

use super::{Contest, Words, statistics};

macro_rules! words {
    ($($word:expr),*) => {
        vec![$(OsString::from(&$word)),*]
    };
}
pub(super) use words;

/// Without `-E`, the environment could have Python compile its modules on every start, or flush every line.
pub const RUN_CODE: &str = "-Ec";

const COMPILERS: &[&str] = &["wiretree", "protoc"];

pub const ALL: &[Contest] = &[
    Contest::new("compiler", "descriptor.proto", COMPILERS, compile_descriptor),
    Contest::new("compiler", "onnx-ml.proto", COMPILERS, compile_onnx),
    Contest::new("compiler", "googleapis", COMPILERS, compile_googleapis),
    Contest::new("count-operators", "MiniLM", &["wiretree", "python", "protoc"], count),
    Contest::new("edit-model", "MiniLM", &["wiretree", "python", "cp"], edit),
    Contest {
        compare: statistics::compare,
        ..Contest::new("tensor-stats", "MiniLM", &["wiretree", "python"], describe_weights)
    },
    Contest::new("query-records", "Examples", &["wiretree", "tensorflow"], query),
];

fn compile_descriptor(output: &Path) -> Result<Vec<Words>> {
    compile(&protobuf::include()?, words!["google/protobuf/descriptor.proto"], output)
}

fn compile_onnx(output: &Path) -> Result<Vec<Words>> {
    compile(&python::protobuf()?.site_packages()?.join("onnx"), words!["onnx-ml.proto"], output)
}

fn compile_googleapis(output: &Path) -> Result<Vec<Words>> {
    let packages = python::protobuf()?.site_packages()?;
    let mut files = Words::new();
    for folder in ["google/api", "google/rpc", "google/type"] {
        for entry in fs::read_dir(packages.join(folder))? {
            files.push(Path::new(folder).join(entry?.file_name()).into());
        }
    }
    files.retain(|file| Path::new(file).extension().is_some_and(|extension| extension == "proto"));
    files.sort();
    compile(&packages, files, output)
}

/// Both compilers read Google's own schemas from disk, so that their comments are the same in the output.
fn compile(include: &Path, files: Words, output: &Path) -> Result<Vec<Words>> {
    let shared = [words!["-I", include, "-I", protobuf::include()?, "-o", output], files].concat();
    let ours = words!["compile", "--include-imports", "--include-source-info"];
    let protoc = words![protobuf::protoc()?.get_program(), "--include_imports", "--include_source_info"];
    Ok(vec![[ours, shared.clone()].concat(), [protoc, shared].concat()])
}

fn count(_: &Path) -> Result<Vec<Words>> {
    const FILTER: &str = r#"[.graph.node[].op_type] | group_by(.)[] | "\(.[0]) \(length)""#;
    const PYTHON: &str = "
import collections, onnx, sys
for pair in sorted(collections.Counter(node.op_type for node in onnx.load(sys.argv[1]).graph.node).items()):
    print(*pair)";
    const PIPELINE: &str = r#"export LC_ALL=C
"$0" -I "$1" --decode onnx.ModelProto onnx-ml.proto < "$2" |
    grep '^ *op_type:' | cut -d '"' -f 2 | sort | uniq -c | awk '{ print $2, $1 }'"#;

    let (model, python) = (minilm::model()?, python::protobuf()?);
    Ok(vec![
        words!["query", "-r", FILTER, model],
        words![python.command().get_program(), RUN_CODE, PYTHON, model],
        words!["sh", "-c", PIPELINE, protobuf::protoc()?.get_program(), python.site_packages()?.join("onnx"), model],
    ])
}

fn edit(output: &Path) -> Result<Vec<Words>> {
    const PYTHON: &str = "
import onnx, sys
model = onnx.load(sys.argv[1])
model.doc_string = 'edited'
onnx.save(model, sys.argv[2])";

    let model = minilm::model()?;
    Ok(vec![
        words!["edit", r#".doc_string = "edited""#, model, "-o", output],
        words![python::protobuf()?.command().get_program(), RUN_CODE, PYTHON, model, output],
        words!["cp", model, output],
    ])
}

fn describe_weights(_: &Path) -> Result<Vec<Words>> {
    let model = minilm::model()?;
    Ok(vec![
        words!["onnx", "tensors", "--json", model],
        words![python::protobuf()?.command().get_program(), RUN_CODE, statistics::PYTHON, model],
    ])
}

/// The timestamps of the positive examples of one age. `tf_record_iterator` is TensorFlow's quickest reader for a loop.
fn query(_: &Path) -> Result<Vec<Words>> {
    const FILTER: &str = "
.features.feature | select(.label.int64_list.value[0] == 1 and .age.int64_list.value[0] == 30)
| .timestamp.int64_list.value[0] // empty";
    const PYTHON: &str = "
import sys, tensorflow as tf
for record in tf.compat.v1.io.tf_record_iterator(sys.argv[1]):
    feature = tf.train.Example.FromString(record).features.feature
    if feature['label'].int64_list.value == [1] and feature['age'].int64_list.value == [30]:
        for timestamp in feature['timestamp'].int64_list.value:
            print(timestamp)";

    let file = examples()?;
    Ok(vec![
        words!["query", FILTER, file],
        words![tensorflow::python()?.command().get_program(), RUN_CODE, PYTHON, file],
    ])
}

/// The workload `tf_example` as TensorFlow writes it, repeated to a gigabyte.
fn examples() -> Result<PathBuf> {
    const WRITE: &str = "
import sys, tensorflow as tf
from google.protobuf import proto
with open(sys.argv[1], 'rb') as stream, tf.io.TFRecordWriter(sys.argv[2]) as writer:
    while example := proto.parse_length_prefixed(tf.train.Example, stream):
        writer.write(example.SerializeToString(deterministic=True))";
    const NAME: &str = "examples.tfrecord";

    let source = harness::folder().join("tf_example.bin");
    let pin = crate::reference::digest((WRITE, fs::read(&source)?));
    let folder = oracles::install("examples", &pin, "TensorFlow and 1 GB of disk", |folder| {
        let path = folder.join(NAME);
        oracles::output(tensorflow::python()?.script(WRITE).args([&source, &path]))?;
        let (records, mut file) = (fs::read(&path)?, File::create(&path)?);
        Ok((0..1_000_000_000usize.div_ceil(records.len())).try_for_each(|_| file.write_all(&records))?)
    })?;
    Ok(folder.join(NAME))
}
