//! The text of a compile error, made in a constant.

/// What is wrong, in words. Constants cannot allocate or format.
pub struct Refusal {
    text: [u8; Self::CAPACITY],
    len: usize,
}

impl Refusal {
    const CAPACITY: usize = 600;
    const CUT: &str = "...";

    pub(super) const fn new(pieces: &[&str]) -> Self {
        Self { text: [0; Self::CAPACITY], len: 0 }.and(pieces)
    }

    /// Appends the pieces, or else marks the cut and takes no more.
    pub(super) const fn and(mut self, mut pieces: &[&str]) -> Self {
        while let ([piece, rest @ ..], ..Self::CAPACITY) = (pieces, self.len) {
            let fits = self.len + piece.len() + Self::CUT.len() < Self::CAPACITY;
            let piece = if fits { piece } else { Self::CUT }.as_bytes();
            self.text.split_at_mut(self.len).1.split_at_mut(piece.len()).0.copy_from_slice(piece);
            self.len = if fits { self.len + piece.len() } else { Self::CAPACITY };
            pieces = rest;
        }
        self
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        let mut text = self.text.as_slice();
        while let [rest @ .., 0] = text {
            text = rest;
        }
        match str::from_utf8(text) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
