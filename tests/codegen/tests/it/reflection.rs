//! The pool of generated code, where it reaches across runs of the generator.

use codegen_tests::borrower::reuse::{Order, STAMPS};
use codegen_tests::proto2::{Base, Item, Job, RETRIES, UNIT};
use wiretree::prelude::*;
use wiretree::reflect::{DynamicBuilder, DynamicMessage, Value};

#[test]
fn a_type_of_another_run_is_the_same_type() {
    let job = Order::descriptor().pool().message("shapes.proto2.Job").unwrap();
    assert_ne!(job.pool(), Job::descriptor().pool());
    assert_eq!(job, Job::descriptor());

    let id = job.field_by_name("id").unwrap();
    assert_eq!(Some(&id), Job::descriptor().field_by_name("id").as_ref());
    assert_eq!(Job::builder().set_field(&id, "j".into()).unwrap().id(), "j");
}

#[test]
fn a_dynamic_message_recognises_the_extensions_of_its_descriptors_pool() {
    let bytes = Base::builder().set_extension(&RETRIES, 1).set_extension(&STAMPS, [5]).to_vec();
    let names =
        |base: &DynamicMessage| base.fields().map(|(field, _)| field.full_name().to_owned()).collect::<Vec<_>>();

    let own = DynamicMessage::parse_slice(&Base::descriptor(), &bytes).unwrap();
    assert_eq!(names(&own), ["shapes.proto2.retries"]);

    let extended = DynamicMessage::parse(&STAMPS.descriptor().containing_type(), bytes).unwrap();
    assert_eq!(names(&extended), ["shapes.proto2.retries", "reuse.stamps"]);
    assert_eq!(extended.to_message::<Base>().unwrap().extension(&STAMPS), [5]);
}

#[test]
fn a_dynamic_builder_merges_the_extensions_of_its_pool() {
    let bytes = Order::builder().set_base(Base::builder().add_extension(&STAMPS, 5)).to_vec();
    let merged = DynamicBuilder::new(&Order::descriptor()).merge_from_bytes(bytes).unwrap().to_message::<Order>();
    assert_eq!(merged.unwrap().base().extension(&STAMPS), [5]);
}

#[test]
fn an_extension_and_its_descriptor_are_one_field() {
    let mut base = Base::builder();
    base.add_extension(&STAMPS, 1).add_repeated_field(&STAMPS.descriptor(), Value::I64(2)).unwrap();
    assert_eq!(base.extension(&STAMPS), [1, 2]);
}

#[test]
fn a_custom_option_reads_by_descriptor_too() {
    let options = Item::descriptor().field_by_name("count").unwrap().custom_options().unwrap();
    assert_eq!(options.field(&UNIT.descriptor()), Value::String("pieces"));
}

#[test]
fn imported_types_that_no_field_uses_work_too() {
    let ty = Order::descriptor().pool().message("names.Shadows").unwrap();
    let field = ty.field_by_name("eq").unwrap();
    let mut builder = DynamicBuilder::new(&ty);
    builder.set_field(&field, Value::I32(3)).unwrap();
    assert_eq!(builder.fields().collect::<Vec<_>>(), [(field, Value::I32(3))]);
    assert_eq!(builder.descriptor(), ty);
}
