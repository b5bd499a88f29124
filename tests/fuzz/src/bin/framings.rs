//! Every layout, and finding it. Records that are read must be written back and read again the same.

#![no_main]

use wiretree::Bytes;
use wiretree::prelude::*;
use wiretree::well_known::Type;
use wiretree_records::{Choice, Compression, Envelope, Format, Framing, Input, Layout, ReadOptions, Reader, Writer};

fn options() -> ReadOptions {
    ReadOptions::of(Type::descriptor()).max_size(1 << 20)
}

fn raw_records(file: &[u8], layout: Layout) -> Vec<Bytes> {
    let mut reader = Reader::new(Input::new(file), &options().layout(layout).envelope(Envelope::None));
    std::iter::from_fn(|| reader.read_raw().ok()?).take(1000).map(|record| record.bytes).collect()
}

fn assert_round_trip(data: &[u8], layout: Layout) {
    // The input is also framed as it is, since the fuzzer would never guess a checksum.
    let records = [raw_records(data, layout), vec![Bytes::copy_from_slice(data)]].concat();
    let mut writer = Writer::new(Vec::new(), layout).unwrap();
    records.iter().for_each(|record| writer.write_raw(record).unwrap());
    let written = writer.finish().unwrap();
    assert_eq!(raw_records(&written, layout), records[..records.len().min(1000)]);
    if layout == Layout::new(Format::Binary, layout.framing) {
        assert_eq!(raw_records(&written[..written.len() - 1], layout), records[..records.len() - 1]);
    }
}

fn salvage(data: &[u8], choice: Choice) {
    let mut reader = Reader::new(Input::new(data), &options().layout(choice));
    reader.salvage();
    reader.keep_text();
    reader.take(1000).for_each(drop);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    salvage(input, Choice::default());
    let [format, framing, compression, data @ ..] = input else { return };
    let format = Format::ALL[usize::from(*format) % Format::ALL.len()];
    let framing = Framing::ALL[usize::from(*framing) % Framing::ALL.len()];
    let compression = Compression::ALL[usize::from(*compression) % Compression::ALL.len()];
    let layout = Layout::new(format, framing).compressed(compression);
    salvage(data, layout.into());
    salvage(data, Choice { format: Some(format), ..Choice::default() });
    if layout.is_stream() && framing != Framing::Array && !format.names_fields() {
        assert_round_trip(data, layout);
    }
});
