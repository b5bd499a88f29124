//! Calls that generated code would never make. Each may panic or give nonsense, and must do no worse. These tests mean
//! most under AddressSanitizer.

#![forbid(unsafe_code)]

use std::{
    hint::black_box,
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
};

use wiretree::{
    __private::{FieldSpec, GeneratedMessage, Label, Link, MessageSpec, Run, Style, Type, message},
    prelude::*,
    reflect::DynamicMessage,
    well_known::{Any, AnyBuilder, FieldMask},
};
use wiretree_reference::sample;

static RUN: Run = Run::new(b"", &[&MIXED], &[], &[]);
static MIXED: GeneratedMessage = GeneratedMessage::new(MessageSpec {
    name: "Mixed",
    style: Style::Plain,
    fields: &[
        FieldSpec(1, "number", Label::Optional, Type::Uint64),
        FieldSpec(2, "data", Label::Optional, Type::Bytes),
        FieldSpec(3, "child", Label::Optional, Type::Message(Link::Static(&MIXED))),
        FieldSpec(4, "numbers", Label::Packed, Type::Int32),
        FieldSpec(5, "lax", Label::Repeated, Type::LaxString),
        FieldSpec(6, "blobs", Label::Repeated, Type::Bytes),
        FieldSpec(7, "children", Label::Repeated, Type::Message(Link::Static(&MIXED))),
    ],
});

message!(Mixed, MixedBuilder, MixedWriter, "Mixed", RUN, MIXED, Plain);

fn mixed() -> Mixed {
    Mixed::parse(b"\x08\xff\xff\xff\x7f\x12\x01\xff\x1a\x02\x08\x01\x22\x02\x02\x03\x2a\x01\xff\x32\x01\xfe\x3a\x00")
        .unwrap()
}

/// Reads every index as every type, and checks the values that must be valid.
fn read_as_everything(message: &Mixed) {
    let is_text = |text: &str| str::from_utf8(black_box(text.as_bytes())).is_ok();
    for index in 0..70 {
        let outcome = catch_unwind(|| {
            black_box((message.0.get::<u64>(index), message.0.get::<[u8]>(index).map(<[u8]>::to_vec)));
            black_box((message.0.slice::<i64>(index).to_vec(), message.0.map::<str, Any>(index).len()));
            black_box((message.0.message::<Any>(index).to_vec(), message.0.slice::<Any>(index).to_vec()));
            message.0.get::<str>(index).is_none_or(is_text)
                && message.0.list::<str>(index).iter().all(is_text)
                && is_text(message.0.message::<Any>(index).type_url())
                && message.0.slice::<bool>(index).is_empty()
        });
        assert!(outcome.unwrap_or(true), "field {index} gave an invalid value");
    }
}

#[test]
fn a_read_of_the_wrong_type_finds_nothing() {
    let message = mixed();
    read_as_everything(&message);
    assert_eq!((message.0.get::<str>(0), message.0.get::<str>(1), message.0.get::<u64>(2)), (None, None, None));
}

#[test]
fn a_write_of_the_wrong_type_leaves_a_message_that_is_safe_to_use() {
    let writes: [fn(&mut MixedBuilder, usize); 6] = [
        |builder, index| builder.0.set::<u64>(index, 0xdead_beef_u64),
        |builder, index| builder.0.set::<[u8]>(index, b"\xff"),
        |builder, index| builder.0.set::<Any>(index, Any::default()),
        |builder, index| builder.0.list_mut::<[u8]>(index).push(b"\xff"),
        |builder, index| builder.0.list_mut::<bool>(index).push(true),
        |builder, index| _ = builder.0.message_mut::<AnyBuilder>(index).set_type_url("text"),
    ];
    for (write, index) in writes.into_iter().flat_map(|write| (0..8).map(move |index| (write, index))) {
        let mut builder = mixed().to_builder();
        _ = catch_unwind(AssertUnwindSafe(|| write(&mut builder, index)));
        read_as_everything(&builder);
        assert_eq!(builder.to_vec().len(), builder.serialized_size());
    }
}

#[test]
fn lists_swapped_between_fields_still_hold_text() {
    let (mut lax, mut verified) = (mixed().to_builder(), FieldMask::builder());
    mem::swap(lax.0.list_mut::<str>(4), verified.paths_mut());
    assert_eq!(verified.paths(), ["\u{fffd}"]);
}

#[test]
fn a_builder_swapped_for_one_of_another_type_is_read_by_its_own_table() {
    let mut any = Any::builder();
    let mut node = DynamicMessage::parse(&sample::message("Node"), b"\x0a\x00\x12\x00").unwrap().to_builder();
    mem::swap(any.as_dynamic_mut(), &mut node);
    assert_eq!((any.type_url(), any.value()), ("", &[][..]));
}

#[test]
#[should_panic(expected = "is not a map")]
fn a_table_whose_map_has_no_entry_is_refused() {
    static FIELDS: &[FieldSpec<'_>] = &[FieldSpec(1, "map", Label::Map, Type::Message(Link::Static(&BROKEN)))];
    static BROKEN: GeneratedMessage =
        GeneratedMessage::new(MessageSpec { name: "Broken", style: Style::Plain, fields: FIELDS });
    BROKEN.table();
}

#[test]
fn what_a_message_lends_outlives_a_panic() {
    let mask = wiretree::well_known::FieldMask::builder().add_paths("id").build();
    let object = wiretree::well_known::Struct::default_instance();
    let value = mask.as_dynamic().fields().next().unwrap().1;
    let lent = (mask.paths(), object.fields(), value, wiretree::ExtensionRegistry::new());
    // Without `AssertUnwindSafe`, this compiles only if all of them are safe to use afterwards.
    assert!(catch_unwind(|| panic!("{lent:?}")).is_err());
    assert_eq!(lent.0.get(0), Some("id"));
}
