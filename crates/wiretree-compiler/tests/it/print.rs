//! Descriptors as text again.

use std::collections::HashMap;

use expect_test::expect;
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, DynamicMessage};
use wiretree_compiler::{Compiler, Definition};

use crate::cases::{self, MAIN};

/// A pool knows only the first of the two extensions.
const NUMBER_USED_TWICE: &str = "one extension number in two files";

/// Their `descriptor.proto` is too trimmed for [`meaning`] to read options by value, and printing puts those in order.
const OPTIONS_OUT_OF_REACH: [&str; 2] = [
    "a descriptor.proto with only the options messages",
    "a descriptor.proto that leads to the options of outer messages only",
];

fn load(files: &HashMap<String, Vec<u8>>, name: &str, with_source_info: bool) -> Result<DescriptorPool, String> {
    let compiler = Compiler::new().resolver(files.clone()).include_imports(true).retain_options(true);
    let compiled = compiler.include_source_info(with_source_info).compile([name]).map_err(|error| error.to_string())?;
    Ok(DescriptorPool::from_files(compiled.descriptor_set().file()).unwrap())
}

/// The file's descriptor with custom options by value, since one value has many encodings.
fn meaning(pool: &DescriptorPool, name: &str) -> String {
    let mut proto = pool.file(name).unwrap().proto().to_builder();
    proto.clear_source_code_info();
    let ty = pool.message("google.protobuf.FileDescriptorProto").unwrap_or_else(|| proto.as_dynamic().descriptor());
    let proto =
        DynamicMessage::parse_with(&ty, proto.to_vec(), &wiretree::ParseOptions::new().allow_partial(true)).unwrap();
    wiretree::text::to_string_with(&proto, &wiretree::text::Options::new().print_unknown_fields(true)).unwrap()
}

/// The comments of each declaration, without the space at the ends of their lines.
fn comments(pool: &DescriptorPool, name: &str) -> Vec<(Vec<i32>, Vec<String>)> {
    let tidy = |text: &str| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let file = pool.file(name).unwrap();
    let of_each = file.proto().source_code_info().location().iter().map(|at| {
        let texts = [at.leading_comments(), at.trailing_comments()].into_iter().chain(at.leading_detached_comments());
        (at.path().to_vec(), texts.map(tidy).collect::<Vec<_>>())
    });
    let mut comments: Vec<_> = of_each.filter(|(_, texts)| texts.iter().any(|text| !text.is_empty())).collect();
    comments.sort();
    comments
}

fn round_trip(mut files: HashMap<String, Vec<u8>>, name: &str, with_source_info: bool) -> Result<(), String> {
    let before = load(&files, name, with_source_info)?;
    let text = Definition::File(before.file(name).unwrap()).to_string();
    files.insert(name.to_owned(), text.clone().into());
    let after = load(&files, name, with_source_info).map_err(|error| format!("{text}\n{error}"))?;
    let [before, after] = [before, after].map(|pool| format!("{}{:#?}", meaning(&pool, name), comments(&pool, name)));
    let first_difference = before.lines().zip(after.lines()).find(|(before, after)| before != after);
    if before == after { Ok(()) } else { Err(format!("{text}\nchanges {first_difference:?}")) }
}

#[test]
fn every_file_compiles_back_to_the_same() {
    let awkward = cases::valid()
        .into_iter()
        .filter(|case| case.name != NUMBER_USED_TWICE && !OPTIONS_OUT_OF_REACH.contains(&case.name.as_str()))
        .map(|case| (case.name, case.files, MAIN));
    let built_in =
        ["google/protobuf/descriptor.proto", "google/protobuf/struct.proto", "google/protobuf/cpp_features.proto"];
    let mut failures = Vec::new();
    for (title, files, name) in awkward.chain(built_in.map(|name| (name.to_owned(), HashMap::new(), name))) {
        let outcome = [true, false]
            .into_iter()
            .try_for_each(|with_source_info| round_trip(files.clone(), name, with_source_info));
        failures.extend(outcome.err().map(|error| format!("# {title}\n{error}")));
    }
    assert!(failures.is_empty(), "{} files change:\n\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn an_option_without_a_name_is_mentioned() {
    let case = cases::valid().into_iter().find(|case| case.name == NUMBER_USED_TWICE).unwrap();
    let text = Definition::File(load(&case.files, MAIN, false).unwrap().file(MAIN).unwrap()).to_string();
    assert!(text.ends_with("// Left out, for want of their declarations: the options 5000\n"), "{text}");
}

#[test]
fn a_nested_definition_keeps_its_name_and_features() {
    let schema = "
        // A licence.
        edition = '2023'; package a.b; option java_package = 'x'; option features.enum_type = CLOSED;
        message Outer {
          option deprecated = true; option features.json_format = LEGACY_BEST_EFFORT; int32 other = 1;
          // The one.
          message Inner { Inner next = 1; // Or none.
            enum Size { BIG = 1; } reserved old; }
        }";
    let pool = load(&HashMap::from([(MAIN.into(), schema.into())]), MAIN, true).unwrap();
    let text = Definition::Message(pool.message("a.b.Outer.Inner").unwrap()).to_string();
    expect![[r#"
        edition = "2023";
        package a.b;

        option features.enum_type = CLOSED;

        message Outer {
          option features.json_format = LEGACY_BEST_EFFORT;

          // The one.
          message Inner {
            Inner next = 1; // Or none.

            enum Size {
              BIG = 1;
            }

            reserved old;
          }
        }
    "#]]
    .assert_eq(&text);
    let alone = load(&HashMap::from([(MAIN.into(), text.into())]), MAIN, false).unwrap();
    assert!(alone.enumeration("a.b.Outer.Inner.Size").unwrap().is_closed());
}
