//! Finding files, and what goes into the set.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use wiretree::prelude::*;
use wiretree_compiler::{Compilation, Compiler, Resolver, Source};

/// Writes proto3 files into a new folder.
fn tree(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("syntax = 'proto3'; {text}")).unwrap();
    }
    root
}

fn names(compiled: &Compilation) -> Vec<&str> {
    compiled.descriptor_set().file().iter().map(|file| file.name()).collect()
}

#[test]
fn an_input_is_a_path_or_an_import_name() {
    let root = tree(&[("proto/shop/order.proto", "")]);
    let compiler = Compiler::new().include(root.path().join("proto/"));
    let on_disk =
        ["proto/shop/order.proto", "proto/shop/../../proto/./shop/order.proto"].map(|path| root.path().join(path));
    let compiled = compiler.compile(on_disk.into_iter().chain([PathBuf::from("./shop/order.proto")])).unwrap();
    assert_eq!(compiled.inputs(), ["shop/order.proto"]);
    assert_eq!(names(&compiled), ["shop/order.proto"]);
}

#[test]
fn without_include_folders_a_file_finds_its_neighbours() {
    let root =
        tree(&[("a.proto", "import public 'b.proto'; import public 'google/protobuf/any.proto';"), ("b.proto", "")]);
    let compiled = Compiler::new().include_imports(true).compile([root.path().join("a.proto")]).unwrap();
    assert_eq!(names(&compiled), ["b.proto", "google/protobuf/any.proto", "a.proto"]);
    assert_eq!(compiled.files_read(), ["a.proto", "b.proto"].map(|name| root.path().join(name)));
}

#[test]
fn a_copy_on_the_include_path_comes_before_the_built_in_file() {
    let root = tree(&[("google/protobuf/empty.proto", "package mine;")]);
    let compiled = Compiler::new().include(root.path()).compile(["google/protobuf/empty.proto"]).unwrap();
    assert_eq!(compiled.descriptor_set().file()[0].package(), "mine");
}

#[test]
fn a_copy_of_descriptor_proto_may_add_standard_options() {
    let descriptor = "syntax = 'proto2'; package google.protobuf; message FileOptions { optional bool newer = 900; }";
    let main = "syntax = 'proto3'; import public 'google/protobuf/descriptor.proto'; option newer = true;";
    let files = [("google/protobuf/descriptor.proto", descriptor), ("main.proto", main)];
    let compiled = Compiler::new().resolver(files).compile(["main.proto"]).unwrap();
    assert_eq!(wiretree::Message::to_vec(compiled.descriptor_set().file()[0].options()), [0xA0, 0x38, 1]);
}

#[test]
fn a_missing_import_lists_the_folders_searched() {
    let root = tree(&[("a.proto", "import 'gone.proto';")]);
    let (present, absent) = (root.path(), root.path().join("absent"));
    let error = Compiler::new().include(present).include(&absent).compile(["a.proto"]).unwrap_err();
    let text = error.to_string();
    assert!(text.contains(&format!("searched `{}`\n", present.display())), "{text}");
    assert!(text.contains(&format!("searched `{}`, which is not a folder", absent.display())), "{text}");
    assert_eq!(error.files_read(), [present.join("a.proto")]);
}

#[test]
fn an_input_must_be_the_file_that_its_name_finds() {
    let root = tree(&[("first/a.proto", ""), ("second/a.proto", ""), ("outside.proto", "")]);
    let compiler = Compiler::new().include(root.path().join("first")).include(root.path().join("second"));
    let message = |input: &Path| compiler.compile([input]).unwrap_err().diagnostics()[0].message().to_owned();
    assert!(message(&root.path().join("second/a.proto")).contains("is hidden by"));
    assert!(message(&root.path().join("outside.proto")).contains("in none of the include folders"));
    assert!(message(&root.path().join("gone.proto")).starts_with("cannot find"));
    assert!(message(&root.path().join("first")).contains("is a folder"));
}

#[test]
fn a_failing_resolver_is_reported_at_the_import() {
    struct Offline;
    impl Resolver for Offline {
        fn open(&self, _: &str) -> io::Result<Option<Source>> {
            Err(io::Error::other("the registry is offline"))
        }
    }
    let compiler = Compiler::new().resolver([("a.proto", "syntax = 'proto3';\nimport 'b.proto';")]).resolver(Offline);
    let error = compiler.compile(["a.proto"]).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((only.message(), only.position()), ("cannot read `b.proto`: the registry is offline", Some((2, 8))));
}

#[test]
fn source_retention_options_are_kept_on_request() {
    let schema = "syntax = 'proto2'; message A { extensions 1 [declaration = { number: 1 reserved: true }]; }";
    let declarations = |retain| {
        let compiled =
            Compiler::new().resolver([("a.proto", schema)]).retain_options(retain).compile(["a.proto"]).unwrap();
        let range = &compiled.descriptor_set().file()[0].message_type()[0].extension_range()[0];
        range.options_opt().map(|options| options.declaration().len())
    };
    assert_eq!([declarations(false), declarations(true)], [None, Some(1)]);
}

#[test]
fn source_info_holds_comments_and_spans() {
    let compiled = crate::compile(b"syntax = 'proto3';\n// Caf\xE9.\r\n\tmessage A { // After.\n}").unwrap();
    let locations = compiled.descriptor_set().file()[0].source_code_info().location();
    let message = locations.iter().find(|location| location.path() == [4, 0]).unwrap();
    assert_eq!(message.span(), [2, 8, 3, 1]);
    assert_eq!(message.leading_comments_bytes(), b" Caf\xE9.\r\n");
    assert_eq!(message.trailing_comments(), " After.\n");
}

#[test]
fn one_include_may_list_several_folders() {
    let root = tree(&[("a/x.proto", "import public 'y.proto';"), ("b/x.proto", "package hidden;"), ("b/y.proto", "")]);
    let folders = ["a", "b"].map(|name| root.path().join(name));
    let list = std::env::join_paths([&folders[0], Path::new(""), &folders[1]]).unwrap();
    let compiled = Compiler::new().include(list).compile(["x.proto"]).unwrap();
    assert_eq!(compiled.include_folders(), folders);
    assert_eq!(compiled.files_read(), ["a/x.proto", "b/y.proto"].map(|name| root.path().join(name)));
}

#[cfg(unix)]
#[test]
fn a_folder_may_have_a_colon_in_its_name() {
    let root = tree(&[("a:b/x.proto", "")]);
    assert_eq!(names(&Compiler::new().include(root.path().join("a:b")).compile(["x.proto"]).unwrap()), ["x.proto"]);
}

#[test]
fn options_stay_as_written_where_a_vendored_descriptor_does_not_lead_to_them() {
    let case = crate::cases::valid().into_iter().find(|case| case.name.ends_with("outer messages only")).unwrap();
    let compiled = Compiler::new().resolver(case.files).compile([crate::cases::MAIN]).unwrap();
    let outer = &compiled.descriptor_set().file()[0].message_type()[0];
    let (a, b) = (b"\xc0\xb8\x02\x01", b"\xc8\xb8\x02\x02");
    assert_eq!(outer.options().to_vec(), [*a, *b].concat());
    assert_eq!(outer.nested_type()[0].options().to_vec(), [*b, *a].concat());
}
