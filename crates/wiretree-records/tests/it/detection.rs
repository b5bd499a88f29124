//! What is recognised without a name, and what is not mistaken for it.

use wiretree::prelude::*;
use wiretree::well_known::{Field, ListValue, StringValue};
use wiretree_records::{Compression, Envelope, FileName, Format, Framing, Input, Layout, ReadOptions, Reader, Remedy};

use crate::support::*;

#[test]
fn streams_are_recognised_by_their_content() {
    let framed =
        [Framing::Delimited, Framing::Tfrecord, Framing::Recordio, Framing::Grpc, Framing::U32be, Framing::U32le];
    let json = [Framing::Delimited, Framing::Array, Framing::Recordio, Framing::Grpc];
    let layouts = framed.map(binary).into_iter().chain(json.map(|framing| Layout::new(Format::Json, framing)));
    for layout in layouts.chain([Layout::new(Format::Base64, Framing::Grpc)]) {
        for compression in [Compression::None, Compression::Gzip, Compression::Zstd, Compression::Snappy] {
            let (layout, messages) = (layout.compressed(compression), fields(1..6));
            let file = write(&messages, layout);
            let reader = Reader::new(Input::new(Trickle(&file, fastrand::Rng::with_seed(2))), &options());
            assert_eq!((reader.layout(), read_all(reader)), (layout, messages));
        }
    }
}

#[test]
fn zlib_is_recognised_only_around_tfrecord() {
    let file = write(&fields(1..3), binary(Framing::Tfrecord).compressed(Compression::Zlib));
    assert_eq!(read_all(reader(&file, &options())), fields(1..3));
    let file = write(&fields([1]), binary(Framing::None).compressed(Compression::Zlib));
    assert_eq!(reader(&file, &options()).layout(), binary(Framing::None));
}

#[test]
fn a_message_that_begins_like_something_else_is_a_message() {
    let like_json = StringValue::builder().set_value(format!("\"a\": \"{}\"}}", "x".repeat(115))).to_vec();
    assert!(like_json.starts_with(b"\n{\""));
    let (like_zlib, like_zstd) = (b"\x78\x9c\x01", b"\x28\xb5\x2f\xfd\x01\0\0\x80\x3f");
    for message in [&like_json[..], like_zlib, like_zstd] {
        let mut reader = reader(message, &ReadOptions::of(StringValue::descriptor()));
        assert_eq!(reader.read().unwrap().unwrap().message.to_vec(), message);
    }
}

#[test]
fn a_length_that_begins_like_gzip_is_a_length() {
    let message = Field::builder().set_name("x".repeat(0x8b1f - 4)).build();
    let file = write(std::slice::from_ref(&message), binary(Framing::U32le));
    assert!(file.starts_with(b"\x1f\x8b"));
    let options = options().layout(wiretree_records::Choice { framing: Some(Framing::U32le), ..Default::default() });
    assert_eq!(read_all(reader(&file, &options)), [message]);
}

#[test]
fn a_damaged_message_is_never_taken_for_a_stream() {
    let mut ty = wiretree::well_known::Type::builder();
    fields(1..9).iter().for_each(|field| _ = ty.add_fields(field));
    let (whole, options) =
        (ty.set_name("shop.Order").to_vec(), ReadOptions::of(wiretree::well_known::Type::descriptor()));
    let cuts = (0..whole.len()).map(|end| whole[..end].to_vec());
    let flips = (0..whole.len() * 8).map(|bit| {
        let mut flipped = whole.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    });
    for damaged in cuts.chain(flips) {
        assert!(!reader(&damaged, &options).layout().is_stream(), "{}", damaged.escape_ascii());
    }
}

#[test]
fn json_is_read_as_people_have_it() {
    let (one, two) = (r#"{"number": 1, "name": "}\"\\"}"#, "{\n  \"number\": 2,\n  \"options\": [\n{}\n]\n}");
    let texts = [
        format!("{one}\n{two}\n"),
        format!("{one}{two}"),
        format!("\u{feff}\r\n{one}\r\n\r\n\u{feff}{two}\r\n"),
        format!("[{one},{two}]"),
        format!(" [\n{one}\n,\n{two}\n]\n"),
        format!("[{one}]\n[]\n[{two}]"),
    ];
    for text in texts {
        let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes));
        let has_two_marks = text.starts_with('\u{feff}');
        for bytes in [text.as_bytes()].into_iter().chain((!has_two_marks).then_some(&utf16[..])) {
            let numbers = Vec::from_iter(read_all(reader(bytes, &options())).iter().map(Field::number));
            assert_eq!(numbers, [1, 2], "{text}");
        }
    }
}

#[test]
fn an_array_is_one_message_if_its_type_is_a_list() {
    let reader = reader(b"[{}, {}]", &ReadOptions::of(ListValue::descriptor()));
    assert_eq!(reader.messages::<ListValue>().map(|list| list.unwrap().values().len()).collect::<Vec<_>>(), [2]);
}

