//! The values of a column, by the form in which they are stored.

use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, BooleanArray, PrimitiveArray, StringArray, StructArray};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_schema::{DataType, TimeUnit};
use wiretree::reflect::{FieldDescriptor, FieldReader, MessageDescriptor, Value, ValueSlice};

use super::{
    Column, MessageColumns, Size,
    buffers::{Bits, ByteRows, Slots},
    enum_names::EnumNames,
    lists::Lists,
};
use crate::{Error, Remedy, Unknown, time::Clock};

#[derive(Clone)]
// A plain tag is quicker to match than one that is folded into a variant.
#[repr(u8)]
pub(crate) enum Values {
    Bools(Bits),
    /// The bits of numbers of this type.
    Words32(Slots<u32>, DataType),
    Words64(Slots<u64>, DataType),
    /// Unsigned numbers, for readers that have none.
    Decimals(Slots<i128>, DataType),
    Strings(ByteRows),
    /// Bytes, strings that need not be UTF-8, or encoded messages.
    Binary(ByteRows),
    Names(Box<EnumNames>),
    Times(Box<Times>),
    /// The one field of a message.
    Wrapper(Box<Values>, FieldReader, Unknown),
    /// Messages without fields, as `true`, since Parquet has no empty structs.
    Markers(Bits, Unknown),
    Messages(Box<MessageColumns>),
    Lists(Box<Lists>),
}

#[derive(Clone)]
pub(crate) struct Times {
    pub(super) ticks: Slots<i64>,
    pub(super) seconds: FieldReader,
    pub(super) nanos: FieldReader,
    pub(super) clock: Clock,
    pub(super) unknown: Unknown,
}

impl Values {
    pub fn scalar(ty: DataType) -> Self {
        match ty {
            DataType::Boolean => Self::Bools(Bits::default()),
            DataType::Int32 | DataType::UInt32 | DataType::Float32 => Self::Words32(Slots::default(), ty),
            DataType::Int64 | DataType::UInt64 | DataType::Float64 => Self::Words64(Slots::default(), ty),
            DataType::Decimal128(..) => Self::Decimals(Slots::default(), ty),
            DataType::Utf8 => Self::Strings(ByteRows::default()),
            _ => Self::binary(),
        }
    }

    pub fn binary() -> Self {
        Self::Binary(ByteRows::default())
    }

    pub fn names(field: &FieldDescriptor) -> Self {
        Self::Names(Box::new(EnumNames::new(field)))
    }

    pub fn time(ty: &MessageDescriptor, clock: Clock, unknown: Unknown) -> Self {
        let [seconds, nanos] = [0, 1].map(|position| FieldReader::new(&ty.field_refs()[position]));
        Self::Times(Box::new(Times { ticks: Slots::default(), seconds, nanos, clock, unknown }))
    }

    pub fn wrapper(field: &FieldDescriptor, values: Self, unknown: Unknown) -> Self {
        Self::Wrapper(Box::new(values), FieldReader::new(field), unknown)
    }

    pub fn marker(unknown: Unknown) -> Self {
        Self::Markers(Bits::default(), unknown)
    }

    pub fn message(columns: MessageColumns) -> Self {
        Self::Messages(Box::new(columns))
    }

    pub fn list(elements: Self) -> Self {
        Self::Lists(Box::new(Lists::new(None, Column::required("element", elements))))
    }

    pub fn list_with_nulls(elements: Self) -> Self {
        Self::Lists(Box::new(Lists::new(None, Column::nullable("element", elements))))
    }

    pub fn map(keys: Self, values: Self) -> Self {
        Self::Lists(Box::new(Lists::new(Some(Column::required("key", keys)), Column::required("value", values))))
    }

