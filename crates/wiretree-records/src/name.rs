//! What a file's name says about its layout.

use std::path::Path;

use crate::{Choice, Compression, Format, Framing};

/// The parts of a file's name between its dots, in lower case.
#[derive(Clone, Debug, Default)]
pub struct FileName(Vec<String>);

impl FileName {
    /// The last component of `path`.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Self(name.split('.').map(str::to_owned).collect())
    }

    /// All before the first dot.
    pub fn stem(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    /// The extensions, each without a suffix such as that of the shard `train.tfrecord-00003-of-00016`.
    pub fn extensions(&self) -> impl DoubleEndedIterator<Item = &str> {
        // A log is named after its host, and `gz-01` there is no extension.
        let has_suffixes = !self.is_tensorflow_log() || self.is_shard();
        let parts = self.0.iter().skip(1).map(String::as_str);
        parts.map(move |part| part.split_once('-').filter(|_| has_suffixes).map_or(part, |(extension, _)| extension))
    }

    fn is_tensorflow_log(&self) -> bool {
        self.0.iter().skip(1).any(|part| part.split('-').next() == Some("tfevents") || self.stem() == "tfdbg_events")
    }

    /// Whether the name has a part like `00003-of-00016`.
    pub fn is_shard(&self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let mut halves = self.0.iter().filter_map(|part| part.rsplit_once("-of-"));
        halves.any(|(index, count)| index.ends_with(is_digit) && count.starts_with(is_digit))
    }

    /// The format and the framing, as far as the last extension that means anything tells them, and the compression that
    /// an extension after it names.
    pub fn choice(&self) -> Choice {
        let named = self.extensions().rev().find_map(layout_of);
        let (format, framing) = named.or(self.is_tensorflow_log().then_some(TFRECORD)).unzip();
        Choice { format, framing: framing.flatten(), compression: self.last_extensions().find_map(compression_of) }
    }

    /// The extensions after the last that tells a format, from the end.
    pub fn last_extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions().rev().take_while(|extension| layout_of(extension).is_none())
    }
}

const TFRECORD: (Format, Option<Framing>) = (Format::Binary, Some(Framing::Tfrecord));

fn layout_of(extension: &str) -> Option<(Format, Option<Framing>)> {
    Some(match extension {
        "json" => (Format::Json, None),
        "jsonl" | "ndjson" => (Format::Json, Some(Framing::Delimited)),
        "txtpb" | "pbtxt" | "textproto" | "textpb" | "prototxt" => (Format::Text, None),
        "binpb" | "pb" | "bin" | "desc" | "protoset" => (Format::Binary, None),
        "b64" | "base64" => (Format::Base64, None),
        "hex" => (Format::Hex, None),
        "onnx" => (Format::Binary, Some(Framing::None)),
        "onnxjson" => (Format::Json, Some(Framing::None)),
        "tfrecord" | "tfrecords" | "tfrec" => TFRECORD,
        _ => return None,
    })
}

fn compression_of(extension: &str) -> Option<Compression> {
    Some(match extension {
        "gz" | "gzip" => Compression::Gzip,
        "zz" | "zlib" => Compression::Zlib,
        "zst" | "zstd" => Compression::Zstd,
        "sz" | "snappy" => Compression::Snappy,
        _ => return None,
    })
}
