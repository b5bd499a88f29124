//! Filters beside jq 1.8.

use std::process::Command;

use anyhow::Result;
use wiretree::reflect::{DescriptorPool, DynamicMessage};
use wiretree_compiler::Compiler;
use wiretree_jq::{Error, Filter, Host, Printer};

const INPUT: &str = include_str!("../../jq/shelf.json");

/// The outputs, one to a line, and the error after them.
type Answer = (String, Option<String>);

fn shelf() -> Result<DynamicMessage> {
    let compiled =
        Compiler::new().resolver([("shelf.proto", include_str!("../../jq/shelf.proto"))]).compile(["shelf.proto"])?;
    let ty = DescriptorPool::from_files(compiled.descriptor_set().file())?.message("Shelf").expect("the schema has it");
    Ok(wiretree::json::parse_dynamic(&ty, INPUT)?)
}

fn filters(list: &str) -> Vec<&str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

fn ours(code: &str, input: &DynamicMessage) -> Answer {
    let mut outputs = Vec::new();
    let ran = Filter::compile(code, [], Host::default()).and_then(|filter| {
        filter.run_alone(filter.input(input.clone()), |value| {
            Printer::default().write(&mut outputs, &value).expect("a vector takes any write");
            outputs.push(b'\n');
            Ok::<_, Error>(())
        })
    });
    (String::from_utf8_lossy(&outputs).into(), ran.err().map(|error| error.to_string()))
}

fn theirs(code: &str) -> Result<Answer> {
    const COMPILE_ERROR: i32 = 3;
    let mut jq = Command::new(oracles::jq::prefix()?.join("bin/jq"));
    let ran = jq
        .args(["--compact-output", "--", code])
        .arg(oracles::repository().join("tests/interop/jq/shelf.json"))
        .output()?;
    let error = String::from_utf8(ran.stderr)?;
    assert_ne!(ran.status.code(), Some(COMPILE_ERROR), "{error}");
    Ok((String::from_utf8(ran.stdout)?, (!ran.status.success()).then_some(error)))
}

#[test]
fn filters_answer_as_jq_does() -> Result<()> {
    let (input, filters) = (shelf()?, filters(include_str!("../../jq/filters.jq")));
    assert!(filters.len() > 500);
    let mut differences = String::new();
    for code in filters {
        let (ours, theirs) = (ours(code, &input), theirs(code)?);
        if ours.0 != theirs.0 || ours.1.is_some() != theirs.1.is_some() {
            differences += &format!("\n{code}\n  wiretree: {ours:?}\n  jq:       {theirs:?}");
        }
    }
    assert!(differences.is_empty(), "{differences}");
    Ok(())
}

#[test]
fn what_only_jq_can_do_is_an_error_that_says_so() -> Result<()> {
    let input = shelf()?;
    for code in filters(include_str!("../../jq/unsupported.jq")) {
        assert_eq!(theirs(code)?.1, None, "{code}");
        let (outputs, error) = ours(code, &input);
        assert!(
            outputs.is_empty() && error.as_ref().is_some_and(|error| error.contains("not supported")),
            "{code}: {error:?}"
        );
    }
    Ok(())
}
