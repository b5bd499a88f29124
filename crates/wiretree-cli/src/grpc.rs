//! gRPC's framing, as in the captured body of a call: a flag byte, a big-endian length of four bytes, the message.

use std::io::{self, Read, Write};

use bytes::Bytes;
use flate2::read::MultiGzDecoder;

use crate::source::{Damage, Frame};

/// What a compressed frame may expand to unless `--max-size` says otherwise. Gzip shrinks up to a thousandfold, so the
/// limit on frames alone would let a small file take all memory.
pub const DEFAULT_MAX_INFLATED: u64 = 64 << 20;

const HEADER: usize = 5;
const PLAIN: u8 = 0;
const COMPRESSED: u8 = 1;
/// gRPC-Web puts a call's trailers in a frame of their own.
const TRAILERS: u8 = 0x80;

pub fn write_header(out: &mut impl Write, size: usize) -> io::Result<()> {
    let size = u32::try_from(size).map_err(|_| io::Error::other("a gRPC frame cannot hold 4 GiB or more"))?;
    out.write_all(&[PLAIN])?;
    out.write_all(&size.to_be_bytes())
}

pub struct Reader<R> {
    input: R,
    offset: u64,
    max_size: u64,
    max_inflated: u64,
    /// Where the last frame of trailers that was passed over begins.
    pub trailers: Option<u64>,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R, max_size: u64, max_inflated: u64) -> Self {
        Self { input, offset: 0, max_size, max_inflated, trailers: None }
    }

    pub fn next_frame(&mut self) -> Result<Option<Frame>, Damage> {
        loop {
            let start = self.offset;
            let header = self.take(HEADER as u64).map_err(|error| Damage::io(start, error))?;
            let (flag, size) = match header[..] {
                [] => return Ok(None),
                [flag @ (PLAIN | COMPRESSED | TRAILERS), a, b, c, d] => (flag, u32::from_be_bytes([a, b, c, d]).into()),
                [PLAIN | COMPRESSED | TRAILERS, ..] => {
                    return Err(Damage::at(start, "the input ends inside a frame's header"));
                }
                [flag, ..] => {
                    return Err(Damage::at(start, format_args!("a gRPC frame cannot start with the byte {flag}")));
                }
            };
            if size > self.max_size {
                return Err(Damage::too_large(start, self.max_size));
            }
            let payload = self.take(size).map_err(|error| Damage::io(start, error))?;
            match (flag, size - payload.len() as u64) {
                (_, missing @ 1..) => return Err(Damage::cut(start, missing)),
                (PLAIN, _) => return Ok(Some(Frame { payload: payload.into(), offset: start + HEADER as u64 })),
                (COMPRESSED, _) => return Ok(Some(Frame { payload: self.inflate(&payload, start)?, offset: start })),
                _ => self.trailers = Some(start),
            }
        }
    }

    /// The buffer grows as bytes arrive, so that a false length costs no memory.
    fn take(&mut self, size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(size.min(1 << 16) as usize);
        self.offset += self.input.by_ref().take(size).read_to_end(&mut bytes)? as u64;
        Ok(bytes)
    }

    fn inflate(&self, payload: &[u8], start: u64) -> Result<Bytes, Damage> {
        let mut message = Vec::new();
        match MultiGzDecoder::new(payload).take(self.max_inflated.saturating_add(1)).read_to_end(&mut message) {
            Ok(size) if size as u64 > self.max_inflated => Err(Damage::too_large(start, self.max_inflated)),
            Ok(_) => Ok(message.into()),
            Err(error) => {
                Err(Damage::at(start, format_args!("the frame is compressed, but does not unpack as gzip: {error}")))
            }
        }
    }
}
