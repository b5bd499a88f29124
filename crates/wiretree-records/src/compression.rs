//! Compression of a whole file, each through its library.

use std::fmt;
use std::io::{self, BufWriter, Read, Write};

use flate2::bufread::ZlibDecoder;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::gzip::GzipMembers;
use crate::window::{BLOCK, Window};

/// How a file is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all.
    #[default]
    None,
    /// TensorFlow's `"GZIP"`.
    Gzip,
    /// TensorFlow's `"ZLIB"`, and gRPC's `deflate`.
    Zlib,
    /// Zstandard. Without the feature `zstd`, reading and writing it fail.
    Zstd,
    /// Snappy's framed format.
    Snappy,
}

const SIGNATURES: [(&[u8], Compression); 4] = [
    (b"\x1f\x8b", Compression::Gzip),
    (b"\x28\xb5\x2f\xfd", Compression::Zstd),
    // The skippable frame with which `pzstd` begins.
    (b"\x50\x2a\x4d\x18", Compression::Zstd),
    (b"\xff\x06\0\0sNaPpY", Compression::Snappy),
];

impl Compression {
    /// Every compression.
    pub const ALL: &[Self] = &[Self::None, Self::Gzip, Self::Zlib, Self::Zstd, Self::Snappy];

    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Gzip => "gzip",
            Self::Zlib => "zlib",
            Self::Zstd => "zstd",
            Self::Snappy => "snappy",
        }
    }

    /// The compression whose signature `input` begins with. Zlib's is so short that many a message does too.
    pub(crate) fn signed(input: &mut Window<impl Read>) -> Self {
        for (signature, compression) in SIGNATURES {
            // A live pipe is waited for only while its bytes may still become a signature.
            if (1..=signature.len()).all(|length| input.peek(length).starts_with(&signature[..length])) {
                return compression;
            }
        }
        let is_deflate = input.buffered().first().is_some_and(|method| method & 0x8f == 8);
        match *input.peek(if is_deflate { 2 } else { 0 }) {
            [method, flags, ..] if is_deflate && u16::from_be_bytes([method, flags]) % 31 == 0 => Self::Zlib,
            _ => Self::None,
        }
    }

    /// The first bytes that `input` unpacks to, up to `count`. It stays to be read.
    #[cfg(feature = "formats")]
    pub(crate) fn try_on(self, input: &mut Window<impl Read>, count: u64) -> io::Result<Vec<u8>> {
        /// Each compression has given a first byte long before, and what is looked at stays in memory.
        const MOST_LOOKED_AT: u64 = 16 << 20;
        let mut bytes = Vec::new();
        let decompressor = Decompressor::new(Window::new(input.lookahead().take(MOST_LOOKED_AT)), self, u64::MAX);
        decompressor.take(count).read_to_end(&mut bytes).map(|_| bytes)
    }
}

#[cfg(not(feature = "zstd"))]
fn without_zstd() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "zstd needs the feature `zstd` of wiretree-records")
}

/// Bad data is an error of the kind `InvalidData`, and cut data one of the kind `UnexpectedEof`.
pub enum Decompressor<R: Read> {
    Plain(Window<R>),
    Gzip(Box<GzipMembers<R>>),
    Zlib(Box<ZlibDecoder<Window<R>>>),
    #[cfg(feature = "zstd")]
    Zstd(Box<zstd::Decoder<'static, Window<R>>>),
    Snappy(Box<snap::read::FrameDecoder<Window<R>>>),
    Unavailable(Compression, io::Error),
}

impl<R: Read> Decompressor<R> {
    pub fn new(input: Window<R>, compression: Compression, max_size: u64) -> Self {
        let mut decompressor = match compression {
            Compression::None => Self::Plain(input),
            Compression::Gzip => Self::Gzip(Box::new(GzipMembers::new(input))),
            Compression::Zlib => Self::Zlib(Box::new(ZlibDecoder::new(input))),
            #[cfg(feature = "zstd")]
            Compression::Zstd => match zstd::Decoder::with_buffer(input) {
                Ok(decoder) => Self::Zstd(Box::new(decoder)),
                Err(error) => Self::Unavailable(compression, error),
            },
            #[cfg(not(feature = "zstd"))]
            Compression::Zstd => Self::Unavailable(compression, without_zstd()),
            Compression::Snappy => Self::Snappy(Box::new(snap::read::FrameDecoder::new(input))),
        };
        decompressor.limit_memory(max_size);
        decompressor
    }

    /// Lets zstd remember as much as a message of `max_size` takes. It refuses a file that asks for more.
    #[cfg_attr(not(feature = "zstd"), expect(unused_variables))]
    pub fn limit_memory(&mut self, max_size: u64) {
        #[cfg(feature = "zstd")]
        if let Self::Zstd(decoder) = self {
            // From the library's default to the most that it can do.
            let bits = max_size.saturating_add(1).ilog2().clamp(27, if usize::BITS > 32 { 31 } else { 30 });
            // It is too late for a frame that has begun.
            _ = decoder.window_log_max(bits);
        }
    }

