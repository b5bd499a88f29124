//! The values of an array as text: plain for a cell, and as JSON inside a list or a map.

use std::fmt::{Debug, Display};
use std::io::{self, Write};

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::as_datetime;
use arrow_array::types::{
    Decimal128Type, DurationMicrosecondType, DurationNanosecondType, Float32Type, Float64Type, Int32Type, Int64Type,
    TimestampMicrosecondType, TimestampNanosecondType, UInt32Type, UInt64Type,
};
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};

type Print<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> io::Result<()> + 'a>;

/// Prints the values of one array. Its type is looked at once, and not for each.
pub struct Printer<'a> {
    print: Print<'a>,
    kind: Kind,
    nulls: Option<&'a NullBuffer>,
}

#[derive(PartialEq)]
enum Kind {
    /// It is JSON as it is.
    Json,
    /// So is a finite float, while the others are words.
    Float,
    Text,
}

impl<'a> Printer<'a> {
    /// Knows the types that a mapping makes.
    pub fn of(array: &'a dyn Array) -> io::Result<Self> {
        let (kind, print): (_, Print) = match array.data_type() {
            DataType::Boolean => (Kind::Json, Box::new(|row, out| write!(out, "{}", array.as_boolean().value(row)))),
            DataType::Int32 => (Kind::Json, integer::<Int32Type>(array)),
            DataType::Int64 => (Kind::Json, integer::<Int64Type>(array)),
            DataType::UInt32 => (Kind::Json, integer::<UInt32Type>(array)),
            DataType::UInt64 => (Kind::Json, integer::<UInt64Type>(array)),
            DataType::Decimal128(_, 0) => (Kind::Json, integer::<Decimal128Type>(array)),
            DataType::Float32 => (Kind::Float, float::<Float32Type>(array)),
            DataType::Float64 => (Kind::Float, float::<Float64Type>(array)),
            DataType::Timestamp(TimeUnit::Microsecond, _) => (Kind::Text, timestamp::<TimestampMicrosecondType>(array)),
            DataType::Timestamp(TimeUnit::Nanosecond, _) => (Kind::Text, timestamp::<TimestampNanosecondType>(array)),
            DataType::Duration(TimeUnit::Microsecond) => (Kind::Json, seconds::<DurationMicrosecondType>(array, 6)),
            DataType::Duration(TimeUnit::Nanosecond) => (Kind::Json, seconds::<DurationNanosecondType>(array, 9)),
            DataType::Utf8 => {
                let strings = array.as_string::<i32>();
                (Kind::Text, Box::new(|row, out| out.write_all(strings.value(row).as_bytes())))
            }
            DataType::Binary => {
                let blobs = array.as_binary::<i32>();
                (Kind::Text, Box::new(|row, out| out.write_all(BASE64_STANDARD.encode(blobs.value(row)).as_bytes())))
            }
            DataType::List(_) => (Kind::Json, list(array)?),
            DataType::Map(..) => (Kind::Json, map(array)?),
            DataType::Struct(_) => (Kind::Json, object(array)?),
            other => return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("CSV is not written of {other}"))),
        };
        Ok(Self { print, kind, nulls: array.nulls() })
    }

    pub fn is_text(&self) -> bool {
        self.kind == Kind::Text
    }

    /// Of a row that is not null.
    pub fn plain(&self, row: usize, out: &mut Vec<u8>) -> io::Result<()> {
        (self.print)(row, out)
    }

    fn json(&self, row: usize, out: &mut Vec<u8>) -> io::Result<()> {
        if self.nulls.is_some_and(|nulls| nulls.is_null(row)) {
            return out.write_all(b"null");
        }
        let start = out.len();
        self.plain(row, out)?;
        let is_word = self.kind == Kind::Float && out.last().is_some_and(u8::is_ascii_alphabetic);
        if is_word || self.is_text() { quote_from(start, out) } else { Ok(()) }
    }
}

/// Makes a JSON string of all that follows `start`.
fn quote_from(start: usize, out: &mut Vec<u8>) -> io::Result<()> {
    let text = out.split_off(start);
    Ok(serde_json::to_writer(out, &String::from_utf8_lossy(&text))?)
}

fn integer<T: ArrowPrimitiveType<Native: Display>>(array: &dyn Array) -> Print<'_> {
    let values = array.as_primitive::<T>().values();
    Box::new(|row, out| write!(out, "{}", values[row]))
}

fn float<T: ArrowPrimitiveType<Native: Debug + Into<f64>>>(array: &dyn Array) -> Print<'_> {
    let values = array.as_primitive::<T>().values();
    Box::new(|row, out| match values[row].into() {
        f64::INFINITY => out.write_all(b"Infinity"),
        f64::NEG_INFINITY => out.write_all(b"-Infinity"),
        // The shortest digits that give the value back, or NaN.
        _ => write!(out, "{:?}", values[row]),
    })
}

fn timestamp<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array) -> Print<'_> {
    let values = array.as_primitive::<T>().values();
    Box::new(|row, out| match as_datetime::<T>(values[row]) {
        Some(time) => write!(out, "{time:?}Z"),
        None => Err(io::Error::new(io::ErrorKind::InvalidInput, "a timestamp lies beyond the calendar")),
    })
}

/// The values count seconds to so many decimal `places`.
fn seconds<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, places: usize) -> Print<'_> {
    let (values, per_second) = (array.as_primitive::<T>().values(), 10_u64.pow(places as u32));
    Box::new(move |row, out| {
        let (sign, ticks) = (if values[row] < 0 { "-" } else { "" }, values[row].unsigned_abs());
        let number = format!("{sign}{}.{:0places$}", ticks / per_second, ticks % per_second);
        out.write_all(number.trim_end_matches('0').trim_end_matches('.').as_bytes())
    })
}

fn list(array: &dyn Array) -> io::Result<Print<'_>> {
    let lists = array.as_list::<i32>();
    let (offsets, elements) = (lists.value_offsets(), Printer::of(lists.values())?);
    Ok(Box::new(move |row, out| {
        enclose(b"[]", offsets[row]..offsets[row + 1], out, |index, out| elements.json(index as usize, out))
    }))
}

fn map(array: &dyn Array) -> io::Result<Print<'_>> {
    let maps = array.as_map();
    let (offsets, keys, values) = (maps.value_offsets(), Printer::of(maps.keys())?, Printer::of(maps.values())?);
    Ok(Box::new(move |row, out| {
        enclose(b"{}", offsets[row]..offsets[row + 1], out, |index, out| {
            let start = out.len();
            keys.plain(index as usize, out)?;
            quote_from(start, out)?;
            out.push(b':');
            values.json(index as usize, out)
        })
    }))
}

fn object(array: &dyn Array) -> io::Result<Print<'_>> {
    let (structs, mut members) = (array.as_struct(), Vec::new());
    for (field, values) in structs.fields().iter().zip(structs.columns()) {
        members.push((serde_json::to_string(field.name())? + ":", Printer::of(values)?));
    }
    Ok(Box::new(move |row, out| {
        enclose(b"{}", members.iter(), out, |(key, values), out| {
            out.extend(key.as_bytes());
            values.json(row, out)
        })
    }))
}

fn enclose<T>(
    [open, close]: &[u8; 2],
    items: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    print: impl Fn(T, &mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    out.push(*open);
    for (index, item) in items.enumerate() {
        out.extend((index > 0).then_some(b','));
        print(item, out)?;
    }
    out.write_all(&[*close])
}
