//! Memory, measured by a counting allocator. One test runs all the checks, so that nothing else allocates meanwhile.

use std::{alloc::System, io};

use cap::Cap;
use wiretree::{
    Bytes, ParseErrorKind, ParseOptions, descriptor::FileDescriptorProto, prelude::*, reflect::DynamicMessage,
    well_known::Any,
};
use wiretree_reference::{awkward, sample};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// Runs `work` with only `bytes` more to allocate. Going past that aborts the test.
fn within<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    ALLOCATOR.set_limit(ALLOCATOR.allocated() + bytes).unwrap();
    let outcome = work();
    ALLOCATOR.set_limit(usize::MAX).unwrap();
    outcome
}

#[test]
fn memory_is_bounded() {
    any_input_takes_at_most_64_times_its_size();
    a_length_alone_allocates_nothing();
    a_limit_refuses_before_the_memory_is_spent();
    an_edit_streams_out_without_a_copy();
    edits_of_a_built_message_share_it();
    a_pool_is_freed_with_its_last_message();
}

fn any_input_takes_at_most_64_times_its_size() {
    let node = sample::message("Node");
    for (name, make) in awkward::SHAPES {
        for repetitions in [1, 200, 1025, 4097, 32_769, 65_537] {
            let input = Bytes::from(make(repetitions));
            eprintln!("{name}, {} bytes", input.len());
            let parsed = within(64 * input.len() + (64 << 10), || DynamicMessage::parse(&node, input.clone()));
            assert_eq!(
                parsed.err().map(|error| error.kind()),
                name.starts_with("missing").then_some(ParseErrorKind::MissingFields)
            );
        }
    }
}

fn a_length_alone_allocates_nothing() {
    let gigabyte = b"\x80\x80\x80\x80\x04";
    let node = sample::message("Node");
    within(32 << 10, || {
        assert_eq!(
            DynamicMessage::parse_delimited_from(&node, &mut &gigabyte[..]).unwrap_err().missing_bytes(),
            Some(1 << 30)
        );
        for tag in [0x0a, 0x12, 0x22, 0x2a, 0x3a, 0x4a, 0x6a] {
            let error = DynamicMessage::parse(&node, [&[tag], &gigabyte[..]].concat()).unwrap_err();
            assert_eq!(error.missing_bytes(), Some(1 << 30), "{error}");
        }
    });
}

fn a_limit_refuses_before_the_memory_is_spent() {
    let node = sample::message("Node");
    let (deep, groups) = (Bytes::from(sample::nested(1, 100_000, b"")), Bytes::from(vec![0x1b; 1 << 20]));
    let small = ParseOptions::new().max_size(10_000);
    within(128 << 10, || {
        assert_eq!(DynamicMessage::parse(&node, deep).unwrap_err().kind(), ParseErrorKind::TooDeep);
        assert_eq!(DynamicMessage::parse(&node, groups).unwrap_err().kind(), ParseErrorKind::TooDeep);
        assert_eq!(
            DynamicMessage::parse_from_with(&node, io::repeat(8), &small).unwrap_err().kind(),
            ParseErrorKind::TooLarge
        );
    });
}

fn an_edit_streams_out_without_a_copy() {
    let message = Any::parse(sample::delimited(2, &vec![7; 10 << 20])).unwrap();
    within(128 << 10, || message.to_builder().set_type_url("edited").write_to(io::sink()).unwrap());
}

fn edits_of_a_built_message_share_it() {
    let mut builder = FileDescriptorProto::builder();
    let built = builder.set_name("a").add_all_dependency(vec!["a long list"; 100_000]).build_partial();
    let rename = || built.to_builder().set_name("b").build_partial();
    drop(rename());
    let renamed = within(4 << 10, rename);
    assert_eq!((built.name(), renamed.name(), renamed.dependency().len()), ("a", "b", 100_000));
}

fn a_pool_is_freed_with_its_last_message() {
    let files = sample::message("Node").pool().to_descriptor_set();
    let load = || {
        let node = wiretree::reflect::DescriptorPool::from_files(files.file()).unwrap().message("Node").unwrap();
        DynamicMessage::parse(&node, b"\x18\x07").unwrap()
    };
    drop(load());
    let before = ALLOCATOR.allocated();
    let message = load();
    assert_eq!(message.fields().next().unwrap().0.name(), "number");
    drop(message);
    assert_eq!(ALLOCATOR.allocated(), before);
}
