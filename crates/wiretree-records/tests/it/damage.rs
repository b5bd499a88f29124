//! Damage is located, and salvaging gives only what was written.

use wiretree::prelude::*;
use wiretree_records::{Compression, ErrorKind, Format, Framing, Layout, Notice, Selection, write_frame};

use crate::support::*;

#[test]
fn a_cut_gives_the_records_before_it_and_no_others() {
    let messages = fields(1..4);
    // Text has no way to show a cut between two of its fields or digits.
    for layout in streams().filter(|layout| layout.has_frames() || layout.format == Format::Json) {
        let (file, options) = (write(&messages, layout), options().layout(layout));
        let mut whole_ones = 0;
        for end in 1..file.len() {
            let (back, error) = read(&mut reader(&file[..end], &options));
            assert_eq!(back, messages[..back.len()], "{layout:?} at {end}");
            whole_ones += usize::from(error.is_none());
        }
        // A line may lack its end, and base64 its padding.
        assert!(whole_ones <= if layout.format == Format::Binary { 2 } else { 8 }, "{layout:?}: {whole_ones}");
    }
}

#[test]
fn a_cut_or_changed_compressed_file_is_an_error() {
    for compression in [Compression::Gzip, Compression::Zlib, Compression::Zstd, Compression::Snappy] {
        let layout = binary(Framing::Delimited).compressed(compression);
        let (file, options) = (write(&fields(1..9), layout), options().layout(layout));
        // Snappy's signature alone is a stream without content.
        for end in (1..file.len()).filter(|end| (compression, *end) != (Compression::Snappy, 10)) {
            assert!(
                read(&mut reader(&file[..end], &options)).1.is_some_and(|it| !it.is_io()),
                "{compression:?} at {end}"
            );
        }
        for place in 0..file.len() {
            let mut changed = file.clone();
            changed[place] ^= 0x10;
            let (back, error) = read(&mut reader(&changed, &options));
            assert!(error.map_or(back == fields(1..9), |it| !it.is_io()), "{compression:?} at {place}");
        }
    }
}

#[test]
fn padding_at_the_end_is_no_damage() {
    let delimited = |compression| binary(Framing::Delimited).compressed(compression);
    for (layout, padding) in [
        (delimited(Compression::Gzip), "\0"),
        (delimited(Compression::Zlib), "\0"),
        (binary(Framing::Recordio), "\n"),
        (Layout::new(Format::Json, Framing::Recordio), " \r\n"),
    ] {
        for times in [1, 100_000] {
            let mut file = [write(&fields(1..4), layout), padding.repeat(times).into()].concat();
            assert_eq!(read_all(reader(&file, &options().layout(layout))), fields(1..4), "{layout:?}");
            file.push(b'x');
            assert!(read(&mut reader(&file, &options().layout(layout))).1.is_some_and(|it| !it.is_io()), "{layout:?}");
        }
    }
    let member = [write(&[field(1)], delimited(Compression::Gzip)), vec![0; 3]].concat();
    assert_eq!(read_all(reader(&member.repeat(2), &options().layout(delimited(Compression::Gzip)))), fields([1, 1]));
}

#[test]
fn zstd_may_have_a_window_as_large_as_a_message() {
    // A frame with the window of `--long=31`, and one block that is stored as it is.
    let message = field(1).to_vec();
    let block_header = ((message.len() as u32) << 3 | 1).to_le_bytes();
    let file = [b"\x28\xb5\x2f\xfd\0\xa8", &block_header[..3], &message].concat();
    assert_eq!(read_all(reader(&file, &options())), fields([1]));
    let error = read(&mut reader(&file, &options().max_size(1 << 30))).1.unwrap();
    assert!(error.to_string().contains("made with --long, takes more memory than the limit"), "{error}");
}

#[test]
fn salvaging_goes_past_records_whose_length_is_sound() {
    for layout in streams() {
        let mut writer = wiretree_records::Writer::new(Vec::new(), layout).unwrap();
        for number in 0..8 {
            match (number, layout.format.names_fields()) {
                (0 | 3 | 4 | 7, true) => writer.write_raw(b"{\"nmae\": 1}").unwrap(),
                (0 | 3 | 4 | 7, false) => writer.write_raw(b"\x22\x05ab").unwrap(),
                _ => _ = writer.write(&field(number)).unwrap(),
            }
        }
        let file = writer.finish().unwrap();
        let mut salvaging = reader(&file, &options().layout(layout));
        salvaging.salvage();
        assert_eq!(read(&mut salvaging).0, fields([1, 2, 5, 6]), "{layout:?}");
        let told = notices(&mut salvaging);
        assert!(
            matches!(&told[..], [Notice::FirstSkipped(it), Notice::Skipped { records: 4 }] if it.record() == 0),
            "{layout:?}: {told:?}"
        );

        let mut limited = reader(&file, &options().layout(layout));
        limited.salvage();
        limited.select(Selection::all().limit(3));
        assert_eq!(read_all(limited), fields([1, 2, 5]), "{layout:?}");
    }
}

#[test]
fn a_cut_line_of_json_costs_only_itself() {
    let line = r#"{"number":2,"name":"a","options":[{"name":"b"}]}"#;
    for end in 2..line.len() {
        let text = format!("{{\"number\":1}}\n{}\n{{\"number\":3}}\n{{\"number\":4}}\n", &line[..end]);
        let mut reader = reader(text.as_bytes(), &options());
        reader.salvage();
        assert_eq!(Vec::from_iter(read_all(reader).iter().map(|it| it.number())), [1, 3, 4], "{text}");
    }
}

#[test]
fn noise_after_a_wrong_length_is_not_salvaged() {
    let zeros = wiretree::well_known::Field::builder().set_name("\0".repeat(20)).build();
    let mut file = write(&[field(1), zeros, field(3)], binary(Framing::Delimited));
    file[field(1).serialized_size() + 1] = 4;
    let mut reader = reader(&file, &options().layout(binary(Framing::Delimited)));
    reader.salvage();
    assert_eq!(read(&mut reader).0, fields([1]));
    assert!(matches!(&notices(&mut reader)[..], [Notice::Stopped(error)] if error.record() == 1));
}

#[test]
fn where_nothing_can_be_salvaged_the_damage_is_an_error() {
    let mut file = Vec::new();
    (0..3).for_each(|_| write_frame(&mut file, Framing::Tfrecord, b"\xff").unwrap());
    let mut reader = reader(&file, &options());
    reader.salvage();
    let (back, error) = read(&mut reader);
    assert!(back.is_empty() && matches!(error.unwrap().kind(), ErrorKind::Parse(_)));
}

#[test]
fn an_error_in_an_array_has_its_place_in_the_file() {
    let array = options().layout(Layout::new(Format::Json, Framing::Array));
    for (text, error) in [
        ("[{}, {\"é\": 1}]", "record 1, line 1, column 7: expected a field of google.protobuf.Field, found `é`"),
        ("[{\"name\": \"é\"} {}]", "record 1, line 1, column 16: expected `,` or `]`"),
        ("[{},\n]", "record 1, line 2, column 1: expected an element"),
        ("[{}", "record 1, line 1, column 4: the input ends early"),
        ("[{}] {}", "record 1, line 1, column 6: expected an array or the end of the input"),
    ] {
        let found = read(&mut reader(text.as_bytes(), &array)).1.unwrap();
        assert_eq!(found.with_remedy(None).to_string(), error);
    }
}