    pub fn compression(&self) -> Compression {
        match self {
            Self::Plain(_) => Compression::None,
            Self::Gzip(_) => Compression::Gzip,
            Self::Zlib(_) => Compression::Zlib,
            #[cfg(feature = "zstd")]
            Self::Zstd(_) => Compression::Zstd,
            Self::Snappy(_) => Compression::Snappy,
            Self::Unavailable(compression, _) => *compression,
        }
    }
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (read, input) = match self {
            Self::Plain(input) => return input.read(buffer),
            Self::Gzip(decoder) => (decoder.read(buffer), decoder.input()),
            Self::Zlib(decoder) => match decoder.read(buffer) {
                // Unlike the others, zlib files cannot be joined, and the second would go missing in silence.
                Ok(0) if !buffer.is_empty() && decoder.get_mut().skip_while(|byte| byte == 0)?.is_some() => {
                    return Err(io::Error::new(
                        io::ErrorKind::InvalidData,
                        "more data follows the end of the zlib stream",
                    ));
                }
                read => (read, decoder.get_ref()),
            },
            #[cfg(feature = "zstd")]
            Self::Zstd(decoder) => (decoder.read(buffer), decoder.get_ref()),
            Self::Snappy(decoder) => (decoder.read(buffer), decoder.get_ref()),
            Self::Unavailable(_, error) => return Err(io::Error::new(error.kind(), error.to_string())),
        };
        match read {
            // The library tells its errors apart only by their words.
            Err(error) if error.to_string().contains("requires too much memory") => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "unpacking this zstd, which was made with --long, takes more memory than the limit on size allows",
            )),
            Err(error) if !input.has_failed() && error.kind() != io::ErrorKind::UnexpectedEof => {
                let cause = format!("this does not unpack as {}: {error}", self.compression().name());
                Err(io::Error::new(io::ErrorKind::InvalidData, cause))
            }
            read => read,
        }
    }
}

/// Compresses what is written to it. End with [`finish`](Self::finish). Without compression it has no buffer.
pub struct Compressor<W: Write>(Encoder<W>);

enum Encoder<W: Write> {
    Plain(W),
    Gzip(Box<BufWriter<GzEncoder<W>>>),
    Zlib(Box<BufWriter<ZlibEncoder<W>>>),
    #[cfg(feature = "zstd")]
    Zstd(Box<BufWriter<zstd::Encoder<'static, W>>>),
    Snappy(Box<snap::write::FrameEncoder<W>>),
    Unavailable(io::Error),
}

impl<W: Write> Compressor<W> {
    /// Compresses at the library's default level.
    pub fn new(output: W, compression: Compression) -> Self {
        fn buffered<E: Write>(encoder: E) -> Box<BufWriter<E>> {
            Box::new(BufWriter::with_capacity(BLOCK, encoder))
        }
        Self(match compression {
            Compression::None => Encoder::Plain(output),
            Compression::Gzip => Encoder::Gzip(buffered(GzEncoder::new(output, Default::default()))),
            Compression::Zlib => Encoder::Zlib(buffered(ZlibEncoder::new(output, Default::default()))),
            #[cfg(feature = "zstd")]
            Compression::Zstd => zstd::Encoder::new(output, zstd::DEFAULT_COMPRESSION_LEVEL)
                .and_then(|mut encoder| encoder.include_checksum(true).map(|()| Encoder::Zstd(buffered(encoder))))
                .unwrap_or_else(Encoder::Unavailable),
            #[cfg(not(feature = "zstd"))]
            Compression::Zstd => Encoder::Unavailable(without_zstd()),
            Compression::Snappy => Encoder::Snappy(Box::new(snap::write::FrameEncoder::new(output))),
        })
    }

    /// Ends the compressed stream and gives the output back, not flushed.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Encoder::Plain(output) => Ok(output),
            Encoder::Gzip(encoder) => encoder.into_inner()?.finish(),
            Encoder::Zlib(encoder) => encoder.into_inner()?.finish(),
            #[cfg(feature = "zstd")]
            Encoder::Zstd(encoder) => encoder.into_inner()?.finish(),
            Encoder::Snappy(encoder) => encoder.into_inner().map_err(|error| error.into_error()),
            Encoder::Unavailable(error) => Err(error),
        }
    }

    fn encoder(&mut self) -> io::Result<&mut dyn Write> {
        Ok(match &mut self.0 {
            Encoder::Plain(output) => output,
            Encoder::Gzip(encoder) => encoder,
            Encoder::Zlib(encoder) => encoder,
            #[cfg(feature = "zstd")]
            Encoder::Zstd(encoder) => encoder,
            Encoder::Snappy(encoder) => encoder,
            Encoder::Unavailable(error) => return Err(io::Error::new(error.kind(), error.to_string())),
        })
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.encoder()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder()?.flush()?;
        // Snappy's encoder hands its chunk to the output, and leaves it there.
        if let Encoder::Snappy(encoder) = &mut self.0 { encoder.get_mut().flush() } else { Ok(()) }
    }
}

impl<W: Write> fmt::Debug for Compressor<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compressor").finish_non_exhaustive()
    }
}
