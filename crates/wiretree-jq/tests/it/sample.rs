//! Running filters on messages of sample.proto.

use std::sync::LazyLock;

use wiretree::reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use wiretree_compiler::Compiler;
use wiretree_jq::{Edited, Error, Filter, Host, Printer};

pub static SAMPLE: LazyLock<MessageDescriptor> = LazyLock::new(|| {
    let compiler = Compiler::new().resolver([("sample.proto", include_str!("../sample.proto"))]).include_imports(true);
    let files = compiler.compile(["sample.proto"]).unwrap().into_descriptor_set();
    DescriptorPool::from_files(files.file()).unwrap().message("Sample").unwrap()
});

pub fn sample(text: &str) -> DynamicMessage {
    wiretree::text::parse_dynamic(&SAMPLE, text).unwrap()
}

/// The outputs as JSON, with a space between them, or else the error.
pub fn query(message: &DynamicMessage, code: &str) -> String {
    let mut outputs = Vec::new();
    let ran = Filter::compile(code, [], Host::default()).and_then(|filter| {
        filter.run_alone(filter.input(message.clone()), |value| {
            Printer::default().write(&mut outputs, &value).unwrap();
            outputs.push(b' ');
            Ok(())
        })
    });
    ran.map_or_else(|error| format!("error: {error}"), |()| String::from_utf8_lossy(outputs.trim_ascii()).into())
}

pub fn edit(message: &DynamicMessage, code: &str) -> Result<Edited, Error> {
    let mut outputs = Vec::new();
    Filter::compile(code, [], Host::default())?.edit(message.clone(), |edited| {
        outputs.push(edited);
        Ok::<_, Error>(())
    })?;
    assert_eq!(outputs.len(), 1, "{code}");
    Ok(outputs.remove(0))
}

/// Each line of `cases` is a filter, ` => ` and what `answer` must give for it.
#[track_caller]
pub fn assert_cases(cases: &str, answer: impl Fn(&str) -> String) {
    let cases = cases.trim().lines().map(|case| case.trim().split_once(" => ").unwrap());
    let wrong: Vec<_> = cases
        .map(|(code, expected)| (code, expected, answer(code)))
        .filter(|(_, expected, found)| expected != found)
        .map(|(code, expected, found)| format!("{code}\n  expected {expected}\n  found    {found}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
pub fn assert_queries(text: &str, cases: &str) {
    let message = sample(text);
    assert_cases(cases, |code| query(&message, code));
}

/// What is expected is the edited message in ProtoJSON.
#[track_caller]
pub fn assert_edits(text: &str, cases: &str) {
    let message = sample(text);
    assert_cases(cases, |code| match edit(&message, code) {
        Ok(edited) => wiretree::json::to_string(&edited.message).unwrap(),
        Err(error) => format!("error: {error}"),
    });
}
