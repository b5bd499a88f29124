//! Buffers that are written at any row, and are zero wherever they were not.

use arrow_buffer::{BooleanBuffer, Buffer, OffsetBuffer};

use crate::{
    Error, ErrorKind,
    room::{expect_growth, take_fitted},
};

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
        *self.slot(row) = value;
    }

    #[inline(always)]
    fn slot(&mut self, row: usize) -> &mut T {
        if row >= self.0.len() {
            self.grow(row);
        }
        &mut self.0[row]
    }

    /// Zeroes some rows ahead too, so that a field costs the same whether or not the row before had it.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, row: usize) {
        self.0.resize((row + 1).next_multiple_of(64), T::default());
    }

    pub fn expect_growth(&mut self, factor: f32) {
        expect_growth(&mut self.0, factor);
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

/// One bit for each row.
#[derive(Clone, Default)]
pub(crate) struct Bits(Slots<u64>);

impl Bits {
    /// The row must not have been set before.
    #[inline(always)]
    pub fn set(&mut self, row: usize, value: bool) {
        *self.0.slot(row / 64) |= (u64::from(value) << (row % 64)).to_le();
    }

    pub fn truncate(&mut self, rows: usize) {
        self.0.truncate(rows / 64 + 1);
        *self.0.slot(rows / 64) &= ((1_u64 << (rows % 64)) - 1).to_le();
    }

    pub fn finish(&mut self, rows: usize) -> BooleanBuffer {
        BooleanBuffer::new(self.0.finish(rows.div_ceil(64)).into(), 0, rows)
    }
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

    pub fn expect_growth(&mut self, factor: f32) {
        self.0.expect_growth(factor);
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

    pub fn expect_growth(&mut self, factor: f32) {
        self.ends.expect_growth(factor);
        expect_growth(&mut self.bytes, factor);
    }

    pub fn truncate(&mut self, rows: usize) {
        self.bytes.truncate(self.ends.truncate(rows));
    }

    pub fn finish(&mut self, rows: usize) -> (OffsetBuffer<i32>, Buffer) {
        (self.ends.finish(rows), take_fitted(&mut self.bytes).into())
    }
}
