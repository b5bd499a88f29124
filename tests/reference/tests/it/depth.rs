//! Nesting: the parser's limit, and builders, which have none.

use std::hash::{BuildHasher, RandomState};

use wiretree::{
    ParseErrorKind, ParseOptions, UnknownFields,
    descriptor::DescriptorProto,
    prelude::*,
    reflect::{DescriptorPool, DynamicMessage, Value},
};
use wiretree_compiler::Compiler;
use wiretree_reference::sample::{field, message, nested};

const DEEP: usize = 30_000;

#[test]
fn a_hundred_levels_parse_and_one_more_does_not() {
    let groups = |start: u8, levels| [vec![start; levels], vec![start + 1; levels]].concat();
    let parse = |input: Vec<u8>| DynamicMessage::parse(&message("Node"), input).map(drop).map_err(|error| error.kind());
    for (levels, expected) in [(100, Ok(())), (101, Err(ParseErrorKind::TooDeep))] {
        for input in [nested(1, levels, b""), nested(2, levels, b""), groups(0x53, levels), groups(0x1b, levels)] {
            assert_eq!(parse(input), expected);
        }
        assert_eq!(parse(nested(1, levels - 2, b"\x3a\x04\x0a\x00\x12\x00")), expected, "an entry is a level");
    }
}

#[test]
fn a_raised_limit_does_not_overflow_the_stack() {
    let options = ParseOptions::new().max_depth(usize::MAX);
    let input = nested(1, DEEP, b"\x18\x01");
    let parsed = DynamicMessage::parse_with(&message("Node"), &input, &options).unwrap();
    assert!(parsed.to_canonical_vec() == input);

    let error = DynamicMessage::parse_with(&message("Node"), nested(2, DEEP, b"\0"), &options).unwrap_err();
    assert_eq!(error.path().matches("children[0]").count(), DEEP);
}

#[test]
fn a_builder_of_any_depth_is_written_compared_merged_and_dropped() {
    let (child, children, named) = (field("child"), field("children"), field("named"));
    let build = || {
        let mut root = DynamicMessage::builder(&message("Node"));
        let mut innermost = &mut root;
        for level in 0..DEEP {
            innermost = match level % 100 {
                98 => innermost.add_repeated_message(&children),
                99 => innermost.map_value_mut(&named, Value::String("key")),
                _ => innermost.field_mut(&child),
            }
            .unwrap();
        }
        innermost.add_repeated_message(&field("stricts")).unwrap();
        root
    };
    let (a, b) = (build(), build());
    let hasher = RandomState::new();
    assert!(a == b && hasher.hash_one(&a) == hasher.hash_one(&b));
    assert_eq!(a.try_build().unwrap_err().paths().len(), 1);
    assert!(a.detach().to_vec() == b.to_canonical_vec());

    let mut merged =
        DynamicMessage::parse_with(&message("Node"), nested(1, DEEP, b""), &ParseOptions::new().max_depth(DEEP))
            .unwrap()
            .to_builder();
    let again = merged.build_partial();
    assert!(merged.merge_from(&again).build_partial() == again);
}

#[test]
fn unknown_fields_alone_have_the_same_limit() {
    let parse = |levels| UnknownFields::parse(&[vec![0x1b; levels], vec![0x1c; levels]].concat());
    assert_eq!(parse(100).unwrap().len(), 1);
    assert_eq!(parse(101).unwrap_err().kind(), ParseErrorKind::TooDeep);
}

#[test]
fn bytes_that_another_pool_takes_for_messages_have_the_same_limit() {
    let schema = [("old.proto", "edition = '2023'; package google.protobuf; message DescriptorProto {}")];
    let compiled = Compiler::new().resolver(schema).compile(["old.proto"]).unwrap();
    let old = DescriptorPool::from_files(compiled.descriptor_set().file()).unwrap();
    let convert = |levels| {
        let message =
            DynamicMessage::parse(&old.message("google.protobuf.DescriptorProto").unwrap(), nested(3, levels, b""));
        message.unwrap().to_message::<DescriptorProto>()
    };
    assert_eq!(convert(100).unwrap().nested_type().len(), 1);
    assert!(convert(101).unwrap_err().to_string().contains("100"));
}
