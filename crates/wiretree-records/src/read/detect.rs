//! Finding out how an input is laid out.
//!
//! What the caller chooses always holds. Content overrules the name only on evidence: a checksum, a signature that
//! unpacks, or bytes that are no message as they stand and do read in another layout. Less than that is left to a hint.

use std::io::Read;

use bstr::ByteSlice;
use bytes::Bytes;
use encoding_rs::Encoding;
use wiretree::wire;

use super::input::Stream;
use super::sample::{AsMessage, Sample};
use super::{Input, ReadOptions};
use crate::compression::Decompressor;
use crate::frames::TFRECORD_HEADER;
use crate::text::{self, TextInput, json, markers};
use crate::window::{BLOCK, Window};
use crate::{Choice, Compression, DEFAULT_MAX_SIZE, FileName, Format, Framing, Layout, digits, starts_with_tfrecord};

/// How much of an input its layout is judged by.
pub const HEAD: usize = BLOCK;

/// The order matters: zeros in a longer header read as empty records in a framing with a shorter one.
const UNMARKED_FRAMINGS: [Framing; 5] =
    [Framing::Grpc, Framing::U32be, Framing::U32le, Framing::Recordio, Framing::Delimited];

/// An input whose layout is settled. Nothing has been taken from it.
pub struct Detected<'a> {
    pub layout: Layout,
    /// Without compression and, where the layout is text without frames, in UTF-8.
    pub content: Window<Stream<'a>>,
    pub head: Sample,
}

pub fn detect<'a>(input: Input<'a>, options: &ReadOptions) -> Detected<'a> {
    let (choice, named, is_live) = (options.choice, input.name.choice(), input.size.is_none());
    let mut raw = Window::new(input.stream).starting_at(input.start);
    let compression = choice.compression.unwrap_or_else(|| compression_of(&mut raw, choice.or(named)));
    let max_size = options.max_size.unwrap_or(DEFAULT_MAX_SIZE);
    let mut content = match compression {
        Compression::None => raw,
        _ => Window::new(Box::new(Decompressor::new(raw, compression, max_size)) as Stream),
    };

    let expected = options.fallback.with(named).with(choice);
    let expected = Layout::new(expected.format, choice.framing.or(named.framing).unwrap_or(expected.framing));
    let may_be_tfrecord = choice.format.is_none_or(|format| format == Format::Binary) && choice.framing.is_none();
    content.peek(if may_be_tfrecord || expected.framing == Framing::Tfrecord { TFRECORD_HEADER } else { 1 });
    // A lone message is waited for in any case, but a live stream must be answered record by record.
    let is_lone_binary = expected == Layout::new(Format::Binary, Framing::None);
    if !is_live
        || (is_lone_binary && !content.buffered().starts_with(b"{\"") && !starts_with_tfrecord(content.buffered()))
    {
        content.peek(HEAD);
    }
    let mut head = sample_of(&content, input.name, options);
    // Where unpacking fails early, there is no more to judge by.
    head.is_whole |= compression != Compression::None && content.has_failed() && (1..HEAD).contains(&head.bytes.len());

    let layout = if may_be_tfrecord && starts_with_tfrecord(&head.bytes) {
        Layout::new(Format::Binary, Framing::Tfrecord)
    } else if head.bytes.is_empty() && head.name.is_shard() && !expected.is_stream() && choice.framing.is_none() {
        Layout::new(expected.format, Framing::Delimited)
    } else {
        by_content(&head, expected)
    };
    let (framing, content) = match layout.format {
        Format::Binary => (layout.framing, content),
        _ if layout.format.names_fields() && layout.has_frames() => (layout.framing, content),
        _ => settle_text(content, layout, &head),
    };
    Detected { layout: Layout::new(layout.format, framing).compressed(compression), content, head }
}

fn sample_of(content: &Window<impl Read>, name: FileName, options: &ReadOptions) -> Sample {
    let bytes = Bytes::copy_from_slice(&content.buffered()[..content.buffered().len().min(HEAD)]);
    Sample { is_whole: content.has_ended() && bytes.len() < HEAD, bytes, name, options: options.clone() }
}

fn compression_of(input: &mut Window<impl Read>, known: Choice) -> Compression {
    let signed = Compression::signed(input);
    let is_tfrecord = known.framing == Some(Framing::Tfrecord);
    let has_lengths = known.framing.is_some_and(|framing| framing != Framing::None);
    match signed {
        Compression::None => return signed,
        // A pipe of short records is not waited for on the strength of two bytes.
        Compression::Zlib if has_lengths && !is_tfrecord && known.compression != Some(signed) => {
            return Compression::None;
        }
        // A length can look like a signature, while only a record has the right checksum.
        _ if starts_with_tfrecord(input.peek(TFRECORD_HEADER)) => return Compression::None,
        _ if is_tfrecord || known.compression == Some(signed) => return signed,
        _ => {}
    }
    let is_compressed = match signed {
        Compression::Zlib => signed.try_on(input, TFRECORD_HEADER as u64).is_ok_and(|head| starts_with_tfrecord(&head)),
        _ if signed.try_on(input, 1).is_ok() => true,
        // A message can begin like zstd, and a length like gzip. Anything else is a damaged file, to be named as such.
        _ if has_lengths => false,
        _ => wire::Reader::new(input.peek(HEAD)).any(|field| field.is_err_and(|error| error.missing_bytes().is_none())),
    };
    if is_compressed { signed } else { Compression::None }
}

