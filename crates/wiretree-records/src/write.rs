//! Writing messages in any layout.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use bytes::Bytes;
use wiretree::reflect::DynamicMessage;
use wiretree::{Reflect, json, text};

use crate::read::{HEAD, choice_to_read};
use crate::text::{MARKER, NO_RECORDS};
use crate::{
    Choice, Compressor, Error, ErrorKind, FileName, Format, Framing, Layout, ReadOptions, Remedy, Wrapping, digits,
    write_frame,
};

/// How a [`Writer`] spells messages.
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    /// For JSON. The records of a stream are never indented.
    pub json: json::Options,
    /// For the text format.
    pub text: text::Options,
    /// Whether binary is written afresh. Otherwise a parsed message keeps its bytes.
    pub canonical: bool,
}

/// Writes one message or a stream of them. End with [`finish`](Self::finish).
///
/// JSON and text cannot hold unknown fields, and leave them out.
pub struct Writer<W: Write> {
    out: Tap<Compressor<W>>,
    layout: Layout,
    options: WriteOptions,
    records: u64,
    /// The caller writes all that stands between the records.
    is_verbatim: bool,
}

impl Writer<BufWriter<File>> {
    /// Creates or empties the file at `path`. Its layout is `fallback`, with all that its name tells.
    ///
    /// # Errors
    ///
    /// If the file cannot be created, or as [`Writer::new`].
    pub fn create(path: impl AsRef<Path>, fallback: Layout) -> Result<Self, Error> {
        let layout = fallback.with(FileName::of(&path).choice());
        ensure_possible(layout)?;
        Self::new(BufWriter::new(File::create(path).map_err(failure)?), layout)
    }
}

impl<W: Write> Writer<W> {
    /// Writes to `out`, which should have a buffer.
    ///
    /// # Errors
    ///
    /// If the layout is an array of anything but JSON.
    pub fn new(out: W, layout: Layout) -> Result<Self, Error> {
        Self::with_options(out, layout, WriteOptions::default())
    }

    /// As [`Writer::new`], with options.
    ///
    /// # Errors
    ///
    /// As [`Writer::new`].
    pub fn with_options(out: W, layout: Layout, mut options: WriteOptions) -> Result<Self, Error> {
        ensure_possible(layout)?;
        if layout.is_stream() {
            options.json = options.json.pretty(false);
        }
        let out = Tap { out: Compressor::new(out, layout.compression), head: Vec::new(), written: 0 };
        Ok(Self { out, layout, options, records: 0, is_verbatim: false })
    }

    /// Writes a message, and gives its size without the framing.
    ///
    /// # Errors
    ///
    /// If writing fails, the format cannot spell the message, or a layout for one message is given a second.
    pub fn write(&mut self, message: &impl Reflect) -> Result<u64, Error> {
        self.write_wrapped(message.as_dynamic(), None)
    }

    /// As [`Writer::write`], in the envelope of a record that was read. JSON and text have no envelopes.
    ///
    /// # Errors
    ///
    /// As [`Writer::write`].
    pub fn write_wrapped(&mut self, message: &DynamicMessage, wrapping: Option<&Wrapping>) -> Result<u64, Error> {
        let (Layout { format, framing, .. }, WriteOptions { json, text, canonical }) = (self.layout, &self.options);
        let payload: Bytes = match format {
            Format::Json if self.layout.has_frames() => json::to_string_with(message, json)?.into(),
            Format::Text if self.layout.has_frames() => text::to_string_with(message, text)?.into(),
            // What needs no length first is written as it is produced, so a message may be larger than memory.
            Format::Json => return self.put(|out, it| Ok(json::to_writer_with(message, out, &it.json)?)),
            Format::Text => return self.put(|out, it| Ok(text::to_writer_with(message, out, &it.text)?)),
            Format::Binary if framing == Framing::None && !canonical && wrapping.is_none() => {
                return self.put(|out, _| message.write_to(out).map_err(failure));
            }
            _ => {
                let bytes = if *canonical { message.to_canonical_vec().into() } else { message.to_bytes() };
                wrapping.map_or_else(|| bytes.clone(), |wrapping| wrapping.around(&bytes).into())
            }
        };
        self.write_raw(&payload).map(|()| payload.len() as u64)
    }

