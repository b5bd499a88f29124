//! Fields that a message's schema does not have.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use crate::{
    ParseError, ParseOptions,
    engine::{Handle, comparable_unknown},
    stack::Depth,
    wire::{self, Reader, Value},
};

/// The fields of a message that its schema does not have, in the order they came in.
///
/// Two sets are equal if each field number has the same values in the same order.
///
/// ```
/// use wiretree::{UnknownFields, prelude::*, well_known::Empty, wire::Value};
///
/// let message = Empty::parse(b"\x38\x05")?;
/// let mut unknown = message.unknown_fields();
/// assert_eq!(unknown.get(7).collect::<Vec<_>>(), [Value::Varint(5)]);
///
/// unknown.add_length_delimited(8, b"hi");
/// assert_eq!(Empty::builder().set_unknown_fields(unknown).to_vec(), b"\x38\x05\x42\x02hi");
/// # Ok::<(), wiretree::ParseError>(())
/// ```
#[derive(Clone, Default)]
pub struct UnknownFields {
    /// Whole, well-formed fields.
    bytes: Vec<u8>,
}

/// The `add_` methods panic if the number is zero or above [`wire::MAX_FIELD_NUMBER`].
impl UnknownFields {
    /// An empty set.
    pub const fn new() -> Self {
        Self { bytes: Vec::new() }
    }

    /// Takes every field of an encoded message as unknown. Groups may nest 100 deep.
    ///
    /// # Errors
    ///
    /// If the input is cut or malformed, or its groups nest deeper.
    pub fn parse(bytes: &[u8]) -> Result<Self, ParseError> {
        Reader::limited(bytes, ParseOptions::new().max_depth).try_for_each(|field| field.map(drop))?;
        Ok(Self { bytes: bytes.to_vec() })
    }

    #[cfg(feature = "derive")]
    pub(crate) fn of_whole_fields(bytes: Vec<u8>) -> Self {
        Self { bytes }
    }

    /// Whether there are no fields.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// How many values there are, under all numbers. This walks them.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Each value with its field number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Value<'_>)> {
        Reader::new(&self.bytes).flatten().map(|field| (field.number, field.value))
    }

    /// The values of one field number.
    pub fn get(&self, number: u32) -> impl Iterator<Item = Value<'_>> {
        self.iter().filter(move |field| field.0 == number).map(|field| field.1)
    }

    /// The fields as they are written.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Adds a varint.
    pub fn add_varint(&mut self, number: u32, value: u64) -> &mut Self {
        self.add(number, Value::Varint(value))
    }

    /// Adds four bytes.
    pub fn add_fixed32(&mut self, number: u32, value: u32) -> &mut Self {
        self.add(number, Value::Fixed32(value))
    }

    /// Adds eight bytes.
    pub fn add_fixed64(&mut self, number: u32, value: u64) -> &mut Self {
        self.add(number, Value::Fixed64(value))
    }

    /// Adds bytes behind a length.
    pub fn add_length_delimited(&mut self, number: u32, value: impl AsRef<[u8]>) -> &mut Self {
        self.add(number, Value::LengthDelimited(value.as_ref()))
    }

    /// Adds a group.
    pub fn add_group(&mut self, number: u32, fields: &Self) -> &mut Self {
        self.add(number, Value::Group(&fields.bytes))
    }

    fn add(&mut self, number: u32, value: Value<'_>) -> &mut Self {
        wire::write_field(&mut self.bytes, number, value);
        self
    }

    /// Removes all values of one field number.
    pub fn remove(&mut self, number: u32) -> &mut Self {
        let kept = Reader::new(&self.bytes).flatten().filter(|field| field.number != number);
        self.bytes = kept.flat_map(|field| &self.bytes[field.range]).copied().collect();
        self
    }

    /// Appends the fields of `other`.
    pub fn merge_from(&mut self, other: &Self) -> &mut Self {
        self.bytes.extend(&other.bytes);
        self
    }

    fn comparable(&self) -> Vec<u8> {
        comparable_unknown([self.as_bytes()].into_iter(), Depth::ROOT)
    }
}

impl PartialEq for UnknownFields {
    fn eq(&self, other: &Self) -> bool {
        self.comparable() == other.comparable()
    }
}

impl Eq for UnknownFields {}

impl Hash for UnknownFields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.comparable().hash(state);
    }
}

impl fmt::Debug for UnknownFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Handle {
    pub(crate) fn unknown_fields(&self) -> UnknownFields {
        UnknownFields { bytes: self.unknown_pieces().collect::<Vec<_>>().concat() }
    }

    pub(crate) fn merge_unknown_fields(&mut self, fields: UnknownFields) {
        self.add_unknown(fields.bytes.into());
    }
}
