//! Random schemas and messages, there and back. A failure names its seed; `SEEDS=10000` runs more of them.

use std::{env, panic};

use arrow_array::{Array, BinaryArray};
use fastrand::Rng;
use wiretree::{
    ParseOptions,
    reflect::{DynamicMessage, MessageDescriptor},
};
use wiretree_arrow::{EncodeOptions, Encoder, Enums, Mapping, Profile, Remedy, Strings, Unknown};
use wiretree_reference::{random_schema, random_wire};

use crate::support::{options, through_parquet};

fn for_each_schema(mut property: impl FnMut(&MessageDescriptor, &[DynamicMessage], &mut Rng)) {
    for seed in 0..env::var("SEEDS").map_or(40, |seeds| seeds.parse().expect("SEEDS is a number")) {
        let rng = &mut Rng::with_seed(seed);
        let ty = random_schema::message(rng);
        let parse = |_| DynamicMessage::parse_with(&ty, random_wire::message(&ty, rng), &partial()).ok();
        let messages: Vec<_> = (0..20).filter_map(parse).collect();
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| property(&ty, &messages, rng)));
        assert!(outcome.is_ok(), "seed {seed} failed");
    }
}

fn partial() -> ParseOptions {
    ParseOptions::new().allow_partial(true)
}

fn lenient(ty: &MessageDescriptor) -> Encoder {
    let mut options = EncodeOptions::default();
    options.allow_partial = true;
    Encoder::new(ty, &options)
}

#[test]
fn equal_messages_come_back_from_a_slice_and_from_parquet_alone() {
    for_each_schema(|ty, messages, rng| {
        let options = options(|options| {
            (options.unknown_fields, options.strings) = (Unknown::Keep, Strings::Binary);
            options.enums = if rng.bool() { Enums::Names } else { Enums::Numbers };
            options.profile = if rng.bool() { Profile::Arrow } else { Profile::Spark };
            options.recursion = usize::from(rng.u8(..4) == 0);
        });
        let batch = Mapping::new(ty, &options).unwrap().to_batch(messages).unwrap();
        let skipped = rng.usize(..messages.len());
        let slice = batch.slice(skipped, messages.len() - skipped);
        assert_eq!(lenient(ty).messages(&slice).unwrap(), messages[skipped..]);

        let file = through_parquet(&batch);
        let stored = Mapping::from_schema(&file.schema()).unwrap().unwrap();
        assert_eq!((stored.options(), stored.schema()), (&options, &batch.schema()));
        let encoded = lenient(stored.message_type()).encode(&file).unwrap();
        let parse = |bytes| DynamicMessage::parse_slice_with(ty, bytes, &partial()).unwrap();
        assert_eq!(encoded.iter().flatten().map(parse).collect::<Vec<_>>(), messages);
    });
}

#[test]
fn by_default_a_message_comes_back_or_is_refused_and_leaves_no_trace() {
    let (mut taken, mut refused) = (0, 0);
    for_each_schema(|ty, messages, _| {
        let mut builder = Mapping::new(ty, &Default::default()).unwrap().builder();
        for messages in messages.chunks(12) {
            let mut kept = Vec::new();
            for message in messages {
                match builder.push(message).as_ref().map_err(|error| error.remedy()) {
                    Ok(()) => kept.push(message.clone()),
                    Err(Some(Remedy::KeepUnknownFields | Remedy::BinaryStrings)) => refused += 1,
                    Err(other) => panic!("refused with the remedy {other:?}"),
                }
            }
            taken += kept.len();
            assert_eq!(lenient(ty).messages(&builder.finish()).unwrap(), kept);
        }
    });
    assert!(taken > refused && refused > taken / 10, "{taken} taken and {refused} refused");
}

#[test]
fn a_binary_column_keeps_its_nulls() {
    for_each_schema(|ty, messages, rng| {
        let rows: Vec<_> = messages.iter().map(|message| rng.bool().then(|| message.clone())).collect();
        let column: BinaryArray = rows.iter().map(|row| row.as_ref().map(DynamicMessage::to_vec)).collect();
        let options = options(|options| (options.unknown_fields, options.strings) = (Unknown::Keep, Strings::Binary));
        let mapping = Mapping::new(ty, &options).unwrap();
        let structs = mapping.decode(&column, &partial()).unwrap();

        let encoded = wiretree_arrow::to_binary(lenient(ty).encode_rows(&structs).unwrap()).unwrap();
        let parse = |bytes| DynamicMessage::parse_slice_with(ty, bytes, &partial()).unwrap();
        assert_eq!(encoded.iter().map(|row| row.map(parse)).collect::<Vec<_>>(), rows);

        let batch = mapping.flatten(structs);
        for row in (0..rows.len()).filter(|row| column.is_null(*row)) {
            assert!(batch.columns().iter().all(|column| column.is_null(row)));
        }
    });
}
