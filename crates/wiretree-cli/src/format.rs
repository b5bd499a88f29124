//! Layouts as flags name them, and what the name of a file means to the command line.

use std::fs::File;
use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use wiretree::prelude::*;
use wiretree_arrow::files::TableFormat;
use wiretree_records::{Choice, Compression, Envelope, FileName};
pub use wiretree_records::{Format, Framing, Layout};
use wiretree_tensorflow::{Example, tfrecord};

/// What `--from` and `--to` name.
#[derive(Clone, Copy, PartialEq)]
pub enum FileFormat {
    Records(Format),
    Table(TableFormat),
}

impl FileFormat {
    pub fn of_records(self) -> Option<Format> {
        if let Self::Records(format) = self { Some(format) } else { None }
    }

    fn all() -> impl Iterator<Item = Self> {
        Format::ALL.iter().copied().map(Self::Records).chain(TableFormat::ALL.iter().copied().map(Self::Table))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Records(format) => format.name(),
            Self::Table(format) => format.name(),
        }
    }
}

pub fn input_formats() -> impl TypedValueParser<Value = FileFormat> {
    let is_read = |format: &FileFormat| *format != FileFormat::Table(TableFormat::Csv);
    one_of(&Vec::from_iter(FileFormat::all().filter(is_read)), FileFormat::name, &[])
}

pub fn output_formats() -> impl TypedValueParser<Value = FileFormat> {
    one_of(&Vec::from_iter(FileFormat::all()), FileFormat::name, &[])
}

pub fn framings() -> impl TypedValueParser<Value = Framing> {
    one_of(Framing::ALL, Framing::name, &[("lines", Framing::Delimited)])
}

pub fn compressions() -> impl TypedValueParser<Value = Compression> {
    one_of(Compression::ALL, Compression::name, &[])
}

pub fn envelopes() -> impl TypedValueParser<Value = Envelope> {
    one_of(Envelope::ALL, Envelope::name, &[("k8s", Envelope::Kubernetes)])
}

fn one_of<T: Copy + Send + Sync + 'static>(
    all: &[T],
    name: fn(T) -> &'static str,
    aliases: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let words = Vec::from_iter(all.iter().map(|value| (name(*value), *value)).chain(aliases.iter().copied()));
    let listed = words.iter().enumerate().map(|(index, (word, _))| PossibleValue::new(word).hide(index >= all.len()));
    PossibleValuesParser::new(Vec::from_iter(listed))
        .map(move |given| words.iter().find(|(word, _)| *word == given).expect("the parser has checked it").1)
}

/// The flags that tell a reader `choice`.
pub fn flags(choice: Choice) -> String {
    let flags = [
        choice.format.map(|format| format!("--from {}", format.name())),
        choice.framing.map(|framing| format!("--framing {}", framing.name())),
        choice.compression.map(|compression| format!("--compression {}", compression.name())),
    ];
    Vec::from_iter(flags.into_iter().flatten()).join(" ")
}

/// Any extension counts, so that `model.onnx.json` needs no flags either.
pub fn implied_type(path: &Path) -> Option<&'static str> {
    let name = FileName::of(path);
    let by_extension = name.extensions().rev().find_map(|extension| match extension {
        "onnx" | "onnxjson" => Some("onnx.ModelProto"),
        "tfrecord" | "tfrecords" | "tfrec" => Some("tensorflow.Example"),
        _ => None,
    });
    let is_debugger_dump = name.stem() == "tfdbg_events" && name.extensions().next().is_some();
    let is_event_log = name.extensions().any(|extension| extension == "tfevents");
    let log = is_debugger_dump.then_some("tensorflow.DebugEvent").or(is_event_log.then_some("tensorflow.Event"));
    log.or(by_extension).or_else(|| tensorflow_model_type(&name))
}

/// The names that TensorFlow and its tools give to models.
fn tensorflow_model_type(name: &FileName) -> Option<&'static str> {
    let has = |wanted| name.extensions().any(|extension| extension == wanted);
    let is_message = has("pb") || has("pbtxt");
    Some(match name.stem() {
        "saved_model" if is_message || has("json") || has("txtpb") => "tensorflow.SavedModel",
        "fingerprint" if is_message => "tensorflow.FingerprintDef",
        "graph" if has("pbtxt") => "tensorflow.GraphDef",
        stem if is_message && stem.contains("frozen") => "tensorflow.GraphDef",
        stem if has("meta") && (has("ckpt") || stem.split('-').next() == Some("ckpt")) => "tensorflow.MetaGraphDef",
        _ => return None,
    })
}

/// TFRecord files under any name are taken for examples if their first record is plainly one. Pipes are not looked into.
pub fn evident_type(files: &[impl AsRef<Path>]) -> Option<&'static str> {
    let files = files.iter().map_while(|path| File::open(Some(path).filter(|path| path.as_ref().is_file())?).ok());
    let mut records = files.flat_map(|file| tfrecord::Reader::new(file).max_size(16 << 20).messages::<Example>());
    let first = records.next()?.ok()?;
    let is_example = first.unknown_fields().is_empty() && !first.features().feature().is_empty();
    is_example.then_some("tensorflow.Example")
}

/// The last extension that means anything, if it promises a format that is none of records.
pub fn foreign_extension(path: &Path) -> Option<&'static str> {
    let foreign = |extension: &str| FOREIGN_EXTENSIONS.split(' ').find(|foreign| *foreign == extension);
    FileName::of(path).last_extensions().find_map(foreign)
}

pub fn is_table_extension(extension: &str) -> bool {
    TableFormat::of_name(Path::new("_").with_extension(extension)).is_some()
}

/// Text, tables, other encodings, models and tensors, and archives.
const FOREIGN_EXTENSIONS: &str = "\
    txt text yaml yml toml xml html md proto \
    csv tsv parquet avro orc arrow arrows feather xlsx sqlite \
    cbor msgpack bson riegeli \
    onnxtxt onnxtext ort tflite gguf safetensors npy npz h5 hdf5 pt pth pkl \
    bz2 xz lz4 br zip tar tgz 7z";

pub const PLAIN_BINARY: Layout = Layout::new(Format::Binary, Framing::None);

/// Whether the name suits one binary message that is not compressed.
pub fn allows_plain_binary(path: &Path) -> bool {
    PLAIN_BINARY.with(FileName::of(path).choice()) == PLAIN_BINARY && foreign_extension(path).is_none()
}
