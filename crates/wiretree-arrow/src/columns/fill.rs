//! The loops that take one field from many messages.

use wiretree::reflect::{DynamicMessage, FieldReader, Kind};

use super::{
    Children, Rows, Size, Values,
    buffers::{Bits, ByteRows},
    refuse_unknown,
    values::not_utf8,
};
use crate::{Error, Remedy, Time};

/// The rows that have a value, if the column is nullable.
type Presence<'a> = Option<&'a mut Bits>;

/// What a column is filled from: a field, and the messages that may have it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub reader: &'a FieldReader,
    pub kind: Kind,
    pub rows: &'a Rows<'a>,
}

impl Values {
    #[inline]
    pub(super) fn fill(&mut self, source: Source<'_>, is_set: Presence<'_>, size: &mut Size) -> Result<(), Error> {
        match (self, source.kind) {
            (Self::Lists(lists), _) => return lists.fill(source, size),
            (values, Kind::Message) => return values.fill_with_children(source, is_set, size),
            (Self::Bools(slots), _) => source.numbers(is_set, |row, bits| slots.set(row, bits != 0)),
            (Self::Words32(slots, _), _) => source.numbers(is_set, |row, bits| slots.set(row, bits as u32)),
            (Self::Words64(slots, _), _) => source.numbers(is_set, |row, bits| slots.set(row, bits)),
            (Self::Decimals(slots, _), _) => source.numbers(is_set, |row, bits| slots.set(row, bits.into())),
            (Self::Names(names), _) => source.numbers(is_set, |row, bits| names.numbers.set(row, bits as i32)),
            (Self::Strings(strings), _) => {
                let text =
                    |message| source.reader.text(message).map(|text| text.map(str::as_bytes).map_err(|_| not_utf8()));
                return source.blobs(strings, is_set, size, text);
            }
            (Self::Binary(bytes), Kind::String) => {
                let text =
                    |message| source.reader.text(message).map(|text| Ok(text.map_or_else(|raw| raw, str::as_bytes)));
                return source.blobs(bytes, is_set, size, text);
            }
            (Self::Binary(bytes), _) => {
                return source.blobs(bytes, is_set, size, |message| source.reader.bytes(message).map(Ok));
            }
            _ => unreachable!("the column was planned for this field"),
        }
        Ok(())
    }

    #[inline(never)]
    fn fill_with_children(&mut self, source: Source<'_>, is_set: Presence<'_>, size: &mut Size) -> Result<(), Error> {
        let mut children = Children::with_capacity(source.rows.len());
        children.extend(source.rows.iter().filter_map(|(row, parent)| Some((*row, source.reader.message(parent)?))));
        if let Some(is_set) = is_set {
            children.iter().for_each(|(row, _)| is_set.set(*row, true));
        }
        self.set_messages(&children, size)
    }

    /// Sets rows of a column of messages, in whichever form it has them.
    pub(super) fn set_messages(&mut self, rows: &Rows<'_>, size: &mut Size) -> Result<(), Error> {
        match self {
            _ if rows.is_empty() => Ok(()),
            Self::Messages(columns) => columns.fill(rows, size),
            Self::Binary(bytes) => for_each(rows, |row, message| bytes.set(row, &message.to_bytes(), size)),
            Self::Times(times) => for_each(rows, |row, message| {
                refuse_unknown(message, times.unknown, Remedy::Time(Time::Struct))?;
                let (seconds, nanos) = (times.seconds.bits(message), times.nanos.bits(message));
                let ticks = times.clock.ticks(seconds.unwrap_or(0).cast_signed(), nanos.unwrap_or(0) as i32);
                ticks.map(|ticks| times.ticks.set(row, ticks))
            }),
            Self::Wrapper(values, reader, unknown) => {
                for_each(rows, |_, message| refuse_unknown(message, *unknown, Remedy::KeepUnknownFields))?;
                values.fill(Source { reader, kind: reader.field().kind(), rows }, None, size)
            }
            Self::Markers(slots, unknown) => for_each(rows, |row, message| {
                refuse_unknown(message, *unknown, Remedy::KeepUnknownFields).map(|()| slots.set(row, true))
            }),
            _ => unreachable!("the column was planned for messages"),
        }
    }
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn numbers(self, mut is_set: Presence<'_>, mut set: impl FnMut(usize, u64)) {
        for &(row, message) in self.rows {
            if let Some(bits) = self.reader.bits(message) {
                set(row, bits);
                is_set.iter_mut().for_each(|is_set| is_set.set(row, true));
            }
        }
    }

    #[inline(always)]
    fn blobs(
        self,
        column: &mut ByteRows,
        mut is_set: Presence<'_>,
        size: &mut Size,
        read: impl Fn(&'a DynamicMessage) -> Option<Result<&'a [u8], Error>>,
    ) -> Result<(), Error> {
        for_each(self.rows, |row, message| {
            let Some(bytes) = read(message) else { return Ok(()) };
            is_set.iter_mut().for_each(|is_set| is_set.set(row, true));
            column.set(row, bytes?, size)
        })
    }
}

/// Visits rows, and adds the row to an error.
#[inline(always)]
pub(crate) fn for_each<'a>(
    rows: &Rows<'a>,
    mut visit: impl FnMut(usize, &'a DynamicMessage) -> Result<(), Error>,
) -> Result<(), Error> {
    for &(row, message) in rows {
        visit(row, message).map_err(|error| error.in_row(row as u64))?;
    }
    Ok(())
}
