//! A gzip file as `gzip` reads it: any number of members, and the zeros with which tapes and disks pad the last block.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use crate::window::Window;

const FIRST_BYTE: u8 = 0x1f;
const HELD: &str = "the decoder is taken only to be replaced";

pub struct GzipMembers<R>(Option<GzDecoder<Window<R>>>);

impl<R: Read> GzipMembers<R> {
    pub fn new(input: Window<R>) -> Self {
        Self(Some(GzDecoder::new(input)))
    }

    pub fn input(&self) -> &Window<R> {
        self.0.as_ref().expect(HELD).get_ref()
    }
}

impl<R: Read> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let member = self.0.as_mut().expect(HELD);
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            match member.get_mut().skip_while(|byte| byte == 0)? {
                None => return Ok(0),
                Some(FIRST_BYTE) => *self = Self::new(self.0.take().expect(HELD).into_inner()),
                Some(_) => return Err(io::Error::other("other data follows its end")),
            }
        }
    }
}
