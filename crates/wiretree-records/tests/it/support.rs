//! Messages to write, and ways to read them back.

use std::io::{self, Read};

use wiretree::prelude::*;
use wiretree::well_known::Field;
use wiretree_records::{Error, Format, Framing, Input, Layout, Notice, ReadOptions, Reader, Writer};

pub fn field(number: i32) -> Field {
    Field::builder().set_number(number).set_name(format!("f{number} \"{{[\\ é")).build()
}

pub fn fields(numbers: impl IntoIterator<Item = i32>) -> Vec<Field> {
    numbers.into_iter().map(field).collect()
}

pub fn options() -> ReadOptions {
    ReadOptions::of(Field::descriptor())
}

pub fn binary(framing: Framing) -> Layout {
    Layout::new(Format::Binary, framing)
}

/// Every layout of a stream, without compression.
pub fn streams() -> impl Iterator<Item = Layout> {
    let all = Format::ALL.iter().flat_map(|format| Framing::ALL.iter().map(|framing| Layout::new(*format, *framing)));
    all.filter(|layout| layout.is_stream() && (layout.framing != Framing::Array || layout.format == Format::Json))
}

pub fn write(messages: &[Field], layout: Layout) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), layout).unwrap();
    messages.iter().for_each(|message| _ = writer.write(message).unwrap());
    writer.finish().unwrap()
}

/// As a file is read.
pub fn reader<'a>(bytes: &'a [u8], options: &ReadOptions) -> Reader<'a> {
    Reader::new(Input::new(bytes).sized(bytes.len() as u64), options)
}

/// The messages, and the error after which the reader must end.
pub fn read(reader: &mut Reader<'_>) -> (Vec<Field>, Option<Error>) {
    let mut items = Vec::from_iter(reader);
    let error = items.pop_if(|item| item.is_err()).and_then(Result::err);
    (items.into_iter().map(|item| item.unwrap().message.to_message().unwrap()).collect(), error)
}

#[track_caller]
pub fn read_all(mut reader: Reader<'_>) -> Vec<Field> {
    let (messages, error) = read(&mut reader);
    assert!(error.is_none(), "{:?}: {error:?}", reader.layout());
    messages
}

pub fn notices(reader: &mut Reader<'_>) -> Vec<Notice> {
    std::iter::from_fn(|| reader.take_notice()).collect()
}

/// Gives a few bytes at a time and is often interrupted, like a slow pipe.
pub struct Trickle<'a>(pub &'a [u8], pub fastrand::Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = if self.1.bool() { 4 } else { 3000 };
        match self.1.u64(0..most) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            count => self.0.by_ref().take(count).read(buffer),
        }
    }
}
