//! A run that takes its imports from other runs through `extern_path`.

use codegen_tests::awkward::names::Closed;
use codegen_tests::borrower::reuse::{ORDER, Order, STAMPS};
use codegen_tests::editions::tree::Branch;
use codegen_tests::proto2::{Base, Job, Level};
use codegen_tests::proto3::{Colour, Leaf};
use wiretree::descriptor::features::cpp_features::StringType;
use wiretree::prelude::*;
use wiretree::{ExtensionRegistry, ParseOptions, json};

#[test]
fn fields_have_the_other_runs_types() {
    let mut order = Order::builder();
    assert_eq!((order.level(), order.closed(), order.string_type()), (Level::Low, Closed::Self_, StringType::Unknown));
    order.job_mut().set_id("j");
    order.tree_mut().set_explicit(1);
    order.version_mut().set_major(2);
    order.add_leaves(Leaf::default()).set_branch(Branch::default()).put_colours("c", Colour::Red);

    let order = Order::parse(order.to_vec()).unwrap();
    assert_eq!(order.job(), &Job::builder().set_id("j").build().unwrap());
    assert_eq!(order.job().as_dynamic().descriptor(), Job::descriptor());
    let expected = r#"{"job":{"id":"j"},"leaves":[{}],"tree":{"explicit":1},"branch":{},"colours":{"c":"COLOUR_RED"},"version":{"major":2}}"#;
    assert_eq!(json::to_string(&order).unwrap(), expected);
    assert_eq!(json::parse::<Order>(expected).unwrap(), order);
}

#[test]
fn required_fields_of_the_other_run_are_checked() {
    let error = Order::builder().set_job(Job::builder()).build().unwrap_err();
    assert!(error.to_string().contains("job.id"), "{error}");
}

#[test]
fn extensions_of_the_other_runs_messages_need_a_registry() {
    let mut base = Base::builder();
    base.set_extension(&ORDER, Order::builder().set_level(Level::High)).set_extension(&STAMPS, [1, 2]);
    assert!(!Base::parse(base.to_vec()).unwrap().has_extension(&ORDER));

    let mut registry = ExtensionRegistry::new();
    registry.add(&ORDER).add(&STAMPS);
    let parsed = Base::parse_with(base.to_vec(), &ParseOptions::new().extensions(&registry)).unwrap();
    assert_eq!(
        (parsed.extension(&ORDER).level(), Vec::from_iter(parsed.extension(&STAMPS))),
        (Level::High, vec![1, 2])
    );
}
