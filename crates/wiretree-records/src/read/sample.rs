//! Trying a layout out on the start of an input, with the same reader that would then read all of it.

use std::io::{self, Read};

use bytes::Bytes;
use wiretree::prelude::*;
use wiretree::reflect::DynamicMessage;
use wiretree::well_known::Empty;
use wiretree::{ParseErrorKind, ParseOptions};

use super::{Input, ReadOptions, Reader};
use crate::{Choice, Compression, ErrorKind, FileName, Layout};

/// So many records are enough to judge by.
const MOST_RECORDS: u64 = 1000;

/// The start of an input, after decompression.
#[derive(Clone)]
pub struct Sample {
    pub bytes: Bytes,
    /// Nothing follows the bytes.
    pub is_whole: bool,
    pub name: FileName,
    pub options: ReadOptions,
}

/// How far a sample could be read.
pub struct Trial {
    pub layout: Layout,
    /// Those that are not empty, since a run of zeros is a stream of empty records in most framings.
    pub records: u64,
    /// No damage was met, nor a record that is mostly unknown fields.
    pub is_clean: bool,
}

impl Trial {
    pub fn reads(&self) -> bool {
        self.is_clean && self.records > 0
    }
}

/// What bytes are when they are taken for one binary message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AsMessage {
    Possible,
    Cut,
    Malformed,
}

impl Sample {
    /// Reads the sample with the parts of the layout that `choice` names, and the others as the options say.
    pub fn try_with(&self, choice: Choice) -> Trial {
        let choice = Choice { compression: choice.compression.or(Some(Compression::None)), ..choice };
        let options = ReadOptions {
            choice: choice.or(self.options.choice),
            allow_partial: true,
            is_trial: true,
            ..self.options.clone()
        };
        let mut reader = Reader::new(self.to_input(), &options);
        let mut trial = Trial { layout: reader.layout(), records: 0, is_clean: true };
        while trial.is_clean && reader.records() < MOST_RECORDS {
            match reader.read() {
                Ok(Some(record)) if self.options.ty.is_some() && is_mostly_unknown(&record.message) => {
                    trial.is_clean = false;
                }
                Ok(Some(record)) => trial.records += u64::from(record.message.serialized_size() > 0),
                Ok(None) => break,
                Err(error) => {
                    trial.is_clean = match error.kind() {
                        ErrorKind::Truncated { .. } => !self.is_whole,
                        // The trailers were read, so the framing is right.
                        ErrorKind::CallFailed(_) => {
                            trial.records += 1;
                            true
                        }
                        _ => false,
                    };
                }
            }
        }
        trial
    }

    /// A sample that is not whole ends as a cut decompressor does, so that no reader takes its end for the input's.
    pub fn to_input(&self) -> Input<'_> {
        struct End(bool);
        impl Read for End {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                if self.0 { Ok(0) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
            }
        }
        let input = Input::new(Read::chain(&self.bytes[..], End(self.is_whole))).sized(self.bytes.len() as u64);
        Input { name: self.name.clone(), ..input }
    }

    pub fn as_message(&self) -> AsMessage {
        let ty = self.options.ty.clone().unwrap_or_else(Empty::descriptor);
        let options = ParseOptions::new().allow_partial(true).max_depth(self.options.max_depth);
        match DynamicMessage::parse_with(&ty, self.bytes.clone(), &options).map_err(|error| error.kind()) {
            Err(ParseErrorKind::Truncated) if self.is_whole => AsMessage::Cut,
            Err(ParseErrorKind::TooDeep) if self.opens_group() => AsMessage::Cut,
            Ok(_) | Err(ParseErrorKind::Truncated | ParseErrorKind::TooDeep) => AsMessage::Possible,
            Err(_) => AsMessage::Malformed,
        }
    }

    /// Whether the first byte is the tag of a group, as are `{`, `[` and one length in eight. JSON or a stream of such
    /// lengths then seems a message whose groups are yet to be closed.
    pub fn opens_group(&self) -> bool {
        const START_GROUP: u8 = 3;
        self.bytes.first().is_some_and(|tag| tag & 7 == START_GROUP)
    }

    /// The sample in UTF-8, if it is text without control characters.
    pub fn as_text(&self) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        // The sample may end inside a character, and what comes before that is enough.
        _ = crate::text::decode(&self.bytes[..self.bytes.len().min(4096)]).read_to_end(&mut text);
        text.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace()).then_some(text)
    }
}

pub fn is_mostly_unknown(message: &DynamicMessage) -> bool {
    message.unknown_fields().as_bytes().len() * 2 > message.serialized_size()
}
