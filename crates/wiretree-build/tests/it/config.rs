use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use wiretree::prelude::*;
use wiretree_build::{Config, Output};
use wiretree_compiler::Compiler;

const SHOP: &str = r#"
syntax = "proto3";
package shop.v1;
import "money.proto";
import "google/protobuf/timestamp.proto";

// What a customer bought.
message Order {
  money.Amount total = 1;
  google.protobuf.Timestamp placed = 2;
  money.Amount.Unit unit = 3;
}
"#;

const MONEY: &str = r#"
syntax = "proto3";
package money;
message Amount { enum Unit { UNIT_NONE = 0; } }
"#;

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("shop.proto", SHOP);
        project.write("money.proto", MONEY);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn config(&self) -> Config {
        Config::new().include(self.0.path()).file("shop.proto").clone()
    }

    fn descriptor_set(&self, include_imports: bool) -> PathBuf {
        let compiler = Compiler::new().include_imports(include_imports).include_source_info(true);
        self.write("set.binpb", compiler.compile([self.path("shop.proto")]).unwrap().descriptor_set().to_vec())
    }
}

fn names(output: &Output) -> Vec<&str> {
    output.files().map(|(name, _)| name).collect()
}

fn text<'a>(output: &'a Output, file: &str) -> &'a str {
    output.files().find(|(name, _)| *name == file).unwrap().1
}