#[test]
fn digits_are_read_as_tools_print_them() {
    let message = Field::builder().set_name("?>".repeat(50)).build();
    for (name, format) in [("m.b64", Format::Base64), ("m.hex", Format::Hex)] {
        let line =
            String::from_utf8(write(std::slice::from_ref(&message), Layout::new(format, Framing::None))).unwrap();
        let line = line.trim();
        let wrapped = |end: &[u8]| line.as_bytes().chunks(60).flat_map(|chunk| [chunk, end].concat()).collect();
        let other = if format == Format::Hex {
            format!("\\x{}", line.to_uppercase())
        } else {
            line.replace('+', "-").replace('/', "_").replace('=', "")
        };
        let twice = format!("\"{line}\"\n{line}\n\n");
        for (text, count) in [(wrapped(b"\r\n"), 1), (wrapped(b"\r"), 1), (other.into_bytes(), 1), (twice.into(), 2)] {
            let text: Vec<u8> = text;
            let back = read_all(Reader::new(Input::new(&text[..]).named(name), &options()));
            assert_eq!(back, vec![message.clone(); count], "{}", text.escape_ascii());
        }
    }
}

#[test]
fn lines_of_digits_do_not_merge() {
    for (text, has_blanks) in [
        ("1801\r1802\r", false),
        ("\n1801\r\n1802\r\n\r\n", false),
        ("1801\r\n\r\n1802", true),
        ("f80101\nf80102\n", false),
    ] {
        let mut reader = Reader::new(Input::new(text.as_bytes()).named("s.hex"), &options());
        assert_eq!((read(&mut reader).0.len(), !notices(&mut reader).is_empty()), (2, has_blanks), "{text:?}");
    }
}

#[test]
fn envelopes_are_taken_off_and_put_back() {
    let object = |message: &[u8]| {
        [b"k8s\0\x0a\x09\x0a\x02v1\x12\x03Pod\x12", &[message.len() as u8][..], message, b"\x1a\0\x22\0"].concat()
    };
    type Wrap<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;
    let wrappers: [(Envelope, Wrap); 3] = [
        (Envelope::Confluent, &|message| [b"\0\0\0\0\x07\0", message].concat()),
        (Envelope::Confluent, &|message| [b"\0\0\x01\x86\xa1\x04\x02\x00", message].concat()),
        (Envelope::Kubernetes, &object),
    ];
    for (envelope, wrap) in wrappers {
        let lone = wrap(&field(1).to_vec());
        let stream = [&(lone.len() as u32).to_be_bytes()[..], &lone].concat().repeat(2);
        for file in [lone, stream] {
            let mut reader = reader(&file, &options());
            let record = reader.read().unwrap().unwrap();
            assert_eq!((reader.envelope(), record.message.to_vec()), (envelope, field(1).to_vec()));
            assert_eq!(record.wrapping.unwrap().around(&field(1000).to_vec()), wrap(&field(1000).to_vec()));
        }
    }
}

#[test]
fn zeros_are_nothing() {
    for length in 1..40 {
        let error = read(&mut reader(&vec![0; length], &options())).1.unwrap();
        assert_eq!(error.remedy(), None, "{length}");
    }
}

#[test]
fn whatever_a_remedy_says_works() {
    let mut remedies = 0;
    for written in streams() {
        let file = write(&fields(1..4), written);
        for tried in streams().filter(|it| it.format == Format::Binary || it.framing == Framing::Delimited) {
            let error = read(&mut reader(&file, &options().layout(tried))).1;
            if let Some(Remedy::ReadAs(choice)) = error.as_ref().and_then(|error| error.remedy()) {
                remedies += 1;
                let back = read_all(reader(&file, &options().layout(choice.or(tried.into()))));
                assert_eq!(back, fields(1..4), "{written:?} as {tried:?}: {choice:?}");
            }
        }
    }
    assert!(remedies > 200, "{remedies}");
}

#[test]
fn the_host_in_the_name_of_a_log_is_no_extension() {
    let layout_of = |name| binary(Framing::None).with(FileName::of(name).choice());
    for name in ["events.out.tfevents.1.gz-01.7.v2", "events.out.tfevents.1.json-api", "tfdbg_events.1.sz-a.graphs"] {
        assert_eq!(layout_of(name), binary(Framing::Tfrecord), "{name}");
    }
    for name in ["events.out.tfevents.1.sz-a.gz", "events.out.tfevents.1.host.gz-00000-of-00002"] {
        assert_eq!(layout_of(name), binary(Framing::Tfrecord).compressed(Compression::Gzip), "{name}");
    }
}

#[test]
fn a_stream_is_recognised_when_its_compression_is_cut() {
    for count in 2..40 {
        let file = write(&fields(1..=count), binary(Framing::Delimited).compressed(Compression::Gzip));
        let (back, error) = read(&mut reader(&file[..file.len() - 4], &options()));
        assert_eq!((back, error.unwrap().remedy()), (fields(1..=count), Some(&Remedy::SalvageBeginning)));
    }
}

#[test]
fn binary_is_binary_under_a_name_for_text() {
    let long = Field::builder().set_number(1).set_name("x".repeat(100_000)).build();
    for name in ["m.b64", "m.hex", "m.onnxjson", "m.json", "m.txtpb"] {
        for message in [field(1), long.clone()] {
            let file = message.to_vec();
            let input = Input::new(&file[..]).sized(file.len() as u64).named(name);
            assert_eq!(read_all(Reader::new(input, &options())), [message], "{name}");
        }
    }
}