/// The format, and the framing if it has frames.
fn by_content(head: &Sample, expected: Layout) -> Layout {
    let Choice { format: given_format, framing: given_framing, .. } = head.options.choice;
    let text = head.as_text();
    let reads_as =
        |layout: Layout| Some(head.try_with(layout.into())).is_some_and(|it| it.layout == layout && it.reads());
    let in_frames_of = |format, framing| Some(Layout::new(format, framing)).filter(|layout| reads_as(*layout));

    let is_json = given_format.is_none() && text.as_deref().is_some_and(json::begins_like_json);
    if expected.format != Format::Binary {
        let binary = Layout::new(Format::Binary, expected.framing);
        let begins_long_message = || !head.is_whole && !binary.is_stream() && head.as_message() == AsMessage::Possible;
        if given_format.is_none() && text.is_none() && (reads_as(binary) || begins_long_message()) {
            return binary;
        }
        let format = if is_json { Format::Json } else { expected.format };
        // Of the framings, only RecordIO's headers are text, and they are digits.
        let is_unframed = text.as_ref().is_some_and(|text| !text.first().is_some_and(u8::is_ascii_digit));
        return match expected.framing {
            framing if framing.has_header() && is_unframed && format.names_fields() => {
                Layout::new(format, Framing::Delimited)
            }
            _ if given_framing.is_none() && format == Format::Json && !is_unframed => {
                json_in_frames(head).unwrap_or(expected)
            }
            Framing::None if given_framing.is_none() && format == Format::Base64 => {
                in_frames_of(format, Framing::Grpc).unwrap_or(expected)
            }
            framing => Layout::new(format, framing),
        };
    }
    if given_format.is_some() && given_framing.is_some() {
        return expected;
    }

    let as_message = (!expected.is_stream()).then(|| head.as_message());
    let opens_group = head.opens_group() && !head.is_whole;
    let could_be_expected = || as_message.map_or_else(|| reads_as(expected), |it| it == AsMessage::Possible);
    if as_message == Some(AsMessage::Possible) && !opens_group {
        return expected;
    }
    let is_free = given_framing.is_none() && head.name.choice().framing.is_none();
    if let Some(layout) = as_message.filter(|_| is_free).and_then(|as_message| unmarked_stream(head, as_message)) {
        return layout;
    }
    let found = match expected.framing {
        _ if given_format.is_some() => None,
        framing if is_json => {
            Some(Layout::new(Format::Json, if framing.has_header() { Framing::Delimited } else { framing }))
        }
        Framing::Grpc if text.is_some_and(|text| text.starts_with(b"A") || text.starts_with(b"g")) => {
            Some(Layout::new(Format::Base64, Framing::Grpc))
        }
        Framing::None if is_free => json_in_frames(head).or_else(|| in_frames_of(Format::Base64, Framing::Grpc)),
        framing if framing.has_header() && head.options.ty.is_some() => in_frames_of(Format::Json, framing),
        _ => None,
    };
    found.filter(|_| as_message.is_some() || !could_be_expected()).unwrap_or(expected)
}

/// The framing of binary that is no lone message. A message that is merely cut is likelier than a stream, so that takes
/// more records to overrule; and so does a stream that is itself damaged.
fn unmarked_stream(head: &Sample, as_message: AsMessage) -> Option<Layout> {
    let is_proved = |layout: &Layout| {
        let trial = head.try_with((*layout).into());
        trial.records >= 1 << (u8::from(as_message != AsMessage::Malformed) + u8::from(!trial.is_clean))
    };
    let framings = UNMARKED_FRAMINGS.into_iter().filter(|framing| could_begin(&head.bytes, *framing));
    framings.map(|framing| Layout::new(Format::Binary, framing)).find(is_proved)
}

/// Two empty records are more likely a longer header, or a file that was never filled in.
pub fn could_begin(bytes: &[u8], framing: Framing) -> bool {
    framing != Framing::Delimited || !bytes.starts_with(&[0, 0])
}

fn json_in_frames(head: &Sample) -> Option<Layout> {
    let framings = UNMARKED_FRAMINGS.into_iter().filter(|framing| framing.has_header());
    let has_json = |framing: &Framing| {
        let first = crate::FrameReader::new(&head.bytes[..], *framing).next();
        first.is_some_and(|payload| payload.is_ok_and(|payload| json::begins_like_json(&payload)))
    };
    framings.filter(has_json).map(|framing| Layout::new(Format::Json, framing)).next()
}