#[track_caller]
fn assert_fails(config: &Config, expected: &str) {
    let message = config.generate().unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn imports_are_generated_unless_the_runtime_has_them() {
    let output = Project::new().config().generate().unwrap();
    assert_eq!(names(&output), ["__schema.rs", "mod.rs", "money.rs", "shop.v1.rs"]);
    let shop = text(&output, "shop.v1.rs");
    assert!(shop.contains("    /// What a customer bought.\n"));
    assert!(shop.contains("pub fn total(&self) -> &super::super::money::Amount {"));
    assert!(shop.contains("pub fn placed(&self) -> &::wiretree::well_known::Timestamp {"));
}

#[test]
fn a_google_file_that_is_asked_for_is_generated() {
    let output = Project::new().config().file("google/protobuf/timestamp.proto").generate().unwrap();
    assert!(text(&output, "shop.v1.rs").contains("-> &super::super::google::protobuf::Timestamp {"));
    assert!(names(&output).contains(&"google.protobuf.rs"));
}

#[test]
fn the_longest_extern_path_wins() {
    let project = Project::new();
    for (paths, amount, unit) in [
        (&[(".money", "::cash")][..], "::cash::Amount", "::cash::amount::Unit"),
        (&[("money", "cash::v2")], "::cash::v2::Amount", "::cash::v2::amount::Unit"),
        (&[(".money.Amount", "crate::Sum"), (".money", "::cash")], "crate::Sum", "crate::amount::Unit"),
        (&[(".money.Amount.Unit", "::si::Unit"), (".money", "::cash")], "::cash::Amount", "::si::Unit"),
        (&[(".mon", "::cash")], "super::super::money::Amount", "super::super::money::amount::Unit"),
    ] {
        let mut config = project.config();
        paths.iter().for_each(|&(proto, rust)| _ = config.extern_path(proto, rust));
        let output = config.generate().unwrap();
        let shop = text(&output, "shop.v1.rs");
        assert!(shop.contains(&format!("total(&self) -> &{amount} {{")), "{paths:?}");
        assert!(shop.contains(&format!("unit(&self) -> {unit} {{")), "{paths:?}");
    }
}

#[test]
fn every_route_gives_the_same_text() {
    let project = Project::new();
    let expected = project.config().generate().unwrap();
    let set = project.descriptor_set(true);
    for config in [
        Config::new().file(project.path("shop.proto")),
        Config::new().files([project.path("money.proto"), project.path("shop.proto")]),
        Config::new().descriptor_set(&set),
        Config::new().descriptor_set(&set).descriptor_set(&set).file("shop.proto"),
    ] {
        assert!(config.generate().unwrap().files().eq(expected.files()), "{config:?}");
    }
}

#[test]
fn the_order_of_files_does_not_matter() {
    let project = Project::new();
    let [a, b] = ["A", "B"].map(|name| project.write(name, format!("syntax = \"proto3\"; message {name} {{}}")));
    let [forwards, backwards] = [[&a, &b], [&b, &a]].map(|files| Config::new().files(files).generate().unwrap());
    assert!(forwards.files().eq(backwards.files()));
}

#[test]
fn files_choose_from_a_descriptor_set() {
    let project = Project::new();
    let output = Config::new().descriptor_set(project.descriptor_set(true)).file("money.proto").generate().unwrap();
    assert_eq!(names(&output), ["__schema.rs", "mod.rs", "money.rs"]);
    assert!(!text(&output, "__schema.rs").contains("Order"));
}

#[test]
fn warnings_are_passed_on() {
    let project = Project::new();
    project.write("shop.proto", r#"syntax = "proto3"; import "money.proto";"#);
    let output = project.config().generate().unwrap();
    assert!(matches!(output.warnings(), [only] if only.contains("money.proto")), "{:?}", output.warnings());
}

#[test]
fn bad_input_is_explained() {
    let project = Project::new();
    assert_fails(&Config::new(), "nothing to generate");
    assert_fails(project.config().extern_path(".money", "super::cash"), "absolute Rust path");
    assert_fails(project.config().extern_path("::cash", ".money"), "cannot map \"::cash\"");
    assert_fails(Config::new().descriptor_set(project.path("absent")), "cannot read");
    assert_fails(Config::new().descriptor_set(project.path("shop.proto")), "is not a binary FileDescriptorSet");
    assert_fails(Config::new().descriptor_set(project.descriptor_set(false)), "money.proto");
    assert_fails(Config::new().descriptor_set(project.descriptor_set(true)).file("a.proto"), "no file \"a.proto\"");

    project.write("money.proto", "syntax = \"proto3\";\nmessage Amount { Unit unit = 1; }");
    assert_fails(&project.config(), "money.proto:2:18");
    let error = project.config().generate().unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string(), "`?` in a build script prints Debug");
}

#[test]
fn writing_replaces_only_stale_generated_files() {
    let project = Project::new();
    let (output, folder) = (project.config().generate().unwrap(), project.path("out"));
    output.write_to(&folder).unwrap();

    let long_ago = std::time::UNIX_EPOCH;
    fs::File::open(folder.join("money.rs")).unwrap().set_modified(long_ago).unwrap();
    project.write("out/shop.v1.rs", text(&output, "mod.rs"));
    output.write_to(&folder).unwrap();
    assert_eq!(fs::metadata(folder.join("money.rs")).unwrap().modified().unwrap(), long_ago);
    assert_eq!(fs::read_to_string(folder.join("shop.v1.rs")).unwrap(), text(&output, "shop.v1.rs"));

    project.write("mine/mod.rs", "pub fn mine() {}");
    let error = output.write_to(project.path("mine")).unwrap_err();
    assert!(error.to_string().contains("mod.rs was not generated by wiretree"), "{error}");
    assert_eq!(fs::read_dir(project.path("mine")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(project.path("mine/mod.rs")).unwrap(), "pub fn mine() {}");
}

const PAYMENT: &str = r#"
syntax = "proto3";
enum State { STATE_OPEN = 0; }
message Payment {
  // How it was paid.
  oneof means {
    // In cents.
    int32 cash = 1;
  }
  // What was bought.
  repeated string items = 2;
  // By item.
  map<string, int32> prices = 3;
  message MeansMut {}
  bytes receipt = 4;
  bool receipt_bytes = 5;
  bool set_means = 6;
}
"#;

fn payment(config: &mut Config) -> String {
    let project = Project::new();
    let output = config.file(project.write("payment.proto", PAYMENT)).generate().unwrap();
    output.files().map(|(_, text)| text).collect()
}

#[test]
fn enums_and_oneofs_are_exhaustive_unless_a_library_says_otherwise() {
    let marks = |config: &mut Config| payment(config).matches("#[non_exhaustive]").count();
    assert_eq!((marks(&mut Config::new()), marks(Config::new().non_exhaustive(true))), (0, 3));
}

#[test]
fn setters_carry_the_comments_of_the_schema() {
    let text = payment(&mut Config::new());
    for (setter, comment) in [
        ("set_cash(", "In cents."),
        ("add_items(", "What was bought."),
        ("put_prices(", "By item."),
        ("set_means_(", "How it was paid."),
    ] {
        let method = text.split("\n\n").find(|method| method.contains(&format!("pub fn {setter}"))).unwrap();
        assert!(method.contains(comment), "{method}");
    }
}

#[test]
fn the_schema_wins_a_name_from_a_convenience() {
    let text = payment(&mut Config::new());
    for expected in ["fn receipt_bytes(&self) -> bool", "fn receipt_bytes_(", "fn set_means(&self)", "enum MeansMut_<"]
    {
        assert!(text.contains(expected), "{expected}");
    }
}

#[test]
fn what_only_a_vendored_google_file_has_is_refused_until_that_file_is_an_input() {
    const VENDORED: &str = "google/protobuf/descriptor.proto";
    let project = Project::new();
    let declarations =
        "message Newer { extensions 1; } enum Fresh { A = 0; } enum Edition { EDITION_UNKNOWN = 0; B = 77; }";
    project.write(VENDORED, format!("syntax = 'proto2'; package google.protobuf; {declarations}"));
    for (user, needed) in [
        ("message M { optional google.protobuf.Newer f = 1; }", "M.f needs google.protobuf.Newer,"),
        ("message M { map<int32, google.protobuf.Fresh> f = 1; }", "value needs google.protobuf.Fresh,"),
        ("message M { optional google.protobuf.Edition f = 1 [default = B]; }", "M.f needs google.protobuf.B,"),
        ("extend google.protobuf.Newer { optional int32 x = 1; }", "x needs google.protobuf.Newer,"),
    ] {
        project.write("shop.proto", format!("syntax = 'proto2'; import '{VENDORED}'; {user}"));
        assert_fails(&project.config(), needed);
        assert!(names(&project.config().file(VENDORED).generate().unwrap()).contains(&"google.protobuf.rs"));
    }
}
