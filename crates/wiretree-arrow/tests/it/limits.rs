//! Schemas and messages that would give too many columns or bytes.

use arrow_array::{LargeBinaryArray, RecordBatch};
use arrow_schema::{DataType, Fields};
use wiretree::{
    descriptor::FileDescriptorSet,
    prelude::*,
    reflect::{DescriptorPool, DynamicMessage, Value},
};
use wiretree_arrow::{ErrorKind, Mapping, Options, Remedy};

use crate::support::*;

/// How many columns there are at all levels, and how many levels of structs.
fn extent(batch: &RecordBatch) -> (usize, usize) {
    fn of_fields(fields: &Fields) -> (usize, usize) {
        let parts = fields.iter().map(|field| of_type(field.data_type()));
        parts.fold((fields.len(), 1), |(count, levels), part| (count + part.0, levels.max(part.1 + 1)))
    }
    fn of_type(ty: &DataType) -> (usize, usize) {
        match ty {
            DataType::Struct(fields) => of_fields(fields),
            DataType::List(child) | DataType::Map(child, _) => of_type(child.data_type()),
            _ => (0, 0),
        }
    }
    of_fields(batch.schema().fields())
}

#[test]
fn types_that_multiply_get_a_bounded_number_of_columns() {
    let level = |n| format!("message M{n} {{ M{0} a = 1; M{0} b = 2; M{0} c = 3; M{0} d = 4; }}", n + 1);
    let pool = compile(&format!("syntax = 'proto3'; {} message M40 {{}}", (0..40).map(level).collect::<String>()));
    let deep = [message(&pool.message("M0").unwrap(), &format!("{}{}", "c {".repeat(40), "}".repeat(40)))];
    let batch = to_batch(&deep, &Options::default()).unwrap();
    assert_eq!(extent(&batch), (4 + 16 + 64 + 256 + 1024, 5));
    assert_eq!(encoder(deep[0].descriptor_ref()).messages(&batch).unwrap(), deep);
}

#[test]
fn structs_nest_no_deeper_than_readers_allow() {
    let ty = compile("syntax = 'proto3'; message M { map<bool, M> next = 1; }").message("M").unwrap();
    let deep = message(&ty, &format!("{}{}", "next { value {".repeat(20), "}}".repeat(20)));
    let batch = assert_comes_back(&[deep], &options(|options| options.recursion = usize::MAX));
    assert_eq!(extent(&batch).1, 16 + 16, "each level is a message and the entry of its map");
}

#[test]
fn the_descriptors_of_descriptors_come_back() {
    let set = DescriptorPool::well_known().to_descriptor_set();
    let batch = Mapping::new(&FileDescriptorSet::descriptor(), &Options::default()).unwrap().to_batch([&set]).unwrap();
    assert!((100..=4096).contains(&extent(&batch).0), "{:?}", extent(&batch));
    let encoded = encoder(&FileDescriptorSet::descriptor()).encode(&batch).unwrap();
    assert_eq!(FileDescriptorSet::parse(encoded.value(0)).unwrap(), set);
}

#[test]
fn a_row_too_large_for_32_bit_offsets_is_refused_before_it_takes_memory() {
    let name = "N".repeat(50_000);
    let pool = compile(&format!("syntax = 'proto3'; enum E {{ {name} = 0; }} message M {{ repeated E all = 1; }}"));
    let ty = pool.message("M").unwrap();
    let with_names = |count| {
        let (mut message, values) = (DynamicMessage::builder(&ty), vec![Value::Enum(0); count]);
        message.set_field(&ty.field_refs()[0], Value::List((&values).into())).unwrap().build_partial()
    };
    let mut builder = Mapping::new(&ty, &Options::default()).unwrap().builder();
    let error = builder.push(&with_names(44_000)).unwrap_err();
    assert!(matches!((error.kind(), error.remedy()), (ErrorKind::TooLarge, Some(Remedy::ChooseColumns))), "{error}");
    assert_eq!((builder.len(), builder.size(), builder.is_full()), (0, 0, false));

    builder.push(&with_names(180)).unwrap();
    assert!(builder.is_full());
    assert_eq!(builder.push(&with_names(42_800)).unwrap_err().remedy(), Some(&Remedy::SmallerBatches));
    assert_eq!(builder.finish().num_rows(), 1);
}

#[test]
fn a_slice_of_a_large_column_gets_small_offsets() {
    let column = LargeBinaryArray::from_opt_vec(vec![Some(b"ab"), None, Some(b"c")]);
    let small = wiretree_arrow::to_binary(column.slice(1, 2)).unwrap();
    assert_eq!((small.value_offsets(), Vec::from_iter(&small)), (&[0, 0, 1][..], vec![None, Some(&b"c"[..])]));
}
