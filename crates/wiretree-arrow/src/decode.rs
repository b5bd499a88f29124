//! A column of encoded messages to a column of structs.

use std::ops::Range;

use arrow_array::{Array, StructArray, cast::AsArray};
use wiretree::{Bytes, ParseOptions, reflect::DynamicMessage};

use crate::{
    BatchBuilder, Error, Mapping,
    arrays::{Blobs, Nulls},
};

/// So many rows are parsed and added together, unless they reach so many bytes first. With their index they stay in
/// the processor's cache while each column is taken from them.
const GROUP_ROWS: usize = 256;
const GROUP_BYTES: usize = 16 << 10;

pub(crate) fn decode(mapping: &Mapping, column: &dyn Array, options: &ParseOptions) -> Result<StructArray, Error> {
    let not_binary = || Error::schema(format!("a column of {} cannot hold messages", column.data_type()));
    let values = Blobs::of(column).ok_or_else(not_binary)?;
    let decoder = Decoder { mapping, options, values, nulls: Nulls::of(column), buffer: buffer_of(column) };
    let mut builder = mapping.builder();
    while builder.len() < column.len() {
        let rows = decoder.group(builder.len()..column.len());
        if decoder.add_group(rows.clone(), &mut builder).is_none() {
            // This finds the first row that is wrong.
            rows.clone().try_for_each(|row| decoder.add(row, &mut builder).map_err(|e| e.in_row(row as u64)))?;
        }
        if rows.start == 0 {
            builder.expect_rows(column.len());
        }
    }
    let (schema, columns, _) = builder.finish().into_parts();
    Ok(StructArray::new(schema.fields().clone(), columns, column.logical_nulls()))
}

/// The buffer that holds all values in their order, if there is one.
fn buffer_of(column: &dyn Array) -> Option<Bytes> {
    let small = column.as_binary_opt::<i32>().map(|column| column.values());
    small.or(column.as_binary_opt::<i64>().map(|column| column.values())).cloned().map(Bytes::from_owner)
}

struct Decoder<'a> {
    mapping: &'a Mapping,
    options: &'a ParseOptions,
    values: Blobs<'a>,
    nulls: Nulls,
    buffer: Option<Bytes>,
}

impl<'a> Decoder<'a> {
    #[inline]
    fn value(&self, row: usize) -> Option<&'a [u8]> {
        (!self.nulls.contains(row)).then(|| self.values.get(row))
    }

    /// The first group of these rows.
    fn group(&self, rows: Range<usize>) -> Range<usize> {
        let (end, mut bytes) = (rows.end.min(rows.start + GROUP_ROWS), 0);
        let fills = |row: &usize| {
            bytes += self.value(*row).map_or(0, <[u8]>::len);
            bytes >= GROUP_BYTES
        };
        rows.start..(rows.start..end).find(fills).map_or(end, |last| last + 1)
    }

    fn add_group(&self, rows: Range<usize>, builder: &mut BatchBuilder) -> Option<()> {
        let (mut present, mut values) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
        for (row, value) in rows.clone().filter_map(|row| Some((row, self.value(row)?))) {
            present.push(row);
            values.push(value);
        }
        let lengths: Vec<_> = values.iter().map(|value| value.len()).collect();
        let input = self.in_place(&values, lengths.iter().sum()).unwrap_or_else(|| values.concat().into());
        let messages = DynamicMessage::parse_all(self.mapping.message_type(), input, &lengths, self.options).ok()?;
        builder.append(rows.len(), &Vec::from_iter(present.into_iter().zip(&messages))).ok()
    }

    /// The values without a copy, unless the bytes of a null lie between them.
    fn in_place(&self, values: &[&[u8]], len: usize) -> Option<Bytes> {
        let buffer = self.buffer.as_ref()?;
        let offset = |place: *const u8| place.addr() - buffer.as_ptr().addr();
        let span = offset(values.first()?.as_ptr())..offset(values.last()?.as_ptr_range().end);
        (span.len() == len).then(|| buffer.slice(span))
    }

    fn add(&self, row: usize, builder: &mut BatchBuilder) -> Result<(), Error> {
        match self.value(row) {
            Some(value) => {
                builder.push(&DynamicMessage::parse_slice_with(self.mapping.message_type(), value, self.options)?)
            }
            None => builder.append(1, &[]),
        }
    }
}
