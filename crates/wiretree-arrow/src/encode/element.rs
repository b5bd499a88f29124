//! A column with one value in each row: that of a singular field, or the elements of a list or map.

use arrow_array::{Array, cast::AsArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use wiretree::{
    ParseOptions,
    reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor},
    wire::Value,
};

use super::{
    EncodeOptions,
    fields::MessageRows,
    mismatch,
    output::{DELIMITED, END_GROUP, Output, START_GROUP, VARINT, tag},
    scalars::{Scalars, wire_type},
    times::Times,
};
use crate::{
    Error,
    arrays::{self, Blobs, Nulls},
    well_known::WellKnown,
};

pub(super) struct Element<'a> {
    pub nulls: Nulls,
    pub content: Content<'a>,
    tag: u64,
    /// Whether the field has no presence, so that a zero is not written.
    omits_zero: bool,
}

pub(super) enum Content<'a> {
    Scalars(Scalars<'a>),
    Messages(Box<Messages<'a>>, Framing),
}

/// What stands around the fields of a message.
#[derive(Clone, Copy)]
pub(super) enum Framing {
    Length,
    /// With the tag that ends it.
    Group(u64),
    /// An item of a MessageSet, with the extension's number.
    Item(u32),
}

/// The forms that a column of messages can have.
pub(super) enum Messages<'a> {
    Structs(MessageRows<'a>),
    Times(Times<'a>),
    Wrappers(Element<'a>),
    Encoded(Encoded<'a>),
    Empty,
}

impl<'a> Element<'a> {
    pub fn bind(field: &FieldDescriptor, column: &'a dyn Array, options: &EncodeOptions) -> Result<Self, Error> {
        let (number, parent) = (field.number(), field.containing_type());
        let Some(ty) = field.message_type() else {
            return Ok(Self {
                nulls: Nulls::of(column),
                content: Content::Scalars(Scalars::bind(field, column)?),
                tag: tag(number, wire_type(field.kind())),
                omits_zero: !field.has_presence() && !field.is_repeated() && !parent.is_map_entry(),
            });
        };
        let messages = Messages::bind(&ty, column, options)?;
        let nulls = match (&messages, column.as_boolean_opt()) {
            // `false` says that there is no message.
            (Messages::Empty, Some(markers)) => {
                Nulls::new(NullBuffer::union(markers.nulls(), Some(&markers.values().clone().into())))
            }
            _ => Nulls::of(column),
        };
        let (tag, framing) = if parent.is_message_set() {
            (tag(1, START_GROUP), Framing::Item(number))
        } else if field.is_group() {
            (tag(number, START_GROUP), Framing::Group(tag(number, END_GROUP)))
        } else {
            (tag(number, DELIMITED), Framing::Length)
        };
        Ok(Self { nulls, content: Content::Messages(Box::new(messages), framing), tag, omits_zero: false })
    }

    /// Writes a row that is not null, with its tag.
    #[inline(always)]
    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        match &self.content {
            Content::Scalars(scalars) => {
                let value = scalars.get(row)?;
                if !(self.omits_zero && is_zero(value)) {
                    out.varint(self.tag);
                    out.value(value);
                }
                Ok(())
            }
            Content::Messages(messages, framing) => self.write_message(messages, *framing, row, out),
        }
    }

    /// Writes a row of a list or map, where a null has no place.
    #[inline(always)]
    pub fn write_present(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        if self.nulls.contains(row) { Err(null_element()) } else { self.write(row, out) }
    }

    #[inline(never)]
    fn write_message(&self, rows: &Messages<'_>, framing: Framing, row: usize, out: &mut Output) -> Result<(), Error> {
        match framing {
            Framing::Length => out.delimited(self.tag, |out| rows.write(row, out))?,
            Framing::Group(end) => {
                out.varint(self.tag);
                rows.write(row, out)?;
                out.varint(end);
            }
            Framing::Item(number) => {
                [self.tag, tag(2, VARINT), number.into()].into_iter().for_each(|varint| out.varint(varint));
                out.delimited(tag(3, DELIMITED), |out| rows.write(row, out))?;
                out.varint(tag(1, END_GROUP));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn is_zero(value: Value<'_>) -> bool {
    matches!(value, Value::Varint(0) | Value::Fixed32(0) | Value::Fixed64(0) | Value::LengthDelimited([]))
}

#[cold]
pub(super) fn null_element() -> Error {
    Error::value("a list or map cannot hold a null")
}

impl<'a> Messages<'a> {
    fn bind(ty: &MessageDescriptor, column: &'a dyn Array, options: &EncodeOptions) -> Result<Self, Error> {
        if let Some(structs) = column.as_struct_opt() {
            return MessageRows::bind(ty, structs.fields(), structs.columns(), options).map(Self::Structs);
        }
        let bound = match (WellKnown::of(ty), column.data_type()) {
            (_, DataType::Null) => Some(Self::Empty),
            (Some(WellKnown::Wrapper(value)), _) => return Element::bind(&value, column, options).map(Self::Wrappers),
            (Some(WellKnown::Time(kind)), form) if form.is_temporal() => Times::bind(kind, column).map(Self::Times),
            // This is what a tool that ignores Arrow's schema in Parquet makes of a duration.
            (Some(WellKnown::Time(_)), form) if form.is_numeric() => {
                let cause = format!("a column of {form} has no unit, so it cannot be read as {}", ty.full_name());
                return Err(Error::schema(cause + "; cast it to a type of time, or use a struct of seconds and nanos"));
            }
            (_, DataType::Boolean) if ty.fields().len() == 0 => Some(Self::Empty),
            _ => Encoded::bind(ty, column, options.for_parsing()).map(Self::Encoded),
        };
        bound.ok_or_else(|| mismatch(column, ty.full_name()))
    }

    /// Writes the fields of the message.
    #[inline]
    fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        match self {
            Self::Structs(structs) => structs.write(row, out),
            Self::Times(times) => times.write(row, out),
            Self::Wrappers(values) => values.write(row, out),
            Self::Encoded(encoded) => encoded.write(row, out),
            Self::Empty => Ok(()),
        }
    }
}

/// A binary column of encoded messages, or of some of their fields.
pub(super) struct Encoded<'a> {
    values: Blobs<'a>,
    nulls: Nulls,
    ty: MessageDescriptor,
    options: ParseOptions,
}

impl<'a> Encoded<'a> {
    fn bind(ty: &MessageDescriptor, column: &'a dyn Array, options: ParseOptions) -> Option<Self> {
        // Text is far more likely to be JSON than to be the wire format.
        let values = Blobs::of(column).filter(|_| !arrays::value_type(column.data_type()).is_string())?;
        Some(Self { values, nulls: Nulls::of(column), ty: ty.clone(), options })
    }

    /// For the fields that a message has besides those of its other columns.
    pub fn bind_rest(ty: &MessageDescriptor, column: &'a dyn Array, options: &EncodeOptions) -> Result<Self, Error> {
        Self::bind(ty, column, options.for_parsing().allow_partial(true))
            .ok_or_else(|| mismatch(column, "encoded fields"))
    }

    /// The bytes are parsed first, since anything else than whole fields would spoil those around them.
    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        if !self.nulls.contains(row) {
            let bytes = self.values.get(row);
            DynamicMessage::parse_slice_with(&self.ty, bytes, &self.options)?;
            out.bytes(bytes);
        }
        Ok(())
    }
}
