//! Reading text in the encodings that people save it in.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Text as UTF-8 without a byte order mark, whichever mark it was saved with. Broken UTF-16 is `InvalidData`.
pub fn decode(bytes: impl Read) -> impl Read {
    let checked = CheckedUtf16 { bytes, unit: [0; 2], mark: [0; 2], offset: 0, is_in_pair: false, fault: None };
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(checked)
}

/// Passes bytes on up to the first half of a character in UTF-16, which the decoder would turn into U+FFFD unasked.
struct CheckedUtf16<R> {
    bytes: R,
    /// The last two bytes, and the first two.
    unit: [u8; 2],
    mark: [u8; 2],
    offset: u64,
    is_in_pair: bool,
    /// Where that half is.
    fault: Option<u64>,
}

impl<R> CheckedUtf16<R> {
    /// Which byte of a unit is the high one, if the text is marked as UTF-16.
    fn high_byte(&self) -> Option<usize> {
        [[0xfe, 0xff], [0xff, 0xfe]].iter().position(|mark| *mark == self.mark)
    }

    fn accept(&mut self, byte: u8) -> bool {
        self.unit = [self.unit[1], byte];
        self.offset += 1;
        if self.offset == 2 {
            self.mark = self.unit;
        } else if let Some(high) = self.high_byte().filter(|_| self.offset.is_multiple_of(2)) {
            let (begins_pair, ends_pair) =
                (matches!(self.unit[high], 0xd8..0xdc), matches!(self.unit[high], 0xdc..0xe0));
            if ends_pair != std::mem::replace(&mut self.is_in_pair, begins_pair) {
                self.fault = Some(self.offset - if ends_pair { 2 } else { 4 });
            }
        }
        self.fault.is_none()
    }
}

impl<R: Read> Read for CheckedUtf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.offset >= 2 && self.high_byte().is_none() || buffer.is_empty() {
            return self.bytes.read(buffer);
        }
        let read = if self.fault.is_none() { self.bytes.read(buffer)? } else { 0 };
        let sound = buffer[..read].iter().take_while(|&&byte| self.accept(byte)).count();
        let unfinished = self.offset % 2 + 2 * u64::from(self.is_in_pair);
        if read == 0 && unfinished > 0 && self.high_byte().is_some() {
            self.fault.get_or_insert(self.offset - unfinished);
        }
        match self.fault.filter(|_| sound == 0) {
            Some(offset) => {
                let cause = format!("the text is marked as UTF-16, but has half a character at byte {offset}");
                Err(io::Error::new(io::ErrorKind::InvalidData, cause))
            }
            None => Ok(sound),
        }
    }
}
