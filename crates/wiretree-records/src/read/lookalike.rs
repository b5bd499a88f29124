//! Saying what an input is, once it has proved not to be what it was taken for. This never changes how it is read.

use bstr::ByteSlice;
use bytesize::ByteSize;

use super::detect::could_begin;
use super::sample::Sample;
use crate::window::Window;
use crate::{Choice, Compression, Error, Format, Framing, Layout, Remedy};

/// The error if `head` begins a pointer that Git LFS left in place of the file.
pub fn lfs_pointer(head: &[u8]) -> Option<Error> {
    let mut lines = head.strip_prefix(b"version https://git-lfs.github.com/spec/")?.lines();
    let size = lines.find_map(|line| line.strip_prefix(b"size ")?.to_str().ok()?.parse().ok());
    let content = size.map_or("content".to_owned(), |size| format!("{} of content", ByteSize(size).display().iec()));
    Some(Error::invalid(format_args!(
        "this is a Git LFS pointer, not the {content} that it stands for; fetch that with `git lfs pull`"
    )))
}

/// What the input may be instead of `tried`. A layout is named only once the sample has been read in it.
pub fn remedy(sample: &Sample, tried: Layout) -> Option<Remedy> {
    foreign(&sample.bytes, tried.compression).map(|what| Remedy::Advice(format!("this looks like {what}"))).or_else(
        || {
            let works = |choice: &Choice| {
                let trial = sample.try_with(*choice);
                let Layout { format, framing, compression } = trial.layout;
                let is_as_chosen = choice.framing.is_none_or(|it| it == framing || framing == Framing::Array);
                let is_plain_binary = (format, compression) == (Format::Binary, Compression::None);
                trial.reads()
                    && trial.layout != tried.compressed(Compression::None)
                    && is_as_chosen
                    && (!is_plain_binary || could_begin(&sample.bytes, framing))
            };
            alternatives(sample, tried).find(works).map(Remedy::ReadAs)
        },
    )
}

/// What `bytes` are that no choice can read. They have been unpacked from `compression`.
fn foreign(bytes: &[u8], compression: Compression) -> Option<&'static str> {
    const TAR_SIGNATURE_AT: usize = 257;
    const SIGNATURES: [(&[u8], &str); 9] = [
        (b"PAR1", "a table in Parquet, and no file of records"),
        (b"ARROW1", "a table in Arrow's format, and no file of records"),
        (b"PK\x03\x04", "a zip archive, as PyTorch and Keras models are"),
        (b"<!", "a web page, as a failed download leaves"),
        (b"<html", "a web page, as a failed download leaves"),
        (b"BZh", "bzip2: pipe it through `bzip2 -dc`"),
        (b"\xfd7zXZ", "xz: pipe it through `xz -dc`"),
        (b"\x04\x22\x4d\x18", "LZ4: pipe it through `lz4 -dc`"),
        (b"\x89HDF", "HDF5, as older Keras models are"),
    ];
    if matches!(bytes, [b'{' | b'[', 0, 1..0x80, 0, 1..0x80, 0, ..] | [0, b'{' | b'[', 0, 1..0x80, 0, 1..0x80, ..]) {
        return Some("UTF-16 without a byte order mark: save it as UTF-8");
    }
    if bytes.get(TAR_SIGNATURE_AT..).is_some_and(|rest| rest.starts_with(b"ustar")) {
        return Some("a tar archive: take its files out with `tar -xf`");
    }
    let inner = Compression::signed(&mut Window::new(bytes));
    if compression != Compression::None && !matches!(inner, Compression::None | Compression::Zlib) {
        return Some("a file that was compressed twice: unpack it once");
    }
    if let [b'\r', b'\n', b'{', ..] | [b'\r', b'{', ..] = bytes.trim_start_with(|c| c.is_ascii_digit())
        && bytes[0].is_ascii_digit()
    {
        return Some("RecordIO whose line ends were changed, as by an editor: its lengths need LF");
    }
    let bytes = bytes.strip_prefix(crate::text::BOM).unwrap_or(bytes).trim_ascii_start();
    SIGNATURES.into_iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, what)| what)
}

/// The fewest choices first.
fn alternatives(sample: &Sample, tried: Layout) -> impl Iterator<Item = Choice> {
    // Hex goes before base64, whose digits include its own. Binary text is too often well formed to be evidence.
    let formats: &[Format] = match (sample.as_text().is_some(), sample.options.ty.is_some()) {
        (true, true) => &[Format::Json, Format::Text, Format::Hex, Format::Base64],
        (true, false) => &[Format::Hex, Format::Base64],
        (false, true) => &[Format::Binary, Format::Json, Format::Text],
        (false, false) => &[Format::Binary],
    };
    let formats = formats.iter().copied().filter(move |format| *format != tried.format).map(Some);
    let framings = [Framing::Tfrecord, Framing::Grpc, Framing::U32be, Framing::U32le, Framing::Recordio];
    let framings = framings.into_iter().chain([Framing::Delimited, Framing::None]);
    let framings = framings.filter(move |framing| *framing != tried.framing);
    let choice = |format, framing| Choice { format, framing, compression: None };

    let signed = Compression::signed(&mut Window::new(&sample.bytes[..]));
    let unpacked = (tried.compression == Compression::None && signed != Compression::None)
        .then_some(Choice { compression: Some(signed), ..Choice::default() });
    let (one_format, one_framing) = (formats.clone(), framings.clone());
    let both = formats.flat_map(move |format| framings.clone().map(move |framing| choice(format, Some(framing))));
    let one = one_format.map(move |format| choice(format, None));
    unpacked.into_iter().chain(one).chain(one_framing.map(move |framing| choice(None, Some(framing)))).chain(both)
}
