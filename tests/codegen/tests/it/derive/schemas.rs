//! What proto2, editions, awkward names and other crates' types add.

use codegen_tests::{awkward::names, borrower::reuse, cases::keyword_fields::depot, editions, mixed, proto2, proto3};
use wiretree::{ParseOptions, prelude::*};

use super::{assert_pairs, some_of};

#[test]
fn an_absent_field_reads_as_the_schemas_default() {
    some_of!(proto2::Defaults => Defaults {
        least: i32, least_long: i64, most: u32, most_long: u64, tenth: f32, negative_infinity: f64, yes: bool,
        text: String, data: Vec<u8>, first: proto2::Level, alias: i32, open: proto3::Colour, old: Option<i32>,
    });

    let unset = proto2::Defaults::default();
    let expected = Defaults {
        least: i32::MIN,
        least_long: i64::MIN,
        most: u32::MAX,
        most_long: u64::MAX,
        tenth: 0.1,
        negative_infinity: f64::NEG_INFINITY,
        yes: true,
        text: unset.text().into(),
        data: unset.data().into(),
        first: proto2::Level::High,
        alias: -1,
        open: proto3::Colour::Grey,
        old: None,
    };
    assert_eq!(Defaults::from_proto(&unset).unwrap(), expected);

    some_of!(editions::Tree => Zeros { explicit: i32, implicit: i32 });
    assert_pairs(&Zeros { explicit: 0, implicit: 0 }, editions::Tree::builder().set_explicit(0));
}

#[test]
fn groups_are_written_as_groups() {
    some_of!(proto2::job::Step => Step { seconds: Option<i32> });
    some_of!(proto2::job::Failure => Failure { code: i32 });
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = proto2::Job, oneof = result)]
    enum Outcome {
        Failure(Failure),
        Output(String),
    }
    some_of!(proto2::Job => Job { id: String, owner: proto2::job::Owner, step: Vec<Step>, result: Outcome });

    let mut message = proto2::Job::builder();
    message.set_id("j").owner_mut().set_name("o");
    message.step_mut().push_default().set_seconds(1);
    message.failure_mut().set_code(2);
    let (owner, result) = (message.owner().clone(), Outcome::Failure(Failure { code: 2 }));
    assert_pairs(&Job { id: "j".into(), owner, step: vec![Step { seconds: Some(1) }], result }, message);

    some_of!(editions::tree::Branch => Branch { length: i32 });
    some_of!(editions::Tree => Tree { delimited: Branch, packed: Vec<i32>, expanded: Vec<i32> });
    let mut message = editions::Tree::builder();
    message.add_all_packed([1, 2]).add_all_expanded([3, 4]).delimited_mut().set_length(5);
    assert_pairs(&Tree { delimited: Branch { length: 5 }, packed: vec![1, 2], expanded: vec![3, 4] }, message);
}

#[test]
fn keywords_and_clashing_names_can_be_named() {
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = depot::Words, ignore(box, super, crate, r#async, "match"))]
    struct Words {
        r#type: i32,
        self_: i32,
        #[proto(rename = gen)]
        generation: i32,
    }
    assert_pairs(
        &Words { r#type: 1, self_: 2, generation: 3 },
        depot::Words::parse(b"\x10\x01\x18\x02\x38\x03").unwrap(),
    );

    some_of!(names::Accessors => Twins { foo_bar: i32, #[proto(rename = "fooBar")] other: i32, container_id: i32 });
    let message = names::Accessors::parse(b"\x38\x01\x40\x02\x78\x03").unwrap();
    assert_pairs(&Twins { foo_bar: 1, other: 2, container_id: 3 }, message);
}

#[test]
fn fields_may_have_the_types_of_another_run_or_of_the_runtime() {
    some_of!(proto3::Leaf => Leaf { weight: i32 });
    some_of!(wiretree::descriptor::compiler::Version => Version { major: i32 });
    some_of!(reuse::Order => Order { leaves: Vec<Leaf>, level: proto2::Level, version: Version });

    let mut message = reuse::Order::builder();
    message.set_level(proto2::Level::High).leaves_mut().push_default().set_weight(1);
    message.version_mut().set_major(2);
    let value = Order { leaves: vec![Leaf { weight: 1 }], level: proto2::Level::High, version: Version { major: 2 } };
    assert_pairs(&value, message);
}

#[test]
fn fields_beyond_the_slots_are_read() {
    some_of!(mixed::Needy => Needy { needed: bool });
    some_of!(mixed::Wide => Wide { last: i32, f66: Option<Needy>, f65: Option<Needy> });

    let mut message = mixed::Wide::builder();
    message.set_last(1).f66_mut().set_needed(false);
    assert_pairs(&Wide { last: 1, f66: Some(Needy { needed: false }), f65: None }, message);
}

#[test]
fn a_chain_may_be_deeper_than_the_stack() {
    const DEPTH: usize = 50_000;
    some_of!(mixed::Mixed => Link { child: Option<Box<Self>> });
    fn unlink(mut link: Link) -> usize {
        std::iter::from_fn(|| link.child.take().map(|child| link = *child)).count()
    }

    let chain = (0..DEPTH).fold(Link { child: None }, |child, _| Link { child: Some(Box::new(child)) });
    let bytes = chain.to_proto_vec();
    assert_eq!(unlink(chain), DEPTH);
    assert!(Link::from_proto_bytes(bytes.clone()).is_err());
    let message = mixed::Mixed::parse_with(bytes, &ParseOptions::new().max_depth(DEPTH)).unwrap();
    assert_eq!(unlink(Link::from_proto(&message).unwrap()), DEPTH);
}
