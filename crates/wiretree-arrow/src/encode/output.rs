//! The bytes of all rows, one after another.

use wiretree::wire::{self, Value};

use crate::{Error, room};

pub(super) const VARINT: u64 = 0;
pub(super) const FIXED64: u64 = 1;
pub(super) const DELIMITED: u64 = 2;
pub(super) const START_GROUP: u64 = 3;
pub(super) const END_GROUP: u64 = 4;
pub(super) const FIXED32: u64 = 5;

pub(super) const fn tag(number: u32, wire_type: u64) -> u64 {
    (number as u64) << 3 | wire_type
}

#[derive(Default)]
pub(super) struct Output(Vec<u8>);

impl Output {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Makes room for so many rows in all, if they are like the first `done`.
    pub fn expect_rows(&mut self, done: usize, rows: usize) {
        let factor = room::growth(done, rows, self.0.len());
        room::expect_growth(&mut self.0, factor);
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        room::take_fitted(&mut self.0)
    }

    #[inline(always)]
    pub fn varint(&mut self, value: u64) {
        if value < 0x80 { self.0.push(value as u8) } else { wire::write_varint(&mut self.0, value) }
    }

    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    #[inline(always)]
    pub fn fixed<const N: usize>(&mut self, values: impl Iterator<Item = [u8; N]>) {
        self.0.extend(values.flatten());
    }

    /// A value without its tag.
    #[inline(always)]
    pub fn value(&mut self, value: Value<'_>) {
        match value {
            Value::Varint(value) => self.varint(value),
            Value::Fixed32(value) => self.bytes(&value.to_le_bytes()),
            Value::Fixed64(value) => self.bytes(&value.to_le_bytes()),
            Value::LengthDelimited(bytes) => {
                self.varint(bytes.len() as u64);
                self.bytes(bytes);
            }
            Value::Group(fields) => self.bytes(fields),
        }
    }

    /// A tag, a length, and what `body` writes. The length gets one byte in advance; the body is moved if it needs more.
    #[inline(always)]
    pub fn delimited(&mut self, tag: u64, body: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.varint(tag);
        self.0.push(0);
        let start = self.0.len();
        body(self)?;
        match self.0.len() - start {
            len @ ..0x80 => self.0[start - 1] = len as u8,
            len => self.widen(start, len),
        }
        Ok(())
    }

    #[inline(never)]
    fn widen(&mut self, start: usize, len: usize) {
        let end = self.0.len();
        wire::write_varint(&mut self.0, len as u64);
        let (mut length, width) = ([0; 10], self.0.len() - end);
        length[..width].copy_from_slice(&self.0[end..]);
        self.0.copy_within(start..end, start + width - 1);
        self.0[start - 1..][..width].copy_from_slice(&length[..width]);
        self.0.pop();
    }
}
