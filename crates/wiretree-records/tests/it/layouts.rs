//! Every layout gives back what was written in it.

use std::io::{self, Read};

use wiretree::prelude::*;
use wiretree::well_known::Field;
use wiretree_records::{Choice, Compression, FileName, Format, Framing, Input, Layout, Reader, Writer};

use crate::support::*;

#[test]
fn records_of_any_size_come_back_through_any_pipe() {
    let mut messages = [vec![Field::default()], fields(1..200), vec![Field::default()]].concat();
    messages.insert(100, Field::builder().set_name("long ".repeat(30_000)).build());
    let compressions = Compression::ALL.iter().cycle();
    for (seed, (layout, compression)) in (0..).zip(streams().zip(compressions)) {
        let layout = layout.compressed(*compression);
        let file = write(&messages, layout);
        let input = Input::new(Trickle(&file, fastrand::Rng::with_seed(seed)));
        assert!(read_all(Reader::new(input, &options().layout(layout))) == messages, "{layout:?}");
    }
}

#[test]
fn a_lone_message_comes_back_by_its_name() {
    for name in ["m.binpb", "m.json", "m.txtpb", "m.b64", "m.hex"] {
        for suffix in ["", ".gz", ".zz", ".zst", ".sz", ".gz-00001-of-00002"] {
            let name = format!("{name}{suffix}");
            let layout = binary(Framing::None).with(FileName::of(&name).choice());
            assert_eq!(layout.compression == Compression::None, suffix.is_empty());
            let file = write(&[field(7)], layout);
            let reader = Reader::new(Input::new(&file[..]).named(&name), &options());
            assert_eq!((reader.layout(), read_all(reader)), (layout, fields([7])), "{name}");
        }
    }
}

#[test]
fn a_writer_knows_what_its_reader_must_be_told() {
    let mut random = fastrand::Rng::with_seed(1);
    for layout in streams() {
        for name in ["s", "s.binpb", "s.json", "s.txtpb", "s.tfrecord", "s.b64"] {
            let mut messages = fields((0..random.usize(..5)).map(|_| random.i32(1..100_000)));
            if random.bool() {
                messages.insert(random.usize(..=messages.len()), Field::default());
            }
            let mut writer = Writer::new(Vec::new(), layout).unwrap();
            messages.iter().for_each(|message| _ = writer.write(message).unwrap());
            let choice = writer.choice_to_read(name, &options());
            let file = writer.finish().unwrap();
            let input = Input::new(&file[..]).named(name).sized(file.len() as u64);
            let back = read(&mut Reader::new(input, &options().layout(choice)));
            assert!(back.0 == messages && back.1.is_none(), "{name} {layout:?} {choice:?}: {messages:?} {back:?}");
        }
    }
}

#[test]
fn framings_have_their_exact_bytes() {
    let message = [Field::builder().set_number(5).build()];
    for (format, framing, bytes) in [
        (Format::Binary, Framing::U32be, &b"\0\0\0\x02\x18\x05"[..]),
        (Format::Binary, Framing::U32le, b"\x02\0\0\0\x18\x05"),
        (Format::Json, Framing::Recordio, b"12\n{\"number\":5}"),
        (Format::Json, Framing::Array, b"[\n{\"number\":5}\n]\n"),
        (Format::Base64, Framing::Grpc, b"AAAAAAIYBQ=="),
        (Format::Hex, Framing::Delimited, b"1805\n"),
    ] {
        assert_eq!(write(&message, Layout::new(format, framing)), bytes, "{format:?} {framing:?}");
    }
}

#[test]
fn a_live_stream_is_not_read_past_its_record() {
    struct Waits;
    impl Read for Waits {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader waited for more");
        }
    }
    // A record of text ends only at the next marker, and an array at its bracket.
    let ends_by_itself = |it: &Layout| it.has_frames() || (it.format != Format::Text && it.framing != Framing::Array);
    for layout in streams().filter(ends_by_itself) {
        let message = Field::builder().set_number(5).build();
        let file = write(std::slice::from_ref(&message), layout);
        let options = options().layout(Choice { compression: None, ..layout.into() });
        let first = Reader::new(Input::new(file.chain(Waits)), &options).messages::<Field>().next();
        assert_eq!(first.unwrap().unwrap(), message, "{layout:?}");
    }
}

#[test]
fn raw_records_need_no_schema() {
    for layout in [binary(Framing::Tfrecord), Layout::new(Format::Hex, Framing::Delimited), binary(Framing::None)] {
        let file = write(&[field(3)], layout);
        let mut reader = reader(&file, &wiretree_records::ReadOptions::new().layout(layout));
        assert_eq!(reader.read_raw().unwrap().unwrap().bytes, field(3).to_vec());
        assert!(reader.read_raw().unwrap().is_none());
    }
}