    pub(super) fn data_type(&self) -> DataType {
        match self {
            Self::Bools(_) | Self::Markers(..) => DataType::Boolean,
            Self::Words32(_, ty) | Self::Words64(_, ty) | Self::Decimals(_, ty) => ty.clone(),
            Self::Strings(_) | Self::Names(_) => DataType::Utf8,
            Self::Binary(_) => DataType::Binary,
            Self::Times(times) => times.clock.data_type(),
            Self::Wrapper(values, ..) => values.data_type(),
            Self::Messages(message) => DataType::Struct(message.columns.fields()),
            Self::Lists(lists) => lists.data_type(),
        }
    }

    pub(super) fn width(&self) -> usize {
        match self {
            Self::Bools(_) | Self::Markers(..) => 1,
            Self::Words32(..) | Self::Strings(_) | Self::Binary(_) | Self::Lists(_) => 4,
            Self::Words64(..) | Self::Times(..) => 8,
            Self::Decimals(..) => 16,
            Self::Names(names) => names.width(),
            Self::Wrapper(values, ..) => values.width(),
            Self::Messages(message) => message.columns.width(),
        }
    }

    /// Sets a value that is no message, list or map.
    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, value: Value<'_>, size: &mut Size) -> Result<(), Error> {
        match (value, self) {
            (Value::Bool(value), Self::Bools(slots)) => slots.set(row, value),
            (Value::I32(value) | Value::Enum(value), Self::Words32(slots, _)) => slots.set(row, value.cast_unsigned()),
            (Value::U32(value), Self::Words32(slots, _)) => slots.set(row, value),
            (Value::F32(value), Self::Words32(slots, _)) => slots.set(row, value.to_bits()),
            (Value::I64(value), Self::Words64(slots, _)) => slots.set(row, value.cast_unsigned()),
            (Value::U64(value), Self::Words64(slots, _)) => slots.set(row, value),
            (Value::F64(value), Self::Words64(slots, _)) => slots.set(row, value.to_bits()),
            (Value::U32(value), Self::Words64(slots, _)) => slots.set(row, value.into()),
            (Value::U64(value), Self::Decimals(slots, _)) => slots.set(row, value.into()),
            (Value::Enum(number), Self::Names(names)) => names.numbers.set(row, number),
            (Value::String(text), Self::Strings(rows) | Self::Binary(rows)) => rows.set(row, text.as_bytes(), size)?,
            (Value::Bytes(bytes), Self::Binary(rows)) => rows.set(row, bytes, size)?,
            (Value::Bytes(_), Self::Strings(_)) => return Err(not_utf8()),
            _ => unreachable!("the column was planned for this field"),
        }
        Ok(())
    }

    /// Copies a list to the rows from `first` on, if that needs no look at each element.
    #[inline]
    pub(super) fn copy(&mut self, first: usize, list: ValueSlice<'_>) -> bool {
        match (list, self) {
            (ValueSlice::I32(list) | ValueSlice::Enum(list), Self::Words32(slots, _)) => {
                slots.set_all(first, list.iter().map(|value| value.cast_unsigned()));
            }
            (ValueSlice::U32(list), Self::Words32(slots, _)) => slots.set_all(first, list.iter().copied()),
            (ValueSlice::F32(list), Self::Words32(slots, _)) => slots.set_all(first, list.iter().map(|x| x.to_bits())),
            (ValueSlice::I64(list), Self::Words64(slots, _)) => {
                slots.set_all(first, list.iter().map(|value| value.cast_unsigned()));
            }
            (ValueSlice::U64(list), Self::Words64(slots, _)) => slots.set_all(first, list.iter().copied()),
            (ValueSlice::F64(list), Self::Words64(slots, _)) => slots.set_all(first, list.iter().map(|x| x.to_bits())),
            _ => return false,
        }
        true
    }

    pub(super) fn expect_growth(&mut self, factor: f32) {
        match self {
            Self::Bools(_) | Self::Markers(..) => {}
            Self::Words32(slots, _) => slots.expect_growth(factor),
            Self::Words64(slots, _) => slots.expect_growth(factor),
            Self::Decimals(slots, _) => slots.expect_growth(factor),
            Self::Strings(bytes) | Self::Binary(bytes) => bytes.expect_growth(factor),
            Self::Names(names) => names.numbers.expect_growth(factor),
            Self::Times(times) => times.ticks.expect_growth(factor),
            Self::Wrapper(values, ..) => values.expect_growth(factor),
            Self::Messages(message) => message.columns.expect_growth(factor),
            Self::Lists(lists) => lists.expect_growth(factor),
        }
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        match self {
            Self::Bools(slots) | Self::Markers(slots, _) => slots.truncate(rows),
            Self::Words32(slots, _) => slots.truncate(rows),
            Self::Words64(slots, _) => slots.truncate(rows),
            Self::Decimals(slots, _) => slots.truncate(rows),
            Self::Strings(bytes) | Self::Binary(bytes) => bytes.truncate(rows),
            Self::Names(names) => names.numbers.truncate(rows),
            Self::Times(times) => times.ticks.truncate(rows),
            Self::Wrapper(values, ..) => values.truncate(rows),
            Self::Messages(message) => message.columns.truncate(rows),
            Self::Lists(lists) => lists.truncate(rows),
        }
    }

    /// `ty` is what [`data_type`](Self::data_type) gave.
    pub(super) fn finish(&mut self, ty: &DataType, rows: usize, nulls: Option<NullBuffer>) -> ArrayRef {
        match self {
            Self::Bools(slots) | Self::Markers(slots, _) => Arc::new(BooleanArray::new(slots.finish(rows), nulls)),
            Self::Words32(slots, _) => numbers(ty, slots.finish(rows).into(), nulls),
            Self::Words64(slots, _) => numbers(ty, slots.finish(rows).into(), nulls),
            Self::Decimals(slots, _) => numbers(ty, slots.finish(rows).into(), nulls),
            Self::Times(times) => numbers(ty, times.ticks.finish(rows).into(), nulls),
            Self::Strings(bytes) => {
                let (offsets, bytes) = bytes.finish(rows);
                Arc::new(StringArray::new(offsets, bytes, nulls))
            }
            Self::Binary(bytes) => {
                let (offsets, bytes) = bytes.finish(rows);
                Arc::new(BinaryArray::new(offsets, bytes, nulls))
            }
            Self::Names(names) => Arc::new(names.finish(rows, nulls)),
            Self::Wrapper(values, ..) => values.finish(ty, rows, nulls),
            Self::Messages(message) => {
                Arc::new(StructArray::new(message.columns.fields(), message.columns.finish(rows), nulls))
            }
            Self::Lists(lists) => lists.finish(rows, nulls),
        }
    }
}