    /// Writes a record that is encoded already: as JSON or text if the format is that, and else as binary.
    ///
    /// # Errors
    ///
    /// If writing fails, or a layout for one message is given a second.
    pub fn write_raw(&mut self, record: &[u8]) -> Result<(), Error> {
        let layout @ Layout { format, framing, .. } = self.layout;
        let write = |out: &mut Tap<_>| match format {
            Format::Base64 | Format::Hex if layout.has_frames() => {
                let mut frame = Vec::new();
                write_frame(&mut frame, framing, record)?;
                out.write_all(digits::encode(format, &frame).as_bytes())
            }
            Format::Base64 | Format::Hex => out.write_all(digits::encode(format, record).as_bytes()),
            _ if layout.has_frames() => write_frame(out, framing, record),
            Format::Json => out.write_all(record.trim_ascii()),
            Format::Text if !record.is_empty() && !record.ends_with(b"\n") => out.write_all(&[record, b"\n"].concat()),
            _ => out.write_all(record),
        };
        self.put(|out, _| write(out).map_err(failure)).map(drop)
    }

    /// Compresses `text` and does nothing else, for a caller that writes the whole of a JSON or text file itself.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_verbatim(&mut self, text: &[u8]) -> Result<(), Error> {
        self.is_verbatim = true;
        self.out.write_all(text).map_err(failure)
    }

    /// Has `write` write a record, puts around it what sets it apart in text, and gives its size.
    fn put(
        &mut self,
        write: impl FnOnce(&mut Tap<Compressor<W>>, &WriteOptions) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let Layout { format, framing, .. } = self.layout;
        let lead = match (format, framing) {
            (_, Framing::None) if self.records > 0 => {
                let error = Error::invalid("there is more than one message, and the output holds just one");
                return Err(error.with_remedy(Remedy::FrameOutput));
            }
            (_, Framing::Array) => self.out.write_all(if self.records == 0 { b"[\n" } else { b",\n" }),
            (Format::Text, Framing::Delimited) => writeln!(self.out, "{MARKER}{}", self.records),
            _ => Ok(()),
        };
        lead.map_err(failure)?;
        let start = self.out.written;
        write(&mut self.out, &self.options)?;
        let size = self.out.written - start;
        self.records += 1;
        if !matches!(format, Format::Binary | Format::Text) && matches!(framing, Framing::None | Framing::Delimited) {
            self.out.write_all(b"\n").map_err(failure)?;
        }
        Ok(size)
    }

    /// Passes on every record so far, so that another process can read it.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.out.flush().map_err(failure)
    }

    /// What a reader with these options must be told besides, to read back from a file called `name` what has been written.
    /// It has no parts if the name and the content tell all.
    pub fn choice_to_read(&self, name: impl AsRef<Path>, options: &ReadOptions) -> Choice {
        let mut head = [&self.out.head, self.ending().as_bytes()].concat();
        head.truncate(HEAD);
        let records = self.records.max(u64::from(self.is_verbatim && !head.trim_ascii().is_empty()));
        choice_to_read(&head, self.layout, records, FileName::of(name), options)
    }

    fn ending(&self) -> String {
        match (self.layout.format, self.layout.framing, self.records) {
            _ if self.is_verbatim => String::new(),
            (_, Framing::Array, 0) => "[]\n".to_owned(),
            (_, Framing::Array, _) => "\n]\n".to_owned(),
            (Format::Text, Framing::Delimited, 0) => format!("{NO_RECORDS}\n"),
            _ => String::new(),
        }
    }

    /// Ends the file and gives the output back, flushed.
    ///
    /// # Errors
    ///
    /// If writing fails, or a layout for one message was given none.
    pub fn finish(self) -> Result<W, Error> {
        let mut out = self.close()?;
        out.flush().map(|()| out).map_err(failure)
    }

    /// As [`Writer::finish`], but the output is not flushed.
    ///
    /// # Errors
    ///
    /// As [`Writer::finish`].
    pub fn close(mut self) -> Result<W, Error> {
        if !self.layout.is_stream() && self.records == 0 && !self.is_verbatim {
            return Err(Error::invalid("there is no message to write, and the output must hold one"));
        }
        let ending = self.ending();
        self.out.write_all(ending.as_bytes()).and_then(|()| self.out.out.finish()).map_err(failure)
    }
}

fn ensure_possible(layout: Layout) -> Result<(), Error> {
    let is_possible = layout.framing != Framing::Array || layout.format == Format::Json;
    if is_possible { Ok(()) } else { Err(Error::invalid("only JSON has arrays")) }
}

fn failure(error: io::Error) -> Error {
    Error::new(ErrorKind::Io(error))
}

/// Counts what passes, and keeps as much of its start as a reader judges a layout by.
struct Tap<W> {
    out: W,
    head: Vec<u8>,
    written: u64,
}

impl<W: Write> Write for Tap<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        if self.head.len() < HEAD {
            self.head.extend(&bytes[..count.min(HEAD - self.head.len())]);
        }
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
