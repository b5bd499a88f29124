//! Choosing records, and sharing them among threads.

use wiretree::prelude::*;
use wiretree_records::{Batch, Format, Framing, Layout, Outbox, Selection, Threads};

use crate::support::*;

fn chosen(mut selection: Selection, records: u64) -> Vec<u64> {
    (0..records).filter(|_| selection.admits_next()).collect()
}

#[test]
fn a_selection_skips_then_samples_then_limits() {
    assert_eq!(chosen(Selection::all().skip(2).limit(3), 10), [2, 3, 4]);
    let sample = chosen(Selection::all().sample(0.1, 7), 10_000);
    assert!((900..1100).contains(&sample.len()), "{}", sample.len());
    assert_ne!(sample, chosen(Selection::all().sample(0.1, 8), 10_000));
    assert_eq!(chosen(Selection::all().sample(0.1, 7).skip(sample[4]).limit(3), 10_000), sample[4..7]);
    assert_eq!([0.0, 1.0].map(|fraction| chosen(Selection::all().sample(fraction, 0), 1000).len()), [0, 1000]);
}

#[test]
fn threads_give_every_chosen_record_once_and_in_order() {
    let selection = Selection::all().skip(10).sample(0.9, 1).limit(9000);
    for layout in [binary(Framing::Tfrecord), Layout::new(Format::Json, Framing::Array)] {
        let file = write(&fields(0..11_000), layout);
        let (mut reader, mut numbers) = (reader(&file, &options()), Vec::new());
        reader.select(selection);
        let hire = || {
            |batch: &mut Batch<'_>, outbox: &Outbox<Vec<u64>, ()>| {
                let mut numbers = Vec::new();
                while let Some(record) = batch.next() {
                    assert_eq!(record.message.to_vec(), wiretree::Message::to_vec(&field(record.number as i32)));
                    if record.number % 1500 == 0 { batch.hand_back() } else { numbers.push(record.number) }
                }
                outbox.send(numbers).then_some(()).ok_or(())
            }
        };
        while let Some(record) = reader.read().unwrap() {
            numbers.push(record.number);
            let take = |batch| {
                numbers.extend(batch);
                Ok(())
            };
            reader.share(Threads::default(), hire, take).unwrap();
        }
        assert!(numbers == chosen(selection, 11_000) && reader.records() == 9000, "{layout:?}");
    }
}

#[test]
fn a_stream_of_equal_lengths_is_never_counted_as_one_message() {
    for (length, count) in (8..40).flat_map(|length| [(length, 3), (length, 120)]).chain([(1003, 70)]) {
        let name = "a".repeat(length - if length < 128 { 4 } else { 5 });
        let message = wiretree::well_known::Field::builder().set_number(1).set_name(name).build();
        let file = write(&vec![message; count], binary(Framing::Delimited));
        let mut reader = reader(&file, &options());
        reader.select(Selection::all().skip(1));
        match read(&mut reader) {
            (back, None) => assert_eq!(back.len(), count - 1, "{length}"),
            // Such a length is the tag of a group, and groups that never close are no message.
            (_, Some(error)) => assert!(length % 8 != 3 && error.remedy().is_some(), "{length}: {error}"),
        }
    }
}
