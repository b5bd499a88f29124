//! Buffers that are written at any row, and are zero wherever they were not.

use std::mem;

use arrow_buffer::{BooleanBuffer, Buffer, OffsetBuffer};

use crate::{Error, ErrorKind};

/// The bytes of a batch so far. It counts every byte of a string and at least one for every element of a list, so
/// while it fits 32 bits, all offsets do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size(usize);

impl Size {
    /// To be called before the bytes are stored.
    #[inline(always)]
    pub fn add(&mut self, bytes: usize) -> Result<(), Error> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 <= i32::MAX as usize { Ok(()) } else { Err(Error::new(ErrorKind::TooLarge)) }
    }

    pub fn bytes(self) -> usize {
        self.0
    }
}

/// One value for each row.
#[derive(Clone, Default)]
pub(crate) struct Slots<T>(Vec<T>);

impl<T: Copy + Default> Slots<T> {
    #[inline(always)]
    pub fn set(&mut self, row: usize, value: T) {
        match self.0.get_mut(row) {
            Some(slot) => *slot = value,
            None => self.grow_and_set(row, value),
        }
    }

    /// Zeroes the rows ahead too, so that a field costs the same whether or not the row before had it.
    #[cold]
    #[inline(never)]
    fn grow_and_set(&mut self, row: usize, value: T) {
        self.0.resize((row + 1).next_multiple_of(256), T::default());
        self.0[row] = value;
    }

    /// Sets the rows from `first` on.
    #[inline]
    pub fn set_all(&mut self, first: usize, values: impl Iterator<Item = T>) {
        self.0.resize(first, T::default());
        self.0.extend(values);
    }

    pub fn truncate(&mut self, rows: usize) {
        self.0.truncate(rows);
    }

    pub fn finish(&mut self, rows: usize) -> Vec<T> {
        self.0.resize(rows, T::default());
        take_fitted(&mut self.0)
    }
}

impl Slots<bool> {
    pub fn finish_bits(&mut self, rows: usize) -> BooleanBuffer {
        self.0.resize(rows, false);
        let bits = BooleanBuffer::collect_bool(rows, |row| self.0[row]);
        self.0.clear();
        bits
    }
}

/// Takes the items without spare room, and leaves room for a batch like this one.
fn take_fitted<T>(items: &mut Vec<T>) -> Vec<T> {
    let mut taken = mem::take(items);
    taken.shrink_to_fit();
    items.reserve_exact(taken.len() + taken.len() / 8);
    taken
}

/// Where the bytes or elements of each row end. A row that was not set ends where the one before it does.
#[derive(Clone, Default)]
pub(crate) struct Ends(Slots<i32>);

impl Ends {
    /// [`Size`] has vouched for `end`.
    #[inline(always)]
    pub fn set(&mut self, row: usize, end: usize) {
        self.0.set(row + 1, end as i32);
    }

    /// Gives the end of the rows that stay.
    pub fn truncate(&mut self, rows: usize) -> usize {
        self.0.truncate(rows + 1);
        let end = self.0.0.iter().rfind(|end| **end != 0).map_or(0, |end| *end as usize);
        // The next search stops here.
        self.0.set(rows, end as i32);
        end
    }

    pub fn finish(&mut self, rows: usize) -> OffsetBuffer<i32> {
        let (mut offsets, mut end) = (self.0.finish(rows + 1), 0);
        for offset in &mut offsets {
            end = end.max(*offset);
            *offset = end;
        }
        OffsetBuffer::new(offsets.into())
    }
}

/// Bytes for each row. Rows are set in ascending order.
#[derive(Clone, Default)]
pub(crate) struct ByteRows {
    ends: Ends,
    bytes: Vec<u8>,
}

impl ByteRows {
    #[inline(always)]
    pub fn set(&mut self, row: usize, bytes: &[u8], size: &mut Size) -> Result<(), Error> {
        size.add(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        self.ends.set(row, self.bytes.len());
        Ok(())
    }

    pub fn truncate(&mut self, rows: usize) {
        self.bytes.truncate(self.ends.truncate(rows));
    }

    pub fn finish(&mut self, rows: usize) -> (OffsetBuffer<i32>, Buffer) {
        (self.ends.finish(rows), take_fitted(&mut self.bytes).into())
    }
}
