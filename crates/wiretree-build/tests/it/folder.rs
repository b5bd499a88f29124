//! Generating into a folder that an earlier run wrote to.

use std::fs;

use wiretree_build::Config;

use crate::config::Project;

impl Project {
    fn package(&self, file: &str, package: &str) -> &Self {
        self.write(file, format!("syntax = 'proto3'; package {package}; message M {{}}"));
        self
    }

    /// Generates into `out`, and gives what that then holds beside the two files of every module.
    fn generate(&self, files: &[&str]) -> Vec<String> {
        Config::new().include(self.path("")).files(files).generate().unwrap().write_to(self.path("out")).unwrap();
        let entries = fs::read_dir(self.path("out")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != "mod.rs" && name != "__schema.rs");
        names.sort();
        names
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn the_file_of_a_package_that_is_gone_is_removed() {
    let project = Project::new();
    project.package("a.proto", "a").package("b.proto", "b");
    assert_eq!(project.generate(&["a.proto", "b.proto"]), ["a.rs", "b.rs"]);
    assert_eq!(project.generate(&["a.proto"]), ["a.rs"]);
    assert_eq!(project.package("a.proto", "a.v2").generate(&["a.proto"]), ["a.v2.rs"]);
    fs::remove_file(project.path("a.proto")).unwrap();
    assert_eq!(project.generate(&["b.proto"]), ["b.rs"]);
}

#[test]
fn only_what_the_last_run_generated_is_removed() {
    let project = Project::new();
    project.package("a.proto", "a").package("b.proto", "b").generate(&["a.proto", "b.proto"]);
    let generated = project.read("out/b.rs");
    for copy in ["out/backup.rs", "out/inner/b.rs", "outside.rs"] {
        project.write(copy, &generated);
    }
    project.write("out/b.rs", "// Mine now.");
    project
        .write("out/mod.rs", project.read("out/mod.rs") + "include!(\"../outside.rs\");\ninclude!(\"inner/b.rs\");\n");

    assert_eq!(project.generate(&["a.proto"]), ["a.rs", "b.rs", "backup.rs", "inner"]);
    assert!(project.path("outside.rs").exists() && project.path("out/inner/b.rs").exists());
}

#[test]
fn the_files_of_another_run_are_kept() {
    let project = Project::new();
    project.generate(&["shop.proto"]);
    let other = project.write("tax.proto", "syntax = 'proto3'; package tax; import public 'money.proto';");
    let output = Config::new().file(other).generate().unwrap();
    assert_eq!(output.other_run_in(project.path("out")).unwrap(), ["shop.proto"]);
    assert_eq!(project.generate(&["tax.proto"]), ["money.rs", "shop.v1.rs", "tax.rs"]);
}

#[test]
fn a_checkout_with_crlf_and_byte_order_marks_is_the_same_module() {
    let project = Project::new();
    project.generate(&["shop.proto"]);
    let output = project.config().generate().unwrap();
    for (name, text) in output.files() {
        project.write(&format!("out/{name}"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(output.outdated_in(project.path("out")).unwrap(), []);
    assert_eq!(project.generate(&["money.proto"]), ["money.rs"]);
}