/// Turns text into UTF-8, and looks as far into it as it takes to tell one message from a stream.
fn settle_text<'a>(mut content: Window<Stream<'a>>, layout: Layout, head: &Sample) -> (Framing, Window<Stream<'a>>) {
    if Encoding::for_bom(content.peek(if head.bytes.first() >= Some(&0xef) { 3 } else { 0 })).is_some() {
        content = Window::new(Box::new(text::decode(content)));
    }
    let given = head.options.choice.framing;
    let mut input = TextInput::new(content, head.options.max_size.unwrap_or(DEFAULT_MAX_SIZE));
    let is_open = given.is_none() && !layout.is_stream();
    let framing = match layout.format {
        Format::Json if given != Some(Framing::None) && holds_array(&mut input, &head.options) => Framing::Array,
        Format::Json if is_open && json::has_second_value(&mut input) => Framing::Delimited,
        Format::Text if is_open && markers::is_marked_as_stream(&mut input) => Framing::Delimited,
        Format::Base64 | Format::Hex if is_open && has_a_record_to_a_line(&mut input, layout.format, head) => {
            Framing::Delimited
        }
        _ => layout.framing,
    };
    (framing, input.window)
}

fn holds_array(input: &mut TextInput<impl Read>, options: &ReadOptions) -> bool {
    let is_list = |name| matches!(name, "google.protobuf.ListValue" | "google.protobuf.Value");
    !options.ty.as_ref().is_some_and(|ty| is_list(ty.full_name()))
        && input.skip_blanks(0).is_ok_and(|start| input.buffered().get(start) == Some(&b'['))
}

/// Several lines are several records, unless they are one message that a tool such as `base64` or `xxd -p` has wrapped.
fn has_a_record_to_a_line(input: &mut TextInput<impl Read>, format: Format, head: &Sample) -> bool {
    let mut has_second_line = || {
        let (_, end) = input.next_line(0).ok()??;
        let next = input.skip_blanks(end).ok()?;
        input.buffered().get(next).copied()
    };
    let sample_now = |input: &TextInput<_>| sample_of(&input.window, head.name.clone(), &head.options);
    // Records of another type would still merge into one message, so only their form is looked at.
    let untyped = |sample: Sample| Sample { options: ReadOptions::new(), ..sample };
    if has_second_line().is_none() {
        return false;
    } else if untyped(sample_now(input)).try_with(Layout::new(format, Framing::Delimited).into()).is_clean {
        return true;
    }
    input.window.peek(HEAD);
    let sample = sample_now(input);
    let lines = Vec::from_iter(sample.bytes.trim_ascii_end().fields_with(|c| matches!(c, '\r' | '\n')));
    let Some((_, full_lines @ [first, ..])) = lines.split_last() else { return true };
    let joined = if sample.is_whole { lines.concat() } else { full_lines.concat() };
    let is_message = |bytes: Vec<u8>| {
        let start = crate::Envelope::of(&bytes).unwrap(&bytes.clone().into(), true).map_or(0, |inner| inner.start);
        Sample { bytes: Bytes::from(bytes).slice(start..), ..sample.clone() }.as_message() == AsMessage::Possible
    };
    !(full_lines.iter().all(|line| line.len() == first.len()) && digits::decode(format, &joined).is_ok_and(is_message))
}

/// What a reader of a file called `name` must be told to find the `records` that were written to it as `layout`. `head`
/// has the first [`HEAD`] bytes before compression.
pub fn choice_to_read(head: &[u8], layout: Layout, records: u64, name: FileName, options: &ReadOptions) -> Choice {
    let sample =
        Sample { bytes: Bytes::copy_from_slice(head), is_whole: head.len() < HEAD, name, options: options.clone() };
    let is_found = |choice: &Choice| {
        let options = options.clone().layout(Choice { compression: Some(Compression::None), ..*choice });
        let found = detect(sample.to_input(), &options).layout;
        // Text tells by itself whether a second record follows, however far on. One record reads as a lone message.
        let is_self_evident = |it: Layout| it.format != Format::Binary && !it.has_frames();
        let is_alike = match records {
            0 => found.is_stream(),
            _ => found.framing == layout.framing || (is_self_evident(layout) && is_self_evident(found)),
        };
        is_alike && (found.format == layout.format || head.is_empty())
    };
    let (format, framing) = (Some(layout.format), Some(layout.framing));
    let choices = [(None, None), (format, None), (None, framing), (format, framing)];
    let choices = choices.map(|(format, framing)| Choice { format, framing, compression: None });
    let needs_name = layout.compression == Compression::Zlib && layout.framing != Framing::Tfrecord;
    let compression = Some(layout.compression).filter(|it| needs_name && sample.name.choice().compression != Some(*it));
    Choice { compression, ..choices.into_iter().find(is_found).unwrap_or(choices[3]) }
}
