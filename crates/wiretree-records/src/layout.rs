//! How messages are laid out in a file.

use std::fmt;

use crate::Compression;

/// How one message is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The wire format.
    Binary,
    /// ProtoJSON.
    Json,
    /// The text format.
    Text,
    /// The wire format, in base64.
    Base64,
    /// The wire format, in hexadecimal digits.
    Hex,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Binary, Self::Json, Self::Text, Self::Base64, Self::Hex];

    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Json => "json",
            Self::Text => "text",
            Self::Base64 => "base64",
            Self::Hex => "hex",
        }
    }

    /// Whether fields go by their names. Such a format needs a schema, and cannot hold unknown fields.
    pub fn names_fields(self) -> bool {
        matches!(self, Self::Json | Self::Text)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Json => "JSON",
            Self::Text => "the text format",
            other => other.name(),
        })
    }
}

/// What sets the records of a stream apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Framing {
    /// There is one message.
    None,
    /// The format's own way: in binary a varint length, in text a line `# record N`, and otherwise lines.
    Delimited,
    /// The elements of a JSON array.
    Array,
    /// A length of eight bytes, and checksums of it and of the record.
    Tfrecord,
    /// A length in decimal and a line feed, as Mesos sends.
    Recordio,
    /// A byte of flags and a big-endian length of four bytes, as in the body of a gRPC, gRPC-Web or Connect call.
    Grpc,
    /// A big-endian length of four bytes.
    U32be,
    /// A little-endian length of four bytes.
    U32le,
}

impl Framing {
    /// Every framing.
    pub const ALL: &[Self] = &[
        Self::None,
        Self::Delimited,
        Self::Array,
        Self::Tfrecord,
        Self::Recordio,
        Self::Grpc,
        Self::U32be,
        Self::U32le,
    ];

    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Delimited => "delimited",
            Self::Array => "array",
            Self::Tfrecord => "tfrecord",
            Self::Recordio => "recordio",
            Self::Grpc => "grpc",
            Self::U32be => "u32be",
            Self::U32le => "u32le",
        }
    }

    /// Whether it puts a length before a record of any format.
    pub fn has_header(self) -> bool {
        !matches!(self, Self::None | Self::Delimited | Self::Array)
    }
}

/// What a system puts around each binary message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Envelope {
    /// The message stands alone.
    None,
    /// Confluent's header for Kafka: a zero, the schema's id, and the place of the type in that schema.
    Confluent,
    /// Kubernetes' `k8s\0`, and the message that names the object's kind and holds its bytes.
    Kubernetes,
}

impl Envelope {
    /// Every envelope.
    pub const ALL: &[Self] = &[Self::None, Self::Confluent, Self::Kubernetes];

    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Confluent => "confluent",
            Self::Kubernetes => "kubernetes",
        }
    }
}

/// All that stands between a file's bytes and its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Layout {
    /// Of each message. Base64 and hex spell a framing's headers too.
    pub format: Format,
    /// Of the stream.
    pub framing: Framing,
    /// Of the whole file.
    pub compression: Compression,
}

impl Layout {
    /// Without compression.
    pub const fn new(format: Format, framing: Framing) -> Self {
        Self { format, framing, compression: Compression::None }
    }

    /// With this compression.
    #[must_use]
    pub const fn compressed(self, compression: Compression) -> Self {
        Self { compression, ..self }
    }

    /// Whether there can be any number of messages.
    pub fn is_stream(self) -> bool {
        self.framing != Framing::None
    }

    /// Whether each record comes behind its length.
    pub fn has_frames(self) -> bool {
        self.framing.has_header() || (self.format, self.framing) == (Format::Binary, Framing::Delimited)
    }

    /// This layout with the parts that `choice` names. A stream that is given a format for people, and no framing, takes
    /// that format's own.
    #[must_use]
    pub fn with(self, choice: Choice) -> Self {
        let framing = match (choice.format, self.framing) {
            (None, framing) | (_, framing @ Framing::None) | (Some(Format::Json), framing @ Framing::Array) => framing,
            (Some(Format::Binary), framing) if framing.has_header() => framing,
            _ => Framing::Delimited,
        };
        Self {
            format: choice.format.unwrap_or(self.format),
            framing: choice.framing.unwrap_or(framing),
            compression: choice.compression.unwrap_or(self.compression),
        }
    }
}

/// Some parts of a [`Layout`], as a user or the name of a file gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Choice {
    /// The format, if it is given.
    pub format: Option<Format>,
    /// The framing, if it is given.
    pub framing: Option<Framing>,
    /// The compression, if it is given.
    pub compression: Option<Compression>,
}

impl Choice {
    /// These parts, and for those that are not given, the ones of `other`.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            format: self.format.or(other.format),
            framing: self.framing.or(other.framing),
            compression: self.compression.or(other.compression),
        }
    }
}

impl From<Layout> for Choice {
    fn from(Layout { format, framing, compression }: Layout) -> Self {
        Self { format: Some(format), framing: Some(framing), compression: Some(compression) }
    }
}
