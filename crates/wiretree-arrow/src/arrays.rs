//! One way to read each family of Arrow's types, whichever layout a table has chosen.

use std::ops::Range;

use arrow_array::{
    Array, ArrowPrimitiveType, BinaryViewArray, FixedSizeBinaryArray, StringViewArray, cast::AsArray, types::*,
};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

/// Strings or bytes.
pub(crate) enum Blobs<'a> {
    Small(&'a [i32], &'a [u8]),
    Large(&'a [i64], &'a [u8]),
    StringViews(&'a StringViewArray),
    BinaryViews(&'a BinaryViewArray),
    Fixed(&'a FixedSizeBinaryArray),
    Dictionary(Vec<usize>, Box<Self>),
}

impl<'a> Blobs<'a> {
    pub fn of(array: &'a dyn Array) -> Option<Self> {
        macro_rules! flat {
            ($variant:ident, $array:expr) => {
                Self::$variant($array.value_offsets(), $array.value_data())
            };
        }
        Some(match array.data_type() {
            DataType::Utf8 => flat!(Small, array.as_string::<i32>()),
            DataType::Binary => flat!(Small, array.as_binary::<i32>()),
            DataType::LargeUtf8 => flat!(Large, array.as_string::<i64>()),
            DataType::LargeBinary => flat!(Large, array.as_binary::<i64>()),
            DataType::Utf8View => Self::StringViews(array.as_string_view()),
            DataType::BinaryView => Self::BinaryViews(array.as_binary_view()),
            DataType::FixedSizeBinary(_) => Self::Fixed(array.as_fixed_size_binary()),
            // All its rows are null, so none is read.
            DataType::Null => Self::Small(&[], &[]),
            _ => {
                let (keys, values) = dictionary(array)?;
                Self::Dictionary(keys, Box::new(Self::of(values)?))
            }
        })
    }

    /// The row must not be null.
    #[inline(always)]
    pub fn get(&self, row: usize) -> &'a [u8] {
        match self {
            Self::Small(offsets, bytes) => &bytes[offsets[row] as usize..offsets[row + 1] as usize],
            _ => self.get_any(row),
        }
    }

    fn get_any(&self, row: usize) -> &'a [u8] {
        match self {
            Self::Small(..) => self.get(row),
            Self::Large(offsets, bytes) => &bytes[offsets[row] as usize..offsets[row + 1] as usize],
            Self::StringViews(array) => array.value(row).as_bytes(),
            Self::BinaryViews(array) => array.value(row),
            Self::Fixed(array) => array.value(row),
            Self::Dictionary(keys, values) => values.get(keys[row]),
        }
    }
}

/// The type of the values, also if they are in a dictionary.
pub(crate) fn value_type(ty: &DataType) -> &DataType {
    if let DataType::Dictionary(_, values) = ty { value_type(values) } else { ty }
}

/// The index of each row's value, and the values.
fn dictionary(array: &dyn Array) -> Option<(Vec<usize>, &dyn Array)> {
    let dictionary = array.as_any_dictionary_opt()?;
    let keys = if dictionary.values().is_empty() { Vec::new() } else { dictionary.normalized_keys() };
    Some((keys, dictionary.values()))
}

/// A number of any width.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
}

/// Gives the number of a row that is not null.
pub(crate) type Numbers<'a> = Box<dyn Fn(usize) -> Number + 'a>;

pub(crate) fn numbers(array: &dyn Array) -> Option<Numbers<'_>> {
    fn integers<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &dyn Array) -> Numbers<'_> {
        let values = array.as_primitive::<T>().values();
        Box::new(|row| Number::Integer(values[row].into()))
    }
    fn floats<T: ArrowPrimitiveType<Native: Into<f64>>>(array: &dyn Array) -> Numbers<'_> {
        let values = array.as_primitive::<T>().values();
        Box::new(|row| Number::Float(values[row].into()))
    }
    Some(match array.data_type() {
        DataType::Boolean => {
            let values = array.as_boolean().values();
            Box::new(|row| Number::Integer(values.value(row).into()))
        }
        DataType::Int8 => integers::<Int8Type>(array),
        DataType::Int16 => integers::<Int16Type>(array),
        DataType::Int32 => integers::<Int32Type>(array),
        DataType::Int64 => integers::<Int64Type>(array),
        DataType::UInt8 => integers::<UInt8Type>(array),
        DataType::UInt16 => integers::<UInt16Type>(array),
        DataType::UInt32 => integers::<UInt32Type>(array),
        DataType::UInt64 => integers::<UInt64Type>(array),
        DataType::Decimal32(_, 0) => integers::<Decimal32Type>(array),
        DataType::Decimal64(_, 0) => integers::<Decimal64Type>(array),
        DataType::Decimal128(_, 0) => integers::<Decimal128Type>(array),
        DataType::Float16 => floats::<Float16Type>(array),
        DataType::Float32 => floats::<Float32Type>(array),
        DataType::Float64 => floats::<Float64Type>(array),
        _ => {
            let (keys, values) = dictionary(array)?;
            let values = numbers(values)?;
            Box::new(move |row| values(keys[row]))
        }
    })
}

/// Which elements each row of a list or map has.
pub(crate) enum Ranges<'a> {
    Small(&'a [i32]),
    Large(&'a [i64]),
    /// Offsets and sizes.
    SmallViews(&'a [i32], &'a [i32]),
    LargeViews(&'a [i64], &'a [i64]),
    /// Each row has this many.
    Fixed(usize),
}

impl<'a> Ranges<'a> {
    /// The ranges, and the elements that they point into.
    pub fn of(array: &'a dyn Array) -> Option<(Self, &'a dyn Array)> {
        Some(match array.data_type() {
            DataType::List(_) => (Self::Small(array.as_list().value_offsets()), array.as_list::<i32>().values()),
            DataType::LargeList(_) => (Self::Large(array.as_list().value_offsets()), array.as_list::<i64>().values()),
            DataType::Map(..) => (Self::Small(array.as_map().value_offsets()), array.as_map().entries()),
            DataType::ListView(_) => {
                let lists = array.as_list_view();
                (Self::SmallViews(lists.value_offsets(), lists.value_sizes()), lists.values())
            }
            DataType::LargeListView(_) => {
                let lists = array.as_list_view();
                (Self::LargeViews(lists.value_offsets(), lists.value_sizes()), lists.values())
            }
            DataType::FixedSizeList(_, len) => (Self::Fixed(*len as usize), array.as_fixed_size_list().values()),
            _ => return None,
        })
    }

    #[inline]
    pub fn get(&self, row: usize) -> Range<usize> {
        match self {
            Self::Small(offsets) => offsets[row] as usize..offsets[row + 1] as usize,
            Self::Large(offsets) => offsets[row] as usize..offsets[row + 1] as usize,
            Self::SmallViews(offsets, sizes) => offsets[row] as usize..offsets[row] as usize + sizes[row] as usize,
            Self::LargeViews(offsets, sizes) => offsets[row] as usize..offsets[row] as usize + sizes[row] as usize,
            Self::Fixed(len) => row * len..(row + 1) * len,
        }
    }
}

/// The rows that have no value.
pub(crate) struct Nulls(Option<NullBuffer>);

impl Nulls {
    pub fn of(array: &dyn Array) -> Self {
        Self::new(array.logical_nulls())
    }

    pub fn new(nulls: Option<NullBuffer>) -> Self {
        Self(nulls.filter(|nulls| nulls.null_count() > 0))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn contains(&self, row: usize) -> bool {
        self.0.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }
}
