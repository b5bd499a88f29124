//! A program holds only the messages that it reaches, and any of them may be the first that it uses.

use std::process::Command;
use std::sync::Barrier;
use std::{fs, thread};

use wiretree::__private::{FieldSpec, GeneratedMessage, Label, Link, MessageSpec, Style, Type};
use wiretree::descriptor::FieldOptions;
use wiretree::prelude::*;
use wiretree::text;

/// Declares the module `reach` with statics of its own, which no other test can have used first.
macro_rules! untouched_schema {
    () => {
        mod generated {
            wiretree::include_protos!("reach");
        }
        use generated::reach;
    };
}

#[test]
fn a_program_holds_no_descriptors_and_only_the_messages_that_it_reaches() {
    let program = env!("CARGO_BIN_EXE_one-message");
    assert_eq!(Command::new(program).output().unwrap().stdout, b"Ada TEA\n");

    let binary = fs::read(program).unwrap();
    let binary = String::from_utf8_lossy(&binary);
    for reached in ["reach.Customer", "reach.Line", "reach.Coupon", "google.protobuf.Timestamp"] {
        assert!(binary.contains(reached), "{reached} is missing");
    }
    let files = ["reach.proto", "google/protobuf/timestamp.proto"];
    for unreached in ["reach.Report", "reach.Unit", "google.protobuf.Duration"].iter().chain(&files) {
        assert!(!binary.contains(unreached), "{unreached} is linked in");
    }
}

#[test]
fn threads_that_enter_a_cycle_from_both_sides_agree_on_its_types() {
    untouched_schema!();
    let start = Barrier::new(2);
    let (order, customer) = thread::scope(|scope| {
        let order = scope.spawn(|| (start.wait(), reach::Order::parse(b"\x0a\x02\x12\x00").unwrap()).1);
        let customer = scope.spawn(|| (start.wait(), reach::Customer::parse(b"\x12\x00").unwrap()).1);
        (order.join().unwrap(), customer.join().unwrap())
    });
    assert_eq!(order.customer(), &customer);
    assert_eq!(customer.orders()[0].as_dynamic().descriptor(), reach::Order::descriptor());
}

#[test]
fn a_message_that_is_used_later_knows_what_its_children_require() {
    untouched_schema!();
    reach::Line::parse(b"\x08\x01").unwrap();
    let mut order = reach::Order::builder();
    order.put_lines("tea", reach::Line::builder());
    let error = reach::Report::builder().add_orders(order).build().unwrap_err();
    assert!(error.to_string().contains(r#"orders[0].lines["tea"].count"#), "{error}");
}

#[test]
fn a_foreign_extension_is_printed_though_reflection_never_saw_its_run() {
    untouched_schema!();
    let mut options = FieldOptions::builder();
    options.extension_mut(&reach::UNIT).set_symbol("kg");
    assert_eq!(text::to_string(&options).unwrap(), "[reach.unit] {\n  symbol: \"kg\"\n}\n");
}

#[test]
fn a_long_chain_of_types_needs_no_deep_stack() {
    let link = |fields| {
        &*Box::leak(Box::new(GeneratedMessage::new(MessageSpec { name: "Link", style: Style::Plain, fields })))
    };
    let last = link(&[]);
    let first = (0..20_000).fold(last, |next, _| {
        link(vec![FieldSpec(1, "next", Label::Optional, Type::Message(Link::Static(next)))].leak())
    });
    assert!(first.table() != last.table());
}
