//! How messages are laid out in a file, and what a file's name says about that.

use std::fmt;
use std::path::Path;

use clap::ValueEnum;
use wiretree_tensorflow::tfrecord::Compression;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Binary,
    Json,
    Text,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Framing {
    None,
    /// Also what a stream of JSON or text is said to have: in those formats all framings are the same.
    #[value(alias = "lines", help = None::<&str>)]
    Delimited,
    Tfrecord,
    Recordio,
    Grpc,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub format: Format,
    pub framing: Framing,
    /// Only TFRecord has any.
    pub compression: Compression,
}

impl Layout {
    pub fn new(format: Format, framing: Framing) -> Self {
        Self { format, framing, compression: Compression::None }
    }

    pub fn is_stream(self) -> bool {
        self.framing != Framing::None
    }

    pub fn is_tfrecord(self) -> bool {
        (self.format, self.framing) == (Format::Binary, Framing::Tfrecord)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binary => "binary",
            Self::Json => "JSON",
            Self::Text => "the text format",
        })
    }
}

/// The parts of a file's name between its dots, in lower case.
pub struct FileName(Vec<String>);

impl FileName {
    pub fn of(path: &Path) -> Self {
        Self(
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
                .split('.')
                .map(str::to_owned)
                .collect(),
        )
    }

    fn extensions(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().skip(1).map(String::as_str)
    }

    pub fn compression(&self) -> Compression {
        match self.extensions().next_back() {
            Some("gz" | "gzip") => Compression::Gzip,
            Some("zz" | "zlib") => Compression::Zlib,
            _ => Compression::None,
        }
    }

    /// The format and the framing, as far as the last extension that means anything tells them.
    pub fn layout(&self) -> (Option<Format>, Option<Framing>) {
        let by_extension = self.extensions().rev().find_map(layout_of);
        by_extension
            .or((self.is_debugger_dump() || self.is_event_log())
                .then_some((Some(Format::Binary), Some(Framing::Tfrecord))))
            .unwrap_or_default()
    }

    /// `layout`, with the format and the framing that the name tells instead.
    pub fn applied_to(&self, layout: Layout) -> Layout {
        let (format, framing) = self.layout();
        Layout { format: format.unwrap_or(layout.format), framing: framing.unwrap_or(layout.framing), ..layout }
    }

    /// The last extension that means anything, if it promises a format that wiretree does not write.
    pub fn foreign_extension(&self) -> Option<&str> {
        let mut last_ones = self.extensions().rev().take_while(|extension| layout_of(extension).is_none());
        last_ones.find(|extension| FOREIGN_EXTENSIONS.split(' ').any(|foreign| foreign == without_shard(extension)))
    }

    /// Whether the name suits one binary message that is not compressed.
    pub fn allows_plain_binary(&self) -> bool {
        matches!(self.layout(), (None | Some(Format::Binary), None | Some(Framing::None)))
            && self.foreign_extension().is_none()
            && self.compression() == Compression::None
    }

    /// Any extension counts, so that `model.onnx.json` needs no flags either.
    pub fn message_type(&self) -> Option<&'static str> {
        let by_extension = self.extensions().rev().find_map(|extension| match extension {
            "onnx" | "onnxjson" => Some("onnx.ModelProto"),
            _ => is_tfrecord(extension).then_some("tensorflow.Example"),
        });
        self.is_debugger_dump().then_some("tensorflow.DebugEvent").or(by_extension).or_else(|| self.tensorflow_type())
    }

    /// The names that TensorFlow and its tools give to logs and models.
    fn tensorflow_type(&self) -> Option<&'static str> {
        let has = |wanted| self.extensions().any(|extension| extension == wanted);
        let is_message = has("pb") || has("pbtxt");
        Some(match self.0[0].as_str() {
            _ if self.is_event_log() => "tensorflow.Event",
            "saved_model" if is_message || has("json") || has("txtpb") => "tensorflow.SavedModel",
            "fingerprint" if is_message => "tensorflow.FingerprintDef",
            "graph" if has("pbtxt") => "tensorflow.GraphDef",
            stem if is_message && stem.contains("frozen") => "tensorflow.GraphDef",
            _ if has("meta") && self.0.iter().any(|part| without_shard(part) == "ckpt") => "tensorflow.MetaGraphDef",
            _ => return None,
        })
    }

    fn is_event_log(&self) -> bool {
        self.extensions().any(|extension| extension == "tfevents")
    }

    fn is_debugger_dump(&self) -> bool {
        self.0.len() > 1 && self.0[0] == "tfdbg_events"
    }
}

fn layout_of(extension: &str) -> Option<(Option<Format>, Option<Framing>)> {
    match extension {
        "json" => Some((Some(Format::Json), None)),
        "jsonl" | "ndjson" => Some((Some(Format::Json), Some(Framing::Delimited))),
        "txtpb" | "pbtxt" | "textproto" | "textpb" | "prototxt" => Some((Some(Format::Text), None)),
        "binpb" | "pb" | "bin" | "desc" | "protoset" => Some((Some(Format::Binary), None)),
        "onnx" => Some((Some(Format::Binary), Some(Framing::None))),
        "onnxjson" => Some((Some(Format::Json), Some(Framing::None))),
        _ => is_tfrecord(extension).then_some((Some(Format::Binary), Some(Framing::Tfrecord))),
    }
}

/// Text, tables, other encodings, models and tensors, and archives.
const FOREIGN_EXTENSIONS: &str = "\
    txt text yaml yml toml xml html md proto \
    csv tsv parquet avro orc arrow feather xlsx sqlite \
    base64 b64 hex cbor msgpack bson riegeli \
    onnxtxt onnxtext ort tflite gguf safetensors npy npz h5 hdf5 pt pth pkl \
    zst zstd bz2 xz lz4 br sz snappy zip tar tgz 7z";

fn is_tfrecord(extension: &str) -> bool {
    matches!(without_shard(extension), "tfrecord" | "tfrecords" | "tfrec")
}

/// Shards are named like `train.tfrecord-00003-of-00016`.
fn without_shard(extension: &str) -> &str {
    extension.split_once('-').map_or(extension, |(extension, _)| extension)
}
