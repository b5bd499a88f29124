//! Getting from a message to its builder and back, oneofs, and values that change hands.

use std::collections::HashMap;

use codegen_tests::proto2::{Defaults, Job, job};
use codegen_tests::proto3::{Choice, Colour, Lists, choice};
use codegen_tests::shop::{Card, Line, Order, OrderBuilder, order};
use wiretree::well_known::{Any, Duration, Timestamp};
use wiretree::{Bytes, prelude::*};

/// The builder and the same message as parsed, which are edited by different code.
fn built_and_parsed<M: Message>(builder: &M::Builder) -> [M::Builder; 2] {
    [builder.clone(), M::parse(builder.to_vec()).unwrap().into_builder()]
}

#[test]
fn an_edit_changes_the_message_and_not_its_clones() {
    let mut order = Order::parse(Order::builder().set_id("a").add_tags("x").to_vec()).unwrap();
    let before = order.clone();
    let tags = order.edit(|order| order.set_id("b").add_tags("y").tags().len());
    assert_eq!((tags, order.id(), before.id(), before.tags().len()), (2, "b", "a", 1));

    let after = order.clone().into_builder().clear_id().build();
    assert_eq!((after.id(), order.id()), ("", "b"));
}

#[test]
fn a_field_named_edit_keeps_its_getter() {
    let mut line = Line::default();
    Message::edit(&mut line, |line| _ = line.set_edit(true));
    assert!(line.edit());
}

#[test]
fn an_edit_reports_missing_required_fields() {
    let mut job = Job::builder().set_id("j").build().unwrap();
    assert_eq!(job.edit(|job| job.add_tags("a").tags().len()).unwrap(), 1);
    let missing = job.edit(|job| _ = job.clear_id()).unwrap_err();
    assert_eq!(missing.to_string(), Job::builder().build().unwrap_err().to_string());
}

#[test]
fn an_edit_lets_go_of_an_input_that_it_no_longer_needs() {
    let mut order = Order::parse(Order::builder().set_id("a").set_blob(vec![1; 1 << 20]).to_vec()).unwrap();
    order.edit(|order| _ = order.clear_blob());
    assert!(order.id() == "a" && order.retained_size() < 4096, "{}", order.retained_size());
}

/// It is the lints that are tested: each line stops compiling if its warning goes.
#[deny(unfulfilled_lint_expectations)]
const _: fn(&Order, &mut OrderBuilder) = |order, builder| {
    #[expect(unused_must_use)]
    order.to_builder();
    #[expect(unused_must_use)]
    order.clone().into_builder();
    #[expect(unused_must_use)]
    builder.set_id("x").build();
};