#[cold]
pub(super) fn not_utf8() -> Error {
    Error::value("the string is not UTF-8").with_remedy(Remedy::BinaryStrings)
}

fn numbers(ty: &DataType, bits: Buffer, nulls: Option<NullBuffer>) -> ArrayRef {
    use arrow_array::types::*;

    fn array<T: ArrowPrimitiveType>(ty: &DataType, bits: Buffer, nulls: Option<NullBuffer>) -> ArrayRef {
        Arc::new(PrimitiveArray::<T>::new(bits.into(), nulls).with_data_type(ty.clone()))
    }
    let array = match ty {
        DataType::Int32 => array::<Int32Type>,
        DataType::UInt32 => array::<UInt32Type>,
        DataType::Float32 => array::<Float32Type>,
        DataType::Int64 => array::<Int64Type>,
        DataType::UInt64 => array::<UInt64Type>,
        DataType::Float64 => array::<Float64Type>,
        DataType::Decimal128(..) => array::<Decimal128Type>,
        DataType::Timestamp(TimeUnit::Nanosecond, _) => array::<TimestampNanosecondType>,
        DataType::Timestamp(TimeUnit::Microsecond, _) => array::<TimestampMicrosecondType>,
        DataType::Duration(TimeUnit::Nanosecond) => array::<DurationNanosecondType>,
        DataType::Duration(TimeUnit::Microsecond) => array::<DurationMicrosecondType>,
        _ => unreachable!("no column of numbers is planned as {ty}"),
    };
    array(ty, bits, nulls)
}