#[test]
fn a_builder_stands_in_for_its_message() {
    let mut builder = Order::builder();
    builder.set_if_some(Some("a".to_owned()), OrderBuilder::set_id).set_if_some(None::<&str>, OrderBuilder::set_note);
    builder.put_all_labels(HashMap::from([("k".to_owned(), "v".to_owned())]));
    let order = builder.build();
    assert_eq!(builder, order);
    assert_ne!(builder, Order::default());
    assert_eq!(serde_json::to_string(&builder).unwrap(), r#"{"id":"a","labels":{"k":"v"}}"#);
    assert_eq!(Any::pack(&builder), Any::pack(&order));
    assert_eq!((Any::pack(&order).type_name(), Order::FULL_NAME), ("shop.Order", "shop.Order"));

    let mut out = vec![0];
    builder.encode(&mut out);
    assert_eq!(out[1..], order.to_vec());
}

#[test]
fn debug_names_the_type() {
    let order = Order::builder().set_id("a\nb").set_card(Card::builder().set_last4("1")).build();
    assert_eq!(format!("{order:?}"), r#"Order { id: "a\nb" card { last4: "1" } }"#);
    assert_eq!(format!("{order:#?}"), "Order {\n  id: \"a\\nb\"\n  card {\n    last4: \"1\"\n  }\n}");
    assert_eq!(format!("{:?} {:#?}", Card::default(), job::Owner::builder()), "Card {} Owner {}");
}

#[test]
fn a_oneof_is_set_from_its_enum() {
    let paid = Order::builder().set_card(Card::builder().set_last4("1234")).build();
    let mut order = Order::builder();
    assert_eq!(order.set_pay(order::Pay::Points(-1)).pay(), Some(order::Pay::Points(-1)));
    assert_eq!(order.set_pay(paid.pay()).build(), paid);
    assert_eq!(order.set_pay(None).build(), Order::default());
}

#[test]
fn every_kind_of_member_is_edited_in_place() {
    use order::{Pay, PayMut};

    let cards = ["1", "12"].map(|digits| Card::builder().set_last4(digits).build());
    for (before, after) in [
        (Pay::Card(&cards[0]), Pay::Card(&cards[1])),
        (Pay::Voucher("a"), Pay::Voucher("ab")),
        (Pay::Points(1), Pay::Points(-2)),
        (Pay::Fraction(1.0), Pay::Fraction(-0.5)),
        (Pay::Cash(false), Pay::Cash(true)),
    ] {
        let original = Order::builder().set_id("a").set_pay(before).clone();
        for mut order in built_and_parsed::<Order>(&original) {
            // This has no `_` arm.
            match order.pay_mut().unwrap() {
                PayMut::Card(card) => card.last4_mut().push('2'),
                PayMut::Voucher(code) => code.push('b'),
                PayMut::Points(points) => *points -= 3,
                PayMut::Fraction(fraction) => *fraction /= -2.0,
                PayMut::Cash(flag) => *flag = !*flag,
            }
            assert_eq!(order.to_vec(), Order::builder().set_id("a").set_pay(after).to_vec());
        }
        assert_eq!(original.pay(), Some(before));
    }
    assert!(Order::builder().pay_mut().is_none());

    for mut choice in built_and_parsed::<Choice>(Choice::builder().set_colour(Colour::Unrecognized(-9))) {
        let Some(choice::PickMut::Colour(mut colour)) = choice.pick_mut() else { panic!("{choice:?}") };
        assert_eq!(colour.get(), Colour::Unrecognized(-9));
        colour.set(Colour::Lowest);
        assert_eq!(choice.to_vec(), Choice::builder().set_colour(Colour::Lowest).to_vec());
    }
}

#[test]
#[allow(deprecated)]
fn lending_a_string_that_is_not_utf8_changes_nothing_by_itself() {
    let input = b"\x0a\x01j\x12\x02a\xff\x42\x02b\xfe";
    let mut job = Job::parse(input).unwrap().into_builder();
    assert!(matches!(job.result_mut(), Some(job::ResultMut::Output(text)) if text == "b\u{fffd}"));
    assert_eq!(job.tags_mut().iter_mut().count(), 1);
    assert_eq!(job.to_vec(), input);

    job.output_mut().push('!');
    assert_eq!(job.output_bytes(), "b\u{fffd}!".as_bytes());
}

#[test]
fn strings_and_bytes_are_shared_wherever_they_lie() {
    let long = "x".repeat(5000);
    let mut original = Order::builder();
    original.set_id("of some length").set_blob(vec![1; 100]).add_tags("first tag").add_tags(&long);
    original.put_labels("key", "a label's value").lines_mut().push_default().set_item("green tea");
    original.note_mut().push_str("edited in place");

    let [built, parsed] = built_and_parsed::<Order>(&original);
    let edited = parsed.clone().put_labels("other", "").set_voucher("a new voucher").clone();
    let adopted = Order::builder().merge_from(&parsed).clone();
    for mut order in [built, parsed, edited, adopted] {
        let (tags, labels) = (order.tags(), order.labels());
        let parts =
            [order.id(), order.note(), &tags[0], &tags[1], &tags[1][9..99], &labels["key"], order.lines()[0].item()];
        let shared = parts.map(|part| (order.share(part), part.as_ptr(), part.to_owned()));
        assert_eq!(order.blob_bytes().as_ptr_range(), order.blob().as_ptr_range());

        order.note_mut().clear();
        order.clear();
        for (bytes, start, text) in shared {
            assert_eq!((bytes.as_ptr(), &bytes[..]), (start, text.as_bytes()));
        }
    }
}

#[test]
fn what_cannot_be_shared_is_copied() {
    let order = Order::builder().set_id("short").build();
    assert_eq!([order.share(order.id()), order.share("foreign"), order.blob_bytes()], ["short", "foreign", ""]);
    assert_eq!(Defaults::default().data_bytes(), Defaults::default().data());

    let lists = Lists::builder().add_all_of_bytes((0..2000_u64).map(u64::to_le_bytes)).build();
    let shared: Vec<Bytes> = lists.of_bytes().iter().map(|bytes| lists.share(bytes)).collect();
    assert!(shared.iter().eq(lists.of_bytes()));
}

#[test]
fn times_print_parse_and_order() {
    let noon: Timestamp = "2024-05-17T14:00:00.25+02:00".parse().unwrap();
    assert_eq!(noon.to_string(), "2024-05-17T12:00:00.250Z");
    assert_eq!(format!("{:>8}|{:.1}", Duration::new(-1, -500_000_000), Duration::new(12, 0)), " -1.500s|12s");
    assert_eq!("-0.5s".parse::<Duration>().unwrap(), Duration::new(0, -500_000_000));
    assert_eq!(Timestamp::new(1, -1).to_string(), "<invalid Timestamp of 1 s and -1 ns>");
    let error = "5 min".parse::<Duration>().unwrap_err().to_string();
    assert_eq!(error, r#"expected a duration of at most 10,000 years, such as "1.5s", found `5 min`"#);

    assert!(Timestamp::new(-1, 999) < Timestamp::default() && Timestamp::default() < noon);
    let with_unknown = Duration::parse(b"\x08\x01\x18\x01").unwrap();
    let [a, b, c, d, e] = [(-1, -1), (-1, 0), (0, -1), (0, 1_000_000_000), (1, 0)].map(|(s, ns)| Duration::new(s, ns));
    let ascending = [a, b, c, d, e, with_unknown];
    for (first, second) in (0..6).flat_map(|first| (0..6).map(move |second| (first, second))) {
        assert_eq!(ascending[first].cmp(&ascending[second]), first.cmp(&second));
    }
}
